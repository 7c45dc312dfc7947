package main

import "math"

// Joints are soft constraints, solved one at a time like the contacts. A locked axis with the
// error e, the speed v and the inverse effective mass K has the equation
//
//	v + biasRate·e + compliance·K·λ = 0
//
// in the push pass, which makes it a stiff damped spring. The relax pass drives v towards 0.
//
// A joint's point is three such axes, solved as one block. Its angular rows are then solved as if
// the point held (by the Schur complement), and the point's impulse is corrected for them. So a
// limit feels the whole inertia of a limb about its anchor, and not only that about its centre.
//
// The update kernel computes all that depends on the poses, once in each substep.

// jointKind is the name of a JointKind in package simd.
type jointKind string

const (
	pointJoint    jointKind = "Point"
	angularJoint  jointKind = "Angular"
	distanceJoint jointKind = "Distance"
)

// These are the indices of package simd's PointImpulse and the like.
const (
	pointImpulse    = 0
	springImpulse   = 3
	frictionImpulse = 6
	limitImpulse    = 9
	coneImpulse     = 10
)

// maxJointBias bounds the speed at which an error is corrected, in m/s or rad/s.
const maxJointBias = 10

// maxGeometricStiffness is the greatest u that one joint may have; see [jointKernel.stabilise]. It
// leaves room for a body's other joints, and for a load that grows within the tick.
const maxGeometricStiffness = 0.2

// jointKernel is a kernel over wide joints of one kind.
type jointKernel struct {
	*kernel
	kind jointKind
}

func jointKernels() (kernels []*kernel) {
	for _, kind := range []jointKind{pointJoint, angularJoint, distanceJoint} {
		add := func(name string, write func(jointKernel)) {
			j := jointKernel{&kernel{name: name + string(kind), element: "WideJoint"}, kind}
			write(j)
			kernels = append(kernels, j.kernel)
		}
		add("stabilise", jointKernel.stabilise)
		add("prepare", jointKernel.prepare)
		add("update", jointKernel.update)
		add("warm", jointKernel.warmStart)
		add("push", func(j jointKernel) { j.solve(true) })
		add("relax", func(j jointKernel) { j.solve(false) })
		add("store", jointKernel.storeReadings)
	}
	return kernels
}

func jointField(name string, element int) address {
	return field(inElement, "WideJoint", name, element)
}

func (j jointKernel) get(name string) *op          { return j.load(jointField(name, -1)) }
func (j jointKernel) set(name string, x *op)       { j.store(jointField(name, -1), x) }
func (j jointKernel) getAt(name string, i int) *op { return j.load(jointField(name, i)) }

func (j jointKernel) getVec(name string, first int) vec {
	return vec{j.getAt(name, first), j.getAt(name, first+1), j.getAt(name, first+2)}
}

func (j jointKernel) getQuat(name string) quat { return quat{j.getVec(name, 0), j.getAt(name, 3)} }

func (j jointKernel) getMatrix(name string) (m [6]*op) {
	for i := range m {
		m[i] = j.getAt(name, i)
	}
	return m
}

// setAll stores values in an array, from the element first on. It skips those that are nil.
func (j jointKernel) setAll(name string, first int, values ...*op) {
	for i, x := range values {
		if x != nil {
			j.store(jointField(name, first+i), x)
		}
	}
}

func (j jointKernel) setVec(name string, first int, v vec) { j.setAll(name, first, v[:]...) }

// sides are the suffixes of the fields of a joint's two bodies.
func sides() [2]string { return [2]string{"A", "B"} }

func jointBody(side, name string) quadRef {
	return quadRef{table: "Bodies", record: "Body", index: side, indexOwner: "WideJoint", field: name, element: -1}
}

func jointMass(side, name string) quadRef {
	return quadRef{table: "Masses", record: "Mass", index: side, indexOwner: "WideJoint", field: name, element: -1}
}

func (j jointKernel) invInertia(side string) tensor { return j.getMatrix("invInertia" + side) }

// turning returns the part of a point's inverse mass that comes from a body's rotation: the matrix
// that takes an impulse λ on the lever r to (I⁻¹(r × λ)) × r.
func turning(inertia tensor, r vec) tensor {
	minus := vec{}.sub(r)
	arms := [3]vec{{nil, r[2], minus[1]}, {minus[2], nil, r[0]}, {r[1], minus[0], nil}} // r × each axis
	responses := [3]vec{inertia.apply(arms[0]), inertia.apply(arms[1]), inertia.apply(arms[2])}
	return symmetric(func(p, q int) *op { return arms[p].dot(responses[q]) })
}

// stabilise turns the anchors into the world's axes, and keeps small bodies from shaking.
//
// A force f on the lever r resists the body's rotation, with the geometric stiffness f·r. That is
// integrated explicitly, which is stable only while u = h²·f·r/I, summed over the body's joints,
// is below 4. So for this tick the body's inertia is raised, if the last tick's force needs it.
func (j jointKernel) stabilise() {
	impulse := j.getVec("Impulses", pointImpulse)
	if j.kind == distanceJoint {
		impulse = j.axisImpulse()
	}
	load := impulse.dot(impulse).sqrt().mul(j.setting("step"))
	for _, side := range sides() {
		r := j.getQuat("Rotation" + side).rotate(j.getVec("Anchor"+side, 0))
		j.setVec("startLever"+side, 0, r)
		diagonal, products := j.gather(jointMass(side, "Diagonal")), j.gather(jointMass(side, "Products"))
		k := turning(tensor{diagonal[0], diagonal[1], diagonal[2], products[0], products[1], products[2]}, r)
		twiceU := load.mul(k[0].add(k[1]).add(k[2])).mul(r.dot(r).sqrt().inverse()) // the trace is 2·r²/I
		scale := j.number(2 * maxGeometricStiffness).div(twiceU.max(j.number(2 * maxGeometricStiffness)))
		j.scatter(jointMass(side, "Diagonal"), xyz(diagonal).scale(scale).withW(diagonal[3]))
		j.scatter(jointMass(side, "Products"), xyz(products).scale(scale).withW(products[3]))
	}
}

// prepare turns the frames into the world's axes, and loads the masses.
func (j jointKernel) prepare() {
	for _, side := range sides() {
		if j.kind != distanceJoint {
			frame := j.getQuat("Rotation" + side).mul(j.getQuat("Frame" + side))
			j.setAll("startFrame"+side, 0, frame.v[0], frame.v[1], frame.v[2], frame.w)
		}
		diagonal := j.gather(jointMass(side, "Diagonal"))
		j.set("invMass"+side, diagonal[3])
		j.setVec("invInertia"+side, 0, xyz(diagonal))
		j.setVec("invInertia"+side, 3, xyz(j.gather(jointMass(side, "Products"))))
	}
	zero := j.number(0)
	j.setAll("PointTotal", 0, zero, zero, zero)
	if j.kind != pointJoint {
		j.set("AxisTotal", zero)
		j.setAll("FrictionTotal", 0, zero, zero, zero)
	}
}

// splitInvMass and splitInvInertia are those of the part of a body that a joint's effective masses count on.
func (j jointKernel) splitInvMass(side string) *op {
	return j.get("invMass" + side).mul(j.get("Split" + side))
}

func (j jointKernel) splitInvInertia(side string) tensor {
	inertia := j.invInertia(side)
	for i, x := range inertia {
		inertia[i] = x.mul(j.get("Split" + side))
	}
	return inertia
}

// update computes the errors, the Jacobians and the effective masses at the bodies' current poses.
func (j jointKernel) update() {
	var turns [2]quat
	var levers, anchors [2]vec
	for i, side := range sides() {
		turns[i] = rotationBy(xyz(j.gather(jointBody(side, "Turned"))))
		levers[i] = turns[i].rotate(j.getVec("startLever"+side, 0))
		j.setVec("lever"+side, 0, levers[i])
		anchors[i] = xyz(j.gather(jointBody(side, "Moved"))).add(levers[i])
	}
	separation := j.getVec("Offset", 0).add(anchors[0].sub(anchors[1]))
	if j.kind == distanceJoint {
		j.updateDistance(separation, levers)
		return
	}
	j.setVec("separation", 0, separation)
	pointMass := j.updatePoint(levers)
	if j.kind == angularJoint {
		frameB, relative := j.frames(turns)
		j.updateAngles(relative)
		j.updateAngularMasses(frameB, levers, pointMass)
	}
}

// updatePoint factorises (1 + compliance)·K, where K is the point's inverse effective mass.
func (j jointKernel) updatePoint(levers [2]vec) factorisation {
	mass := j.splitInvMass("A").add(j.splitInvMass("B"))
	k := tensor{mass, mass, mass}
	for i, side := range sides() {
		for e, x := range turning(j.splitInvInertia(side), levers[i]) {
			k[e] = k[e].add(x)
		}
	}
	softening := j.number(1).add(j.get("Compliance"))
	for e := range k {
		k[e] = k[e].mul(softening)
	}
	factors := k.factorise()
	j.setAll("pointMass", 0, factors[:]...)
	return factors
}

// frames returns B's joint frame, and the rotation from it to A's in its axes, with w ≥ 0.
func (j jointKernel) frames(turns [2]quat) (frameB, relative quat) {
	frameB = turns[1].mul(j.getQuat("startFrameB"))
	relative = frameB.conj().mul(turns[0].mul(j.getQuat("startFrameA")))
	sign := j.number(0).ifGreater(relative.w, j.number(-1), j.number(1))
	return frameB, quat{relative.v.scale(sign), relative.w.mul(sign)}
}

// swingOf returns the angle by which a rotation tilts z, and the unit axis about which it does.
func swingOf(q quat) (angle *op, axis vec) {
	x, y, z := q.v[0], q.v[1], q.v[2]
	angle = doubleAtan(x.mul(x).add(y.mul(y)).sqrt(), z.mul(z).add(q.w.mul(q.w)).sqrt())
	tilted := q.axes()[2]
	axis = vec{tilted[1].neg(), tilted[0], nil}
	return angle, axis.scale(axis.dot(axis).sqrt().inverse())
}

// updateAngles splits the relative rotation into a swing and a twist. With the two frames' axes a
// and b, the twist changes at the rate ω·(a + b)/(1 + a·b).
func (j jointKernel) updateAngles(relative quat) {
	zero := j.number(0)
	swing, swingAxis := swingOf(relative)
	j.set("Swing", swing)
	j.setVec("swingAxis", 0, swingAxis)

	twist := doubleAtan(relative.v[2], relative.w)
	turns := j.get("Twist").sub(twist).mul(j.number(1 / (2 * math.Pi))).rounded()
	twist = twist.add(j.get("SwingLocked").mul(turns).mul(j.number(2 * math.Pi))) // only a hinge counts its turns
	j.set("Twist", twist)
	tilted := relative.axes()[2]
	scale := j.number(1).div(j.number(1).add(tilted[2]).max(j.number(0.01)))
	j.setVec("twistAxis", 0, vec{tilted[0].mul(scale), tilted[1].mul(scale)})

	// A hinge's errors are its swing and its twist. A ball or a fixed joint's are the rotation vector.
	sine := relative.v.dot(relative.v).sqrt()
	rotation := relative.v.scale(doubleAtan(sine, relative.w).mul(sine.inverse()))
	isHinge := j.get("SwingLocked").sub(j.get("AxisLocked"))
	for i, ofHinge := range swingAxis.scale(swing).add(vec{2: twist.sub(j.get("Rest"))}) {
		j.setAll("springError", i, isHinge.ifGreater(zero, ofHinge, rotation[i]))
	}
}

// updateAngularMasses computes, in B's joint frame, the coupling (the anchors' change of velocity
// for a unit angular impulse) and the response (the change of relative spin while the point holds).
func (j jointKernel) updateAngularMasses(frameB quat, levers [2]vec, pointMass factorisation) {
	axes := frameB.axes()
	inertiaA, inertiaB := j.splitInvInertia("A"), j.splitInvInertia("B")
	var spins, coupling, reactions [3]vec
	for i, axis := range axes {
		j.setVec("axes", 3*i, axis)
		a, b := inertiaA.apply(axis), inertiaB.apply(axis)
		spins[i], coupling[i] = a.add(b), a.cross(levers[0]).add(b.cross(levers[1]))
		j.setVec("coupling", 3*i, coupling[i])
		reactions[i] = pointMass.solve(coupling[i])
	}
	response := symmetric(func(p, q int) *op { return axes[p].dot(spins[q]).sub(coupling[p].dot(reactions[q])) })
	j.setAll("response", 0, response[:]...)
	for i := range 3 {
		response[i] = response[i].add(j.updateCompliance(i, response[i]))
	}
	factors := response.factorise()
	j.setAll("springMass", 0, factors[:]...)
}

// locked is 1 in the lanes in which an axis of the joint frame is locked.
func (j jointKernel) locked(axis int) *op {
	if axis == 2 {
		return j.get("AxisLocked")
	}
	return j.get("SwingLocked")
}

// updateCompliance stores and returns the compliance of an axis. That of a spring is the inverse of
// its damping, to which backward Euler's h²·stiffness is added as far as stability needs it. A free
// axis is a spring with next to no damping.
func (j jointKernel) updateCompliance(axis int, response *op) *op {
	stiffness := j.get("Stiffness").mul(j.setting("step")).mul(response)
	damping := j.get("Damping").mul(response).add(stiffness.mul(stiffness.mul(j.number(8)).min(j.number(1))))
	relative := j.locked(axis).ifGreater(j.number(0), j.get("Compliance"), j.number(1).div(damping.max(j.number(1e-9))))
	compliance := relative.mul(response)
	j.setAll("springCompliance", axis, compliance)
	return compliance
}

func (j jointKernel) updateDistance(separation vec, levers [2]vec) {
	distance := separation.dot(separation).sqrt()
	direction := separation.scale(distance.inverse())
	j.set("Distance", distance)
	j.setVec("separation", 0, direction)
	j.setAll("springError", 2, distance.sub(j.get("Rest")))
	var response *op
	for i, side := range sides() {
		arm := levers[i].cross(direction)
		response = response.add(j.splitInvMass(side)).add(arm.dot(j.splitInvInertia(side).apply(arm)))
	}
	j.setAll("response", 2, response)
	j.setAll("springMass", 2, response.add(j.updateCompliance(2, response)).inverse())
}

// storeReadings computes the angles and speeds that the other kernels have not left behind.
func (j jointKernel) storeReadings() {
	m := j.gatherVelocities()
	if j.kind == distanceJoint {
		j.set("Speed", j.anchorVelocity(m).dot(j.getVec("separation", 0)))
		return
	}
	var turns [2]quat
	for i, side := range sides() {
		turns[i] = rotationBy(xyz(j.gather(jointBody(side, "Turned"))))
	}
	frameB, relative := j.frames(turns)
	spin := frameB.conj().rotate(m.spins[0].sub(m.spins[1]))
	swing, axis := swingOf(relative)
	j.set("Swing", swing)
	j.set("SwingSpeed", spin.dot(axis))
	j.set("Speed", spin[2])
	if j.kind == pointJoint {
		j.set("Twist", doubleAtan(relative.v[2], relative.w))
	}
}
