package collide

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
)

// MaxHullVertices bounds the vertices of a hull, and with them the cost of every query on it.
const MaxHullVertices = 64

// hull is a convex polytope.
type hull struct {
	vertices       []vec
	faces          []hullFace
	vertexFaces    [][]uint8 // for each vertex, the faces that it lies on
	boundingRadius float64   // about the shape's origin

	points     pointSet     // the vertices again
	normals    pointSet     // of the largest faces, up to maxCullingFaces
	edges      [][]hullEdge // for each vertex
	neighbours []uint64     // for each vertex, a bit for each that it has an edge to
}

// hullFace is a polygon, anticlockwise about its outward normal.
type hullFace struct {
	normal  vec
	offset  float64
	corners []uint8
}

func (h *hull) supportFeature(d vec, f *feature, avx2 bool) {
	vertexFaces := h.vertexFaces[h.supportIndex(d, avx2)]
	best, most := vertexFaces[0], -2.0
	for _, i := range vertexFaces {
		if along := h.faces[i].normal.Dot(d); along > most {
			best, most = i, along
		}
	}
	face := &h.faces[best]
	f.count, f.id, f.normal = len(face.corners), uint32(best), face.normal
	for i, c := range face.corners {
		f.points[i] = h.vertices[c]
	}
}

const (
	// minHullSize is the least width, in metres, at which the solver's tolerances still work.
	minHullSize = 1e-5
	// minHullThickness is the least thickness of a hull, as a fraction of its width.
	minHullThickness = 1e-4
	// maxCoordinate keeps every product of coordinates far from overflow.
	maxCoordinate = 1e12
)

// Hull returns the convex hull of points. Faces that are coplanar to within 1/2000 of its width are
// merged. If the hull has more than MaxHullVertices vertices, those that protrude most are kept.
func Hull(points []geom.Vec3) (*Shape, error) {
	if len(points) < 4 {
		return nil, fault.New(fault.Scene, "a hull needs at least 4 points, and there are %d", len(points)).
			Hintf("use a mesh that encloses some volume")
	}
	bounds, err := boundsOf(points)
	if err != nil {
		return nil, err
	}
	size := bounds.Max.Sub(bounds.Min)
	width := max(size.X, size.Y, size.Z)
	if width < minHullSize {
		return nil, fault.New(fault.Scene, "the hull is too small: it is %.3g m wide, and must be at least %g m", width, minHullSize).
			Hintf("check the scale and the mesh's units, which are taken as metres")
	}
	seed, thickness := widestTetrahedron(points)
	if thickness <= minHullThickness*width {
		return nil, fault.New(fault.Scene, "the hull is flat: it is %.3g m wide and only %.3g m thick", width, thickness).
			Hintf("give the mesh some thickness, or use a box collider, or a mesh collider on a static body")
	}
	flatness := min(5e-4*width, thickness/50)
	vertices, triangles := quickhull(points, seed, bounds.Min, width, flatness/8)

	s := &Shape{kind: KindHull, innerRadius: width, mass: solidMass(vertices, triangles, vertices[0])}
	s.hull = mergeFaces(vertices, triangles, flatness)
	s.hull.connect()
	for _, f := range s.hull.faces {
		s.innerRadius = min(s.innerRadius, f.offset-f.normal.Dot(s.mass.Center))
	}
	for _, v := range s.hull.vertices {
		s.outerRadius = max(s.outerRadius, v.Sub(s.mass.Center).Len())
		s.half = s.half.Max(abs(v.Sub(s.mass.Center)))
		s.hull.boundingRadius = max(s.hull.boundingRadius, v.Len())
	}
	return s, nil
}

// boundsOf returns the AABB of points, or an error if a coordinate is NaN or too large.
func boundsOf(points []vec) (AABB, error) {
	bounds := emptyBounds()
	for i, p := range points {
		if a := abs(p); !(a.X <= maxCoordinate && a.Y <= maxCoordinate && a.Z <= maxCoordinate) {
			return bounds, fault.New(fault.Scene, "vertex %d is at (%g, %g, %g); expected numbers within ±%g m", i, p.X, p.Y, p.Z, maxCoordinate).
				Hintf("check the mesh and its scale")
		}
		bounds.addPoint(p)
	}
	return bounds, nil
}

// mergeFaces merges the coplanar triangles of a convex surface into polygons. It visits the
// triangles from largest to smallest. Each collects the vertices that lie in its plane, and absorbs
// every triangle that uses only those vertices. A vertex that is not a corner of any polygon is
// dropped.
func mergeFaces(vertices []vec, triangles [][3]int, flatness float64) *hull {
	normalOf := func(t [3]int) vec {
		return vertices[t[1]].Sub(vertices[t[0]]).Cross(vertices[t[2]].Sub(vertices[t[0]]))
	}
	slices.SortFunc(triangles, func(a, b [3]int) int {
		return cmp.Or(cmp.Compare(normalOf(b).LenSq(), normalOf(a).LenSq()), slices.Compare(a[:], b[:]))
	})
	h := &hull{}
	var coplanarSets []uint64 // for each face, a bit set of the vertices in its plane
	var used uint64
	for _, t := range triangles {
		own := uint64(1)<<t[0] | 1<<t[1] | 1<<t[2]
		if slices.ContainsFunc(coplanarSets, func(m uint64) bool { return m&own == own }) {
			continue
		}
		n := normalOf(t).Unit()
		offset := vertices[supportIndex(vertices, n)].Dot(n)
		var inPlane uint64
		for i, v := range vertices {
			if offset-v.Dot(n) <= flatness {
				inPlane |= 1 << i
			}
		}
		corners := convexPolygon(vertices, inPlane, n, flatness/8)
		if len(corners) < 3 || slices.Contains(coplanarSets, inPlane) {
			continue
		}
		h.faces = append(h.faces, hullFace{n, offset, corners})
		coplanarSets = append(coplanarSets, inPlane)
		for _, c := range corners {
			used |= 1 << c
		}
	}
	for i, v := range vertices {
		if used>>i&1 == 0 {
			continue
		}
		var vertexFaces []uint8
		for f, m := range coplanarSets {
			if m>>i&1 != 0 {
				vertexFaces = append(vertexFaces, uint8(f))
			}
		}
		h.vertices = append(h.vertices, v)
		h.vertexFaces = append(h.vertexFaces, vertexFaces)
	}
	for _, f := range h.faces {
		for i, c := range f.corners {
			f.corners[i] = uint8(bits.OnesCount64(used & (1<<c - 1)))
		}
	}
	return h
}

// convexPolygon returns the 2D convex hull of a bit set of vertices, anticlockwise about n. It
// starts from two vertices that are far apart. It then splits each edge at the vertex farthest
// outside it, until none is outside by more than straightness.
func convexPolygon(vertices []vec, set uint64, n vec, straightness float64) []uint8 {
	best := func(score func(v vec) float64) (found uint8, most float64) {
		most = -math.MaxFloat64
		for i, v := range vertices {
			if set>>i&1 != 0 && score(v) > most {
				found, most = uint8(i), score(v)
			}
		}
		return found, most
	}
	first, _ := best(func(v vec) float64 { return v.Sub(vertices[bits.TrailingZeros64(set)]).LenSq() })
	second, _ := best(func(v vec) float64 { return v.Sub(vertices[first]).LenSq() })
	corners := []uint8{first, second}
	set &^= 1<<first | 1<<second
	for i := 0; i < len(corners); {
		from, to := vertices[corners[i]], vertices[corners[(i+1)%len(corners)]]
		out := to.Sub(from).Cross(n).Unit()
		next, beyond := best(func(v vec) float64 { return v.Sub(from).Dot(out) })
		if beyond <= straightness {
			i++
			continue
		}
		corners = slices.Insert(corners, i+1, next)
		set &^= 1 << next
	}
	// A vertex that won a tie may lie in the middle of an edge.
	for i := len(corners) - 1; i >= 0 && len(corners) > 3; i-- {
		from, to := vertices[corners[(i+len(corners)-1)%len(corners)]], vertices[corners[(i+1)%len(corners)]]
		if vertices[corners[i]].Sub(from).Dot(to.Sub(from).Cross(n).Unit()) <= straightness {
			corners = slices.Delete(corners, i, i+1)
		}
	}
	return corners
}
