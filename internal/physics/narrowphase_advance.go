package physics

import (
	"github.com/lsd/lsd/internal/physics/collide"
	"github.com/lsd/lsd/internal/physics/simd"
	"github.com/lsd/lsd/internal/physics/solver"
	"github.com/lsd/lsd/pkg/geom"
)

// closingReserve is the factor by which a pair may close faster than was predicted, and still not meet a plane that it should miss.
const closingReserve = 1.1

// anchors are the lever arms of a manifold that was found at a later time than the solver starts from.
type anchors struct {
	arms  [4]geom.Vec3 // from A's centre of mass to each point
	apart geom.Vec3    // from A's centre of mass to B's
}

// write puts the anchors and the separations of a manifold into the solver's.
func (a *anchors) write(to *simd.Manifold, from *collide.Manifold) {
	to.Normal, to.Offset = simd.Narrow(from.Normal, float64(to.Normal.W)), simd.Narrow(a.apart, float64(to.Offset.W))
	for k := range to.Points {
		to.Points[k] = simd.Quad{W: simd.NoPoint}
		if k < from.Count {
			to.Points[k] = simd.Narrow(a.arms[k], from.Points[k].Separation)
		}
	}
}

// writeAnchors replaces what writeConstraints has written for the manifolds that were found at a later time.
func (p *pairTester) writeAnchors(to []simd.Manifold, manifolds []collide.Manifold) {
	for part := range manifolds {
		if p.anchored>>part&1 != 0 {
			p.anchors[part].write(&to[part], &manifolds[part])
		}
	}
}

// advanceManifold turns a manifold at time 0 into the one with which the solver gets the pair's motion
// right. It reports whether it has changed the manifold, and then fills out.
//
// The solver treats a manifold as an endless plane, which may be closed up to and no further. If
// the shapes will hit, that must be the plane at their time of impact. If they will miss, it must be
// one that they do not reach.
func (g ghostFilter) advanceManifold(s *pairMotion, m *collide.Manifold, loaded bool, out *anchors) bool {
	now := *m
	found := s.findImpact(m)
	if found.passed {
		*m = now
		s.a.pose, s.b.pose = s.a.start, s.b.start
		s.anchor(m, 0, out)
		for k := range m.Count {
			closing := s.closing(m.Normal, out.arms[k], out.arms[k].Sub(out.apart))
			m.Points[k].Separation = max(m.Points[k].Separation, float64(closingReserve*closing)+found.clearance)
		}
		return true
	}
	var beyond geom.Vec3
	if found.hit && !loaded {
		beyond = g.passSeam(s, m)
	}
	if found.time == 0 && beyond == (geom.Vec3{}) {
		return false
	}
	s.anchor(m, found.time, out)
	out.apart = out.apart.Add(across(beyond, m.Normal))
	// The solver wants the separations at time 0. Going back must not make an overlap that was never there.
	deepest := fastMin(fastMin(gapOf(&now), gapOf(m)), 0)
	for k := range m.Count {
		closed := float64(found.time*s.closing(m.Normal, out.arms[k], out.arms[k].Sub(out.apart))) - m.Normal.Dot(beyond)
		m.Points[k].Separation = max(m.Points[k].Separation+closed, deepest)
	}
	return true
}

// anchor finds the lever arms of the manifold at a time. The two bodies' arms meet at the nearest point.
func (s *pairMotion) anchor(m *collide.Manifold, time float64, out *anchors) {
	least := never
	for k := range m.Count {
		armA, armB := s.arms(m, k, time)
		out.arms[k] = armA
		if m.Points[k].Separation < least {
			least, out.apart = m.Points[k].Separation, armA.Sub(armB)
		}
	}
}

// advanceManifolds applies [ghostFilter.advanceManifold] to those of a pair's manifolds that need it, for the motion that was predicted.
func (n *sweptNarrowPhase) advanceManifolds(p *pairTester, a, b *collider, sweep collide.Sweep, manifolds []collide.Manifold, old []contact) {
	bodyA, bodyB := &n.bodies.all[a.body], &n.bodies.all[b.body]
	// Leave gravity out of the path, because a floor may well be holding the bodies up.
	fall := bodyB.gravity.Scale(bodyB.linearDamping.halfTimeSq).AddScaled(bodyA.gravity, -bodyA.linearDamping.halfTimeSq)
	path := bodyB.displacement.Sub(bodyA.displacement).Sub(fall)
	tracked, share := a.tracked || b.tracked, 1.0
	if tracked { // it is found again after the first substep
		share = 1 / float64(n.bodies.substeps)
	}
	spin := a.angularMargin + b.angularMargin
	isSlow := path.Len()+spin < sleepSpeed*n.bodies.dt
	for part := range manifolds {
		m := &manifolds[part]
		loaded := bearsLoad(m, old)
		switch {
		case tracked:
		case loaded, b.kind == collide.KindPlane && spin < solver.Slop:
			continue
		case isSlow || !mayCross(m, a, bodyA, bodyB, path, fall):
			continue
		}
		s := &p.motion
		s.a.set(a, bodyA, bodyA.turn.Scale(share))
		s.b.set(b, bodyB, bodyB.turn.Scale(share))
		s.path, s.sweep, s.tester = path.Scale(share), sweep, p
		changed := ghostFilter{n.bodies, n.contacts}.advanceManifold(s, m, loaded, &p.anchors[part])
		if changed {
			p.anchored |= 1 << part
		}
	}
}

// mayCross reports whether a point of the manifold may reach its plane in this tick. fall is what gravity may add to the path.
func mayCross(m *collide.Manifold, a *collider, bodyA, bodyB *body, path, fall geom.Vec3) bool {
	falling := -fastMin(m.Normal.Dot(fall), 0)
	for k := range m.Count {
		point := &m.Points[k]
		armA, armB := a.pose.Position.Sub(bodyA.centre).Add(point.Offset), a.pose.Position.Sub(bodyB.centre).Add(point.Offset)
		closing := -m.Normal.Dot(path.Add(bodyB.turn.Cross(armB)).Sub(bodyA.turn.Cross(armA)))
		if point.Separation > solver.Slop {
			closing += float64(2 * falling)
		}
		if closing > 0 && closingReserve*closing > point.Separation {
			return true
		}
	}
	return false
}
