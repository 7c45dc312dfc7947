package physics

import (
	"math"

	"github.com/lsd/lsd/internal/physics/collide"
	"github.com/lsd/lsd/internal/physics/simd"
	"github.com/lsd/lsd/internal/physics/solver"
)

// isCentredSphere reports whether a collider is a sphere about its body's centre of mass, and needs no more than [sweptNarrowPhase.writeSpherePair] does.
func (c *collider) isCentredSphere() bool {
	return c.kind == collide.KindSphere && c.leverArm == 0 && !c.tracked && c.rollingResistance == 0
}

// writeSpherePair is collideSwept and writeConstraints for two centred spheres, in closed form. It returns 1 if they have a manifold,
// which is that of their time of impact. If they miss, it is that of their closest approach, whose plane they never reach.
func (n *sweptNarrowPhase) writeSpherePair(at int32, a, b *collider, old []contact) int32 {
	offset, path, touching := b.centroid.Sub(a.centroid), b.path.Sub(a.path), a.outerRadius+b.outerRadius
	closing, distanceSq, then := -offset.Dot(path), offset.LenSq(), offset
	if apart := distanceSq - float64(touching*touching); closing > 0 && apart > 0 {
		then = offset.AddScaled(path, timeOfApproach(closing, path.LenSq(), apart))
		distanceSq = then.LenSq()
	}
	// A pair that is apart and parting is judged by where it ends, as one that closes is.
	reach, near := touching+speculativeMargin, touching+contactEndGap
	if distanceSq > reach*reach || closing < 0 && distanceSq > near*near && distanceSq-float64(2*closing) > reach*reach {
		return 0
	}
	distance := math.Sqrt(distanceSq)
	normal := n.bodies.up
	if distance > 1e-12 {
		normal = then.Scale(1 / distance)
	}
	overlap := -fastMin(distance-touching, 0)
	friction, restitution := mixMaterials(a.colliderProps, b.colliderProps)
	if a.walking || b.walking {
		friction = n.bodies.walkingFrictionOf(a, b)
	}

	// The records are set field by field: to copy a struct that was just written stalls the processor.
	bodyA, bodyB := &n.bodies.all[a.body], &n.bodies.all[b.body]
	c, m, edge := &n.manifolds.contacts[at], &n.solver.Manifolds[at], &n.solver.Edges[at]
	c.A, c.B, c.Part, c.Points, c.Axis, c.Features = a.row, b.row, 0, 1, 0, [4]uint32{}
	c.Touching = len(old) > 0 && old[0].Touching
	m.Normal, m.Offset = simd.Narrow(normal, friction), simd.Narrow(normal.Scale(touching-overlap), restitution)
	m.Friction, m.Impulses, m.Outcome = simd.Quad{}, simd.Quad{}, simd.Quad{}
	m.Points[0] = simd.Narrow(normal.Scale(a.outerRadius-float64(overlap/2)), offset.Dot(normal)-touching)
	m.Points[1], m.Points[2], m.Points[3] = simd.Quad{W: simd.NoPoint}, simd.Quad{W: simd.NoPoint}, simd.Quad{W: simd.NoPoint}
	edge.A, edge.B, edge.Colour, edge.Points, edge.Flags = bodyA.solverIndex, bodyB.solverIndex, solver.NoColour, 1, 0
	if restitution > 0 {
		edge.Flags, m.Outcome.W = solver.Bouncy, float32(bodyA.gravity.Sub(bodyB.gravity).Dot(normal))
	}
	if len(old) > 0 && old[0].Normal.Vec().Dot(normal) > sameFace {
		edge.Colour, m.Friction, m.Impulses.X = old[0].Colour, old[0].Grip, old[0].Impulses[0]
	}
	if n.bodies.anyRollingResistance {
		n.solver.Rolling[at] = solver.RollingResistance{}
	}
	return 1
}

// timeOfApproach returns when two spheres touch, or else come nearest, but no later than 1. For the offset d
// between their centres, their relative path v and the sum r of their radii, it takes −d·v > 0, v·v and d·d − r².
func timeOfApproach(closing, lengthSq, apart float64) float64 {
	if discriminant := float64(closing*closing) - float64(lengthSq*apart); discriminant > 0 {
		closing -= math.Sqrt(discriminant)
	}
	if closing >= lengthSq {
		return 1
	}
	return closing / lengthSq
}
