// Package surface processes a triangle mesh for drawing. It tests whether the mesh is closed
// or convex, simplifies it into levels of detail, and partitions it into small clusters (meshlets).
//
// Every level uses only the mesh's own vertices, and the same mesh always gives
// the same result.
package surface

import (
	"slices"

	"github.com/lsd/lsd/pkg/geom"
)

// Surface is a mesh with welded vertices. All vertices at one position form a point, which is identified by the first of them.
type Surface struct {
	positions, normals []geom.Vec3
	triangles          [][3]int32
	welded             []int32 // for each vertex, its point
	nextWelded         []int32 // for each vertex, the next one of the same point, or −1
}

// New welds the vertices. It keeps the slices, and does not change them.
func New(positions, normals []geom.Vec3, triangles [][3]int32) *Surface {
	s := &Surface{positions, normals, triangles, make([]int32, len(positions)), make([]int32, len(positions))}
	first := make(map[geom.Vec3]int32, len(positions))
	for i, p := range positions {
		point, known := first[p]
		s.nextWelded[i] = -1
		if known {
			s.nextWelded[i], s.nextWelded[point] = s.nextWelded[point], int32(i)
		} else {
			point, first[p] = int32(i), int32(i)
		}
		s.welded[i] = point
	}
	return s
}

func (s *Surface) points(t [3]int32) [3]int32 {
	return [3]int32{s.welded[t[0]], s.welded[t[1]], s.welded[t[2]]}
}

// normal returns a triangle's unnormalised normal, whose length is twice the triangle's area.
func normal(positions []geom.Vec3, t [3]int32) geom.Vec3 {
	a := positions[t[0]]
	return positions[t[1]].Sub(a).Cross(positions[t[2]].Sub(a))
}

// boundaryPoints reports, for each point, whether it is on a boundary edge. That is an edge
// with a different number of half-edges in its two directions.
func (s *Surface) boundaryPoints() []bool {
	edges := make([]uint64, 0, 3*len(s.triangles))
	for _, t := range s.triangles {
		p := s.points(t)
		for k, a := range p {
			if b := p[(k+1)%3]; a < b {
				edges = append(edges, uint64(a)<<33|uint64(b)<<1)
			} else if b < a {
				edges = append(edges, uint64(b)<<33|uint64(a)<<1|1)
			}
		}
	}
	slices.Sort(edges)
	boundary, balance := make([]bool, len(s.positions)), 0
	for i, e := range edges {
		balance += 2*int(e&1) - 1
		lastOfEdge := i+1 == len(edges) || edges[i+1]>>1 != e>>1
		if lastOfEdge && balance != 0 {
			boundary[e>>33], boundary[uint32(e>>1)] = true, true
			balance = 0
		}
	}
	return boundary
}

// Closed reports whether the surface is watertight, and each connected component has outward-facing triangles.
func (s *Surface) Closed() bool {
	if slices.Contains(s.boundaryPoints(), true) {
		return false
	}
	component := slices.Clone(s.welded)
	for _, t := range s.triangles {
		first := findRoot(component, t[0])
		component[findRoot(component, t[1])] = first
		component[findRoot(component, t[2])] = first
	}
	volumes := make([]float64, len(component))
	for _, t := range s.triangles {
		volumes[findRoot(component, t[0])] += s.positions[t[0]].Dot(normal(s.positions, t))
	}
	return slices.Min(volumes) >= 0
}

// findRoot is the find of union-find, with path halving.
func findRoot(links []int32, i int32) int32 {
	for links[i] != i {
		links[i] = links[links[i]]
		i = links[i]
	}
	return i
}

// maxConvexChecks keeps the test of every vertex against every triangle to a few milliseconds.
const maxConvexChecks = 1 << 21

// Convex reports whether the surface is small enough to check, and no vertex is in front of any triangle.
func (s *Surface) Convex() bool {
	if len(s.positions)*len(s.triangles) > maxConvexChecks {
		return false
	}
	size := 0.0
	for _, t := range s.triangles {
		size = max(size, s.positions[t[0]].Len())
	}
	for _, t := range s.triangles {
		n := normal(s.positions, t).Unit()
		limit := n.Dot(s.positions[t[0]]) + 1e-5*size
		if slices.ContainsFunc(s.positions, func(p geom.Vec3) bool { return n.Dot(p) > limit }) {
			return false
		}
	}
	return true
}
