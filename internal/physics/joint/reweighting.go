package joint

import "math"

// An active-set search takes more linear solves the more rows have bounds, so its cost grows faster
// than the group. A large group takes a few solves a pass instead.
//
// Each pass replaces a bounded motor, or friction, by the damper that gives the same impulse at the
// row's present speed. This is iteratively reweighted least squares. A damper can only pull towards
// the target speed, so no pass gives a wild result, and each pass continues from the last. The force
// is exact at a steady speed, and lags while the speed changes. Only the limits are left to pivot on.

// maxActiveSet is the most rows with limits or bounds that a group may have for the exact search.
const maxActiveSet = 64

// nearLimit is the speed, in m/s or rad/s, below which the way to a limit in one substep counts as no gap.
const nearLimit = 0.1

// maxReweightedSolves bounds the linear solves of a pass. Nearly every pass takes one or two.
const maxReweightedSolves = 4

// hasBounds reports whether a joint's impulse curve has several segments.
func (j *joint) hasBounds() bool {
	return j.Min.Set || j.Max.Set || j.MaxForce.Set && j.Motor.Set || j.Friction > 0 || j.hasTwistLimit()
}

// reweighting says when a block is solved this way.
type reweighting uint8

const (
	reweightNever   reweighting = iota
	reweightIfStuck             // in a pass whose active-set search is cut short
	reweightAlways
)

// allowReweighting chooses how a direct group's bounds are met.
func (g *Group) allowReweighting() {
	bounded := 0
	for _, j := range g.joints {
		switch {
		case j.isDrivenBall():
			bounded += 3
		case j.hasBounds():
			bounded++
		}
	}
	for _, k := range g.blocks {
		k.reweighting = reweightIfStuck
		if bounded > maxActiveSet {
			k.reweighting = reweightAlways
		}
	}
}

// solveReweighted is [block.solve] for a large group.
//
// A limit that holds where it should let go merely takes energy away, so that can wait for the next
// pass. One that pulls its joint across a gap would add energy, and one that was passed gets one
// more solve.
func (k *block) solveReweighted(bodies []Body, compliance float64) {
	for _, j := range k.bounded {
		c, v := j.curve, j.startSpeed
		if c.isAtLimitAcrossGap() && c.minSpeed < v && v < c.maxSpeed {
			c.segment = tracking
		}
		c.reweight(v)
		c.setReweightedEquation(j.row, compliance)
	}
	for solve := range maxReweightedSolves {
		k.solveLinear(bodies)
		again := false
		for _, j := range k.bounded {
			c, v := j.curve, j.row.speed(j.owner.bodies(bodies))
			acrossGap := c.isAtLimitAcrossGap()
			next := c.segmentAfter(j.row, v)
			passed := next != c.segment && (next == lowerLimitActive || next == c.lastSegment())
			if next == c.segment || passed && solve > 0 {
				continue
			}
			again = again || passed || acrossGap
			c.segment = next
			c.setReweightedEquation(j.row, compliance)
		}
		if !again {
			return
		}
	}
}

// isAtLimitAcrossGap reports whether the curve is on the segment of a limit that the joint has yet to reach.
func (c *impulseCurve) isAtLimitAcrossGap() bool {
	return c.segment == lowerLimitActive && c.minSpeed < -nearLimit || c.segment == c.lastSegment() && c.maxSpeed > nearLimit
}

// segmentAfter returns the segment that a row which was solved to the speed v should be on. Where the
// two limits leave no room between them, letting go of one takes up the other.
func (c *impulseCurve) segmentAfter(r *constraintRow, v float64) segment {
	atLower, atUpper := c.segment == lowerLimitActive, c.segment == c.lastSegment()
	pushesUp := r.impulse > dampedImpulse(c.secant.base, c.secant.damping, v)
	switch {
	case atLower && pushesUp, atUpper && !pushesUp:
		return c.segment
	case (atLower || atUpper) && c.maxSpeed-c.minSpeed > nearLimit:
		return tracking
	case atUpper, !atLower && v < c.minSpeed:
		return lowerLimitActive
	case atLower, v > c.maxSpeed:
		return c.lastSegment()
	}
	return c.segment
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
