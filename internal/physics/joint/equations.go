package joint

import (
	"math"

	"github.com/lsd/lsd/internal/physics/tables"
	"github.com/lsd/lsd/pkg/geom"
)

const (
	// baumgarte is the fraction of a position error that one substep corrects.
	baumgarte = 0.5
	// biasSpeedCap bounds the speed of that correction, in m/s or rad/s. It matters after a
	// teleport.
	biasSpeedCap = 10
	// servoGain is a position motor's proportional gain: its target speed for each unit of error,
	// in 1/s.
	servoGain = 60
	// minJointSize is the size, in metres, that is assumed for a joint whose anchors are at both
	// centres of mass.
	minJointSize = 0.01
)

// updateDamping computes the damping of each free row, for the group's substeps of h seconds.
//
// A stiffness K that acts on a mass m is integrated explicitly, from the pose at the substep's
// start. That loses no energy, but is stable only while h²K < 4m + 2D, where D is the impulse that
// opposes a unit speed. D = h²K is backward Euler, which is always stable but loses energy. So D is
// phased in as u = h²K/m grows, and is negligible if h is short enough.
//
// Besides springs there is geometric stiffness, which makes light links shake under a heavy load:
//
//   - A force f on a lever arm r resists its body's rotation with K = f·r.
//   - A taut line of length l resists sideways motion with K = f/l.
//   - A torque across a hinge acts on its rotation with K equal to the torque's magnitude.
func (j *constraint) updateDamping(g *Group, bodies []Body) {
	h := g.h
	if j.sparseHinge && j.isLightlyLoadedHinge(h) {
		r := &j.rows[twistRow]
		r.damping, r.stabilisation = 0, 0
		j.addOwnDamping(r, h)
		return
	}
	locked, main := j.locked, j.main
	load := float64(h * geom.Vec3{X: j.rows[0].impulse, Y: j.rows[1].impulse, Z: j.rows[2].impulse}.Len()) // h²f
	for i := range j.rows {
		r := &j.rows[i]
		r.damping = 0
		switch {
		case locked>>i&1 == 1:
			continue
		case i >= firstAngularRow:
			r.damping = phasedDamping(load*j.a.lever.Cross(r.angularA).Len(), r.angularA.Dot(r.responseA)) +
				phasedDamping(load*j.b.lever.Cross(r.angularB).Len(), r.angularB.Dot(r.responseB))
			if g.followsArcs && r.damping > 0 {
				a, b := j.bodies(bodies)
				r.damping = j.leverDamping(r, a, b, load, len(g.joints))
			}
			if j.Kind == hinge {
				r.damping += phasedDamping(h*geom.Vec3{X: j.rows[firstAngularRow].impulse, Y: j.rows[firstAngularRow+1].impulse}.Len(), r.invEffectiveMass)
			}
		case i != main && j.reading.Position > epsilon:
			r.damping = phasedDamping(load/j.reading.Position, r.invEffectiveMass)
		}
		r.stabilisation = r.damping
		if j.Kind == ball || i == main {
			j.addOwnDamping(r, h)
		}
	}
}

// addOwnDamping adds the damping of the joint's spring and armature to a row.
func (j *constraint) addOwnDamping(r *constraintRow, h float64) {
	if !j.isSpringMotor() {
		r.damping += j.springDamping(r, h)
	} else if j.MotorDamping.Set {
		r.damping += float64(h * j.Damping)
	}
	r.damping += j.Armature // the rotor's impulse is armature·(its last speed − speed)
}

// phasedDamping returns D for a stiffness, given as h²K, that acts on a mass. See [constraint.updateDamping].
func phasedDamping(hhK, invMass float64) float64 {
	u := float64(hhK * invMass)
	return float64(hhK * min(max(u+u-1, 0), 1))
}

func (j *constraint) springDamping(r *constraintRow, h float64) float64 {
	hhK := h * h * j.Stiffness
	invMass := r.invEffectiveMass
	if j.Armature > 0 {
		invMass /= 1 + float64(j.Armature*invMass)
	}
	return float64(h*j.dampingOfSpring()) + float64(hhK*min(8*hhK*invMass, 1))
}

// relativeError returns the joint's largest position error. An angular error is in radians, and a
// linear one is divided by the joint's size.
func (j *constraint) relativeError() float64 {
	locked, main := j.locked, j.main
	size, worst := j.a.lever.Len()+j.b.lever.Len(), 0.0
	if main == axialRow {
		size += math.Abs(j.reading.Position)
	}
	for i := range j.rows {
		rowError := 0.0
		if locked>>i&1 == 1 {
			rowError = math.Abs(j.rows[i].positionError)
		} else if i == main {
			rowError = math.Abs(j.clampToLimits(j.reading.Position) - j.reading.Position)
		}
		if i < firstAngularRow {
			rowError /= max(size, minJointSize)
		}
		worst = max(worst, rowError)
	}
	return worst
}

// setEquations sets each row's equation for one pass. compliance is that of a locked row, relative
// to its inverse effective mass.
//
// The pass with bias runs before positions are integrated. It corrects position errors, and sets
// the forces that depend on the position. The relax pass, without bias, removes the correction's
// speed again, so that it adds no energy.
func (j *constraint) setEquations(h, compliance float64, bias bool) {
	locked, main := j.locked, j.main
	if bias {
		j.springImpulse = j.rotationError.Scale(-h * j.Stiffness)
	}
	j.setLockedEquations(h, compliance, bias)
	for i := range j.rows {
		switch r := &j.rows[i]; {
		case locked>>i&1 == 1:
		case j.ball != nil:
			r.startPass(bias) // setBallEquations follows, as the three rows share their bounds
		case i == main:
			j.setMainEquation(r, h, compliance, bias)
		default:
			r.startPass(bias)
			r.setDamper(j.springImpulse.Dot(r.angularA), r.damping)
		}
	}
	if j.ball != nil {
		j.setBallEquations(h, compliance, bias)
	}
}

func (r *constraintRow) startPass(bias bool) {
	r.baseImpulse = r.impulse
	if bias {
		r.baseImpulse = 0
	}
}

func (j *constraint) setLockedEquations(h, compliance float64, bias bool) {
	for i := range j.rows {
		if j.locked>>i&1 == 0 {
			continue
		}
		r, speed := &j.rows[i], 0.0
		if bias {
			speed = geom.ClampAbs(-baumgarte*r.positionError/h, biasSpeedCap)
		}
		if bias && i < firstAngularRow && j.arcSpeed != (geom.Vec3{}) {
			speed += j.arcSpeed.Dot(r.linear)
		}
		r.startPass(bias)
		r.constrainSpeed(speed, compliance)
	}
}

func (j *constraint) setMainEquation(r *constraintRow, h, compliance float64, bias bool) {
	r.startPass(bias)
	j.setCurve(r, h, bias)
	j.curve.setBreakpoints()
	j.curve.setEquation(r, compliance)
}

// constrainSpeed makes the row a velocity constraint with the given target speed.
func (r *constraintRow) constrainSpeed(speed, compliance float64) {
	if r.invEffectiveMass == 0 {
		r.setDamper(0, 0)
		return
	}
	r.compliance = compliance * r.invEffectiveMass
	r.rhs = speed + float64(r.compliance*r.baseImpulse)
}

// setDamper makes the row's impulse equal base − damping·speed.
func (r *constraintRow) setDamper(base, damping float64) {
	const negligible = 1e-12 // relative to the row's effective mass
	if damping*r.invEffectiveMass < negligible {
		r.compliance, r.rhs = math.Inf(1), base
		return
	}
	r.compliance, r.rhs = 1/damping, base/damping
}

// impulseKnown reports whether the row's equation gives its impulse directly, so that it is not an
// unknown of the linear system.
func (r *constraintRow) impulseKnown() bool { return r.compliance > math.MaxFloat64 }

// setCurve builds the main row's impulse curve from the joint's limits, spring and motor.
func (j *constraint) setCurve(r *constraintRow, h float64, bias bool) {
	curve, x := &j.curve, j.reading.Position
	curve.damping, curve.minSpeed, curve.maxSpeed = r.damping, math.Inf(-1), math.Inf(1)
	if j.Min.Set && j.Kind != ball {
		curve.minSpeed = -speedTowardsLimit(x-j.Min.Value, h, bias)
	}
	if j.Max.Set {
		curve.maxSpeed = speedTowardsLimit(j.Max.Value-x, h, bias)
	}
	if j.Kind == ball {
		curve.base, curve.motorBound = j.springImpulse.Dot(r.angularA), math.Inf(1)
		return
	}
	curve.friction, curve.motorBound = float64(h*j.Friction), math.Inf(1)
	if j.Motor.Set && j.Motor.Value != forceMotor {
		curve.motorBound = float64(h * tables.ValueOr(j.MaxForce, curve.motorBound))
	}
	curve.rigid = j.Motor.Value == speedMotor || j.isServo()
	if j.isSpringMotor() {
		curve.motorDamping = j.springDamping(r, h)
	}
	if !bias {
		return
	}

	curve.base = 0
	spring := func(rest float64) float64 { return float64(h * j.Stiffness * (rest - x)) }
	switch {
	case !j.Motor.Set:
		curve.base = spring(j.target)
	case j.Motor.Value == speedMotor:
		curve.base, curve.motorSpeed = spring(j.initialPosition), j.target
	case j.Motor.Value == forceMotor:
		curve.base = spring(j.initialPosition) + j.forceMotorImpulse(h)
	case curve.rigid:
		curve.motorSpeed = j.servoSpeed(j.clampToLimits(j.target)-x, h)
	default:
		curve.motorBase = spring(j.target)
	}
	if j.Armature > 0 {
		curve.base += float64(j.Armature * j.rotor.X)
	}
}

// speedTowardsLimit returns the greatest allowed speed towards a limit that is clearance away. That
// is the speed that just reaches the limit in one substep. Past the limit it is the negative speed
// that corrects the violation, or 0 without bias.
func speedTowardsLimit(clearance, h float64, bias bool) float64 {
	switch {
	case clearance > 0:
		return clearance / h
	case bias:
		return max(baumgarte*clearance/h, -biasSpeedCap)
	}
	return 0
}

// servoSpeed returns a position motor's target speed for the position error e.
//
// A force F stops an inertia I within the distance e from the speed √(2·e·F/I). The motor plans to
// brake with a quarter of its force. If an external load pulls it onwards, it plans with half of
// the force that the load leaves, if that is less. It never plans with less than 1/256 of its
// force, or it would stop short of the target.
func (j *constraint) servoSpeed(e, h float64) float64 {
	limit := j.MaxSpeed
	if j.MaxForce.Set && j.inertia > 0 {
		force := j.MaxForce.Value
		spare := force - float64(j.externalLoad*math.Copysign(1, e))
		braking := max(min(force/4, spare/2), force/256)
		limit = min(limit, math.Sqrt(2*math.Abs(e)*braking/j.inertia))
	}
	return geom.ClampAbs(e*min(servoGain, baumgarte/h), limit)
}
