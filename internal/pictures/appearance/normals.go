package appearance

import (
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/mesh"
)

const (
	// creaseCos is the cosine of 40°. Faces that meet at a sharper edge are shaded apart.
	creaseCos = 0.766
	// mostFan bounds the faces that are smoothed round one point, since each is
	// held against all the others. Those of a larger fan are shaded flat there.
	fanCap = 256
)

// Surface is a mesh with a unit normal at each vertex. A point on a crease is
// one vertex for each side of it.
type Surface struct {
	Vertices, Normals []geom.Vec3
	Triangles         [][3]int32
}

// corner is one angle of a triangle.
type corner struct {
	triangle, index int32
	weight          float64 // the angle, so that how a face is cut up does not tilt the normal
}

// Smooth gives a mesh normals: at each corner, the mean of the faces round that
// point which lie within 40° of the corner's own. Vertices in one place count as
// one, as those of an STL file must. Triangles without area are left out.
func Smooth(m *mesh.Mesh) *Surface {
	var points []geom.Vec3
	pointOf, index := make([]int32, len(m.Vertices)), make(map[geom.Vec3]int32, len(m.Vertices))
	for i, v := range m.Vertices {
		p, known := index[v]
		if !known {
			p = int32(len(points))
			index[v], points = p, append(points, v)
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
				s.Vertices, s.Normals = append(s.Vertices, points[p]), append(s.Normals, normal)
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
	if sum == (geom.Vec3{}) { // a sliver, whose angle here rounds to nothing
		return own
	}
	return sum.Unit()
}
