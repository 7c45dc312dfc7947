package collide

import "math"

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

func (s pointSet) stride() int { return len(s) / 3 }

func (s pointSet) at(i int) vec {
	stride := s.stride()
	return vec{X: s[i], Y: s[stride+i], Z: s[2*stride+i]}
}

// projectPlain writes each point's dot product with d to out. It returns the least and the greatest,
// and a bit for each point whose product is at most the limit. The padding has bits too.
func (s pointSet) projectPlain(d vec, limit float64, out []float64) (within uint64, least, most float64) {
	stride := s.stride()
	xs, ys, zs := s[:stride], s[stride:][:stride], s[2*stride:][:stride]
	least, most = math.MaxFloat64, -math.MaxFloat64
	for i := range xs {
		along := vec{X: xs[i], Y: ys[i], Z: zs[i]}.Dot(d)
		out[i], least, most = along, minOrFirst(least, along), maxOrFirst(most, along)
		if along <= limit {
			within |= 1 << i
		}
	}
	return within, least, most
}

// transformed writes the points to out, after the linear map whose matrix has the columns of f. It
// returns their AABB. out must be as long as the set.
func (s pointSet) transformed(f *transform, out pointSet, avx2 bool) (box AABB) {
	stride := s.stride()
	_, box.Min.X, box.Max.X = s.project(vec{X: f.x.X, Y: f.y.X, Z: f.z.X}, 0, out, avx2)
	_, box.Min.Y, box.Max.Y = s.project(vec{X: f.x.Y, Y: f.y.Y, Z: f.z.Y}, 0, out[stride:], avx2)
	_, box.Min.Z, box.Max.Z = s.project(vec{X: f.x.Z, Y: f.y.Z, Z: f.z.Z}, 0, out[2*stride:], avx2)
	return box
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

// project is projectPlain, in AVX2 if that is allowed.
func (s pointSet) project(d vec, limit float64, out []float64, avx2 bool) (within uint64, least, most float64) {
	if hasKernels && avx2 {
		stride := s.stride()
		return projectAVX(&s[0], stride, d.X, d.Y, d.Z, limit, &out[:stride][0])
	}
	return s.projectPlain(d, limit, out)
}
