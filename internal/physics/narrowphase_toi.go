package physics

import (
	"math"

	"github.com/lsd/lsd/internal/physics/collide"
	"github.com/lsd/lsd/internal/physics/simd"
	"github.com/lsd/lsd/internal/physics/solver"
	"github.com/lsd/lsd/pkg/geom"
)

const (
	maxImpactSteps = 20   // of the search for a time of impact
	maxStepTurn    = 0.25 // rad in one such step, within which a point's path is nearly straight
	// impactTolerance is how near the search gets to the impact, as a fraction of the lesser inner radius.
	impactTolerance = 0.002

	never = math.MaxFloat64
)

// movingCollider is a collider that turns steadily about its body's centre of mass.
type movingCollider struct {
	collider           // a copy, whose pose is that at the time last asked for
	start    geom.Pose // at time 0
	centre   geom.Vec3
	turn     geom.Vec3 // from time 0 to 1

	// These are zero unless the body is thin. swing is the part of turn that moves its long axis.
	// swung is how far that axis has moved, at time 0, since the solver took the body's inertia.
	swing, swung geom.Vec3
}

// set starts a moving collider from where a collider is as the tick begins.
func (m *movingCollider) set(c *collider, b *body, turn geom.Vec3) {
	m.collider, m.start, m.centre, m.turn = *c, c.pose, b.centre, turn
	m.swing, m.swung = geom.Vec3{}, geom.Vec3{}
	if b.thin {
		m.swing = across(turn, m.longAxis(b))
	}
}

// resume starts a moving collider from where the solver has a collider's body now, for a duration at its present spin.
func (m *movingCollider) resume(bodies *bodySet, c *collider, now *simd.Body, duration float64) {
	b := &bodies.all[c.body]
	m.set(c, b, now.Turned.Vec())
	if b.isSpinner() { // its Turned is exact, and its inertia is up to date
		m.swing = geom.Vec3{}
	}
	turned := geom.Identity().Integrate(m.turn.Sub(m.swing), 1).Integrate(m.swing, 1)
	m.centre = b.centre.Add(now.Moved.Vec())
	m.start = geom.Pose{Position: m.centre.Add(turned.Rotate(c.pose.Position.Sub(b.centre))), Rotation: turned.Mul(c.pose.Rotation)}
	m.pose, m.swung, m.turn = m.start, m.swing, now.Spin.Vec().Scale(duration)
	if b.thin {
		m.swing = across(m.turn, geom.Identity().Integrate(m.swung, -1).Rotate(m.longAxis(b)))
	}
}

// turnReach returns the furthest that a moving collider's turn takes its surface.
func (m *movingCollider) turnReach() float64 { return float64(m.leverArm * fastMin(m.turn.Len(), 2)) }

// longAxis returns the direction of a thin body's length, at time 0.
func (m *movingCollider) longAxis(b *body) geom.Vec3 {
	rotation := m.start.Rotation
	if m.isPart {
		rotation = rotation.Mul(m.local.Rotation.Conj())
	}
	return b.principal.Axis(rotation)
}

// across returns the part of v that is perpendicular to a unit vector.
func across(v, unit geom.Vec3) geom.Vec3 { return v.AddScaled(unit, -v.Dot(unit)) }

func (m *movingCollider) turnTo(time float64) {
	m.pose = m.start
	if m.leverArm == 0 || m.turn == (geom.Vec3{}) {
		return
	}
	// A thin body may spin about its length at any rate, without that changing where it swings to.
	turned := geom.Identity().Integrate(m.turn.Sub(m.swing), time).Integrate(m.swing, time)
	m.pose.Position, m.pose.Rotation = m.centre.Add(turned.Rotate(m.start.Position.Sub(m.centre))), turned.Mul(m.start.Rotation)
}

// solverArm returns a lever arm at some time as the solver must have it. A thin body's is swung back
// to where the solver's inertia has the body. It would otherwise have a lever about the long axis,
// and the body would escape the contact by spinning about that.
// A normal in the plane of the swing, as when a bat hits a ball, has no such lever.
func (m *movingCollider) solverArm(arm, normal geom.Vec3, time float64) geom.Vec3 {
	swing := m.swung.AddScaled(m.swing, time)
	if outOfPlane := 10 * swing.Dot(normal); outOfPlane*outOfPlane*arm.LenSq() <= m.innerRadius*m.innerRadius {
		return arm
	}
	return geom.Identity().Integrate(swing, -1).Rotate(arm)
}

// pairMotion is two colliders in steady motion, from time 0 to 1. a's centre of mass stands still, and b's moves along path.
type pairMotion struct {
	a, b movingCollider
	path geom.Vec3
	// sweep bounds the motion of b's surface relative to a's. Its path is that of b's centroid.
	sweep  collide.Sweep
	tester *pairTester
}

func (s *pairMotion) moveTo(time float64) {
	s.a.turnTo(time)
	s.b.turnTo(time)
	s.b.pose.Position = s.b.pose.Position.AddScaled(s.path, time)
}

// collideAt finds the manifold at a time. Of a mesh's, it takes the one whose normal is nearest to like.
func (s *pairMotion) collideAt(time float64, like geom.Vec3, m *collide.Manifold) {
	s.moveTo(time)
	p := s.tester
	if s.b.kind != collide.KindMesh {
		collide.WarmStarted(s.a.shape, &s.a.pose, s.b.shape, &s.b.pose, s.sweep.Margin+s.sweep.Path.Len(), &p.axis, &p.scratch, m)
		return
	}
	rest, best := collide.Sweep{Path: s.sweep.Path.Scale(1 - time), Margin: s.sweep.Margin}, 0.0
	m.Count = 0
	for i := range p.sweepMesh(&s.a.collider, &s.a.pose, &s.b.collider, rest, &p.trials) {
		if alignment := p.trials[i].Normal.Dot(like); alignment > best {
			*m, best = p.trials[i], alignment
		}
	}
}

// arms returns the lever arms of a point of the manifold at a time, which must be the time last asked for.
// Each ends on its own body's surface, because friction acts only once the gap has closed.
func (s *pairMotion) arms(m *collide.Manifold, k int, time float64) (armA, armB geom.Vec3) {
	point := &m.Points[k]
	halfGap := m.Normal.Scale(max(point.Separation, 0) / 2)
	armA = s.a.pose.Position.Sub(s.a.centre).Add(point.Offset).Sub(halfGap)
	armB = s.a.pose.Position.Sub(s.b.centre).AddScaled(s.path, -time).Add(point.Offset).Add(halfGap)
	return s.a.solverArm(armA, m.Normal, time), s.b.solverArm(armB, m.Normal, time)
}

// closing returns how far a point with these arms closes from time 0 to 1, at its present rate.
func (s *pairMotion) closing(normal, armA, armB geom.Vec3) float64 {
	return -normal.Dot(s.path.Add(s.b.turn.Cross(armB)).Sub(s.a.turn.Cross(armA)))
}

// timeToTouch returns how long it takes until a point of the manifold touches, at the present rates, or never.
func (s *pairMotion) timeToTouch(m *collide.Manifold, time float64) float64 {
	least := never
	for k := range m.Count {
		armA, armB := s.arms(m, k, time)
		if closing := s.closing(m.Normal, armA, armB); closing > 1e-12 {
			least = fastMin(m.Points[k].Separation/closing, least)
		}
	}
	return least
}

// surfaceTurn returns the angle by which the turns change the shapes' relative orientation, at most.
func (s *pairMotion) surfaceTurn() float64 {
	var angle float64
	for _, m := range [...]*movingCollider{&s.a, &s.b} {
		if m.leverArm > 0 {
			angle += m.turn.Len()
		}
	}
	return angle
}

// approach is how a search for the time of impact ended.
type approach struct {
	time float64 // of the manifold that it left
	hit  bool    // the shapes touch then
	// If the shapes pass each other, clearance is the least gap that was seen, and the manifold is undefined.
	passed    bool
	clearance float64
}

// findImpact advances a manifold from time 0 to the time of impact, or else to time 1.
//
// It is Newton's method on the gap. Without rotation the gap is convex in time, so no step overshoots
// (conservative advancement), and once the gap grows the shapes have passed. With rotation the steps
// are kept short, and one that ends in overlap is taken back by bisection.
func (s *pairMotion) findImpact(m *collide.Manifold) approach {
	clearance := gapOf(m)
	if clearance <= 0 {
		return approach{hit: true}
	}
	angle, size := s.surfaceTurn(), s.a.innerRadius
	if s.b.kind != collide.KindMesh {
		size = fastMin(size, s.b.innerRadius)
	}
	travel := s.sweep.Path.Len() + s.sweep.Margin - speculativeMargin
	maxStep, normal := max(maxStepTurn/angle, 2.0/maxImpactSteps), m.Normal
	time, apart, overlapping := 0.0, 0.0, never // the last two bracket the impact
	for step := 1; ; step++ {
		wait, gap := never, never
		if m.Count > 0 {
			wait, gap, normal = s.timeToTouch(m, time), gapOf(m), m.Normal
		}
		if gap > 0 {
			apart, clearance = time, fastMin(clearance, gap)
		} else {
			overlapping = time
		}
		switch {
		case wait != never && math.Abs(wait)*travel <= impactTolerance*size, gap <= 0 && step >= maxImpactSteps:
			return approach{time: time, hit: true}
		case wait != never && gap > 0 && (time == 1 || step >= maxImpactSteps):
			return approach{time: time}
		case gap > 0 && overlapping == never && wait == never && (time == 1 || maxStep >= 1), step >= maxImpactSteps:
			return approach{passed: true, clearance: clearance}
		}
		time = fastMin(time+fastMin(wait, maxStep), 1)
		if time <= apart || time >= overlapping {
			time = float64((apart + fastMin(overlapping, 1)) / 2)
		}
		s.collideAt(time, normal, m)
	}
}

// firstHit returns the time, from 0 to 1, at which the colliders of the tester's motion first touch, or never.
// With deep set, only a hit counts that would end in an overlap of more than the slop, and none at time 0.
func (p *pairTester) firstHit(path geom.Vec3, deep bool) float64 {
	s := &p.motion
	p.axis, p.triangles = 0, nil
	first, manifolds := never, p.collideMoving(path)
	for i := range manifolds {
		m := &manifolds[i]
		if deep && gapOf(m) <= 0 {
			continue
		}
		s.a.pose, s.b.pose = s.a.start, s.b.start
		found := s.findImpact(m)
		if found.hit && (!deep || -m.Normal.Dot(path)*(1-found.time) > solver.Slop) {
			first = fastMin(first, found.time)
		}
	}
	return first
}

// collideMoving completes the tester's motion, whose moving colliders are set, and returns the manifolds at time 0 that the motion may close.
func (p *pairTester) collideMoving(path geom.Vec3) []collide.Manifold {
	s := &p.motion
	s.path, s.tester = path, p
	s.sweep = collide.Sweep{Path: path, Margin: speculativeMargin + s.a.turnReach() + s.b.turnReach()}
	if s.b.kind == collide.KindMesh {
		s.a.pose, s.b.pose = s.a.start, s.b.start
		return p.sweepMesh(&s.a.collider, &s.a.pose, &s.b.collider, s.sweep, &p.manifolds)
	}
	s.collideAt(0, geom.Vec3{}, &p.manifolds[0])
	return p.manifolds[:min(p.manifolds[0].Count, 1)]
}
