package physics

import (
	"math"

	"github.com/lsd/lsd/internal/physics/simd"
	"github.com/lsd/lsd/internal/physics/solver"
	"github.com/lsd/lsd/pkg/geom"
)

const (
	// fastTurn is the angle in a tick, in radians, above which a body's contacts are found again in each substep.
	fastTurn = 0.2
	// leastDrift is how far a turning floor must bend its rider's path in a tick, in metres, for the solver to follow that.
	leastDrift = 1e-7

	// Slow bounces are dropped so that gravity brings a body to rest. So the threshold for a bounce
	// falls with gravity's pull along the normal, from the solver's own down to leastBounceSpeed.
	standardGravity  = 9.81 // m/s²
	leastBounceSpeed = 0.1  // m/s
)

// turnsFast reports whether a body turns far in this tick. A thin one also counts if a hit would make it do so.
func (b *body) turnsFast() bool {
	return b.turn.LenSq() > fastTurn*fastTurn || b.thin && b.displacement.LenSq() > fastTurn*fastTurn*b.radius*b.radius
}

// isSpinner reports whether a body's rotation must be integrated in each substep. See [solver.Spinner].
func (b *body) isSpinner() bool { return b.anisotropic && b.turnsFast() }

// needsNoFlags is a quick test for a pair that needs no flag: two like bodies that close slowly, as in a pile.
//
// It must be true only where flagConstraints would set no flag. It compares pointers, and whether two
// like bodies share their properties depends on the world's past, as after a restore to before a physics.set.
func (n *sweptNarrowPhase) needsNoFlags(a, b *collider, edge *solver.Edge) bool {
	const slowClosing = 1.99 // inner radii in a tick; a little below the 2 of isHardHit, to allow for rounding
	bodyA, bodyB := &n.bodies.all[a.body], &n.bodies.all[b.body]
	return a.colliderProps == b.colliderProps && bodyA.bodyProps == bodyB.bodyProps && edge.Flags == 0 &&
		!a.tracked && !b.tracked && !a.isConveyor && !a.isPart && !bodyA.lowInertia && !n.joints.holdEither(a.body, b.body) &&
		(edge.Points == 1 || bodyB.displacement.Sub(bodyA.displacement).LenSq() <= slowClosing*slowClosing*a.innerRadius*a.innerRadius)
}

// flagConstraints flags those of a pair's contacts that need more than the kernels do, and returns all their flags.
func (n *sweptNarrowPhase) flagConstraints(first, count int32, a, b *collider) solver.Flags {
	s, bodyA, bodyB := n.solver, &n.bodies.all[a.body], &n.bodies.all[b.body]
	var ofPair, all solver.Flags
	if a.tracked || b.tracked {
		ofPair |= solver.Tracked
	}
	if a.isConveyor || b.isConveyor {
		ofPair |= solver.Conveyor
	}
	isJointed := n.joints.holdEither(a.body, b.body)
	if isJointed && b.path.Sub(a.path).Len()+a.spinMargin+b.spinMargin > speculativeMargin {
		ofPair |= solver.Jointed
	}
	isExact := isJointed && bodyB.kind == dynamic && n.joints.holdEitherDirectly(a.body, b.body)
	for at := first; at < first+count; at++ {
		m, edge := &s.Manifolds[at], &s.Edges[at]
		flags := edge.Flags | ofPair | ridingFlag(a, bodyA, b, bodyB, m)
		if isOverloaded(bodyA, bodyB, m) || bodyA.lowInertia && !isJointed {
			flags |= solver.Overloaded
		}
		var isHard bool
		if isJointed { // the passes take a jointed body as free, and would let whatever hits it spring back
			isHard = isExact && n.closesFast(bodyA, bodyB, m)
		} else {
			isHard = n.isHardHit(a, bodyA, bodyB, edge, m, flags)
		}
		if isHard {
			flags |= solver.Bouncy
		}
		edge.Flags = flags
		all |= flags
		if flags&^solver.Overloaded == 0 {
			continue
		}
		if flags&solver.Tracked != 0 {
			edge.Colour, edge.Points = solver.NoColour, uint8(len(m.Points))
			n.manifolds.parts[at] = uint8(count)
		}
		pull := max(math.Abs(bodyA.gravity.Dot(m.Normal.Vec())), math.Abs(bodyB.gravity.Dot(m.Normal.Vec())))
		s.Extras[at] = solver.Extra{
			Gravity: simd.Narrow(bodyA.gravity.Sub(bodyB.gravity), 0), Restitution: m.Offset.W,
			Threshold: float32(max(solver.RestitutionThreshold*fastMin(pull/standardGravity, 1), leastBounceSpeed)),
		}
		if isHard && m.Offset.W == 0 {
			s.Extras[at].Threshold = leastBounceSpeed
		}
		if flags&solver.Conveyor != 0 {
			s.Extras[at].Surface = simd.Narrow(b.beltVelocity().Sub(a.beltVelocity()), 0)
		}
	}
	return all
}

// isHardHit reports whether even an inelastic hit is better solved as an impact, because the passes would
// be slow to converge. They would stop one leg of a landing table before the next, or one corner of a
// plate that slams down, and would let a heavy body spring back from a light one.
func (n *sweptNarrowPhase) isHardHit(a *collider, bodyA, bodyB *body, edge *solver.Edge, m *simd.Manifold, flags solver.Flags) bool {
	convergesSlowly := a.isPart || flags&solver.Overloaded != 0
	if !convergesSlowly && edge.Points == 1 {
		return false
	}
	return n.closesFast(bodyA, bodyB, m) && (convergesSlowly || closingInTick(bodyA, bodyB, m) > 2*a.innerRadius)
}

func (n *sweptNarrowPhase) closesFast(bodyA, bodyB *body, m *simd.Manifold) bool {
	return closingInTick(bodyA, bodyB, m) > solver.RestitutionThreshold*n.bodies.dt
}

// closingInTick returns how far two bodies' centres would close along a manifold's normal in this tick, in metres.
func closingInTick(bodyA, bodyB *body, m *simd.Manifold) float64 {
	return m.Normal.Vec().Dot(bodyA.displacement.Sub(bodyB.displacement))
}

// isOverloaded reports whether a contact is that of a heavy body that rests on a light one.
func isOverloaded(bodyA, bodyB *body, m *simd.Manifold) bool {
	if bodyA.bodyProps == bodyB.bodyProps || bodyB.kind != dynamic {
		return false
	}
	heavy, normal := bodyA, m.Normal.Vec()
	switch {
	case bodyA.inverseMass > solver.HeavyLoad*bodyB.inverseMass:
		heavy, normal = bodyB, normal.Neg()
	case bodyB.inverseMass <= solver.HeavyLoad*bodyA.inverseMass:
		return false
	}
	return heavy.gravity.Dot(normal) > heavy.gravity.Len()/2
}

// ridingFlag says whether one of two colliders rides on the other, which is kinematic or much larger, and turns.
func ridingFlag(a *collider, bodyA *body, b *collider, bodyB *body, m *simd.Manifold) solver.Flags {
	var floor *body
	var flag solver.Flags
	switch {
	case bodyB.kind == static:
		return 0
	case bodyB.kind == kinematic || b.outerRadius > 1.5*a.outerRadius:
		floor, flag = bodyB, solver.RidesB
	case a.outerRadius > 1.5*b.outerRadius:
		floor, flag = bodyA, solver.RidesA
	default:
		return 0
	}
	if m.LeastSeparation() > solver.Slop || floor.turn.Cross(bodyA.displacement.Sub(bodyB.displacement)).LenSq() < leastDrift*leastDrift {
		return 0
	}
	return flag
}

// beltVelocity returns the velocity of a collider's surface in the world's axes.
func (c *collider) beltVelocity() geom.Vec3 { return c.pose.Rotation.Rotate(c.surfaceVelocity) }
