package collide

import (
	"math"
	"unsafe"
)

// pointLanes is how many points the SIMD kernels take at a time.
const pointLanes = 4

// pointSet is the vertices of a polytope as a structure of arrays: every x, then every y, then every
// z. Each array is padded to a multiple of pointLanes with copies of the first vertex.
//
// Its methods take a flag that allows AVX2. They do the same float64 operations either way, so the
// flag changes no result.
type pointSet []float64

// projections holds the dot product of each point of a set with a direction.
type projections = [MaxHullVertices]float64

func newPointSet(points []vec) pointSet {
	stride := (len(points) + pointLanes - 1) / pointLanes * pointLanes
	set := make(pointSet, 3*stride)
	for i := range stride {
		p := points[0]
		if i < len(points) {
			p = points[i]
		}
		set[i], set[stride+i], set[2*stride+i] = p.X, p.Y, p.Z
	}
	return set
}

func (s pointSet) stride() int { return int(uint(len(s)) / 3) }

func (s pointSet) at(i int) vec {
	stride := s.stride()
	return vec{X: s[i], Y: s[stride+i], Z: s[2*stride+i]}
}

// project writes each point's dot product with d to out. It returns a bit for each point whose
// product is at most the limit. The padding has bits too.
func (s pointSet) project(d *vec, limit float64, out *projections, avx2 bool) (within uint64) {
	stride := s.stride()
	if hasKernels && avx2 {
		return projectAVX(&s[0], stride, d, limit, out)
	}
	for i := range stride {
		out[i] = s.at(i).Dot(*d)
		within |= bitIf(out[i] <= limit) << i
	}
	return within
}

// rotate applies the matrix of f to the points, and sets box to their AABB. It writes them to out,
// which must be as long as the set, or nil.
func (s pointSet) rotate(f *transform, out pointSet, box *AABB, avx2 bool) {
	stride := s.stride()
	if hasKernels && avx2 {
		rotateAVX(&s[0], stride, f, unsafe.SliceData(out), box)
		return
	}
	low, high := splat(math.MaxFloat64), splat(-math.MaxFloat64)
	for i := range stride {
		p := f.rotate(s.at(i))
		low, high = minOfEach(low, p), maxOfEach(high, p)
		if out != nil {
			out[i], out[stride+i], out[2*stride+i] = p.X, p.Y, p.Z
		}
	}
	box.Min, box.Max = low, high
}

// separates takes the set as the outward normals of some planes, whose offsets are given. It reports
// whether a triangle lies wholly beyond one of them. Only the planes that do not face along up count.
func (s pointSet) separates(offsets []float64, corners *[3]vec, up *vec, avx2 bool) bool {
	if hasKernels && avx2 {
		stride := s.stride()
		return separatesAVX(&s[0], stride, &offsets[:stride][0], corners, up)
	}
	for i, offset := range offsets[:s.stride()] {
		if n := s.at(i); n.Dot(*up) <= 0 && n.Dot(corners[0]) > offset && n.Dot(corners[1]) > offset && n.Dot(corners[2]) > offset {
			return true
		}
	}
	return false
}

// supportIndex returns the index of the first vertex that is farthest along d.
func (h *hull) supportIndex(d vec, avx2 bool) int {
	if hasKernels && avx2 {
		return supportAVX(&h.points[0], h.points.stride(), d.X, d.Y, d.Z)
	}
	return supportIndex(h.vertices, d)
}
