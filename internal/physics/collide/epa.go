package collide

import "math"

const (
	// maxPolytope bounds the vertices of an expanding polytope. Only a deep
	// overlap of round or finely faceted shapes uses them all.
	maxPolytope = 64
	// maxFacets is what Euler's formula allows that many vertices.
	maxFacets = 2*maxPolytope - 4
	// expanded is how close the bounds on a depth must come.
	expanded = 1e-7
)

// facet is a triangle of a polytope, anticlockwise about its outward normal.
type facet struct {
	normal  vec
	offset  float64
	corners [3]uint8
}

// polytope is a convex part of the difference b − a that holds the origin.
type polytope struct {
	vertexCount, facetCount int
	vertices                [maxPolytope]vertex
	facets                  [maxFacets]facet
	horizon                 [3 * maxFacets][2]uint8
}

// penetration finds the shortest way to part two overlapping cores, starting
// from the simplex that distance left, and leaves there the points that meet.
//
// The depth is the distance from the origin to the surface of b − a. The
// nearest facet of a polytope within it bounds that from below, and how far
// b − a reaches along the facet's normal from above; the polytope grows there
// until the bounds meet. If it runs out of room, or rounding tangles it, the
// best upper bound is improved by descend instead.
func (p *pair) penetration(guess vec) (n vec, separation float64) {
	t := &p.polytope
	if flat, ok := p.inflate(guess); !ok {
		return flat, p.lowest(flat).at.Dot(flat)
	}
	n, separation = guess, -math.MaxFloat64
	var nearest facet
	lower := -math.MaxFloat64
	for {
		best := 0
		for i := 1; i < t.facetCount; i++ {
			if t.facets[i].offset < t.facets[best].offset {
				best = i
			}
		}
		nearest = t.facets[best]
		d := nearest.normal.Neg()
		w := p.lowest(d)
		if along := w.at.Dot(d); along > separation {
			n, separation = d, along
		}
		if nearest.offset < lower-expanded {
			return p.descend(n, separation)
		}
		if lower = nearest.offset; -w.at.Dot(d)-lower <= expanded {
			n, separation = d, w.at.Dot(d)
			break
		}
		if !t.expand(w) {
			return p.descend(n, separation)
		}
	}
	// A flat side of the polytope is several facets, of which one is over the origin.
	target := nearest.normal.Scale(nearest.offset)
	least := t.weigh(&nearest, target, &p.simplex)
	for i := 0; i < t.facetCount && least > square(expanded); i++ {
		if f := &t.facets[i]; f.offset <= nearest.offset+expanded {
			var s simplex
			if miss := t.weigh(f, target, &s); miss < least {
				least, p.simplex = miss, s
			}
		}
	}
	if least > square(100*expanded) {
		return p.descend(n, separation)
	}
	return n, separation
}

// descend improves a way out of an overlap. It moves b just clear along n and
// takes the direction of the distance from there, which is never a longer way.
func (p *pair) descend(n vec, separation float64) (vec, float64) {
	const clear, steps = 1e-4, 6
	home, s := p.b.frame.origin, &p.simplex
	for range steps {
		shift := n.Scale(clear - separation)
		p.b.frame.origin = home.Add(shift)
		next, _, apart := p.distance(n, math.MaxFloat64)
		p.b.frame.origin = home
		for i := range s.count {
			s.vertices[i].onB = s.vertices[i].onB.Sub(shift)
		}
		gain := p.lowest(next).at.Dot(next) - separation
		if !apart || !(gain > 0) {
			break
		}
		if n, separation = next, separation+gain; gain < expanded {
			break
		}
	}
	return n, separation
}

// weigh makes s the point of a facet nearest to target, and returns the square
// of their distance.
func (t *polytope) weigh(f *facet, target vec, s *simplex) float64 {
	for i, c := range f.corners {
		s.vertices[i] = vertex{t.vertices[c].at.Sub(target), t.vertices[c].onB}
	}
	found := s.onTriangle(0, 1, 2)
	s.adopt(&found)
	return found.at.LenSq()
}

// inflate grows the simplex into a tetrahedron and starts the polytope from
// it. If b − a is flat, it fails and returns the normal.
func (p *pair) inflate(guess vec) (vec, bool) {
	t := &p.polytope
	v := t.vertices[:4]
	for count := copy(v, p.simplex.vertices[:p.simplex.count]); count < len(v); count++ {
		d := guess
		switch count {
		case 2:
			d = perpendicular(v[1].at.Sub(v[0].at))
		case 3:
			d = unitOr(v[1].at.Sub(v[0].at).Cross(v[2].at.Sub(v[0].at)), guess)
		}
		low, high := p.lowest(d), p.lowest(d.Neg())
		below, above := v[0].at.Sub(low.at).Dot(d), high.at.Sub(v[0].at).Dot(d)
		if !(greater(below, above) > touching) {
			return d, false
		}
		if v[count] = low; above > below {
			v[count] = high
		}
	}
	if v[1].at.Sub(v[0].at).Cross(v[2].at.Sub(v[0].at)).Dot(v[3].at.Sub(v[0].at)) > 0 {
		v[1], v[2] = v[2], v[1]
	}
	t.vertexCount, t.facetCount = 4, 0
	return guess, t.addFacet(0, 1, 2) && t.addFacet(0, 3, 1) && t.addFacet(1, 3, 2) && t.addFacet(2, 3, 0)
}

func (t *polytope) addFacet(i, j, k uint8) bool {
	a := t.vertices[i].at
	n := t.vertices[j].at.Sub(a).Cross(t.vertices[k].at.Sub(a))
	sq := n.LenSq()
	if !(sq > tinySq) || t.facetCount == maxFacets {
		return false
	}
	n = n.Scale(1 / math.Sqrt(sq))
	t.facets[t.facetCount] = facet{n, n.Dot(a), [3]uint8{i, j, k}}
	t.facetCount++
	return true
}

// expand replaces the facets that w sees by a cone from w to their outline.
func (t *polytope) expand(w vertex) bool {
	if t.vertexCount == maxPolytope {
		return false
	}
	outline := t.horizon[:0]
	for i := t.facetCount - 1; i >= 0; i-- {
		f := &t.facets[i]
		if f.normal.Dot(w.at)-f.offset <= 1e-11 {
			continue
		}
		from := f.corners[2]
		for _, to := range f.corners {
			outline, from = toggleEdge(outline, from, to), to
		}
		t.facetCount--
		*f = t.facets[t.facetCount]
	}
	apex := uint8(t.vertexCount)
	t.vertices[apex] = w
	t.vertexCount++
	for _, e := range outline {
		if !t.addFacet(e[0], e[1], apex) {
			return false
		}
	}
	return len(outline) > 0
}

// toggleEdge adds an edge to an outline, or cancels it against its reverse.
func toggleEdge[T comparable](outline [][2]T, from, to T) [][2]T {
	for i, e := range outline {
		if e[0] == to && e[1] == from {
			outline[i] = outline[len(outline)-1]
			return outline[:len(outline)-1]
		}
	}
	return append(outline, [2]T{from, to})
}
