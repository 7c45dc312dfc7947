package collide

import "math"

// gridSteps is the size of the lattice on which a hull is wrapped. A
// determinant of three differences is then below 2⁶³, so every test of which
// side a point is on is exact, and no input can tangle the surface.
const gridSteps = 1 << 20

// site is a point or a direction on the lattice.
type site [3]int64

func (a site) sub(b site) site  { return site{a[0] - b[0], a[1] - b[1], a[2] - b[2]} }
func (a site) dot(b site) int64 { return a[0]*b[0] + a[1]*b[1] + a[2]*b[2] }

func (a site) cross(b site) site {
	return site{a[1]*b[2] - a[2]*b[1], a[2]*b[0] - a[0]*b[2], a[0]*b[1] - a[1]*b[0]}
}

// panel is a triangle of a growing hull, with points that are still above it.
type panel struct {
	corners [3]int
	normal  site
	above   []int
	top     int   // the highest of them
	height  int64 // its height, times the length of normal
}

// wrapping is a hull that grows on the lattice.
type wrapping struct {
	sites  []site
	panels []panel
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
func wrap(points []vec, seed [4]int, low vec, width, enough float64) ([]vec, [][3]int) {
	w := wrapping{sites: make([]site, len(points))}
	loose := make([]int, len(points))
	for i, p := range points {
		p = p.Sub(low).Scale(gridSteps / width).Add(splat(0.5))
		w.sites[i], loose[i] = site{int64(p.X), int64(p.Y), int64(p.Z)}, i
	}
	a, b, c, d := seed[0], seed[1], seed[2], seed[3]
	if base := w.newPanel(a, b, c); w.heightAbove(&base, d) > 0 {
		b, c = c, b
	}
	w.panels = []panel{w.newPanel(a, b, c), w.newPanel(a, d, b), w.newPanel(b, d, c), w.newPanel(c, d, a)}
	w.share(loose, w.panels)

	// A closed surface of triangles with V corners has 2V − 4 of them.
	for len(w.panels) < 2*MaxHullVertices-4 {
		apex, most := -1, greater(enough*gridSteps/width, 2)
		for i := range w.panels {
			p := &w.panels[i]
			n := vec{X: float64(p.normal[0]), Y: float64(p.normal[1]), Z: float64(p.normal[2])}
			if height := float64(p.height) / n.Len(); height > most {
				apex, most = p.top, height
			}
		}
		if apex < 0 {
			break
		}
		w.extend(apex)
	}

	var vertices []vec
	triangles := make([][3]int, len(w.panels))
	numbers := map[int]int{}
	for i, p := range w.panels {
		for k, c := range p.corners {
			if _, ok := numbers[c]; !ok {
				numbers[c], vertices = len(vertices), append(vertices, points[c])
			}
			triangles[i][k] = numbers[c]
		}
	}
	return vertices, triangles
}

func (w *wrapping) newPanel(a, b, c int) panel {
	return panel{corners: [3]int{a, b, c}, normal: w.sites[b].sub(w.sites[a]).cross(w.sites[c].sub(w.sites[a]))}
}

func (w *wrapping) heightAbove(p *panel, point int) int64 {
	return p.normal.dot(w.sites[point].sub(w.sites[p.corners[0]]))
}

// share gives each point to the panel that it is highest above, if any.
func (w *wrapping) share(points []int, panels []panel) {
	scales := make([]float64, len(panels))
	for i, p := range panels {
		scales[i] = 1 / vec{X: float64(p.normal[0]), Y: float64(p.normal[1]), Z: float64(p.normal[2])}.Len()
	}
	for _, point := range points {
		var best *panel
		most := 0.0
		for i := range panels {
			if height := float64(w.heightAbove(&panels[i], point)) * scales[i]; height > most {
				best, most = &panels[i], height
			}
		}
		if best == nil {
			continue
		}
		best.above = append(best.above, point)
		if height := w.heightAbove(best, point); height > best.height {
			best.top, best.height = point, height
		}
	}
}

// extend replaces the panels that apex is above by a cone to their outline.
func (w *wrapping) extend(apex int) {
	var horizon [][2]int
	var loose []int
	kept := w.panels[:0]
	for _, p := range w.panels {
		if w.heightAbove(&p, apex) <= 0 {
			kept = append(kept, p)
			continue
		}
		loose = append(loose, p.above...)
		for k, from := range p.corners {
			horizon = toggleEdge(horizon, from, p.corners[(k+1)%3])
		}
	}
	w.panels = kept
	for _, e := range horizon {
		w.panels = append(w.panels, w.newPanel(e[0], e[1], apex))
	}
	w.share(loose, w.panels)
}
