package physics

import (
	"github.com/lsd/lsd/internal/physics/simd"
	"github.com/lsd/lsd/pkg/runtime"
)

// plainOnly reports whether physics must use its scalar code. It asks the loader only if SIMD code
// could run, because asking tells the self-test that there are two paths to compare.
func plainOnly(l *runtime.Loader) bool { return !simd.HasVectors() || l.Plain() }
