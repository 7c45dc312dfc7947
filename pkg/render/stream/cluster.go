package stream

import (
	"math"
	"slices"

	"github.com/lsd/lsd/pkg/geom"
)

// ClusterTriangles is the most triangles of a cluster: few enough that a byte names any of its vertices.
const ClusterTriangles = 64

// Cluster is some neighbouring triangles of one level of detail, in the axes of their [Vertex].
type Cluster struct {
	Vertices Span // in the sink
	Indices  Span // in the sink: three for each triangle, counted from Vertices.Lo
	Bounds   Sphere
	// The normal cone: no triangle's unit normal has a dot product with Axis below Cutoff.
	Axis   geom.Vec3
	Cutoff float64
	// Error is how far a vertex of the full mesh may be from this level, and ParentError
	// that of the next coarser one, +Inf for none. The clusters with
	// Error ≤ tolerance < ParentError make up the surface once, without cracks.
	Error, ParentError float64
}

// FacesAway reports whether an eye sees only the backs of the cluster's triangles. With
// weight 1 the eye is a point; with 0 it is the direction of a viewer infinitely far off.
func (c *Cluster) FacesAway(eye geom.Vec3, weight float64) bool {
	if c.Cutoff <= 0 {
		return false
	}
	sight := c.Bounds.Center.Scale(weight).Sub(eye)
	along := sight.Dot(c.Axis)
	across := math.Sqrt(math.Abs((sight.LenSq() - along*along) * (1 - c.Cutoff*c.Cutoff)))
	return along*c.Cutoff-across > c.Bounds.Radius*weight
}

func (m *Mesh) addCluster(positions, normals []geom.Vec3, triangles [][3]int32, own, parent float64) {
	c := Cluster{Error: own, ParentError: parent, Cutoff: 1}
	c.Vertices.Lo, c.Indices.Lo = len(m.vertices), len(m.indices)
	used := make([]int32, 0, 3*ClusterTriangles)
	faces := make([]geom.Vec3, 0, ClusterTriangles)
	for _, t := range triangles {
		for _, i := range t {
			local := slices.Index(used, i)
			if local < 0 {
				local, used = len(used), append(used, i)
				m.vertices = append(m.vertices, Vertex{toFloat32(positions[i]), toFloat32(normals[i])})
			}
			m.indices = append(m.indices, uint8(local))
		}
		a := positions[t[0]]
		if normal := positions[t[1]].Sub(a).Cross(positions[t[2]].Sub(a)).Unit(); normal != (geom.Vec3{}) {
			faces, c.Axis = append(faces, normal), c.Axis.Add(normal)
		}
	}
	c.Vertices.Hi, c.Indices.Hi, c.Axis = len(m.vertices), len(m.indices), c.Axis.Unit()
	for _, normal := range faces {
		c.Cutoff = min(c.Cutoff, normal.Dot(c.Axis))
	}
	c.Bounds = Enclose(func(yield func(Sphere) bool) {
		for _, i := range used {
			if !yield(Sphere{Center: positions[i]}) {
				return
			}
		}
	})
	m.clusters = append(m.clusters, c)
}
