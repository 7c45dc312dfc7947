package joint

import (
	"math"

	"github.com/lsd/lsd/pkg/geom"
)

// impulseCurve gives the impulse λ along a joint's main row as a function of the speed v along it.
// It combines the spring, the motor and the limits:
//
//	λ = base − damping·v + motor(v) + limits(v)
//
// A rigid motor gives +motorBound below motorSpeed and −motorBound above it. At motorSpeed it gives
// whatever impulse between the two holds that speed. Any other motor gives motorBase −
// motorDamping·v, clamped to ±motorBound. The limits give whatever impulse keeps v between minSpeed
// and maxSpeed.
//
// So λ never increases with v, and its graph is five straight segments, some of which may be empty.
// On each segment the row has a linear equation. Friction adds two more; see friction.go.
type impulseCurve struct {
	base, damping           float64
	rigid                   bool
	motorSpeed              float64
	motorBase, motorDamping float64
	motorBound              float64
	minSpeed, maxSpeed      float64
	friction                float64

	breakpoints [6]curvePoint // between the segments
	segment     segment       // the current one
	feasible    float64       // an impulse on that segment; see [block.descend]
	secant      damper        // see [impulseCurve.reweight]
}

type curvePoint struct{ speed, impulse float64 }

// segment identifies a straight part of an impulse curve, in order of increasing speed. The values
// are stored in traces.
type segment int32

const (
	lowerLimitActive segment = iota - 2
	saturatedForward
	tracking // the motor is within its bound, or there is no motor
	saturatedBackward
	upperLimitActive
)

// isUnboundedMotor reports whether the curve is a rigid motor with no force limit, which holds one
// speed at any impulse.
func (c *impulseCurve) isUnboundedMotor() bool { return c.rigid && c.motorBound > math.MaxFloat64 }

// dampedImpulse returns base − damping·v. With no damping it returns base even if v is infinite.
func dampedImpulse(base, damping, v float64) float64 {
	if damping == 0 {
		return base
	}
	return base - float64(damping*v)
}

func (c *impulseCurve) setBreakpoints() {
	from, to := math.Inf(-1), math.Inf(1) // the speeds at which the motor is within its bound
	if c.rigid {
		from, to = c.motorSpeed, c.motorSpeed
	} else if c.motorDamping > 0 {
		from, to = (c.motorBase-c.motorBound)/c.motorDamping, (c.motorBase+c.motorBound)/c.motorDamping
	}
	at := func(v, tie float64) curvePoint {
		motor := geom.ClampAbs(dampedImpulse(c.motorBase, c.motorDamping, v), c.motorBound)
		if c.rigid {
			motor = math.Copysign(c.motorBound, c.motorSpeed-v)
			if v == c.motorSpeed {
				motor = math.Copysign(c.motorBound, tie)
			}
		}
		return curvePoint{v, dampedImpulse(c.base, c.damping, v) + motor}
	}
	first, last := at(c.minSpeed, 1), at(c.maxSpeed, -1)
	inside := func(v, tie float64) curvePoint {
		switch {
		case v < c.minSpeed:
			return first
		case v > c.maxSpeed:
			return last
		}
		return at(v, tie)
	}
	c.breakpoints[0], c.breakpoints[1], c.breakpoints[2], c.breakpoints[3] = first, inside(from, 1), inside(to, -1), last
	if c.friction > 0 {
		c.addFriction(inside(0, 1))
	}
}

// ends returns the two ends of a segment. The slower end has the greater impulse.
func (c *impulseCurve) ends(p segment) (slow, fast curvePoint) {
	switch p {
	case lowerLimitActive:
		return curvePoint{c.minSpeed, math.Inf(1)}, c.breakpoints[0]
	case c.lastSegment():
		return c.breakpoints[p-saturatedForward], curvePoint{c.maxSpeed, math.Inf(-1)}
	}
	return c.breakpoints[p-saturatedForward], c.breakpoints[p-saturatedForward+1]
}

// setEquation gives a row the equation of the current segment.
func (c *impulseCurve) setEquation(r *constraintRow, compliance float64) {
	switch {
	case c.isUnboundedMotor():
		r.constrainSpeed(min(max(c.motorSpeed, c.minSpeed), c.maxSpeed), compliance)
	case c.friction > 0:
		c.setFrictionEquation(r, compliance)
	case c.segment == saturatedForward:
		r.setDamper(c.base+c.motorBound, c.damping)
	case c.segment == saturatedBackward:
		r.setDamper(c.base-c.motorBound, c.damping)
	case c.segment == tracking && !c.rigid:
		r.setDamper(c.base+c.motorBase, c.damping+c.motorDamping)
	default:
		slow, _ := c.ends(c.segment)
		r.constrainSpeed(slow.speed, compliance)
	}
}

// violation returns −1 if a solved row has left the current segment at its slow end, +1 if at its
// fast end, and 0 if it is still on it.
func (c *impulseCurve) violation(r *constraintRow, speed float64) segment {
	slow, fast := c.ends(c.segment)
	switch {
	case r.impulseKnown() && speed < slow.speed, !r.impulseKnown() && r.impulse > slow.impulse:
		return -1
	case r.impulseKnown() && speed > fast.speed, !r.impulseKnown() && r.impulse < fast.impulse:
		return 1
	}
	return 0
}

// nextSegment moves to the next non-empty segment in a direction, and reports whether there is one.
func (c *impulseCurve) nextSegment(direction segment) bool {
	for p := c.segment + direction; direction != 0 && lowerLimitActive <= p && p <= c.lastSegment(); p += direction {
		if slow, fast := c.ends(p); slow != fast && slow.speed <= math.MaxFloat64 && fast.speed >= -math.MaxFloat64 {
			c.segment = p
			return true
		}
	}
	return false
}

// project sets segment and feasible to the point of the curve whose impulse is closest to the given
// one.
func (c *impulseCurve) project(impulse float64) {
	c.segment = lowerLimitActive - 1
	for c.nextSegment(1) {
		slow, fast := c.ends(c.segment)
		c.feasible = max(min(impulse, slow.impulse), fast.impulse)
		if impulse >= fast.impulse {
			return
		}
	}
}
