package physics

import (
	"github.com/lsd/lsd/internal/physics/collide"
	"github.com/lsd/lsd/internal/physics/solver"
	"github.com/lsd/lsd/pkg/geom"
)

const (
	// nearMargin is the gap, in metres, within which a pair has a manifold even
	// if it is not closing: another contact may drive it shut in the tick.
	nearMargin = 0.02

	grazeDepth  = 2 * solver.Slop // an overlap that a path cannot deepen to this is a graze
	sameNormal  = 0.99999         // the cosine of a quarter of a degree
	maxAdvances = 6
	horizon     = 2 // ticks to look ahead: the last substep already keeps the next from overlapping
)

// meet returns the manifolds at which a dynamic collider and another touch, or
// may before the tick ends. A point with a gap lets its bodies close just that
// gap, so nothing sinks in or passes through however fast it comes.
func (w *world) meet(p *prober, a, b *collider, old []contact) []collide.Manifold {
	bodyA, bodyB := &w.bodies[a.body], &w.bodies[b.body]
	path := bodyB.travel.Sub(bodyA.travel) // of b, as a sees it
	margin := nearMargin + path.Len() + a.swing + b.swing
	if apart := a.outer + b.outer + margin; b.middle.Sub(a.middle).LenSq() > apart*apart {
		return nil
	}
	p.axis, p.shift = 0, geom.Vec3{}
	if b.kind == collide.KindMesh {
		return p.meetMesh(a, b, bodyA, bodyB, path, margin)
	}
	if len(old) > 0 {
		p.axis = old[0].Axis
	}
	m := &p.manifolds[0]
	collide.Collide(a.shape, &a.pose, b.shape, &b.pose, margin, &p.axis, &p.scratch, m)
	if m.Count == 0 || !mayClose(m, a, bodyA, bodyB, path) {
		return nil
	}
	bearing := len(old) > 0 && old[0].Impulses != [4]float32{} && old[0].Normal.Vec().Dot(m.Normal) > sameNormal
	if !bearing && b.kind != collide.KindPlane {
		// Gravity is left out of the path, as a floor may well be bearing it.
		path = path.AddScaled(bodyA.gravity, bodyA.drag.fall).AddScaled(bodyB.gravity, -bodyB.drag.fall)
		if path.Len() > restSpeed*w.dt && !p.foresee(a, b, path) {
			return nil
		}
	}
	return p.manifolds[:1]
}

// mayClose reports whether some point is near, or will be at the bodies' present speeds.
func mayClose(m *collide.Manifold, a *collider, bodyA, bodyB *body, path geom.Vec3) bool {
	if gapOf(m) <= nearMargin {
		return true
	}
	for k := range m.Count {
		point := &m.Points[k]
		armA, armB := a.pose.Position.Sub(bodyA.centre).Add(point.Offset), a.pose.Position.Sub(bodyB.centre).Add(point.Offset)
		if point.Separation+m.Normal.Dot(path.Add(bodyB.turn.Cross(armB)).Sub(bodyA.turn.Cross(armA))) <= nearMargin {
			return true
		}
	}
	return false
}

// foresee checks the manifold of two shapes that are about to hit, and reports
// false if they will miss after all.
//
// The solver takes a manifold for a plane, which would stop a body that only
// flies past a corner, or slides from one floor tile to the next. So b is moved
// along its path to where it touches. The gap is convex along the path, so going
// by gap/closing never oversteps. Then it is moved a little further, and if the
// overlap fails to deepen it is the manifold from there that counts.
func (p *prober) foresee(a, b *collider, path geom.Vec3) bool {
	m, trial := &p.manifolds[0], &p.trials[0]
	gap, closing := gapOf(m), -m.Normal.Dot(path)
	if closing <= gap-solver.Slop || closing <= 0 {
		return true
	}
	collideAt := func(time float64, into *collide.Manifold) {
		pose := geom.Pose{Position: b.pose.Position.AddScaled(path, time), Rotation: b.pose.Rotation}
		collide.Collide(a.shape, &a.pose, b.shape, &pose, nearMargin+path.Len(), &p.axis, &p.scratch, into)
	}
	depth := lesser(grazeDepth, float64(lesser(a.inner, b.inner)/4))
	var time float64 // in ticks
	for range maxAdvances {
		if gap <= float64(depth/4) {
			break
		}
		if closing <= 0 || float64(closing*(1-time)) < gap-nearMargin {
			return false
		}
		time += gap / closing
		if collideAt(time, m); m.Count == 0 {
			return false
		}
		gap, closing = gapOf(m), -m.Normal.Dot(path)
	}
	if closing > 0 && gap > -depth && (a.kind != collide.KindSphere || b.kind != collide.KindSphere) {
		later := lesser(time+(gap+depth)/closing, horizon+float64(2*depth)/path.Len())
		if collideAt(later, trial); trial.Count > 0 && gapOf(trial) > float64(-depth/2) && trial.Normal.Dot(m.Normal) <= sameNormal {
			*m, time = *trial, later
		}
	}
	p.shift = path.Scale(time)
	for k, ahead := 0, m.Normal.Dot(p.shift); k < m.Count; k++ {
		m.Points[k].Separation -= ahead
	}
	return true
}

// meetMesh is meet for a b that is a mesh. A manifold that is still far off is
// kept only if the mesh is there when a reaches its plane.
func (p *prober) meetMesh(a, b *collider, bodyA, bodyB *body, path geom.Vec3, margin float64) []collide.Manifold {
	kept := p.manifolds[:0]
	for i := range p.onMesh(a, &a.pose, b, margin, &p.manifolds) {
		m := &p.manifolds[i]
		if m.Count == 0 || !mayClose(m, a, bodyA, bodyB, path) {
			continue
		}
		gap, closing := gapOf(m), -m.Normal.Dot(path)
		confirmed := gap <= nearMargin || closing <= gap-solver.Slop
		if !confirmed {
			pose := geom.Pose{Position: a.pose.Position.AddScaled(path, -gap/closing), Rotation: a.pose.Rotation}
			trials := p.onMesh(a, &pose, b, nearMargin, &p.trials)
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
