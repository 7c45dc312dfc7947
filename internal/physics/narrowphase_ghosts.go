package physics

import (
	"sort"

	"github.com/lsd/lsd/internal/physics/collide"
	"github.com/lsd/lsd/internal/physics/simd"
	"github.com/lsd/lsd/internal/physics/solver"
	"github.com/lsd/lsd/pkg/geom"
)

// A ghost collision is a hit on an edge that is no real obstacle, such as the seam between two floor
// tiles. This file has two defences. [ghostFilter.passSeam] looks beyond the edge while a manifold is
// made, and [sweptNarrowPhase.dropHiddenEdges] compares a collider's finished manifolds with each other.

const (
	// flushOverlap is the overlap, in metres, below which two surfaces are flush with each other.
	flushOverlap = 0.0003
	// levelSlope is the sine of the angle within which a path runs along a surface.
	levelSlope = 0.01
	// sameSupport is the cosine within which a normal is that of a floor on which the body already rests.
	sameSupport = 0.98
	// flushStep is how far one tile may stand above the next, in metres, and still be hidden by its plane.
	flushStep = 0.0005
	// parallelNormals is the cosine above which two manifolds lie in one plane, and share its load.
	parallelNormals = 1 - 2e-7
	// maxHiding is how many of a collider's manifolds with fixed colliders are compared with each other.
	maxHiding = 16
)

// ghostFilter has what it takes to tell a seam in a floor from an edge that a body really hits.
type ghostFilter struct {
	bodies   *bodySet
	contacts *contactSet
}

// passSeam keeps a body that slides from one floor tile to the next from hitting the second tile's
// edge, which soft contacts have let it sink below (a ghost collision). m is the manifold of two
// shapes that touch. b is moved a little further. If the overlap fails to deepen, m becomes the
// manifold there, and passSeam returns that move.
func (g ghostFilter) passSeam(s *pairMotion, m *collide.Manifold) geom.Vec3 {
	a, b, p := &s.a, &s.b, s.tester
	depth, gap := fastMin(grazeDepth, float64(fastMin(a.innerRadius, b.innerRadius)/4)), gapOf(m)
	if gap <= -depth || b.kind == collide.KindPlane || b.kind == collide.KindMesh || a.kind == collide.KindSphere && b.kind == collide.KindSphere {
		return geom.Vec3{}
	}
	length := s.path.Len()
	direction := s.path.Unit()
	closing := -m.Normal.Dot(direction)
	if closing <= 0 {
		return geom.Vec3{}
	}
	beyond := direction.Scale(fastMin((gap+depth)/closing, float64(lookAhead*length)+float64(2*depth)))
	pose, trial, axis := geom.Pose{Position: b.pose.Position.Add(beyond), Rotation: b.pose.Rotation}, &p.trials[0], p.axis
	collide.WarmStarted(a.shape, &a.pose, b.shape, &pose, s.sweep.Margin+length, &axis, &p.scratch, trial)
	if trial.Count == 0 || gapOf(trial) <= float64(-depth/2) || trial.Normal.Dot(m.Normal) > sameNormal {
		return geom.Vec3{}
	}
	// Past a seam the way is level. Past a thin hit, or over a hump, the surfaces part again.
	isLevel := trial.Normal.Dot(direction) < levelSlope
	isSeam := isLevel && (gapOf(trial) > -flushOverlap || g.isLevelFloor(&b.collider, trial.Normal)) || g.isSupported(&a.collider, &b.collider, trial.Normal)
	if !isSeam {
		return geom.Vec3{}
	}
	*m, p.axis = *trial, axis
	return beyond
}

// isLevelFloor reports whether b is dynamic and a normal is vertical. It stands in for
// isSupported, which misses the contacts of two dynamic bodies that are listed under the other.
func (g ghostFilter) isLevelFloor(b *collider, normal geom.Vec3) bool {
	gravity := g.bodies.all[b.body].gravity
	along := gravity.Dot(normal)
	return along*along > sameSupport*sameSupport*gravity.LenSq()
}

// isSupported reports whether a already rests on something other than b, along a normal from a to b.
func (g ghostFilter) isSupported(a, b *collider, normal geom.Vec3) bool {
	contacts := g.contacts.awake.Read()
	first := sort.Search(len(contacts), func(i int) bool { return contacts[i].A >= a.row })
	for i := first; i < len(contacts) && contacts[i].A == a.row; i++ {
		if c := &contacts[i]; c.Touching && c.B != b.row && c.Normal.Vec().Dot(normal) > sameSupport {
			return true
		}
	}
	return false
}

// dropHiddenEdges disables each of a batch's manifolds that another hides.
//
// A manifold keeps its collider in front of an endless plane. If a second fixed collider lies wholly
// behind that plane, as the next tile of a floor does, the collider cannot reach it. Any manifold with
// its edge or side comes only from sinking into a soft contact, or from a path that the first tile
// cuts short. That would be a ghost collision.
func (n *sweptNarrowPhase) dropHiddenEdges(r solver.Range) {
	var buffer [maxHiding]int32
	fixed, contacts := buffer[:0], n.manifolds.contacts
	for at := r.Lo; at < r.Hi; at++ {
		if n.solver.Edges[at].B != simd.FixedBody {
			continue
		}
		if len(fixed) > 0 && contacts[fixed[0]].A != contacts[at].A {
			n.dropHidden(fixed)
			fixed = fixed[:0]
		}
		if len(fixed) < maxHiding {
			fixed = append(fixed, at)
		}
	}
	n.dropHidden(fixed)
}

// dropHidden compares the manifolds of one collider.
func (n *sweptNarrowPhase) dropHidden(fixed []int32) {
	contacts, manifolds := n.manifolds.contacts, n.solver.Manifolds
	if len(fixed) < 2 || contacts[fixed[0]].B == contacts[fixed[len(fixed)-1]].B {
		return
	}
	for _, at := range fixed {
		for _, by := range fixed {
			if contacts[at].B != contacts[by].B && n.hides(by, at) {
				clearPoints(&manifolds[at])
				break
			}
		}
	}
}

// clearPoints leaves a manifold without points, so that it neither pushes nor touches.
func clearPoints(m *simd.Manifold) {
	m.Friction, m.Impulses = simd.Quad{}, simd.Quad{}
	for k := range m.Points {
		m.Points[k].W = simd.NoPoint
	}
}

// hides reports whether the plane of one manifold hides the fixed collider of another, whose normal differs.
func (n *sweptNarrowPhase) hides(by, at int32) bool {
	plane, m, c := &n.solver.Manifolds[by], &n.solver.Manifolds[at], &n.manifolds.contacts[at]
	normal := plane.Normal.Vec().Unit()
	gap := float64(plane.LeastSeparation())
	if cosine := normal.Dot(m.Normal.Vec()); cosine > parallelNormals || cosine < -levelSlope || gap > simd.NoPoint/2 {
		return false
	}
	a, b := &n.bodies.colliders[n.bodies.colliderAt[c.A]], &n.bodies.colliders[n.bodies.colliderAt[c.B]]
	return b.kind != collide.KindPlane && gapAlong(normal, a, b) >= gap-fastMin(flushStep, a.innerRadius/50)
}

// gapAlong returns the gap between two colliders along a unit direction from a to b, or less if b is a mesh.
func gapAlong(direction geom.Vec3, a, b *collider) float64 {
	if direction.Z < 0 {
		a, b, direction = b, a, direction.Neg()
	}
	toZ := geom.Quat{X: direction.Y, Y: -direction.X, W: 1 + direction.Z}.Unit()
	boundsA := a.shape.Bounds(geom.Pose{Rotation: toZ.Mul(a.pose.Rotation)})
	boundsB := b.shape.Bounds(geom.Pose{Rotation: toZ.Mul(b.pose.Rotation)})
	return b.pose.Position.Sub(a.pose.Position).Dot(direction) + boundsB.Min.Z - boundsA.Max.Z
}
