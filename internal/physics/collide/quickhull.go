package collide

import "math"

// gridSteps is the size of the lattice on which a hull is wrapped. A
// determinant of three differences is then below 2⁶³, so every test of which
// side a point is on is exact, and no input can tangle the surface.
const gridSteps = 1 << 20

// site is a point or a direction on the lattice.
type gridPoint [3]int64

func (a gridPoint) sub(b gridPoint) gridPoint {
	return gridPoint{a[0] - b[0], a[1] - b[1], a[2] - b[2]}
}
func (a gridPoint) dot(b gridPoint) int64 { return a[0]*b[0] + a[1]*b[1] + a[2]*b[2] }

func (a gridPoint) cross(b gridPoint) gridPoint {
	return gridPoint{a[1]*b[2] - a[2]*b[1], a[2]*b[0] - a[0]*b[2], a[0]*b[1] - a[1]*b[0]}
}

// panel is a triangle of a growing hull, with points that are still above it.
type quickhullFace struct {
	corners   [3]int
	normal    gridPoint
	conflicts []int
	farthest  int   // the highest of them
	height    int64 // its height, times the length of normal
}

// wrapping is a hull that grows on the lattice.
type hullBuilder struct {
	points []gridPoint
	faces  []quickhullFace
}

// widestTetrahedron returns four points that span much of the set, and the
// height of the last above the other three.
func widestTetrahedron(points []vec) (seed [4]int, height float64) {
	best := func(score func(v vec) float64) (found int) {
		most := -1.0
		for i, v := range points {
			if s := score(v.Sub(points[seed[0]])); s > most {
				found, most = i, s
			}
		}
		return found
	}
	seed[0] = best(vec.LenSq)
	seed[1] = best(vec.LenSq)
	edge := points[seed[1]].Sub(points[seed[0]])
	seed[2] = best(func(v vec) float64 { return v.Cross(edge).LenSq() })
	side := points[seed[2]].Sub(points[seed[0]])
	n := edge.Cross(side).Unit()
	seed[3] = best(func(v vec) float64 { return math.Abs(v.Dot(n)) })
	// On a line the normal is only rounding, but the third point is as near.
	return seed, min(math.Abs(points[seed[3]].Sub(points[seed[0]]).Dot(n)), side.Cross(edge.Unit()).Len())
}

// wrap grows a hull from the seed, always to the point that stands out most,
// until none does by more than enough or there are MaxHullVertices. It returns
// the corners and the outward triangles.
func quickhull(points []vec, seed [4]int, low vec, width, tolerance float64) ([]vec, [][3]int) {
	w := hullBuilder{points: make([]gridPoint, len(points))}
	unassigned := make([]int, len(points))
	for i, p := range points {
		p = p.Sub(low).Scale(gridSteps / width).Add(splat(0.5))
		w.points[i], unassigned[i] = gridPoint{int64(p.X), int64(p.Y), int64(p.Z)}, i
	}
	a, b, c, d := seed[0], seed[1], seed[2], seed[3]
	if base := w.newFace(a, b, c); w.heightAbove(&base, d) > 0 {
		b, c = c, b
	}
	w.faces = []quickhullFace{w.newFace(a, b, c), w.newFace(a, d, b), w.newFace(b, d, c), w.newFace(c, d, a)}
	w.assignConflicts(unassigned, w.faces)

	// A closed surface of triangles with V corners has 2V − 4 of them.
	for len(w.faces) < 2*MaxHullVertices-4 {
		apex, most := -1, maxOrFirst(tolerance*gridSteps/width, 2)
		for i := range w.faces {
			p := &w.faces[i]
			n := vec{X: float64(p.normal[0]), Y: float64(p.normal[1]), Z: float64(p.normal[2])}
			if height := float64(p.height) / n.Len(); height > most {
				apex, most = p.farthest, height
			}
		}
		if apex < 0 {
			break
		}
		w.addVertex(apex)
	}

	var vertices []vec
	triangles := make([][3]int, len(w.faces))
	newIndex := map[int]int{}
	for i, p := range w.faces {
		for k, c := range p.corners {
			if _, ok := newIndex[c]; !ok {
				newIndex[c], vertices = len(vertices), append(vertices, points[c])
			}
			triangles[i][k] = newIndex[c]
		}
	}
	return vertices, triangles
}

func (w *hullBuilder) newFace(a, b, c int) quickhullFace {
	return quickhullFace{corners: [3]int{a, b, c}, normal: w.points[b].sub(w.points[a]).cross(w.points[c].sub(w.points[a]))}
}

func (w *hullBuilder) heightAbove(p *quickhullFace, point int) int64 {
	return p.normal.dot(w.points[point].sub(w.points[p.corners[0]]))
}

// share gives each point to the panel that it is highest above, if any.
func (w *hullBuilder) assignConflicts(points []int, faces []quickhullFace) {
	scales := make([]float64, len(faces))
	for i, p := range faces {
		scales[i] = 1 / vec{X: float64(p.normal[0]), Y: float64(p.normal[1]), Z: float64(p.normal[2])}.Len()
	}
	for _, point := range points {
		var best *quickhullFace
		most := 0.0
		for i := range faces {
			if height := float64(w.heightAbove(&faces[i], point)) * scales[i]; height > most {
				best, most = &faces[i], height
			}
		}
		if best == nil {
			continue
		}
		best.conflicts = append(best.conflicts, point)
		if height := w.heightAbove(best, point); height > best.height {
			best.farthest, best.height = point, height
		}
	}
}

// extend replaces the panels that apex is above by a cone to their outline.
func (w *hullBuilder) addVertex(apex int) {
	var horizon [][2]int
	var unassigned []int
	kept := w.faces[:0]
	for _, p := range w.faces {
		if w.heightAbove(&p, apex) <= 0 {
			kept = append(kept, p)
			continue
		}
		unassigned = append(unassigned, p.conflicts...)
		for k, from := range p.corners {
			horizon = toggleEdge(horizon, from, p.corners[(k+1)%3])
		}
	}
	w.faces = kept
	for _, e := range horizon {
		w.faces = append(w.faces, w.newFace(e[0], e[1], apex))
	}
	w.assignConflicts(unassigned, w.faces)
}
