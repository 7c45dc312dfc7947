package stream

import (
	"math"
	"slices"

	"github.com/lsd/lsd/pkg/geom"
)

// ClusterTriangles is the largest number of triangles in a cluster. It keeps a cluster's vertex indices within a byte.
const ClusterTriangles = 64

// Cluster (a meshlet) is a group of neighbouring triangles at one level of detail, in the coordinates of their [Vertex].
type Cluster struct {
	Vertices Span // in the sink
	Indices  Span // in the sink: three for each triangle, relative to Vertices.Lo
	Bounds   Sphere
	// The normal cone: no triangle's unit normal has a dot product with Axis below Cutoff.
	Axis   geom.Vec3
	Cutoff float64
	// Error bounds the distance from any vertex of the full mesh to this level. ParentError is
	// the same for the next coarser level, or +Inf if there is none. For any tolerance, the clusters
	// with Error ≤ tolerance < ParentError cover the surface exactly once, without cracks.
	Error, ParentError float64
}

// FacesAway is the normal cone test: it reports whether all the cluster's triangles are back-facing. The eye is a
// homogeneous point. With weight 1 it is a position, and with 0 the direction towards a viewer at infinity.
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
				local = len(used)
				used = append(used, i)
				m.vertices = append(m.vertices, Vertex{toFloat32(positions[i]), toFloat32(normals[i])})
			}
			m.indices = append(m.indices, uint8(local))
		}
		a := positions[t[0]]
		if normal := positions[t[1]].Sub(a).Cross(positions[t[2]].Sub(a)).Unit(); normal != (geom.Vec3{}) {
			faces = append(faces, normal)
			c.Axis = c.Axis.Add(normal)
		}
	}
	c.Vertices.Hi, c.Indices.Hi = len(m.vertices), len(m.indices)
	c.Axis = c.Axis.Unit()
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
