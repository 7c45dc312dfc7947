//go:build !purego

package collide

// hasKernels says whether this build has the assembly kernels.
const hasKernels = true

//go:noescape
func projectAVX(points *float64, stride int, d *vec, limit float64, out *projections) uint64

//go:noescape
func rotateAVX(points *float64, stride int, f *transform, out *float64, box *AABB)

//go:noescape
func supportAVX(points *float64, stride int, x, y, z float64) int

//go:noescape
func separatesAVX(points *float64, stride int, offsets *float64, corners *[3]vec, up *vec) bool
