package joint

import "math"

// An active-set search takes more linear solves the more rows have bounds, so its cost grows faster
// than the group. A large group takes one or two solves a pass instead.
//
// Each pass replaces a bounded motor, or friction, by the damper that gives the same impulse at the
// row's present speed. This is iteratively reweighted least squares. A damper can only pull towards
// the target speed, so no pass gives a wild result, and each pass continues from the last. The force
// is exact at a steady speed, and lags while the speed changes. Only the limits are left to pivot on.

// maxActiveSet is the most joints with limits or bounds that a group may have for the exact search.
const maxActiveSet = 64

// narrowLimits is the range of speeds, in m/s or rad/s, within which two limits count as a lock. Letting
// go of one takes up the other at once.
const narrowLimits = 0.1

// hasBounds reports whether a joint's impulse curve has several segments.
func (j *joint) hasBounds() bool {
	return j.Min.Set || j.Max.Set || j.MaxForce.Set && j.Motor.Set || j.Friction > 0 || j.hasTwistLimit()
}

// useReweightingIfLarge chooses how a direct group's bounds are met.
func (g *Group) useReweightingIfLarge() {
	bounded := 0
	for _, j := range g.joints {
		if j.hasBounds() {
			bounded++
		}
	}
	for _, k := range g.blocks {
		k.reweighted = bounded > maxActiveSet
	}
}

// solveReweighted is [block.solve] for a large group.
func (k *block) solveReweighted(bodies []Body, compliance float64) {
	for _, j := range k.bounded {
		j.curve.reweight(j.row.speed(j.owner.bodies(bodies)))
		j.curve.setReweightedEquation(j.row, compliance)
	}
	k.solveLinear(bodies)
	// A limit that was passed needs another solve. One that is held for a pass too long merely takes energy away.
	anyPassed := k.pivotOnLimits(bodies, compliance)
	if anyPassed {
		k.solveLinear(bodies)
		k.pivotOnLimits(bodies, compliance)
	}
}

// pivotOnLimits lets go of the limits that pull, and takes up those that the solved rows have passed. It reports whether there were any of those.
func (k *block) pivotOnLimits(bodies []Body, compliance float64) (anyPassed bool) {
	for _, j := range k.bounded {
		r, c := j.row, j.curve
		v := r.speed(j.owner.bodies(bodies))
		atLower, atUpper := c.segment == lowerLimitActive, c.segment == c.lastSegment()
		pushesUp := r.impulse > dampedImpulse(c.secant.base, c.secant.damping, v)
		switch {
		case atLower && pushesUp, atUpper && !pushesUp:
		case (atLower || atUpper) && c.maxSpeed-c.minSpeed > narrowLimits:
			c.segment = tracking
		case atLower:
			c.segment = c.lastSegment()
		case atUpper:
			c.segment = lowerLimitActive
		case v < c.minSpeed:
			c.segment, anyPassed = lowerLimitActive, true
		case v > c.maxSpeed:
			c.segment, anyPassed = c.lastSegment(), true
		}
		c.setReweightedEquation(r, compliance)
	}
	return anyPassed
}

// damper is the straight line λ = base − damping·v.
type damper struct{ base, damping float64 }

// reweight sets the line that stands in for the curve between its limits, for a row with the speed v.
func (c *impulseCurve) reweight(v float64) {
	motor := damper{c.motorBase, c.motorDamping}
	if c.rigid {
		motor.damping = c.motorBound / max(math.Abs(v-c.motorSpeed), stillSpeed)
		motor.base = float64(motor.damping * c.motorSpeed)
	} else if demand := math.Abs(dampedImpulse(motor.base, motor.damping, v)); demand > c.motorBound {
		motor = damper{motor.base * c.motorBound / demand, motor.damping * c.motorBound / demand}
	}
	c.secant = damper{c.base + motor.base, c.damping + motor.damping + c.friction/max(math.Abs(v), stillSpeed)}
}

func (c *impulseCurve) setReweightedEquation(r *constraintRow, compliance float64) {
	switch c.segment {
	case lowerLimitActive:
		r.constrainSpeed(c.minSpeed, compliance)
	case c.lastSegment():
		r.constrainSpeed(c.maxSpeed, compliance)
	default:
		r.setDamper(c.secant.base, c.secant.damping)
	}
}
