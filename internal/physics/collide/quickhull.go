package collide

import "math"

// gridSteps is the size of the integer grid to which quickhull snaps its points. A determinant of
// three differences is then below 2⁶³. So every orientation test is exact, and no input can produce
// an inconsistent surface.
const gridSteps = 1 << 20

// gridPoint is a point or a direction on an integer grid.
type gridPoint [3]int64

func (a gridPoint) sub(b gridPoint) gridPoint {
	return gridPoint{a[0] - b[0], a[1] - b[1], a[2] - b[2]}
}
func (a gridPoint) dot(b gridPoint) int64 { return a[0]*b[0] + a[1]*b[1] + a[2]*b[2] }

func (a gridPoint) cross(b gridPoint) gridPoint {
	return gridPoint{a[1]*b[2] - a[2]*b[1], a[2]*b[0] - a[0]*b[2], a[0]*b[1] - a[1]*b[0]}
}

// quickhullFace is a triangle of a growing hull. Its conflict list has the points assigned to it,
// which lie above it.
type quickhullFace struct {
	corners   [3]int
	normal    gridPoint
	conflicts []int
	farthest  int   // the conflict point that is highest above the face
	height    int64 // its height, times the length of normal
}

// hullBuilder is the state of quickhull.
type hullBuilder struct {
	points []gridPoint
	faces  []quickhullFace
}

// widestTetrahedron returns four points that are far apart, as the initial hull, and the height of
// the last above the plane of the other three.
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
	// If the points are collinear, n is only rounding error. The third point's distance from the
	// line detects that case.
	return seed, min(math.Abs(points[seed[3]].Sub(points[seed[0]]).Dot(n)), side.Cross(edge.Unit()).Len())
}

// quickhull grows a hull from the seed tetrahedron. It always adds the point that is farthest
// outside, until none is outside by more than the tolerance or the hull has MaxHullVertices. It
// returns the vertices and the outward-facing triangles.
func quickhull(points []vec, seed [4]int, low vec, width, tolerance float64) ([]vec, [][3]int) {
	w := hullBuilder{points: make([]gridPoint, len(points))}
	unassigned := make([]int, len(points))
	for i, p := range points {
		p = p.Sub(low).Scale(gridSteps / width).Add(splat(0.5))
		w.points[i] = gridPoint{int64(p.X), int64(p.Y), int64(p.Z)}
		unassigned[i] = i
	}
	a, b, c, d := seed[0], seed[1], seed[2], seed[3]
	if base := w.newFace(a, b, c); w.heightAbove(&base, d) > 0 {
		b, c = c, b
	}
	w.faces = []quickhullFace{w.newFace(a, b, c), w.newFace(a, d, b), w.newFace(b, d, c), w.newFace(c, d, a)}
	w.assignConflicts(unassigned, w.faces)

	// A closed surface of triangles with V vertices has 2V − 4 triangles.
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
				newIndex[c] = len(vertices)
				vertices = append(vertices, points[c])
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

// assignConflicts adds each point to the conflict list of the face that it is highest above, if
// any.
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

// addVertex removes the faces that are visible from apex, and connects apex to their boundary, the
// horizon.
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
