//go:build !amd64 || purego

package collide

// hasKernels says whether this build has the assembly kernels. Without them, nothing calls these.
const hasKernels = false

func projectAVX(*float64, int, *vec, float64, *projections) uint64 {
	panic("collide: no AVX2 in this build")
}

func rotateAVX(*float64, int, *transform, *float64, *AABB) {
	panic("collide: no AVX2 in this build")
}

func supportAVX(*float64, int, float64, float64, float64) int {
	panic("collide: no AVX2 in this build")
}

func separatesAVX(*float64, int, *float64, *[3]vec, *vec) bool {
	panic("collide: no AVX2 in this build")
}
