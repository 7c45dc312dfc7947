package collide

import "math"

const (
	// touching is the distance below which cores have no direction between them.
	touching = 1e-9
	// converged is how close the bounds on a distance must come. Polytopes
	// close them exactly; on a round surface of radius r the normal is then
	// right to about √(converged/r).
	converged = 1e-9
	// maxSteps ends a search that rounding keeps from converging.
	maxSteps = 48
)

// vertex is a point of the difference b − a, with the point of b behind it.
type vertex struct{ at, onB vec }

// simplex is up to four vertices, weighted to give its point nearest the origin.
type simplex struct {
	count    int
	vertices [4]vertex
	weights  [4]float64
}

func (s *simplex) onB() vec {
	var sum vec
	for i := range s.count {
		sum = sum.AddScaled(s.vertices[i].onB, s.weights[i])
	}
	return sum
}

// lowest returns the vertex of the difference that is least along d.
func (p *pair) lowest(d vec) vertex {
	onB := p.b.support(d.Neg())
	return vertex{onB.Sub(p.a.support(d)), onB}
}

// distance finds the direction from a's core to b's and their separation along
// it, unless they overlap, by the method of Gilbert, Johnson and Keerthi. It
// stops early once the separation is known to pass the limit.
//
// The distance is that from the origin to the difference b − a. The nearest
// point v of a simplex within the difference bounds it from above, and the
// vertex w that is least along v bounds it from below by w·v/|v|. Adding w to
// the simplex brings v nearer, until the bounds meet.
func (p *pair) distance(guess vec, limit float64) (n vec, distance float64, apart bool) {
	s := &p.simplex
	s.count, s.vertices[0], s.weights[0] = 1, p.lowest(guess), 1
	v := s.vertices[0].at
	n, distance = guess, v.Dot(guess)
	for step := 0; step < maxSteps && distance <= limit; step++ {
		upper := v.Len()
		if upper <= touching {
			return n, 0, false
		}
		d := v.Scale(1 / upper)
		w := p.lowest(d)
		lower := w.at.Dot(d)
		if lower >= distance {
			n, distance = d, lower
		}
		if upper-lower <= converged {
			return d, lower, true
		}
		s.vertices[s.count] = w
		next := s.nearest(s.count + 1)
		if !(next.at.LenSq() < v.LenSq()) {
			break
		}
		v = next.at
		s.adopt(&next)
	}
	return n, distance, distance > 0
}

// blend is a point of a simplex, as weights on its vertices.
type blend struct {
	at      vec
	weights [4]float64
}

// adopt keeps the vertices that have weight in b.
func (s *simplex) adopt(b *blend) {
	s.count = 0
	for i, weight := range b.weights {
		if weight > 0 {
			s.vertices[s.count], s.weights[s.count] = s.vertices[i], weight
			s.count++
		}
	}
}

// nearest returns the point nearest the origin among the first count vertices.
func (s *simplex) nearest(count int) blend {
	switch count {
	case 2:
		return s.onSegment(0, 1)
	case 3:
		return s.onTriangle(0, 1, 2)
	}
	return s.inTetrahedron()
}

// onSegment, like onTriangle, builds its point from cross products and not
// from the weights. The direction is then exact even where the point is very
// near the origin and the vertices are very far, as on a wide floor.
func (s *simplex) onSegment(i, j int) (found blend) {
	a, b := s.vertices[i].at, s.vertices[j].at
	ab := b.Sub(a)
	wi, wj := b.Dot(ab), -a.Dot(ab)
	switch {
	case !(wj > 0):
		found.at, found.weights[i] = a, 1
	case !(wi > 0):
		found.at, found.weights[j] = b, 1
	default:
		scale := 1 / ab.LenSq()
		found.at = ab.Cross(a.Cross(ab)).Scale(scale)
		found.weights[i], found.weights[j] = wi*scale, wj*scale
	}
	return found
}

// onTriangle weighs each vertex by the signed area that the opposite edge makes
// with the origin. The nearest point is inside, or on an edge of no weight.
func (s *simplex) onTriangle(i, j, k int) (found blend) {
	a, b, c := s.vertices[i].at, s.vertices[j].at, s.vertices[k].at
	ab, bc, ca := b.Sub(a), c.Sub(b), a.Sub(c)
	n := ab.Cross(bc)
	wi, wj, wk := b.Cross(bc).Dot(n), c.Cross(ca).Dot(n), a.Cross(ab).Dot(n)
	if n.LenSq() <= 1e-24*ab.LenSq()*bc.LenSq() {
		wi, wj, wk = 0, 0, 0
	}
	if wi > 0 && wj > 0 && wk > 0 {
		scale := 1 / (wi + wj + wk)
		found.at = n.Scale(n.Dot(a) / n.LenSq())
		found.weights[i], found.weights[j], found.weights[k] = wi*scale, wj*scale, wk*scale
		return found
	}
	found.at = splat(planeReach)
	if !(wi > 0) {
		found.prefer(s.onSegment(j, k))
	}
	if !(wj > 0) {
		found.prefer(s.onSegment(k, i))
	}
	if !(wk > 0) {
		found.prefer(s.onSegment(i, j))
	}
	return found
}

func (b *blend) prefer(other blend) {
	if other.at.LenSq() < b.at.LenSq() {
		*b = other
	}
}

// inTetrahedron does as onTriangle does, with signed volumes. The face without
// the newest vertex is the old simplex, and cannot be nearer.
func (s *simplex) inTetrahedron() (found blend) {
	d := s.vertices[3].at
	a, b, c := s.vertices[0].at.Sub(d), s.vertices[1].at.Sub(d), s.vertices[2].at.Sub(d)
	bc := b.Cross(c)
	var w [4]float64
	if volume := a.Dot(bc); square(volume) > 1e-26*a.LenSq()*b.LenSq()*c.LenSq() {
		w[0], w[1], w[2] = -d.Dot(bc)/volume, -d.Dot(c.Cross(a))/volume, -d.Dot(a.Cross(b))/volume
		w[3] = math.Abs(1 - w[0] - w[1] - w[2])
	}
	if w[0] > 0 && w[1] > 0 && w[2] > 0 {
		return blend{weights: w}
	}
	found.at = splat(planeReach)
	for i := range 3 {
		if j, k := following(i); !(w[i] > 0) {
			found.prefer(s.onTriangle(j, k, 3))
		}
	}
	return found
}
