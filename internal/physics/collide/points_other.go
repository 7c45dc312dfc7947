//go:build !amd64 || purego

package collide

// hasKernels says whether this build has the assembly kernels. Without them, nothing calls these.
const hasKernels = false

func projectAVX(*float64, int, float64, float64, float64, float64, *float64) (within uint64, least, most float64) {
	panic("collide: no AVX2 in this build")
}

func supportAVX(*float64, int, float64, float64, float64) int {
	panic("collide: no AVX2 in this build")
}

func separatesAVX(*float64, int, *float64, *[3]vec, *vec) bool {
	panic("collide: no AVX2 in this build")
}
