package physics

import (
	"github.com/lsd/lsd/internal/physics/collide"
	"github.com/lsd/lsd/internal/physics/solver"
	"github.com/lsd/lsd/pkg/geom"
)

// collideSwept is collidePair for colliders that [sweepAlongOwnPath] has swept. It first
// drops what their paths cannot reach, which for fast bodies is nearly everything.
func (n *narrowPhase) collideSwept(p *pairTester, a, b *collider, old []contact) []collide.Manifold {
	sweep := collide.Sweep{Path: b.path.Sub(a.path), Margin: speculativeMargin + a.spinMargin + b.spinMargin}
	if b.kind == collide.KindMesh {
		return p.collideSweptMesh(a, b, &n.bodies.all[a.body], &n.bodies.all[b.body], sweep)
	}
	if len(old) == 0 && !p.mayTouch(a, b, sweep) {
		return nil
	}
	return n.collidePair(p, a, b, old)
}

// mayTouch reports false if two convex colliders are sure to stay apart throughout a sweep of b.
func (p *pairTester) mayTouch(a, b *collider, sweep collide.Sweep) bool {
	// The bounding spheres are about the centroids, so they contain the shapes however those turn.
	nearest := b.centroid.Sub(a.centroid)
	if closing := -nearest.Dot(sweep.Path); closing > 0 {
		nearest = nearest.AddScaled(sweep.Path, fastMin(closing/sweep.Path.LenSq(), 1))
	}
	if reach := a.outerRadius + b.outerRadius + sweep.Margin; nearest.LenSq() > reach*reach {
		return false
	}
	hasClosedForm := b.kind == collide.KindPlane || a.kind == collide.KindBox && b.kind == collide.KindBox ||
		a.kind == collide.KindSphere && b.kind != collide.KindHull || b.kind == collide.KindSphere && a.kind != collide.KindHull
	return hasClosedForm || collide.MayTouch(a.shape, &a.pose, b.shape, &b.pose, sweep, &p.scratch)
}

// collideSweptMesh is speculateOnMesh for a sweep of the mesh b.
func (p *pairTester) collideSweptMesh(a, b *collider, bodyA, bodyB *body, sweep collide.Sweep) []collide.Manifold {
	p.axis, p.shift = 0, geom.Vec3{}
	kept, path := p.manifolds[:0], bodyB.displacement.Sub(bodyA.displacement)
	for i := range p.sweepMesh(a, &a.pose, b, sweep, &p.manifolds) {
		m := &p.manifolds[i]
		if mayClose(m, a, bodyA, bodyB, path) && p.meetsMesh(m, a, b, sweep) {
			kept = append(kept, *m)
		}
	}
	return kept
}

// meetsMesh reports whether the mesh is really there when a reaches the plane of a manifold.
func (p *pairTester) meetsMesh(m *collide.Manifold, a, mesh *collider, sweep collide.Sweep) bool {
	gap, closing := gapOf(m), -m.Normal.Dot(sweep.Path)
	if gap <= speculativeMargin || closing <= gap-solver.Slop {
		return true
	}
	pose := geom.Pose{Position: a.pose.Position.AddScaled(sweep.Path, -gap/closing), Rotation: a.pose.Rotation}
	for k := range p.sweepMesh(a, &pose, mesh, collide.Sweep{Margin: speculativeMargin}, &p.trials) {
		if p.trials[k].Normal.Dot(m.Normal) > sameFace {
			return true
		}
	}
	return false
}

// sweepMesh is collideMesh for a mesh that moves along a sweep, relative to a.
func (p *pairTester) sweepMesh(a *collider, pose *geom.Pose, mesh *collider, sweep collide.Sweep, out *manifoldBuffer) []collide.Manifold {
	sweep.Path = sweep.Path.Neg()
	found := out[:collide.SweepMesh(mesh.shape, &mesh.pose, a.shape, pose, sweep, p.triangles, &p.scratch, out)]
	turnRound(found, mesh.pose.Position.Sub(pose.Position))
	return found
}
