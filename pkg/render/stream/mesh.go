package stream

import (
	"math"
	"slices"

	"github.com/lsd/lsd/internal/pictures/appearance"
	"github.com/lsd/lsd/internal/pictures/surface"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/mesh"
)

// Vertex is a mesh vertex. Its position is relative to [Shape.Center],
// so that a mesh far from its own origin loses no precision.
type Vertex struct{ Position, Normal [3]float32 }

// Shape holds the properties of a whole mesh, in the mesh's local space.
type Shape struct {
	Center geom.Vec3 // of its AABB
	Half   geom.Vec3 // the half extents of its AABB
	Radius float64   // of its bounding sphere around Center
	Closed bool      // it is watertight and faces outwards, so back faces may be culled
	Convex bool      // it cannot shadow itself; false for any mesh too large to check
}

func (s *Shape) bounds(m *Matrix) Sphere {
	x, y, z := m.Column(0).Scale(s.Half.X), m.Column(1).Scale(s.Half.Y), m.Column(2).Scale(s.Half.Z)
	corner := math.Sqrt(x.LenSq() + y.LenSq() + z.LenSq() + 2*(math.Abs(x.Dot(y))+math.Abs(x.Dot(z))+math.Abs(y.Dot(z))))
	return Sphere{m.Apply(s.Center), min(corner, s.Radius*m.Stretch())}
}

// Mesh is a surface partitioned into clusters, at each of its levels of detail. It comes from
// [NewMesh] and never changes, so several scenes may share it.
type Mesh struct {
	shape    *Shape
	vertices []Vertex
	indices  []uint8
	clusters []Cluster
}

// Needs returns the capacity that the first instance of the mesh takes.
func (m *Mesh) Needs() Capacity { return Capacity{len(m.vertices), len(m.indices), len(m.clusters), 1} }

// Surface is what a [Mesh] is made from. Vertices at the same position are treated as welded.
type Surface struct {
	Positions []geom.Vec3
	// Normals has one for each position. If it is nil, smooth normals are computed, with a crease angle of 40°.
	Normals   []geom.Vec3
	Triangles [][3]int32 // anticlockwise as seen from outside
}

// NewMesh builds a surface's levels of detail, and partitions each into clusters. It keeps none of the slices.
func NewMesh(from Surface) (*Mesh, error) {
	if err := from.check(); err != nil {
		return nil, err
	}
	positions, normals, triangles := from.Positions, from.Normals, from.Triangles
	if normals == nil {
		s := appearance.Smooth(&mesh.Mesh{Vertices: positions, Triangles: triangles})
		positions, normals, triangles = s.Vertices, s.Normals, s.Triangles
	}
	if len(triangles) == 0 {
		return nil, fault.New(fault.Usage, "the mesh has no triangle with an area").Hintf("leave it out of the scene")
	}
	lo := positions[triangles[0][0]]
	hi := lo
	for _, t := range triangles {
		for _, i := range t {
			lo, hi = lo.Min(positions[i]), hi.Max(positions[i])
		}
	}
	m := &Mesh{shape: &Shape{Center: lo.Lerp(hi, 0.5)}}
	// Round the positions to float32 now, so that every bound holds for the values that are stored.
	positions = slices.Clone(positions)
	for i, p := range positions {
		positions[i] = toVec3(toFloat32(p.Sub(m.shape.Center)))
	}
	for _, t := range triangles {
		for _, i := range t {
			p := positions[i]
			m.shape.Half = m.shape.Half.Max(p).Max(p.Neg())
			m.shape.Radius = max(m.shape.Radius, p.Len())
		}
	}
	if math.IsInf(m.shape.Radius, 0) || math.IsNaN(m.shape.Radius) {
		return nil, fault.New(fault.Limit, "the mesh is too large for single precision").Hintf("give it in metres")
	}
	s := surface.New(positions, normals, triangles)
	m.shape.Closed, m.shape.Convex = s.Closed(), s.Convex()
	levels := s.Levels(ClusterTriangles)
	for i, level := range levels {
		parent := math.Inf(1)
		if i+1 < len(levels) {
			parent = levels[i+1].Error
		}
		for _, part := range surface.Partition(positions, level.Triangles, ClusterTriangles) {
			m.addCluster(positions, normals, part, level.Error, parent)
		}
	}
	return m, nil
}

func (s Surface) check() error {
	if s.Normals != nil && len(s.Normals) != len(s.Positions) {
		return fault.New(fault.Usage, "the mesh has %d normals for %d positions", len(s.Normals), len(s.Positions)).Hintf("give one for each, or none")
	}
	for _, list := range [][]geom.Vec3{s.Positions, s.Normals} {
		if i := slices.IndexFunc(list, func(v geom.Vec3) bool { return v.Scale(0) != geom.Vec3{} }); i >= 0 {
			return fault.New(fault.Usage, "vertex %d has the position or normal %v", i, list[i]).Hintf("give finite numbers")
		}
	}
	for i, t := range s.Triangles {
		if min(t[0], t[1], t[2]) < 0 || int(max(t[0], t[1], t[2])) >= len(s.Positions) {
			return fault.New(fault.Usage, "triangle %d has the vertices %v, and there are %d", i, t, len(s.Positions)).Hintf("count them from 0")
		}
	}
	return nil
}

func toFloat32(v geom.Vec3) [3]float32 { return [3]float32{float32(v.X), float32(v.Y), float32(v.Z)} }

func toVec3(v [3]float32) geom.Vec3 {
	return geom.Vec3{X: float64(v[0]), Y: float64(v[1]), Z: float64(v[2])}
}
