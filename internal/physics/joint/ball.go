package joint

import (
	"math"

	"github.com/lsd/lsd/internal/physics/tables"
	"github.com/lsd/lsd/pkg/geom"
)

// drivenBall is a ball joint with a motor, friction, an armature or twist limits. Each of its three
// angular rows has an impulse curve: the twist's first, and the swing's last.
type drivenBall struct {
	curves     [3]impulseCurve
	axis       geom.Vec3 // b's, in the world
	twistScale float64   // the first row's speed for a unit speed of the twist
	spin       geom.Vec3 // of a relative to b, at the end of the last substep

	// These are set by the pass with bias, in the world's axes, and the relax pass uses them again.
	base, motorSpeed, motorBase geom.Vec3
}

func (b *drivenBall) start(spin geom.Vec3) { b.curves, b.spin = [3]impulseCurve{}, spin }

// twist returns the angle by which a ball joint has turned about its axis, from −π to π.
func (j *constraint) twist() float64 { return float64(2 * geom.Atan2(j.relative.Z, j.relative.W)) }

// clampTwist returns the nearest twist that the limits allow.
func (j *joint) clampTwist(twist float64) float64 {
	return min(max(twist, tables.ValueOr(j.TwistMin, twist)), tables.ValueOr(j.TwistMax, math.Inf(1)))
}

// updateDrivenBall returns the angular rows' axes, given a's axis and the axis of the swing. The
// twist changes at the rate ω·n/cos(swing/2), where n lies half way between the two bodies' axes.
func (j *constraint) updateDrivenBall(axesB geom.Quat, axisA, swing geom.Vec3) basis {
	b := j.ball
	b.axis = axesB.Rotate(geom.Vec3{Z: 1})
	between := axisA.Add(b.axis)
	b.twistScale = float64(between.Len() / 2)
	n := axisA
	if b.twistScale > 1e-6 {
		n = between.Unit()
	}
	if j.Motor.Value == positionMotor {
		target := j.target
		if j.isServo() {
			target = j.clampTwist(target)
		}
		miss := j.relative.Mul(aboutZ(-target))
		if miss.W < 0 {
			miss = miss.Neg()
		}
		j.rotationError = rotationVector(axesB, miss)
	}
	return basis{n, swing.Cross(n), swing}
}

// setBallEquations builds the three curves, and gives the angular rows their equations.
func (j *constraint) setBallEquations(h, compliance float64, bias bool) {
	b := j.ball
	if bias {
		j.setBallDrive(h)
	}
	motorBound := math.Inf(1)
	if j.Motor.Set && j.Motor.Value != forceMotor {
		motorBound = float64(h * tables.ValueOr(j.MaxForce, motorBound))
	}
	rigid := j.Motor.Value == speedMotor || j.isServo()
	held, friction := j.heldImpulse(), float64(h*j.Friction)
	if held.Len() <= friction || rigid && held.Len() <= friction+motorBound {
		held = geom.Vec3{} // it is within the bounds, so no direction is favoured
	}
	frictionAxis, motorAxis := slipOr(b.spin, held), slipOr(b.spin.Sub(b.motorSpeed), held)
	if !rigid {
		motorAxis = b.motorBase.AddScaled(b.spin, -h*j.dampingOfSpring())
		if motorAxis.Len() <= motorBound {
			motorAxis = geom.Vec3{}
		}
	}
	for axis := range b.curves {
		r, c := &j.rows[firstAngularRow+axis], &b.curves[axis]
		n := r.angularA
		c.base, c.damping = b.base.Dot(n), r.damping
		c.rigid, c.motorSpeed, c.motorBase = rigid, b.motorSpeed.Dot(n), b.motorBase.Dot(n)
		c.friction, c.motorBound = share(friction, frictionAxis, n), share(motorBound, motorAxis, n)
		if j.isSpringMotor() {
			c.motorDamping = j.springDamping(r, h)
		}
		c.minSpeed, c.maxSpeed = math.Inf(-1), math.Inf(1)
		if axis == 0 && j.hasTwistLimit() {
			twist := j.twist()
			c.minSpeed = -b.twistScale * speedTowardsLimit(twist-tables.ValueOr(j.TwistMin, -noLimit), h, bias)
			c.maxSpeed = b.twistScale * speedTowardsLimit(tables.ValueOr(j.TwistMax, noLimit)-twist, h, bias)
		}
		if axis == 2 && j.Max.Set {
			c.maxSpeed = speedTowardsLimit(j.Max.Value-j.reading.Position, h, bias)
		}
		c.segment = tracking
		c.setBreakpoints()
		c.setEquation(r, compliance)
	}
}

// noLimit stands in for a twist limit that is not given.
const noLimit = 1e6

// setBallDrive computes what the spring, the armature and the motor ask for in a substep of h seconds.
func (j *constraint) setBallDrive(h float64) {
	b := j.ball
	b.base, b.motorSpeed, b.motorBase = j.rotor.Scale(j.Armature), geom.Vec3{}, geom.Vec3{}
	switch {
	case j.isSpringMotor():
		b.motorBase = j.springImpulse
		return
	case j.isServo():
		b.motorSpeed = j.rotationError.Unit().Scale(-j.servoSpeed(j.rotationError.Len(), h))
		return
	case j.Motor.Value == speedMotor:
		b.motorSpeed = b.axis.Scale(j.target)
	case j.Motor.Value == forceMotor:
		b.base = b.base.AddScaled(b.axis, j.forceMotorImpulse(h))
	}
	b.base = b.base.Add(j.springImpulse)
}

// heldImpulse returns the angular impulse that friction and the motor last bore, leaving out the rows that are at a limit.
func (j *constraint) heldImpulse() (held geom.Vec3) {
	twist := j.twist()
	atLimit := [3]bool{
		0: twist < tables.ValueOr(j.TwistMin, -noLimit)+targetTolerance || twist > tables.ValueOr(j.TwistMax, noLimit)-targetTolerance,
		2: j.reading.Position > tables.ValueOr(j.Max, noLimit)-targetTolerance,
	}
	for axis, skip := range atLimit {
		if r := &j.rows[firstAngularRow+axis]; !skip {
			held = held.AddScaled(r.angularA, r.impulse-j.ball.base.Dot(r.angularA))
		}
	}
	return held
}

// slipOr returns a slip, or otherwise another vector if the slip is too slow to have a direction.
func slipOr(slip, otherwise geom.Vec3) geom.Vec3 {
	if slip.Len() > stillSpeed {
		return slip
	}
	return otherwise
}

// share returns a row's part of a bound on the magnitude of a torque that acts along an axis. The
// active set bounds each row by itself, so this is what makes the bound the same in all directions.
// With no axis, the torque is within its bound, and each row may have all of it.
func share(bound float64, axis, row geom.Vec3) float64 {
	if axis == (geom.Vec3{}) || math.IsInf(bound, 0) {
		return bound
	}
	return float64(bound * math.Abs(axis.Unit().Dot(row)))
}
