package physics

import (
	"math"
	"slices"

	"github.com/lsd/lsd/internal/physics/simd"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
)

// none is the index of no body and no collider.
const none = -1

// cacheLinePad ends a struct that one job writes, so that it shares no cache line with the next job's.
type cacheLinePad [64]byte

// hidden is the option of a field that is physics' own bookkeeping.
func hidden() runtime.Option { return runtime.Tags(`lsd:",hidden"`) }

// jobCount returns how many jobs it takes to do n things, at size things a job.
func jobCount(n, size int) int { return (n + size - 1) / size }

// jobSlice returns the part of a list that belongs to a job.
func jobSlice[T any](list []T, job, size int) []T {
	return list[min(job*size, len(list)):min((job+1)*size, len(list))]
}

// resized returns s with a new length. Elements within its capacity keep their old values, so their buffers are reused.
func resized[T any](s []T, n int) []T { return slices.Grow(s[:cap(s)], max(n-cap(s), 0))[:n] }

// fastMin is min without the handling of NaNs and signed zeros, which is slow.
func fastMin(a, b float64) float64 {
	if a < b {
		return a
	}
	return b
}

// flushTiny returns v with its negligible components set to 0. They would
// otherwise decay into subnormal numbers, with which some processors are slow.
func flushTiny(v geom.Vec3) geom.Vec3 {
	flush := func(x float64) float64 {
		if math.Abs(x) < 1e-15 {
			return 0
		}
		return x
	}
	return geom.Vec3{X: flush(v.X), Y: flush(v.Y), Z: flush(v.Z)}
}

// plainOnly reports whether physics must use its scalar code. It asks the loader only if SIMD code
// could run, because asking tells the self-test that there are two paths to compare.
func plainOnly(l *runtime.Loader) bool { return !simd.HasVectors() || l.Plain() }
