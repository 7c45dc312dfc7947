package physics

import (
	"github.com/lsd/lsd/internal/physics/collide"
	"github.com/lsd/lsd/internal/physics/simd"
	"github.com/lsd/lsd/internal/physics/solver"
	"github.com/lsd/lsd/pkg/geom"
)

const (
	// flushStep is how far one tile may stand above the next, in metres, and still be hidden by its plane.
	flushStep = 0.0005
	// parallelNormals is the cosine above which two manifolds lie in one plane, and share its load.
	parallelNormals = 1 - 2e-7
	// maxHiding is how many of a collider's manifolds with fixed colliders are compared with each other.
	maxHiding = 16
)

// dropHiddenEdges takes the effect from each of a batch's manifolds that another hides.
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
