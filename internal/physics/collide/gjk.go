package collide

import "math"

const (
	// touchDistance is the distance below which two cores count as overlapping, because the
	// direction between them is undefined.
	touchDistance = 1e-9
	// gjkTolerance is how close the upper and lower bounds on the distance must come. For polytopes
	// they meet exactly. On a curved surface of radius r, the normal is then accurate to about
	// √(gjkTolerance/r).
	gjkTolerance = 1e-9
	// maxSteps ends a search that cannot converge because of rounding.
	maxSteps = 48
)

// supportPoint is a point of the Minkowski difference b − a, with the point of b that it came from.
type supportPoint struct{ point, onB vec }

// simplex is up to four support points, with the barycentric weights of its point closest to the
// origin.
type simplex struct {
	count    int
	vertices [4]supportPoint
	weights  [4]float64
}

// witnessOnB returns the point of b that corresponds to the simplex's closest point.
func (s *simplex) witnessOnB() vec {
	var sum vec
	for i := range s.count {
		sum = sum.AddScaled(s.vertices[i].onB, s.weights[i])
	}
	return sum
}

// minSupport returns the point of the Minkowski difference that is farthest along −d.
func (p *pair) minSupport(d vec) supportPoint {
	onB := p.b.support(d.Neg())
	return supportPoint{onB.Sub(p.a.support(d)), onB}
}

// gjk returns the direction from a's core to b's and their distance, by the Gilbert–Johnson–Keerthi
// algorithm. If the cores overlap, apart is false. It stops early once the distance is known to
// exceed the limit.
//
// The distance between the cores is that from the origin to the Minkowski difference b − a. Let v
// be the closest point of a simplex inside the difference, and w the support point along −v. Then
// |v| is an upper bound, and w·v/|v| is a lower bound. Adding w to the simplex brings v closer,
// until the bounds meet.
func (p *pair) gjk(guess vec, limit float64) (n vec, distance float64, apart bool) {
	s := &p.simplex
	s.count, s.vertices[0], s.weights[0] = 1, p.minSupport(guess), 1
	v := s.vertices[0].point
	return p.continueGJK(v, guess, v.Dot(guess), limit)
}

// continueGJK runs gjk from the pair's simplex, whose closest point is v. The distance along n is the best lower bound so far.
func (p *pair) continueGJK(v, n vec, distance, limit float64) (vec, float64, bool) {
	s := &p.simplex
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

// barycentric is a point of a simplex, with its weight on each vertex.
type barycentric struct {
	point   vec
	weights [4]float64
}

// reduceTo drops the vertices that have no weight in b.
func (s *simplex) reduceTo(b *barycentric) {
	s.count = 0
	for i, weight := range b.weights {
		if weight > 0 {
			s.vertices[s.count], s.weights[s.count] = s.vertices[i], weight
			s.count++
		}
	}
}

// closest returns the point closest to the origin in the simplex of the first count vertices.
func (s *simplex) closest(count int) barycentric {
	switch count {
	case 2:
		return s.closestOnSegment(0, 1)
	case 3:
		return s.closestOnTriangle(0, 1, 2)
	}
	return s.closestInTetrahedron()
}

// closestOnSegment returns the point of an edge that is closest to the origin. Like
// closestOnTriangle, it computes the point from cross products and not from the weights. That keeps
// the direction accurate when the point is very near the origin and the vertices are very far away,
// as on a wide floor.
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

// closestOnTriangle returns the point of a triangle that is closest to the origin. Each vertex's
// weight is the signed area that the opposite edge spans with the origin. If all are positive, the
// point is inside. Otherwise it is on an edge opposite a vertex whose weight is not.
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

// closestInTetrahedron is closestOnTriangle with signed volumes. It skips the face opposite the
// newest vertex: that face is the previous simplex, and cannot be closer.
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
		if !(w[i] > 0) {
			j, k := nextAxes(i)
			found.keepCloser(s.closestOnTriangle(j, k, 3))
		}
	}
	return found
}
