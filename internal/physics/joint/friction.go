package joint

import "math"

// Dry friction adds its bound to an impulse curve at negative speeds, and subtracts it at positive
// ones. That puts a step at the speed 0, and cuts the segment there in two. So such a curve has
// two more segments, and its segments' numbers do not say what the motor does on them.

// lastSegment returns the segment of the upper limit.
func (c *impulseCurve) lastSegment() segment {
	if c.friction > 0 {
		return upperLimitActive + 2
	}
	return upperLimitActive
}

// addFriction turns four breakpoints into six. still is the curve's point that is nearest to the speed 0.
func (c *impulseCurve) addFriction(still curvePoint) {
	p, at := &c.breakpoints, 0
	for at < 4 && p[at].speed < 0 {
		at++
	}
	if at < 4 && p[at].speed == 0 {
		still = p[at]
	}
	copy(p[at+2:], p[at:4])
	p[at], p[at+1] = still, still
	for i := range p {
		if i <= at {
			p[i].impulse += c.friction
		} else {
			p[i].impulse -= c.friction
		}
	}
}

// setFrictionEquation is [impulseCurve.setEquation] for a curve with friction.
func (c *impulseCurve) setFrictionEquation(r *constraintRow, compliance float64) {
	slow, fast := c.ends(c.segment)
	if slow.speed == fast.speed {
		r.constrainSpeed(slow.speed, compliance)
		return
	}
	// The segment lies on one side of 0, so a speed inside it tells what friction and the motor do.
	v := float64((slow.speed + fast.speed) / 2)
	if math.IsInf(slow.speed, 0) {
		v = fast.speed + fast.speed - 1
	} else if math.IsInf(fast.speed, 0) {
		v = slow.speed + slow.speed + 1
	}
	base, motor := c.base-math.Copysign(c.friction, v), dampedImpulse(c.motorBase, c.motorDamping, v)
	switch {
	case c.rigid:
		r.setDamper(base+math.Copysign(c.motorBound, c.motorSpeed-v), c.damping)
	case math.Abs(motor) > c.motorBound:
		r.setDamper(base+math.Copysign(c.motorBound, motor), c.damping)
	default:
		r.setDamper(base+c.motorBase, c.damping+c.motorDamping)
	}
}

// guessSegment moves to the segment that a row with the speed v would end on if it were solved alone.
func (c *impulseCurve) guessSegment(r *constraintRow, v float64) {
	c.segment = lowerLimitActive - 1
	for c.nextSegment(1) {
		if _, fast := c.ends(c.segment); float64((fast.impulse-r.impulse)*r.invEffectiveMass) <= fast.speed-v {
			return
		}
	}
}
