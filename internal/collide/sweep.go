package collide

import (
	"math"

	"github.com/lsd/lsd/pkg/geom"
)

// maxAdvances ends a sweep that a fast spin keeps to tiny steps.
const maxAdvances = 128

// Sweep moves the convex shape b from one pose to another, its origin in a
// straight line and its rotation by the shortest arc, and returns the first
// fraction of the way at which it is 5 to 6 mm from the fixed shape a. With no
// hit the fraction is 1.
//
// If b starts within 7.5 mm of a, only a ball about its centre of mass is
// swept, of at most half its inner radius. It may then slide and roll freely,
// but not pass through.
func Sweep(a *Shape, pa *geom.Pose, b *Shape, from, to *geom.Pose, s *Scratch) (fraction float64, hit bool) {
	if b.kind == KindMesh || b.kind == KindPlane {
		return 1, false
	}
	back := pa.Rotation.Conj()
	w := sweep{
		pair:     &s.pair,
		start:    back.Rotate(from.Position.Sub(pa.Position)),
		travel:   back.Rotate(to.Position.Sub(from.Position)),
		rotation: back.Mul(from.Rotation),
		turn:     back.Rotate(turnBetween(from.Rotation, to.Rotation)),
	}
	w.a.set(a, false)
	w.b.set(b, true)
	w.lever, w.spin = b.reach()-w.b.radius, w.turn.Len()
	if b.kind == KindCapsule || b.kind == KindCylinder {
		w.spin = w.turn.Cross(w.rotation.Rotate(b.axis)).Len()
	}

	const inTouch = 1.5 * slop
	if w.clearance(inTouch) >= inTouch {
		if fraction, sure := w.first(slop, slop/5); sure {
			return fraction, fraction < 1
		}
	}
	w.b.kind, w.b.radius, w.b.corners[0] = KindSphere, 0, b.mass.Center
	w.lever, w.spin = b.mass.Center.Len(), w.turn.Len()
	room := w.clearance(b.inner)
	if room <= touching {
		return 1, false
	}
	w.b.radius = float64(room / 2)
	fraction, _ = w.first(0, room/16)
	return fraction, fraction < 1
}

// turnBetween returns the axis, times the angle, of the shortest arc from p to q.
func turnBetween(p, q geom.Quat) vec {
	r := q.Mul(p.Conj())
	v := vec{X: r.X, Y: r.Y, Z: r.Z}
	if sin := v.Len(); sin > 0 {
		return v.Scale(signed(2, p.Dot(q)) * geom.Atan2(sin, math.Abs(r.W)) / sin)
	}
	return vec{}
}

// sweep is the motion of b in the frame of a.
type sweep struct {
	*pair
	start, travel vec
	rotation      geom.Quat
	turn          vec
	lever         float64 // the farthest that b's core reaches from its origin
	spin          float64 // the part of the turn that changes b's outline
}

func (w *sweep) moveTo(fraction float64) {
	w.b.frame.setRotation(w.rotation.Integrate(w.turn, fraction))
	w.b.frame.origin = w.start.AddScaled(w.travel, fraction)
}

// gap returns an axis from a to b and their separation along it, which is
// their distance unless that is past the limit. In overlap it is not positive.
func (w *sweep) gap(guess vec, limit float64) (vec, float64) {
	if w.a.kind == KindPlane {
		return w.a.shape.axis, -w.b.extent(w.a.shape.axis.Neg())
	}
	radii := w.a.radius + w.b.radius
	n, distance, apart := w.distance(guess, limit+radii)
	if !apart {
		return n, 0
	}
	return n, distance - radii
}

// guess returns a first axis for the pair as it stands.
func (w *sweep) guess() vec {
	d := w.b.center().Sub(w.a.center())
	if w.a.kind == KindMesh {
		return w.a.normal.Scale(signed(1, d.Dot(w.a.normal)))
	}
	return unitOr(d, vec{Y: 1})
}

// clearance returns the distance at the start, or the limit if that is less.
func (w *sweep) clearance(limit float64) float64 {
	w.moveTo(0)
	m := w.a.shape.mesh
	if m == nil {
		_, distance := w.gap(w.guess(), limit)
		return lesser(distance, limit)
	}
	search := probe{center: w.start, half: splat(w.lever + w.b.radius + limit)}
	for i := range m.near(&search) {
		if !m.load(&w.a, &m.triangles[i], vec{}, &search) {
			continue
		}
		_, distance := w.gap(w.guess(), limit)
		if limit = lesser(distance, limit); limit <= 0 {
			break
		}
	}
	return limit
}

// first returns the first fraction at which the distance is down to the target,
// give or take the slack, or 1. If it is not sure, the true one is later.
func (w *sweep) first(target, slack float64) (fraction float64, sure bool) {
	m := w.a.shape.mesh
	if m == nil {
		return w.advance(1, target, slack)
	}
	sure = true
	search := probe{center: w.start, half: splat(w.lever + w.b.radius + target + slack), travel: w.travel, limit: 1}
	for i := range m.near(&search) {
		if !m.load(&w.a, &m.triangles[i], vec{}, &search) {
			continue
		}
		if t, ok := w.advance(search.limit, target, slack); t < search.limit {
			search.limit, sure = t, ok
		}
	}
	return search.limit, sure
}

// advance is first for a convex a, and for fractions below the limit.
//
// Along a fixed axis n, a point of b at r from its origin closes in at
// −(travel + turn × r)·n, which is at most −travel·n + |turn × n|·lever.
// Dividing the gap by that gives a step that cannot overshoot.
func (w *sweep) advance(limit, target, slack float64) (fraction float64, sure bool) {
	w.moveTo(0)
	n, distance := w.guess(), 0.0
	for range maxAdvances {
		// A gap that the rest of the motion cannot close need not be measured.
		rest := float64((limit - fraction) * (w.travel.Len() + float64(w.spin*w.lever)))
		if n, distance = w.gap(n, rest+target+slack); distance <= target+slack {
			return fraction, true
		}
		closing := float64(lesser(w.spin, w.turn.Cross(n).Len())*w.lever) - w.travel.Dot(n)
		if !(closing*(limit-fraction) > distance-target) {
			return limit, true
		}
		fraction += (distance - target) / closing
		w.moveTo(fraction)
	}
	return fraction, distance <= target+float64(10*slack)
}
