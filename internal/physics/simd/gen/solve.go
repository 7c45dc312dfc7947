package main

import "slices"

// order returns the sequence in which a pass visits a manifold's points. Four points lie around the
// manifold's rim, so each is followed by the opposite one, and then the sequence runs backwards.
// This symmetric sweep costs little, and cancels the lean that a stack would get from always
// starting at one corner.
func (b contactKernel) order(rounds int) []int {
	if b.points == 1 {
		return []int{0}
	}
	return append(slices.Repeat([]int{0, 2, 1, 3, 1, 2}, rounds), 0)
}

// restitutionRounds is more than 1 because no later pass corrects the error of the restitution
// pass.
const restitutionRounds = 4

// releaseBias is a bias larger than any speed, which drives a point's impulse to zero.
const releaseBias = 1e15

// warm is the warm start: it applies the accumulated impulses of the last substep.
func warm(points int) *kernel {
	b := newContactKernel("warm", points, contactModel{})
	p := b.gatherPair("Velocity", "Spin")
	impulse := b.sumImpulses(b.impulses())
	impulse[tangent1], impulse[tangent2] = b.load(headField("frictionImpulse", 0)), b.load(headField("frictionImpulse", 1))
	if points > 1 {
		impulse[twist] = b.load(patchField("twistImpulse", -1))
	}
	b.apply(b.basis(), p, impulse)
	return b.kernel
}

func (b contactKernel) impulses() []*op {
	impulses := make([]*op, b.points)
	for p := range impulses {
		impulses[p] = b.load(b.point("impulse", p))
	}
	return impulses
}

// pointConstraint gives the update of a point's normal impulse λ from its separating speed s:
//
//	λ ← max(0, impulseScale·λ − mass·(s + bias))
//
// A nil impulseScale stands for 1.
type pointConstraint struct{ impulseScale, mass, bias *op }

// push solves with bias. An overlapping point is a soft constraint, like a damped spring. A point
// with a positive separation is a rigid speculative contact, which may close exactly that gap in
// the substep.
func push(points int, model contactModel) *kernel {
	b := newContactKernel("push", points, model)
	b.solve(func(p int) pointConstraint {
		separation, zero := b.load(b.point("separation", p)), b.number(0)
		scale := separation.ifGreater(zero, b.number(1), b.setting("massScale"))
		bias := separation.ifGreater(zero, separation.mul(b.setting("invStep")), separation.mul(b.setting("biasRate")).max(b.setting("minBias")))
		return pointConstraint{scale, b.load(b.point("normalMass", p)).mul(scale), bias}
	})
	return b.kernel
}

// relax updates the separations after the bodies have moved. It then solves without the soft bias,
// which removes the speed that the bias added.
func relax(points int, model contactModel) *kernel {
	b := newContactKernel("relax", points, model)
	separations := b.normalSpeeds(b.relative(b.basis(), b.gatherPair("Moved", "Turned")))
	for p := range separations {
		separations[p] = separations[p].add(b.load(b.point("baseSeparation", p)))
		b.store(b.point("separation", p), separations[p])
	}
	// A point with no impulse is idle. To leave it so lets the body keep its speed until it hits.
	zero := b.number(0)
	var idleRelease *op
	if b.skipIdle {
		idleRelease = zero.ifGreater(b.load(headField("restitution", -1)), b.number(-releaseBias), b.setting("idleSeparation"))
	}
	f, impulse := b.solve(func(p int) pointConstraint {
		release := b.setting("releaseSeparation")
		if b.skipIdle {
			release = b.load(b.point("impulse", p)).ifGreater(zero, release, idleRelease)
		}
		bias := separations[p].ifGreater(release, b.number(releaseBias),
			separations[p].max(b.number(0)).mul(b.setting("invStep")))
		return pointConstraint{mass: b.load(b.point("normalMass", p)), bias: bias}
	})
	if b.keepTotal {
		b.addToTotal(f.n.scale(impulse[normalAxis]).add(f.t1.scale(impulse[tangent1])).add(f.t2.scale(impulse[tangent2])))
	}
	return b.kernel
}

func (b contactKernel) addToTotal(impulse vec) {
	total := b.loadVec("totalImpulse").add(impulse)
	b.storeAll("totalImpulse", total[:])
}

// solve is one solver iteration on a manifold: the normal impulses, then twist friction, then
// tangent friction. It returns the basis, and the substep's impulse along the normal and the tangents.
func (b contactKernel) solve(constraintOf func(p int) pointConstraint) (contactBasis, axes) {
	f, bodies := b.basis(), b.gatherPair("Velocity", "Spin")
	speed := b.relative(f, bodies)
	if b.surfaceSpeed {
		for i, axis := range []int{normalAxis, tangent1, tangent2} {
			speed[axis] = speed[axis].add(b.load(headField("surfaceSpeed", i)))
		}
	}
	constraints := make([]pointConstraint, b.points)
	for p := range constraints {
		constraints[p] = constraintOf(p)
	}
	before := b.impulses()
	after := b.gaussSeidel(1, constraints, before, b.normalSpeeds(speed))
	changes := make([]*op, b.points)
	var normalImpulse *op
	for p := range changes {
		changes[p] = after[p].sub(before[p])
		normalImpulse = normalImpulse.add(after[p])
		b.store(b.point("impulse", p), after[p])
	}
	b.store(headField("maxNormalImpulse", -1), normalImpulse.max(b.load(headField("maxNormalImpulse", -1))))
	change := b.sumImpulses(changes)
	if b.points > 1 {
		change[twist] = b.solveTwistFriction(speed, change, after)
	}
	total := axes{normalAxis: normalImpulse}
	change[tangent1], change[tangent2], total[tangent1], total[tangent2] = b.solveTangentFriction(speed, change, normalImpulse)
	b.apply(f, bodies, change)
	return f, total
}

// gaussSeidel runs projected Gauss–Seidel over the points, and returns the new impulses.
func (b contactKernel) gaussSeidel(rounds int, constraints []pointConstraint, start, speeds []*op) []*op {
	impulses := slices.Clone(start)
	for p, l := range constraints {
		speeds[p] = speeds[p].add(l.bias)
	}
	for _, p := range b.order(rounds) {
		scaled := impulses[p]
		if constraints[p].impulseScale != nil {
			scaled = scaled.mul(constraints[p].impulseScale)
		}
		next := scaled.sub(constraints[p].mass.mul(speeds[p])).max(b.number(0))
		change := next.sub(impulses[p])
		impulses[p] = next
		for q := range speeds {
			if q != p {
				speeds[q] = speeds[q].add(change.mul(b.load(patchField("coupling", couplingIndex(p, q)))))
			} else if b.points > 1 {
				speeds[q] = speeds[q].add(change.mul(b.load(patchField("invNormalMass", p))))
			}
		}
	}
	return impulses
}

func (b contactKernel) patchVec(name string) vec {
	return vec{b.load(patchField(name, 0)), b.load(patchField(name, 1)), b.load(patchField(name, 2))}
}

// solveTwistFriction opposes rotation about the normal, and returns the change of its impulse. The
// impulse is limited to the friction coefficient times the sum of each point's normal impulse times
// its lever arm.
func (b contactKernel) solveTwistFriction(speed, change axes, impulses []*op) *op {
	var limit *op
	for p, impulse := range impulses {
		limit = limit.add(impulse.mul(b.load(patchField("lever", p))))
	}
	limit = limit.mul(b.load(headField("friction", -1)))
	turning := speed[twist].add(b.patchVec("toTwist").dot(vec(change[:3])))
	before := b.load(patchField("twistImpulse", -1))
	after := before.sub(turning.mul(b.load(patchField("twistMass", -1)))).min(limit).max(limit.neg())
	difference := after.sub(before)
	b.store(patchField("twistImpulse", -1), after)
	return difference
}

// solveTangentFriction opposes sliding, and returns the change of its impulse and the new one. That is
// clamped to the friction cone, a circle of radius friction × normalImpulse.
//
// The impulse that stops the slip s is −M·s, for the 2 × 2 effective mass M. If that is outside the
// cone, the bodies slide, and friction must point along −s. To clamp −M·s would steer a long body
// sideways. So opposeSlip then steps with a scalar mass, M's lesser eigenvalue.
func (b contactKernel) solveTangentFriction(speed, change axes, normalImpulse *op) (change1, change2, after1, after2 *op) {
	s1 := speed[tangent1].add(change[normalAxis].mul(b.load(headField("normalToTangent", 0))))
	s2 := speed[tangent2].add(change[normalAxis].mul(b.load(headField("normalToTangent", 1))))
	if b.points > 1 {
		turns := vec{change[tiltU], change[tiltV], change[twist]}
		s1, s2 = s1.add(b.patchVec("toTangent1").dot(turns)), s2.add(b.patchVec("toTangent2").dot(turns))
	}
	mass := b.loadVec("tangentMass")
	before1, before2 := b.load(headField("frictionImpulse", 0)), b.load(headField("frictionImpulse", 1))
	after1 = before1.sub(mass[0].mul(s1).add(mass[1].mul(s2)))
	after2 = before2.sub(mass[1].mul(s1).add(mass[2].mul(s2)))
	limit := normalImpulse.mul(b.load(headField("friction", -1)))
	if b.opposeSlip {
		needed, available := after1.mul(after1).add(after2.mul(after2)), limit.mul(limit)
		slidingMass := b.load(headField("slidingMass", -1))
		after1 = needed.ifGreater(available, before1.sub(slidingMass.mul(s1)), after1)
		after2 = needed.ifGreater(available, before2.sub(slidingMass.mul(s2)), after2)
	}
	length := after1.mul(after1).add(after2.mul(after2)).sqrt()
	scale := limit.div(length.max(b.number(negligible))).min(b.number(1))
	after1, after2 = after1.mul(scale), after2.mul(scale)
	change1, change2 = after1.sub(before1), after2.sub(before2)
	b.storeAll("frictionImpulse", []*op{after1, after2})
	return change1, change2, after1, after2
}

// bounce applies restitution to the points that collided in this tick. A point's target speed is
// the restitution times the closing speed that it would have had at its current separation. These
// impulses are not kept for warm starting, because the next tick does not need them.
func bounce(points int) *kernel {
	b := newContactKernel("bounce", points, contactModel{})
	f, bodies := b.basis(), b.gatherPair("Velocity", "Spin")
	speeds := b.normalSpeeds(b.relative(f, bodies))
	zero := b.number(0)
	constraints, none := make([]pointConstraint, points), make([]*op, points)
	for p := range constraints {
		separation := b.load(b.point("separation", p))
		square := b.load(b.point("impactSpeedSq", p)).sub(b.load(headField("twiceAcceleration", -1)).mul(separation))
		target := square.max(zero).sqrt().mul(b.load(headField("restitution", -1)))
		target = b.load(headField("maxNormalImpulse", -1)).
			ifGreater(zero, separation.ifGreater(b.setting("releaseSeparation"), zero, target), zero)
		mass := b.load(b.point("normalMass", p))
		constraints[p] = pointConstraint{mass: mass, bias: target.ifGreater(zero, target.neg(), b.number(releaseBias))}
		none[p] = zero
	}
	impulse := b.sumImpulses(b.gaussSeidel(restitutionRounds, constraints, none, speeds))
	b.apply(f, bodies, impulse)
	b.addToTotal(f.n.scale(impulse[normalAxis]))
	return b.kernel
}
