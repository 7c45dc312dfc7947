package physics

import (
	"github.com/lsd/lsd/internal/physics/collide"
	"github.com/lsd/lsd/pkg/geom"
)

// collideSwept is collidePair for colliders that [sweepAlongOwnPath] has swept. It first
// drops what their paths cannot reach, which for fast bodies is nearly everything.
func (n *narrowPhase) collideSwept(p *pairTester, a, b *collider, old []contact) []collide.Manifold {
	sweep := collide.Sweep{Path: b.path.Sub(a.path), Margin: speculativeMargin + a.spinMargin + b.spinMargin}
	p.axis, p.shift = 0, geom.Vec3{}
	if b.kind != collide.KindMesh && len(old) == 0 && !p.mayTouch(a, b, sweep) {
		return nil
	}
	bodyA, bodyB := &n.bodies.all[a.body], &n.bodies.all[b.body]
	path := bodyB.displacement.Sub(bodyA.displacement)
	var found []collide.Manifold
	if b.kind == collide.KindMesh {
		found = p.sweepMesh(a, &a.pose, b, sweep, &p.manifolds)
	} else {
		if len(old) > 0 {
			p.axis = old[0].Axis
		}
		collide.WarmStarted(a.shape, &a.pose, b.shape, &b.pose, sweep.Margin+sweep.Path.Len(), &p.axis, &p.scratch, &p.manifolds[0])
		found = p.manifolds[:min(p.manifolds[0].Count, 1)]
	}
	kept := 0
	for i := range found {
		if a.tracked || b.tracked || mayClose(&found[i], a, bodyA, bodyB, path) {
			if kept < i {
				found[kept] = found[i]
			}
			kept++
		}
	}
	if kept > 0 {
		n.anticipateTick(p, a, b, sweep, found[:kept], old)
	}
	return found[:kept]
}

// clearsPlane reports whether a collider's AABB shows that collideSwept would find nothing between it and
// a plane. A plane's own AABB is all of space, so the broad phase pairs it with every collider.
func clearsPlane(a, plane *collider) bool {
	normal := plane.pose.Rotation.Rotate(plane.shape.Axis())
	lower := func(axis int, slope float64) float64 {
		if slope > 0 {
			return float64(a.aabb.Min[axis])
		}
		return float64(a.aabb.Max[axis])
	}
	corner := geom.Vec3{X: lower(0, normal.X), Y: lower(1, normal.Y), Z: lower(2, normal.Z)}
	spare := corner.Sub(plane.pose.Position).Dot(normal) - speculativeMargin - plane.spinMargin // the AABB includes a's own spin margin
	return spare > 0 && spare*spare > plane.path.Sub(a.path).LenSq()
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

// sweepMesh is collideMesh for a mesh that moves along a sweep, relative to a.
func (p *pairTester) sweepMesh(a *collider, pose *geom.Pose, mesh *collider, sweep collide.Sweep, out *manifoldBuffer) []collide.Manifold {
	sweep.Path = sweep.Path.Neg()
	found := out[:collide.SweepMesh(mesh.shape, &mesh.pose, a.shape, pose, sweep, p.triangles, &p.scratch, out)]
	turnRound(found, mesh.pose.Position.Sub(pose.Position))
	return found
}
