package main

// jointVelocities are the velocities of a joint's bodies A and B.
type jointVelocities struct{ linear, spins [2]vec }

func (j jointKernel) gatherVelocities() (m jointVelocities) {
	for i, side := range sides() {
		m.linear[i], m.spins[i] = xyz(j.gather(jointBody(side, "Velocity"))), xyz(j.gather(jointBody(side, "Spin")))
	}
	return m
}

// anchorVelocity returns the velocity of A's anchor relative to B's.
func (j jointKernel) anchorVelocity(m jointVelocities) vec {
	a := m.linear[0].add(m.spins[0].cross(j.getVec("leverA", 0)))
	return a.sub(m.linear[1].add(m.spins[1].cross(j.getVec("leverB", 0))))
}

// apply applies an impulse at A's anchor and an angular impulse to A, and their opposites to B.
func (j jointKernel) apply(m jointVelocities, linear, angular vec) {
	for _, i := range []int{1, 0} { // B was gathered last, so its addresses are at hand
		side, combine := sides()[i], [2]func(a, b vec) vec{vec.add, vec.sub}[i]
		velocity := combine(m.linear[i], linear.scale(j.get("invMass"+side)))
		j.scatter(jointBody(side, "Velocity"), velocity.withW(j.number(0)))
		spin := combine(m.spins[i], j.invInertia(side).apply(j.getVec("lever"+side, 0).cross(linear).add(angular)))
		j.scatter(jointBody(side, "Spin"), spin.withW(j.number(0)))
	}
}

// project returns the dot products of v with the three vectors in a field.
func (j jointKernel) project(name string, v vec) vec {
	return vec{j.getVec(name, 0).dot(v), j.getVec(name, 3).dot(v), j.getVec(name, 6).dot(v)}
}

// combine returns the sum of the three vectors in a field, weighted by v.
func (j jointKernel) combine(name string, v vec) vec {
	return j.getVec(name, 0).scale(v[0]).add(j.getVec(name, 3).scale(v[1])).add(j.getVec(name, 6).scale(v[2]))
}

// axisVec loads a vector in the joint frame. A distance joint has only z.
func (j jointKernel) axisVec(name string, first int) vec {
	if j.kind == distanceJoint {
		return vec{2: j.getAt(name, first+2)}
	}
	return j.getVec(name, first)
}

// The limits act along these two. The twist's z is 1, which is left out so that it costs no product.
func (j jointKernel) swingAxis() vec { return vec{j.getAt("swingAxis", 0), j.getAt("swingAxis", 1)} }

func (j jointKernel) twistTilt() vec {
	if j.kind == distanceJoint {
		return vec{}
	}
	return vec{j.getAt("twistAxis", 0), j.getAt("twistAxis", 1)}
}

func (j jointKernel) alongTwist(x *op) vec { return j.twistTilt().scale(x).add(vec{2: x}) }
func (j jointKernel) twistOf(v vec) *op    { return j.twistTilt().dot(v).add(v[2]) }

// axisImpulse returns the sum of all impulses but the point's, in the joint frame.
func (j jointKernel) axisImpulse() vec {
	sum := j.axisVec("Impulses", springImpulse).add(j.axisVec("Impulses", frictionImpulse))
	sum = sum.add(j.alongTwist(j.getAt("Impulses", limitImpulse)))
	if j.kind == angularJoint {
		sum = sum.add(j.swingAxis().scale(j.getAt("Impulses", coneImpulse)))
	}
	return sum
}

func (j jointKernel) warmStart() {
	m := j.gatherVelocities()
	switch j.kind {
	case pointJoint:
		j.apply(m, j.getVec("Impulses", pointImpulse), vec{})
	case angularJoint:
		j.apply(m, j.getVec("Impulses", pointImpulse), j.combine("axes", j.axisImpulse()))
	case distanceJoint:
		j.apply(m, j.getVec("separation", 0).scale(j.axisImpulse()[2]), vec{})
	}
}

// solve is one iteration on a joint, with bias in the push pass and without in the relax pass.
func (j jointKernel) solve(bias bool) {
	m := j.gatherVelocities()
	if j.kind == distanceJoint {
		direction := j.getVec("separation", 0)
		change := j.solveAxes(vec{2: j.anchorVelocity(m).dot(direction)}, bias)
		j.apply(m, direction.scale(change[2]), vec{})
		return
	}
	pointMass, before := factorisation(j.getMatrix("pointMass")), j.getVec("Impulses", pointImpulse)
	velocity := j.anchorVelocity(m)
	var linear, angular vec
	if bias {
		for i, e := range j.getVec("separation", 0) {
			velocity[i] = velocity[i].add(j.correction(e))
		}
		linear = before.scale(j.softScale().sub(j.number(1)))
	}
	linear = linear.sub(pointMass.solve(velocity))
	if j.kind == angularJoint {
		change := j.solveAxes(j.project("axes", m.spins[0].sub(m.spins[1])).add(j.project("coupling", linear)), bias)
		linear, angular = linear.sub(pointMass.solve(j.combine("coupling", change))), j.combine("axes", change)
	}
	after := before.add(linear)
	j.setVec("Impulses", pointImpulse, after)
	if !bias {
		j.setVec("PointTotal", 0, j.getVec("PointTotal", 0).add(after))
	}
	j.apply(m, linear, angular)
}

// correction returns the bias that corrects the error e of a locked axis.
func (j jointKernel) correction(e *op) *op {
	return e.mul(j.get("BiasRate")).min(j.number(maxJointBias)).max(j.number(-maxJointBias))
}

// softScale is the fraction of a rigid constraint's impulse that a soft one gets.
func (j jointKernel) softScale() *op { return j.number(1).div(j.number(1).add(j.get("Compliance"))) }

// axisSolver solves the rows that act in the joint frame, one after another.
type axisSolver struct {
	jointKernel
	bias     bool
	response tensor
	speed    vec // after the rows so far
	change   vec // of their impulses
}

// solveAxes solves friction, then the springs and locked axes, then the limits, which so have the
// last word. It returns the change of their impulses.
func (j jointKernel) solveAxes(speed vec, bias bool) vec {
	s := &axisSolver{jointKernel: j, bias: bias, speed: speed, response: tensor{2: j.getAt("response", 2)}}
	if j.kind == angularJoint {
		s.response = j.getMatrix("response")
	}
	s.solveFriction()
	s.solveSprings()
	s.solveLimits()
	if j.kind == angularJoint {
		s.solveCone()
	}
	if !bias {
		j.set("AxisTotal", j.get("AxisTotal").add(j.axisImpulse()[2]))
		j.setVec("FrictionTotal", 0, j.axisVec("FrictionTotal", 0).add(j.axisVec("Impulses", frictionImpulse)))
	}
	return s.change
}

func (s *axisSolver) addImpulse(impulse vec) {
	s.speed, s.change = s.speed.add(s.response.apply(impulse)), s.change.add(impulse)
}

// solveFriction clamps the impulse to a ball. A ball joint takes the same step on every axis, so
// that its friction ends up right against the spin. The other joints have friction only on z.
func (s *axisSolver) solveFriction() {
	zero := s.number(0)
	masses := vec{2: s.response[2].inverse()}
	if s.kind == angularJoint {
		ofBall := s.response[0].add(s.response[1]).add(s.response[2]).inverse()
		across := s.get("SwingLocked").ifGreater(zero, zero, ofBall)
		masses = vec{across, across, s.get("SwingLocked").ifGreater(zero, masses[2], ofBall)}
	}
	before := s.axisVec("Impulses", frictionImpulse)
	var after vec
	for i := range after {
		after[i] = before[i].sub(masses[i].mul(s.speed[i]))
	}
	after = after.scale(s.get("Friction").div(after.dot(after).sqrt().max(s.number(negligible))).min(s.number(1)))
	s.addImpulse(after.sub(before))
	s.setVec("Impulses", frictionImpulse, after)
}

// solveSprings solves the three axes as a block. A spring's equation is v + compliance·(λ + h·k·e)
// = 0, where both passes use the error e from before the bodies moved, so that it loses no energy.
func (s *axisSolver) solveSprings() {
	before, residual := s.axisVec("Impulses", springImpulse), s.speed
	for i, impulse := range before {
		if impulse == nil {
			continue
		}
		compliance, zero := s.getAt("springCompliance", i), s.number(0)
		base, ofLock := s.getAt("springBase", i), zero
		if s.bias {
			e := s.getAt("springError", i)
			base, ofLock = s.get("Stiffness").mul(e), s.correction(e).add(compliance.mul(impulse))
			s.setAll("springBase", i, base)
		}
		residual[i] = residual[i].add(s.locked(i).ifGreater(zero, ofLock, compliance.mul(impulse.add(base))))
	}
	change := vec{2: s.getAt("springMass", 2).mul(residual[2])}
	if s.kind == angularJoint {
		change = factorisation(s.getMatrix("springMass")).solve(residual)
	}
	s.addImpulse(vec{}.sub(change))
	s.setVec("Impulses", springImpulse, before.sub(change))
}

// limit returns the new impulse of a limit that is gap away, from the impulse that would stop all
// motion towards it. As with a contact, a positive gap may be closed in the substep.
func (s *axisSolver) limit(stopping, mass, gap *op) *op {
	zero := s.number(0)
	allowed := gap.max(zero).mul(s.setting("invStep"))
	if !s.bias {
		return stopping.sub(mass.mul(allowed)).max(zero)
	}
	impulse := stopping.sub(mass.mul(allowed.add(s.correction(gap.min(zero))))).max(zero)
	return gap.ifGreater(zero, impulse, impulse.mul(s.softScale()))
}

func (s *axisSolver) solveLimits() {
	position, response := s.get("Distance"), s.response[2]
	if s.kind == angularJoint {
		position, response = s.get("Twist"), s.twistOf(s.response.apply(s.alongTwist(s.number(1))))
	}
	before, mass := s.getAt("Impulses", limitImpulse), response.inverse()
	stopping := before.sub(mass.mul(s.twistOf(s.speed)))
	after := s.limit(stopping, mass, position.sub(s.get("Min"))).sub(s.limit(stopping.neg(), mass, s.get("Max").sub(position)))
	s.addImpulse(s.alongTwist(after.sub(before)))
	s.setAll("Impulses", limitImpulse, after)
}

func (s *axisSolver) solveCone() {
	axis := s.swingAxis()
	before, mass := s.getAt("Impulses", coneImpulse), axis.dot(s.response.apply(axis)).inverse()
	after := s.limit(mass.mul(axis.dot(s.speed)).sub(before), mass, s.get("Cone").sub(s.get("Swing"))).neg()
	s.addImpulse(axis.scale(after.sub(before)))
	s.setAll("Impulses", coneImpulse, after)
}
