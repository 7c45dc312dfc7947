package collide

import "math"

const (
	// maxPolytope bounds the vertices of an expanding polytope. Only a deep
	// overlap of round or finely faceted shapes uses them all.
	maxPolytope = 64
	// maxFacets is the number of triangles that Euler's formula gives for that many vertices.
	maxFacets = 2*maxPolytope - 4
	// epaTolerance is how close the upper and lower bounds on the depth must come.
	epaTolerance = 1e-7
)

// facet is a triangle of a polytope, anticlockwise about its outward normal.
type facet struct {
	normal  vec
	offset  float64
	corners [3]uint8
}

// polytope is a convex subset of the Minkowski difference b − a that contains the origin.
type polytope struct {
	vertexCount, facetCount int
	vertices                [maxPolytope]supportPoint
	facets                  [maxFacets]facet
	horizon                 [3 * maxFacets][2]uint8
}

// epa finds the direction and the depth of least penetration of two overlapping cores, by the
// expanding polytope algorithm. It starts from the simplex that gjk left, and leaves the witness
// points in that simplex.
//
// The depth is the distance from the origin to the surface of b − a. The closest facet of a
// polytope inside b − a gives a lower bound, and the support point along that facet's normal gives
// an upper bound. The polytope is expanded to that point until the bounds meet. If it runs out of
// capacity, or rounding makes it non-convex, refineAxis improves the best upper bound instead.
func (p *pair) epa(guess vec) (n vec, separation float64) {
	t := &p.polytope
	flat, ok := p.initPolytope(guess)
	if !ok {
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
		lower = nearest.offset
		if -w.point.Dot(d)-lower <= epaTolerance {
			n, separation = d, w.point.Dot(d)
			break
		}
		if !t.expand(w) {
			return p.refineAxis(n, separation)
		}
	}
	// A flat side of the polytope may consist of several facets. Find the one that contains the
	// projection of the origin.
	target := nearest.normal.Scale(nearest.offset)
	least := t.closestOnFacet(&nearest, target, &p.simplex)
	for i := 0; i < t.facetCount && least > square(epaTolerance); i++ {
		f := &t.facets[i]
		if f.offset <= nearest.offset+epaTolerance {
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

// refineAxis improves an estimate of the direction of least penetration. It moves b along n until
// it is just clear of a, and takes the direction that GJK finds from there. The penetration along
// that direction is never deeper.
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
		n, separation = next, separation+gain
		if gain < epaTolerance {
			break
		}
	}
	return n, separation
}

// closestOnFacet sets s to the point of a facet that is closest to target, and returns their
// squared distance.
func (t *polytope) closestOnFacet(f *facet, target vec, s *simplex) float64 {
	for i, c := range f.corners {
		s.vertices[i] = supportPoint{t.vertices[c].point.Sub(target), t.vertices[c].onB}
	}
	found := s.closestOnTriangle(0, 1, 2)
	s.reduceTo(&found)
	return found.point.LenSq()
}

// initPolytope completes the simplex to a tetrahedron, which becomes the first polytope. If b − a
// is flat, it fails and returns the normal of its plane.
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
		v[count] = low
		if above > below {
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

// expand removes the facets that are visible from w, and connects w to their boundary, the horizon.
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
			horizon = toggleEdge(horizon, from, to)
			from = to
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

// toggleEdge adds an edge to a horizon. If the reverse edge is already there, the edge is interior,
// and both are dropped.
func toggleEdge[T comparable](horizon [][2]T, from, to T) [][2]T {
	for i, e := range horizon {
		if e[0] == to && e[1] == from {
			horizon[i] = horizon[len(horizon)-1]
			return horizon[:len(horizon)-1]
		}
	}
	return append(horizon, [2]T{from, to})
}
