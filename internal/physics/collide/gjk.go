package collide

import "math"

const (
	// touching is the distance below which cores have no direction between them.
	touchDistance = 1e-9
	// converged is how close the bounds on a distance must come. Polytopes
	// close them exactly; on a round surface of radius r the normal is then
	// right to about √(converged/r).
	gjkTolerance = 1e-9
	// maxSteps ends a search that rounding keeps from converging.
	maxSteps = 48
)

// vertex is a point of the difference b − a, with the point of b behind it.
type supportPoint struct{ point, onB vec }

// simplex is up to four vertices, weighted to give its point nearest the origin.
type simplex struct {
	count    int
	vertices [4]supportPoint
	weights  [4]float64
}

func (s *simplex) witnessOnB() vec {
	var sum vec
	for i := range s.count {
		sum = sum.AddScaled(s.vertices[i].onB, s.weights[i])
	}
	return sum
}

// lowest returns the vertex of the difference that is least along d.
func (p *pair) minSupport(d vec) supportPoint {
	onB := p.b.support(d.Neg())
	return supportPoint{onB.Sub(p.a.support(d)), onB}
}

// distance finds the direction from a's core to b's and their separation along
// it, unless they overlap, by the method of Gilbert, Johnson and Keerthi. It
// stops early once the separation is known to pass the limit.
//
// The distance is that from the origin to the difference b − a. The nearest
// point v of a simplex within the difference bounds it from above, and the
// vertex w that is least along v bounds it from below by w·v/|v|. Adding w to
// the simplex brings v nearer, until the bounds meet.
func (p *pair) gjk(guess vec, limit float64) (n vec, distance float64, apart bool) {
	s := &p.simplex
	s.count, s.vertices[0], s.weights[0] = 1, p.minSupport(guess), 1
	v := s.vertices[0].point
	n, distance = guess, v.Dot(guess)
	for step := 0; step < maxSteps && distance <= limit; step++ {
		upper := v.Len()
		if upper <= touchDistance {
			return n, 0, false
		}
		d := v.Scale(1 / upper)
		w := p.minSupport(d)
		lower := w.point.Dot(d)
		if lower >= distance {
			n, distance = d, lower
		}
		if upper-lower <= gjkTolerance {
			return d, lower, true
		}
		s.vertices[s.count] = w
		next := s.closest(s.count + 1)
		if !(next.point.LenSq() < v.LenSq()) {
			break
		}
		v = next.point
		s.reduceTo(&next)
	}
	return n, distance, distance > 0
}

// blend is a point of a simplex, as weights on its vertices.
type barycentric struct {
	point   vec
	weights [4]float64
}

// adopt keeps the vertices that have weight in b.
func (s *simplex) reduceTo(b *barycentric) {
	s.count = 0
	for i, weight := range b.weights {
		if weight > 0 {
			s.vertices[s.count], s.weights[s.count] = s.vertices[i], weight
			s.count++
		}
	}
}

// nearest returns the point nearest the origin among the first count vertices.
func (s *simplex) closest(count int) barycentric {
	switch count {
	case 2:
		return s.closestOnSegment(0, 1)
	case 3:
		return s.closestOnTriangle(0, 1, 2)
	}
	return s.closestInTetrahedron()
}

// onSegment, like onTriangle, builds its point from cross products and not
// from the weights. The direction is then exact even where the point is very
// near the origin and the vertices are very far, as on a wide floor.
func (s *simplex) closestOnSegment(i, j int) (found barycentric) {
	a, b := s.vertices[i].point, s.vertices[j].point
	ab := b.Sub(a)
	wi, wj := b.Dot(ab), -a.Dot(ab)
	switch {
	case !(wj > 0):
		found.point, found.weights[i] = a, 1
	case !(wi > 0):
		found.point, found.weights[j] = b, 1
	default:
		scale := 1 / ab.LenSq()
		found.point = ab.Cross(a.Cross(ab)).Scale(scale)
		found.weights[i], found.weights[j] = wi*scale, wj*scale
	}
	return found
}

// onTriangle weighs each vertex by the signed area that the opposite edge makes
// with the origin. The nearest point is inside, or on an edge of no weight.
func (s *simplex) closestOnTriangle(i, j, k int) (found barycentric) {
	a, b, c := s.vertices[i].point, s.vertices[j].point, s.vertices[k].point
	ab, bc, ca := b.Sub(a), c.Sub(b), a.Sub(c)
	n := ab.Cross(bc)
	wi, wj, wk := b.Cross(bc).Dot(n), c.Cross(ca).Dot(n), a.Cross(ab).Dot(n)
	if n.LenSq() <= 1e-24*ab.LenSq()*bc.LenSq() {
		wi, wj, wk = 0, 0, 0
	}
	if wi > 0 && wj > 0 && wk > 0 {
		scale := 1 / (wi + wj + wk)
		found.point = n.Scale(n.Dot(a) / n.LenSq())
		found.weights[i], found.weights[j], found.weights[k] = wi*scale, wj*scale, wk*scale
		return found
	}
	found.point = splat(hugeLength)
	if !(wi > 0) {
		found.keepCloser(s.closestOnSegment(j, k))
	}
	if !(wj > 0) {
		found.keepCloser(s.closestOnSegment(k, i))
	}
	if !(wk > 0) {
		found.keepCloser(s.closestOnSegment(i, j))
	}
	return found
}

func (b *barycentric) keepCloser(other barycentric) {
	if other.point.LenSq() < b.point.LenSq() {
		*b = other
	}
}

// inTetrahedron does as onTriangle does, with signed volumes. The face without
// the newest vertex is the old simplex, and cannot be nearer.
func (s *simplex) closestInTetrahedron() (found barycentric) {
	d := s.vertices[3].point
	a, b, c := s.vertices[0].point.Sub(d), s.vertices[1].point.Sub(d), s.vertices[2].point.Sub(d)
	bc := b.Cross(c)
	var w [4]float64
	if volume := a.Dot(bc); square(volume) > 1e-26*a.LenSq()*b.LenSq()*c.LenSq() {
		w[0], w[1], w[2] = -d.Dot(bc)/volume, -d.Dot(c.Cross(a))/volume, -d.Dot(a.Cross(b))/volume
		w[3] = math.Abs(1 - w[0] - w[1] - w[2])
	}
	if w[0] > 0 && w[1] > 0 && w[2] > 0 {
		return barycentric{weights: w}
	}
	found.point = splat(hugeLength)
	for i := range 3 {
		if j, k := nextAxes(i); !(w[i] > 0) {
			found.keepCloser(s.closestOnTriangle(j, k, 3))
		}
	}
	return found
}
