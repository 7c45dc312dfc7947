package physics

import (
	"github.com/lsd/lsd/internal/physics/collide"
	"github.com/lsd/lsd/internal/physics/solver"
	"github.com/lsd/lsd/pkg/geom"
)

const (
	// speculativeMargin is the gap, in metres, within which a pair has a manifold
	// even if it is not closing: another contact may push it shut during the tick.
	speculativeMargin = 0.02

	grazeDepth  = 2 * solver.Slop // a path whose overlap never gets this deep only grazes
	sameNormal  = 0.99999         // the cosine of a quarter of a degree
	maxAdvances = 6               // iterations of conservative advancement
	lookAhead   = 2               // in ticks; the last substep already keeps the next tick from overlapping
)

// plainNarrowPhase is the [narrowPhaseStage] that tests every pair in every tick.
type plainNarrowPhase struct{ narrowPhase }

func newPlainNarrowPhase(bodies *bodySet, contacts *contactSet, s *solver.Solver, testers *testerPool) *plainNarrowPhase {
	n := &plainNarrowPhase{narrowPhase{bodies: bodies, contacts: contacts, solver: s, testers: testers}}
	n.job, n.test, n.collideBatch = n.collideJob, n.collidePair, n.collideAwake
	return n
}

func (n *plainNarrowPhase) collideAwake(job int, tester *pairTester, result *narrowResult) {
	bodies, colliders := n.bodies.all, n.bodies.colliders
	old, next := n.oldContacts(job), n.manifolds.ranges[job].Lo
	for _, p := range n.pairs.batches[job].solid {
		a, b := &colliders[p.a], &colliders[p.b]
		key := rowPair{a.row, b.row}.key()
		for ; len(old) > 0 && old[0].pair().key() < key; old = old[1:] {
			result.noteLost(&old[0])
		}
		own := old[:countLeading(old, key)]

		written := n.writeConstraints(next, tester, a, b, n.collidePair(tester, a, b, own), own)
		if written > 0 {
			result.noteTouched(bodies, b.body)
			old, next = old[len(own):], next+written
		}
	}
	for i := range old {
		result.noteLost(&old[i])
	}
	n.manifolds.ranges[job].Hi = next
}

// collidePair returns the manifolds at which the dynamic collider a touches b, or
// may touch it before the tick ends. old is the pair's contacts of the last tick.
//
// A point that still has a gap is a speculative contact. It lets the bodies close
// exactly that gap, so nothing sinks in or passes through, however fast it comes.
func (n *plainNarrowPhase) collidePair(p *pairTester, a, b *collider, old []contact) []collide.Manifold {
	bodyA, bodyB := &n.bodies.all[a.body], &n.bodies.all[b.body]
	path := bodyB.displacement.Sub(bodyA.displacement) // of b, relative to a
	margin := speculativeMargin + path.Len() + a.angularMargin + b.angularMargin
	if reach := a.outerRadius + b.outerRadius + margin; b.centroid.Sub(a.centroid).LenSq() > reach*reach {
		return nil
	}
	p.axis, p.shift = 0, geom.Vec3{}
	if b.kind == collide.KindMesh {
		return p.speculateOnMesh(a, b, bodyA, bodyB, path, margin)
	}
	if len(old) > 0 {
		p.axis = old[0].Axis
	}
	m := &p.manifolds[0]
	collide.Collide(a.shape, &a.pose, b.shape, &b.pose, margin, &p.axis, &p.scratch, m)
	if m.Count == 0 || !mayClose(m, a, bodyA, bodyB, path) {
		return nil
	}
	if bearsLoad(m, old) || b.kind == collide.KindPlane {
		return p.manifolds[:1]
	}
	// Leave gravity out of the path, because a floor may well be holding the bodies up.
	path = path.AddScaled(bodyA.gravity, bodyA.linearDamping.halfTimeSq).AddScaled(bodyB.gravity, -bodyB.linearDamping.halfTimeSq)
	if path.Len() > sleepSpeed*n.bodies.dt {
		hits := p.advanceToImpact(a, b, path)
		if !hits {
			return nil
		}
	}
	return p.manifolds[:1]
}

// mayClose reports whether a point of the manifold is within the speculative margin, or will be at the bodies' current speeds.
func mayClose(m *collide.Manifold, a *collider, bodyA, bodyB *body, path geom.Vec3) bool {
	if gapOf(m) <= speculativeMargin {
		return true
	}
	for k := range m.Count {
		point := &m.Points[k]
		armA, armB := a.pose.Position.Sub(bodyA.centre).Add(point.Offset), a.pose.Position.Sub(bodyB.centre).Add(point.Offset)
		if point.Separation+m.Normal.Dot(path.Add(bodyB.turn.Cross(armB)).Sub(bodyA.turn.Cross(armA))) <= speculativeMargin {
			return true
		}
	}
	return false
}

// advanceToImpact replaces the manifold of two shapes that are about to hit with
// the one at their time of impact. It reports false if they will miss after all.
//
// The solver treats a manifold as an endless plane. That would stop a body that
// only flies past a corner, or slides from one floor tile to the next (a ghost
// collision). So b is moved along its path until it touches, by conservative
// advancement: the gap is convex along the path, so a step of gap/closing never
// overshoots. Then b is moved a little further. If the overlap fails to deepen,
// the shapes only graze, and the manifold from that later time is used.
func (p *pairTester) advanceToImpact(a, b *collider, path geom.Vec3) bool {
	m, trial := &p.manifolds[0], &p.trials[0]
	gap, closing := gapOf(m), -m.Normal.Dot(path)
	if closing <= gap-solver.Slop || closing <= 0 {
		return true
	}
	collideAt := func(time float64, into *collide.Manifold) {
		pose := geom.Pose{Position: b.pose.Position.AddScaled(path, time), Rotation: b.pose.Rotation}
		collide.Collide(a.shape, &a.pose, b.shape, &pose, speculativeMargin+path.Len(), &p.axis, &p.scratch, into)
	}
	depth := fastMin(grazeDepth, float64(fastMin(a.innerRadius, b.innerRadius)/4))
	var time float64 // in ticks
	for range maxAdvances {
		if gap <= float64(depth/4) {
			break
		}
		if closing <= 0 || float64(closing*(1-time)) < gap-speculativeMargin {
			return false
		}
		time += gap / closing
		collideAt(time, m)
		if m.Count == 0 {
			return false
		}
		gap, closing = gapOf(m), -m.Normal.Dot(path)
	}
	if closing > 0 && gap > -depth && (a.kind != collide.KindSphere || b.kind != collide.KindSphere) {
		later := fastMin(time+(gap+depth)/closing, lookAhead+float64(2*depth)/path.Len())
		collideAt(later, trial)
		if trial.Count > 0 && gapOf(trial) > float64(-depth/2) && trial.Normal.Dot(m.Normal) <= sameNormal {
			*m = *trial
			time = later
		}
	}
	// The solver wants the separations as they are at the start of the tick.
	p.shift = path.Scale(time)
	ahead := m.Normal.Dot(p.shift)
	for k := range m.Count {
		m.Points[k].Separation -= ahead
	}
	return true
}

// speculateOnMesh is collidePair for a b that is a triangle mesh. A manifold whose
// gap is still wide is kept only if the mesh is really there when a reaches its plane.
func (p *pairTester) speculateOnMesh(a, b *collider, bodyA, bodyB *body, path geom.Vec3, margin float64) []collide.Manifold {
	kept := p.manifolds[:0]
	for i := range p.collideMesh(a, &a.pose, b, margin, &p.manifolds) {
		m := &p.manifolds[i]
		if m.Count == 0 || !mayClose(m, a, bodyA, bodyB, path) {
			continue
		}
		gap, closing := gapOf(m), -m.Normal.Dot(path)
		confirmed := gap <= speculativeMargin || closing <= gap-solver.Slop
		if !confirmed {
			pose := geom.Pose{Position: a.pose.Position.AddScaled(path, -gap/closing), Rotation: a.pose.Rotation}
			trials := p.collideMesh(a, &pose, b, speculativeMargin, &p.trials)
			for k := range trials {
				confirmed = confirmed || trials[k].Normal.Dot(m.Normal) > sameFace
			}
		}
		if confirmed {
			kept = append(kept, *m)
		}
	}
	return kept
}

// bearsLoad reports whether a manifold has the normal of one of the pair's old contacts, and that had an impulse.
func bearsLoad(m *collide.Manifold, old []contact) bool {
	for i := range old {
		if old[i].Impulses != [4]float32{} && old[i].Normal.Vec().Dot(m.Normal) > sameNormal {
			return true
		}
	}
	return false
}
