package collide

import (
	"math"

	"github.com/lsd/lsd/pkg/geom"
)

const (
	circleSegments = 32
	planeCells     = 10 // along each side of the grid that stands for a plane
)

// Wireframe is a shape drawn as lines, for people to look at.
type Wireframe struct {
	Points []geom.Vec3
	Edges  [][2]int32 // indices of Points
}

// Unit returns a shape of the same kind, and the scale that makes it this one. Boxes, spheres and
// cylinders of all sizes can thus share a wireframe. Any other shape returns nil.
func (s *Shape) Unit() (unit *Shape, scale geom.Vec3) {
	switch s.kind {
	case KindBox:
		return Box(splat(1)), s.half
	case KindSphere:
		return Sphere(1), splat(s.radius)
	case KindCylinder:
		return &Shape{kind: KindCylinder, radius: 1, halfLength: 1, axis: s.axis}, splat(1).Sub(s.axis).Scale(s.radius).AddScaled(s.axis, s.halfLength)
	default:
		return nil, splat(1)
	}
}

// Wireframe returns the shape's edges, or for a round shape some circles on its surface. A plane
// gives a grid on a square of side 2.
func (s *Shape) Wireframe() (w Wireframe) {
	x := vec{X: 1}
	y, z := s.axis.Cross(x), s.axis
	switch s.kind {
	case KindBox:
		w.addHull(unitBox(), s.half)
	case KindHull:
		w.addHull(s.hull, splat(1))
	case KindMesh:
		w.addMesh(s.mesh)
	case KindPlane:
		for i := range planeCells + 1 {
			at := float64(2*i)/planeCells - 1
			w.addPath(y.AddScaled(x, at), y.Neg().AddScaled(x, at))
			w.addPath(x.AddScaled(y, at), x.Neg().AddScaled(y, at))
		}
	case KindSphere:
		for axis := range 3 {
			w.addArc(vec{}, unitAxis(axis).Scale(s.radius), unitAxis((axis+1)%3).Scale(s.radius), circleSegments)
		}
	case KindCapsule, KindCylinder:
		x, y = x.Scale(s.radius), y.Scale(s.radius)
		for _, end := range []vec{z, z.Neg()} {
			w.addArc(end.Scale(s.halfLength), x, y, circleSegments)
			if s.kind == KindCapsule {
				w.addArc(end.Scale(s.halfLength), x, end.Scale(s.radius), circleSegments/2)
				w.addArc(end.Scale(s.halfLength), y, end.Scale(s.radius), circleSegments/2)
			}
		}
		for _, side := range []vec{x, y, x.Neg(), y.Neg()} {
			w.addPath(side.AddScaled(z, s.halfLength), side.AddScaled(z, -s.halfLength))
		}
	}
	return w
}

// addPath joins each point to the next.
func (w *Wireframe) addPath(points ...vec) {
	for i := range len(points) - 1 {
		from := int32(len(w.Points) + i)
		w.Edges = append(w.Edges, [2]int32{from, from + 1})
	}
	w.Points = append(w.Points, points...)
}

// addArc adds some segments of a circle. It starts at the radius from, and turns towards the radius to.
func (w *Wireframe) addArc(centre, from, to vec, segments int) {
	points := make([]vec, segments+1)
	for i := range points {
		angle := 2 * math.Pi * float64(i) / circleSegments
		points[i] = centre.AddScaled(from, geom.Cos(angle)).AddScaled(to, geom.Sin(angle))
	}
	w.addPath(points...)
}

func (w *Wireframe) addHull(h *hull, scale vec) {
	for from, v := range h.vertices {
		w.Points = append(w.Points, v.Mul(scale))
		for _, e := range h.edges[from] {
			if from < int(e.to) {
				w.Edges = append(w.Edges, [2]int32{int32(from), int32(e.to)})
			}
		}
	}
}

func (w *Wireframe) addMesh(m *mesh) {
	w.Points = m.vertices
	seen := map[[2]int32]bool{}
	for _, t := range m.triangles {
		for k, from := range t.corners {
			to := t.corners[(k+1)%3]
			edge := [2]int32{min(from, to), max(from, to)}
			if !seen[edge] {
				seen[edge] = true
				w.Edges = append(w.Edges, edge)
			}
		}
	}
}
