package collide

import "math"

const (
	// maxPolytope bounds the vertices of an expanding polytope. Only a deep
	// overlap of round or finely faceted shapes uses them all.
	maxPolytope = 64
	// maxFacets is what Euler's formula allows that many vertices.
	maxFacets = 2*maxPolytope - 4
	// expanded is how close the bounds on a depth must come.
	epaTolerance = 1e-7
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
	vertices                [maxPolytope]supportPoint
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
func (p *pair) epa(guess vec) (n vec, separation float64) {
	t := &p.polytope
	if flat, ok := p.initPolytope(guess); !ok {
		return flat, p.minSupport(flat).point.Dot(flat)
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
		w := p.minSupport(d)
		if along := w.point.Dot(d); along > separation {
			n, separation = d, along
		}
		if nearest.offset < lower-epaTolerance {
			return p.refineAxis(n, separation)
		}
		if lower = nearest.offset; -w.point.Dot(d)-lower <= epaTolerance {
			n, separation = d, w.point.Dot(d)
			break
		}
		if !t.expand(w) {
			return p.refineAxis(n, separation)
		}
	}
	// A flat side of the polytope is several facets, of which one is over the origin.
	target := nearest.normal.Scale(nearest.offset)
	least := t.closestOnFacet(&nearest, target, &p.simplex)
	for i := 0; i < t.facetCount && least > square(epaTolerance); i++ {
		if f := &t.facets[i]; f.offset <= nearest.offset+epaTolerance {
			var s simplex
			if distanceSq := t.closestOnFacet(f, target, &s); distanceSq < least {
				least, p.simplex = distanceSq, s
			}
		}
	}
	if least > square(100*epaTolerance) {
		return p.refineAxis(n, separation)
	}
	return n, separation
}

// descend improves a way out of an overlap. It moves b just clear along n and
// takes the direction of the distance from there, which is never a longer way.
func (p *pair) refineAxis(n vec, separation float64) (vec, float64) {
	const clearance, steps = 1e-4, 6
	origin, s := p.b.transform.origin, &p.simplex
	for range steps {
		shift := n.Scale(clearance - separation)
		p.b.transform.origin = origin.Add(shift)
		next, _, apart := p.gjk(n, math.MaxFloat64)
		p.b.transform.origin = origin
		for i := range s.count {
			s.vertices[i].onB = s.vertices[i].onB.Sub(shift)
		}
		gain := p.minSupport(next).point.Dot(next) - separation
		if !apart || !(gain > 0) {
			break
		}
		if n, separation = next, separation+gain; gain < epaTolerance {
			break
		}
	}
	return n, separation
}

// weigh makes s the point of a facet nearest to target, and returns the square
// of their distance.
func (t *polytope) closestOnFacet(f *facet, target vec, s *simplex) float64 {
	for i, c := range f.corners {
		s.vertices[i] = supportPoint{t.vertices[c].point.Sub(target), t.vertices[c].onB}
	}
	found := s.closestOnTriangle(0, 1, 2)
	s.reduceTo(&found)
	return found.point.LenSq()
}

// inflate grows the simplex into a tetrahedron and starts the polytope from
// it. If b − a is flat, it fails and returns the normal.
func (p *pair) initPolytope(guess vec) (vec, bool) {
	t := &p.polytope
	v := t.vertices[:4]
	for count := copy(v, p.simplex.vertices[:p.simplex.count]); count < len(v); count++ {
		d := guess
		switch count {
		case 2:
			d = perpendicular(v[1].point.Sub(v[0].point))
		case 3:
			d = unitOr(v[1].point.Sub(v[0].point).Cross(v[2].point.Sub(v[0].point)), guess)
		}
		low, high := p.minSupport(d), p.minSupport(d.Neg())
		below, above := v[0].point.Sub(low.point).Dot(d), high.point.Sub(v[0].point).Dot(d)
		if !(maxOrFirst(below, above) > touchDistance) {
			return d, false
		}
		if v[count] = low; above > below {
			v[count] = high
		}
	}
	if v[1].point.Sub(v[0].point).Cross(v[2].point.Sub(v[0].point)).Dot(v[3].point.Sub(v[0].point)) > 0 {
		v[1], v[2] = v[2], v[1]
	}
	t.vertexCount, t.facetCount = 4, 0
	return guess, t.addFacet(0, 1, 2) && t.addFacet(0, 3, 1) && t.addFacet(1, 3, 2) && t.addFacet(2, 3, 0)
}

func (t *polytope) addFacet(i, j, k uint8) bool {
	a := t.vertices[i].point
	n := t.vertices[j].point.Sub(a).Cross(t.vertices[k].point.Sub(a))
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
func (t *polytope) expand(w supportPoint) bool {
	if t.vertexCount == maxPolytope {
		return false
	}
	horizon := t.horizon[:0]
	for i := t.facetCount - 1; i >= 0; i-- {
		f := &t.facets[i]
		if f.normal.Dot(w.point)-f.offset <= 1e-11 {
			continue
		}
		from := f.corners[2]
		for _, to := range f.corners {
			horizon, from = toggleEdge(horizon, from, to), to
		}
		t.facetCount--
		*f = t.facets[t.facetCount]
	}
	apex := uint8(t.vertexCount)
	t.vertices[apex] = w
	t.vertexCount++
	for _, e := range horizon {
		if !t.addFacet(e[0], e[1], apex) {
			return false
		}
	}
	return len(horizon) > 0
}

// toggleEdge adds an edge to an outline, or cancels it against its reverse.
func toggleEdge[T comparable](horizon [][2]T, from, to T) [][2]T {
	for i, e := range horizon {
		if e[0] == to && e[1] == from {
			horizon[i] = horizon[len(horizon)-1]
			return horizon[:len(horizon)-1]
		}
	}
	return append(horizon, [2]T{from, to})
}
