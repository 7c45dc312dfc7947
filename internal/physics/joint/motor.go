package joint

import (
	"math"

	"github.com/lsd/lsd/internal/physics/tables"
	"github.com/lsd/lsd/pkg/geom"
)

// An armature is a rotor that moves with the joint's own position alone. It keeps its speed from one
// substep to the next, in the form of [constraint.relativeSpeed], so that whatever strikes the bodies
// must accelerate it too.

// stillSpeed is the speed, in m/s or rad/s, below which friction or a motor counts as holding.
const stillSpeed = 1e-4

// relativeSpeed returns a ball joint's relative spin in the world's axes. Of any other joint it
// returns the speed of the main row, in X.
func (j *constraint) relativeSpeed(bodies []Body) geom.Vec3 {
	if j.Kind == ball {
		a, b := j.bodies(bodies)
		return a.Spin.Sub(b.Spin)
	}
	return geom.Vec3{X: j.freeSpeed(j.mainRow(), bodies)}
}

// endSubstep adds the substep of h seconds to the motor's reading, and moves the armature on.
func (j *constraint) endSubstep(bodies []Body, h float64) {
	if j.mimicGear != nil && j.mimicGear.active {
		j.tickImpulse[j.main] += j.mimicGear.rows[0].impulse
	}
	if j.ball == nil && !j.Motor.Set && j.Armature == 0 {
		return
	}
	speed := j.relativeSpeed(bodies)
	switch {
	case j.Motor.Value == forceMotor:
		j.tickMotor.X += j.forceMotorImpulse(h)
	case j.Motor.Set && j.ball == nil:
		j.tickMotor.X += j.curve.motorImpulse(j.mainRow().impulse, speed.X)
	case j.Motor.Set:
		for axis := range j.ball.curves {
			r := &j.rows[firstAngularRow+axis]
			j.tickMotor = j.tickMotor.AddScaled(r.angularA, j.ball.curves[axis].motorImpulse(r.impulse, speed.Dot(r.angularA)))
		}
	}
	if j.ball != nil {
		j.ball.spin = speed
	} else {
		j.tickImpulse[j.main] -= float64(j.Armature * (j.rotor.X - speed.X)) // the rotor's inertia is no force
	}
	j.rotor = speed
}

func (j *constraint) forceMotorImpulse(h float64) float64 {
	return float64(h * geom.ClampAbs(j.target, tables.ValueOr(j.MaxForce, math.Inf(1))))
}

// motorImpulse returns the motor's part of the impulse of a row that was solved to the speed v.
// Where the motor and friction both hold still, the motor bears as much as it can.
func (c *impulseCurve) motorImpulse(impulse, v float64) float64 {
	if !c.rigid {
		return geom.ClampAbs(dampedImpulse(c.motorBase, c.motorDamping, v), c.motorBound)
	}
	if !c.isUnboundedMotor() && math.Abs(v-c.motorSpeed) > stillSpeed {
		return math.Copysign(c.motorBound, c.motorSpeed-v)
	}
	motor := impulse - dampedImpulse(c.base, c.damping, v)
	if math.Abs(v) > stillSpeed {
		motor += math.Copysign(c.friction, v)
	}
	return geom.ClampAbs(motor, c.motorBound)
}
