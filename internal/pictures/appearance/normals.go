package appearance

import (
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/mesh"
)

const (
	// creaseCos is the cosine of the crease angle, 40°. An edge whose faces differ by more stays sharp.
	creaseCos = 0.766
	// fanCap limits the faces that are smoothed around one point, because the work is quadratic.
	// The faces of a larger fan keep their own normals at that point.
	fanCap = 256
)

// Surface is a mesh with a unit normal at each vertex. A point on a crease is split into
// one vertex for each side.
type Surface struct {
	Vertices, Normals []geom.Vec3
	Triangles         [][3]int32
}

// corner is one of a triangle's three corners.
type corner struct {
	triangle, index int32
	weight          float64 // its angle, so that the normal does not depend on how a face is triangulated
}

// Smooth computes angle-weighted vertex normals. Each corner gets the mean normal of the faces around
// its point that are within 40° of its own face. Vertices at the same position are welded
// first, as an STL file needs. Degenerate triangles are dropped.
func Smooth(m *mesh.Mesh) *Surface {
	var points []geom.Vec3
	pointOf, index := make([]int32, len(m.Vertices)), make(map[geom.Vec3]int32, len(m.Vertices))
	for i, v := range m.Vertices {
		p, known := index[v]
		if !known {
			p = int32(len(points))
			index[v] = p
			points = append(points, v)
		}
		pointOf[i] = p
	}
	var faces []geom.Vec3
	fans := make([][]corner, len(points))
	for _, t := range m.Triangles {
		at := [3]geom.Vec3{m.Vertices[t[0]], m.Vertices[t[1]], m.Vertices[t[2]]}
		sides := [3]geom.Vec3{at[1].Sub(at[0]).Unit(), at[2].Sub(at[1]).Unit(), at[0].Sub(at[2]).Unit()}
		normal := sides[0].Cross(sides[1]).Unit()
		if !(normal.LenSq() > 0.5) {
			continue
		}
		for k := range int32(3) {
			angle := geom.Acos(geom.ClampAbs(-sides[k].Dot(sides[(k+2)%3]), 1))
			fans[pointOf[t[k]]] = append(fans[pointOf[t[k]]], corner{int32(len(faces)), k, angle})
		}
		faces = append(faces, normal)
	}
	s := &Surface{Triangles: make([][3]int32, len(faces))}
	for p, fan := range fans {
		first := len(s.Vertices)
		for _, c := range fan {
			normal := meanNormal(faces, faces[c.triangle], fan)
			v := max(first, len(s.Vertices)-fanCap)
			for v < len(s.Vertices) && s.Normals[v] != normal {
				v++
			}
			if v == len(s.Vertices) {
				s.Vertices = append(s.Vertices, points[p])
				s.Normals = append(s.Normals, normal)
			}
			s.Triangles[c.triangle][c.index] = int32(v)
		}
	}
	return s
}

func meanNormal(faces []geom.Vec3, own geom.Vec3, fan []corner) geom.Vec3 {
	if len(fan) > fanCap {
		return own
	}
	var sum geom.Vec3
	for _, c := range fan {
		if face := faces[c.triangle]; face.Dot(own) > creaseCos {
			sum = sum.AddScaled(face, c.weight)
		}
	}
	if sum == (geom.Vec3{}) { // a sliver, whose angle here rounds to zero
		return own
	}
	return sum.Unit()
}
