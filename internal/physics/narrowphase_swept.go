package physics

import (
	"github.com/lsd/lsd/internal/physics/collide"
	"github.com/lsd/lsd/internal/physics/solver"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
)

// sweptNarrowPhase is the [narrowPhaseStage] for colliders that [sweepAlongOwnPath] has swept.
//
// It tests only what their paths can reach, and recycles the manifolds of slow pairs. It flags the
// contacts that need more than the kernels do, and drops those with what is hidden or in cover.
type sweptNarrowPhase struct {
	narrowPhase
	joints    *jointSet
	cache     *narrowCache
	obstacles obstacleSet
	coverJob  func(int) // dropCoveredJob, bound once so that a step allocates nothing
}

func newSweptNarrowPhase(l *runtime.Loader, bodies *bodySet, contacts *contactSet, joints *jointSet, s *solver.Solver, testers *testerPool) *sweptNarrowPhase {
	n := &sweptNarrowPhase{
		narrowPhase: narrowPhase{bodies: bodies, contacts: contacts, solver: s, testers: testers},
		joints:      joints, cache: newNarrowCache(l, bodies),
	}
	n.job, n.test, n.collideBatch, n.coverJob = n.collideJob, n.collideSwept, n.collideAwake, n.dropCoveredJob
	contacts.beforeDrop = append(contacts.beforeDrop, n.cache.forget)
	return n
}

func (n *sweptNarrowPhase) collide(t *runtime.Tick, pairs *pairSet) *manifoldSet {
	n.cache.batches = resized(n.cache.batches, pairs.awakeBatches)
	manifolds := n.narrowPhase.collide(t, pairs)
	if len(manifolds.touchedSleepers) == 0 { // otherwise they wake, and this stage runs again
		n.cache.commit(t)
		n.dropCovered(t)
	}
	return manifolds
}

func (n *sweptNarrowPhase) collideAwake(job int, tester *pairTester, result *narrowResult) {
	bodies, colliders := n.bodies.all, n.bodies.colliders
	old, next := n.oldContacts(job), n.manifolds.ranges[job].Lo
	n.cache.open(job, n.pairs)
	for _, p := range n.pairs.batches[job].solid {
		a, b := &colliders[p.a], &colliders[p.b]
		key := rowPair{a.row, b.row}.key()
		for ; len(old) > 0 && old[0].pair().key() < key; old = old[1:] {
			result.noteLost(&old[0])
		}
		own := old[:countLeading(old, key)]

		var written int32
		switch {
		case b.kind == collide.KindPlane && len(own) == 0 && clearsPlane(a, b):
		case a.isCentredSphere() && b.isCentredSphere():
			written = n.writeSpherePair(next, a, b, own)
		default:
			manifolds := n.collideCached(job, tester, p, own)
			written = n.writeConstraints(next, tester, a, b, manifolds, own)
			if tester.anchored != 0 {
				tester.writeAnchors(n.solver.Manifolds[next:], manifolds)
			}
		}
		if written == 0 {
			continue
		}
		result.noteTouched(bodies, b.body)
		if !n.needsNoFlags(a, b, &n.solver.Edges[next]) {
			result.flags |= n.flagConstraints(next, written, a, b)
			if b.path.Sub(a.path).LenSq() > speculativeMargin*speculativeMargin {
				n.noteObstacle(result, n.solver.Manifolds[next:next+written], a, b)
			}
		}
		old, next = old[len(own):], next+written
	}
	for i := range old {
		result.noteLost(&old[i])
	}
	n.manifolds.ranges[job].Hi = next
	n.dropHiddenEdges(n.manifolds.ranges[job])
}

// collideSwept is the [pairTest] that follows the colliders' own paths. It first
// drops what their paths cannot reach, which for fast bodies is nearly everything.
func (n *sweptNarrowPhase) collideSwept(p *pairTester, a, b *collider, old []contact) []collide.Manifold {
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
		n.advanceManifolds(p, a, b, sweep, found[:kept], old)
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
	flipManifolds(found, mesh.pose.Position.Sub(pose.Position))
	return found
}
