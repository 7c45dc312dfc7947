package joint

import (
	"math"

	"github.com/lsd/lsd/pkg/geom"
)

// law is the impulse λ along a joint's main row as a function of the speed v
// there, with spring, motor and limits in one:
//
//	λ = base − drag·v + motor(v) + stop(v)
//
// A rigid motor gives +bound below its speed, −bound above it, and whatever in
// between holds that speed. Any other gives motorBase − motorDrag·v, cut off at
// ±bound. The stops give whatever keeps v from low to high. So λ never rises
// with v, and its graph is a chain of five straight pieces, some of which may be
// empty. On each the row has a linear equation.
type impulseCurve struct {
	base, damping           float64
	rigid                   bool
	motorSpeed              float64
	motorBase, motorDamping float64
	motorBound              float64
	minSpeed, maxSpeed      float64

	breakpoints [4]curvePoint // between the pieces
	segment     segment
	feasible    float64 // an impulse on that piece; see [block.descend]
}

type curvePoint struct{ speed, impulse float64 }

// piece is a straight part of a law.
type segment int32

const (
	atLowerLimit segment = iota - 2
	saturatedForward
	tracking // also that of a joint with no motor
	saturatedBackward
	atUpperLimit
)

// irresistible reports whether the law is one speed at any impulse.
func (c *impulseCurve) isUnboundedMotor() bool { return c.rigid && c.motorBound > math.MaxFloat64 }

// resisted returns base − drag·v, for an infinite v too.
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
			if motor = math.Copysign(c.motorBound, c.motorSpeed-v); v == c.motorSpeed {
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
	c.breakpoints = [4]curvePoint{first, inside(from, 1), inside(to, -1), last}
}

// ends returns the two ends of a piece: the slower, which has the greater impulse, first.
func (c *impulseCurve) ends(p segment) (slow, fast curvePoint) {
	switch p {
	case atLowerLimit:
		return curvePoint{c.minSpeed, math.Inf(1)}, c.breakpoints[0]
	case atUpperLimit:
		return c.breakpoints[3], curvePoint{c.maxSpeed, math.Inf(-1)}
	}
	return c.breakpoints[p-saturatedForward], c.breakpoints[p-saturatedForward+1]
}

// impose gives a row the equation of the present piece.
func (c *impulseCurve) setEquation(r *constraintRow, compliance float64) {
	switch slow, _ := c.ends(c.segment); {
	case c.isUnboundedMotor():
		r.constrainSpeed(min(max(c.motorSpeed, c.minSpeed), c.maxSpeed), compliance)
	case c.segment == saturatedForward:
		r.setDamper(c.base+c.motorBound, c.damping)
	case c.segment == saturatedBackward:
		r.setDamper(c.base-c.motorBound, c.damping)
	case c.segment == tracking && !c.rigid:
		r.setDamper(c.base+c.motorBase, c.damping+c.motorDamping)
	default:
		r.constrainSpeed(slow.speed, compliance)
	}
}

// beyond returns −1 or +1 if a solved row has run off the slow or the fast end
// of the present piece, and 0 if it is on it.
func (c *impulseCurve) violation(r *constraintRow, speed float64) segment {
	switch slow, fast := c.ends(c.segment); {
	case r.impulseKnown() && speed < slow.speed, !r.impulseKnown() && r.impulse > slow.impulse:
		return -1
	case r.impulseKnown() && speed > fast.speed, !r.impulseKnown() && r.impulse < fast.impulse:
		return 1
	}
	return 0
}

// advance moves on to the next piece in a direction that is not empty, and reports whether there is one.
func (c *impulseCurve) nextSegment(direction segment) bool {
	for p := c.segment + direction; direction != 0 && atLowerLimit <= p && p <= atUpperLimit; p += direction {
		if slow, fast := c.ends(p); slow != fast && slow.speed <= math.MaxFloat64 && fast.speed >= -math.MaxFloat64 {
			c.segment = p
			return true
		}
	}
	return false
}

// retreat goes to the point of the law whose impulse is nearest to the given one.
func (c *impulseCurve) project(impulse float64) {
	c.segment = atLowerLimit - 1
	for c.nextSegment(1) {
		slow, fast := c.ends(c.segment)
		if c.feasible = max(min(impulse, slow.impulse), fast.impulse); impulse >= fast.impulse {
			return
		}
	}
}
