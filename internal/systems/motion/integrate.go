package motion

import (
	"github.com/lsd/lsd/internal/systems/motion/advance"
	"github.com/lsd/lsd/pkg/runtime"
)

// integrate calls move for each span of a set in every step, with the fastest integrator for that set.
func integrate(l *runtime.Loader, set *runtime.Set[mover], move func(advance.Integrator, *runtime.Span[mover])) {
	integrator := fastestIntegrator(l, set)
	set.Each(runtime.Before, func(s *runtime.Span[mover]) { move(integrator, s) })
}

// fastestIntegrator returns the fastest integrator for a set. It asks the loader only if SIMD code
// could run, because asking tells the self-test that there are two paths to compare.
func fastestIntegrator(l *runtime.Loader, set *runtime.Set[mover]) advance.Integrator {
	first := 0 // of the current run of consecutive rows
	for i := range set.Len() {
		if int(set.Object(i)-set.Object(first)) != i-first {
			first = i
		}
		if advance.Vectorizes(i - first + 1) {
			return advance.Fastest(l.Plain())
		}
	}
	return advance.Integrator{}
}
