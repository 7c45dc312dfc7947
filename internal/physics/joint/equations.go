package joint

import (
	"math"

	"github.com/lsd/lsd/pkg/geom"
)

const (
	// closing is the part of a gap that one substep closes.
	baumgarte = 0.5
	// fastestClosing bounds the speed of that, in m/s and rad/s, for a body that was teleported.
	biasSpeedCap = 10
	// servoGain is the speed that a position motor asks for each unit that it is off, in 1/s.
	servoGain = 60
	// smallest is the size, in metres, that a joint between two centres of mass counts as.
	minJointSize = 0.01
)

// setDrag finds how much each free row resists motion, for substeps of h seconds.
//
// A stiffness K that acts on a mass m from the pose at a substep's start loses
// no energy, but is stable only while h²K < 4m + 2D, where D is the impulse
// that resists a unit speed. D = h²K is backward Euler: always stable, and
// lossy. So D is phased in by u = h²K/m, and is next to nothing where h is short
// enough.
//
// Springs are not the only stiffness. A force f on a lever r resists the
// turning of its body with K = f·r, and a taut line of length l resists sideways
// motion with K = f/l, and a torque across a hinge acts on its turning with K of
// the torque's size. This is what makes light links shake under a heavy load.
func (j *joint) setDamping(h float64) {
	locked, main := j.lockedRows()
	load := float64(h * geom.Vec3{X: j.rows[0].impulse, Y: j.rows[1].impulse, Z: j.rows[2].impulse}.Len()) // h²f
	stabilise := func(hhK, invEffectiveMass float64) float64 {
		u := float64(hhK * invEffectiveMass)
		return float64(hhK * min(max(u+u-1, 0), 1))
	}
	for i := range j.rows {
		r := &j.rows[i]
		r.damping = 0
		switch {
		case locked>>i&1 == 1:
			continue
		case i >= firstAngularRow:
			r.damping = stabilise(load*j.a.lever.Cross(r.angularA).Len(), r.angularA.Dot(r.responseA)) +
				stabilise(load*j.b.lever.Cross(r.angularB).Len(), r.angularB.Dot(r.responseB))
			if j.Kind == hinge {
				r.damping += stabilise(h*geom.Vec3{X: j.rows[firstAngularRow].impulse, Y: j.rows[firstAngularRow+1].impulse}.Len(), r.invEffectiveMass)
			}
		case i != main && j.reading.Position > epsilon:
			r.damping = stabilise(load/j.reading.Position, r.invEffectiveMass)
		}
		if r.stabilisation = r.damping; j.Kind == ball || i == main && !j.isSpringMotor() {
			r.damping += j.springDamping(r, h)
		}
	}
}

func (j *joint) springDamping(r *constraintRow, h float64) float64 {
	hhK := h * h * j.Stiffness
	return float64(h*j.Damping) + float64(hhK*min(8*hhK*r.invEffectiveMass, 1))
}

// strain returns the joint's widest gap, in radians or for each unit of its size.
func (j *joint) worst() float64 {
	locked, main := j.lockedRows()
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

// setEquations gives each row its equation for one pass. give is that of a
// locked row, for each unit of its mobility.
//
// The pass with bias comes before positions move. It closes gaps, and fixes the
// forces that depend on the position. The pass without takes the speed of
// closing out again, so that closing a gap adds no energy.
func (j *joint) setEquations(h, compliance float64, bias bool) {
	locked, main := j.lockedRows()
	if bias {
		j.springImpulse = j.rotationError.Scale(-h * j.Stiffness)
	}
	for i := range j.rows {
		r := &j.rows[i]
		if r.baseImpulse = r.impulse; bias {
			r.baseImpulse = 0
		}
		switch {
		case locked>>i&1 == 1:
			speed := 0.0
			if bias {
				speed = geom.ClampAbs(-baumgarte*r.positionError/h, biasSpeedCap)
			}
			r.constrainSpeed(speed, compliance)
		case i == main:
			j.setCurve(r, h, bias)
			j.curve.setBreakpoints()
			j.curve.setEquation(r, compliance)
		default:
			r.setDamper(j.springImpulse.Dot(r.angularA), r.damping)
		}
	}
}

// hold makes a row move at a speed.
func (r *constraintRow) constrainSpeed(speed, compliance float64) {
	if r.invEffectiveMass == 0 {
		r.setDamper(0, 0)
		return
	}
	r.compliance = compliance * r.invEffectiveMass
	r.rhs = speed + float64(r.compliance*r.baseImpulse)
}

// yield makes a row's impulse base − drag·speed.
func (r *constraintRow) setDamper(base, damping float64) {
	const negligible = 1e-12 // of the mass that the row moves
	if damping*r.invEffectiveMass < negligible {
		r.compliance, r.rhs = math.Inf(1), base
		return
	}
	r.compliance, r.rhs = 1/damping, base/damping
}

func (r *constraintRow) impulseKnown() bool { return r.compliance > math.MaxFloat64 }

func (j *joint) setCurve(r *constraintRow, h float64, bias bool) {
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
	curve.motorBound = math.Inf(1)
	if j.Motor.Set && j.Motor.Value != forceMotor {
		curve.motorBound = float64(h * valueOr(j.MaxForce, curve.motorBound))
	}
	curve.rigid = j.Motor.Value == speedMotor || j.isServo()
	if j.isSpringMotor() {
		curve.motorDamping = j.springDamping(r, h)
	}
	if !bias {
		return
	}

	spring := func(rest float64) float64 { return float64(h * j.Stiffness * (rest - x)) }
	switch {
	case !j.Motor.Set:
		curve.base = spring(j.target)
	case j.Motor.Value == speedMotor:
		curve.base, curve.motorSpeed = spring(j.initialPosition), j.target
	case j.Motor.Value == forceMotor:
		curve.base = spring(j.initialPosition) + float64(h*geom.ClampAbs(j.target, valueOr(j.MaxForce, math.Inf(1))))
	case curve.rigid:
		curve.motorSpeed = j.servoSpeed(j.clampToLimits(j.target)-x, h)
	default:
		curve.motorBase = spring(j.target)
	}
}

// approach returns the greatest speed towards a limit that is some way off:
// that which just reaches it or, once past it, that which comes back.
func speedTowardsLimit(clearance, h float64, bias bool) float64 {
	switch {
	case clearance > 0:
		return clearance / h
	case bias:
		return max(baumgarte*clearance/h, -biasSpeedCap)
	}
	return 0
}

// servoSpeed returns how fast a position motor moves when it is off by e. A
// force F stops an inertia I within e from the speed √(2·e·F/I). The motor
// counts on a quarter of its force, or on half of what a load that pulls it on
// leaves if that is less, but never on so little that it would stop short.
func (j *joint) servoSpeed(e, h float64) float64 {
	limit := j.MaxSpeed
	if j.MaxForce.Set && j.inertia > 0 {
		force := j.MaxForce.Value
		spare := force - float64(j.externalLoad*math.Copysign(1, e))
		braking := max(min(force/4, spare/2), force/256)
		limit = min(limit, math.Sqrt(2*math.Abs(e)*braking/j.inertia))
	}
	return geom.ClampAbs(e*min(servoGain, baumgarte/h), limit)
}
