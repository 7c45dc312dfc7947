package joint

// How often a pass may solve a block in search of the laws' pieces, first by
// guessing and then by descent. The last pass's pieces are nearly always right,
// and a search that is cut short goes on in the next.
const (
	pivotIterations   = 4
	descentIterations = 32
)

// solve finds the impulses at which every row's equation holds and every law is
// on the right piece. A guess moves all laws that are on a wrong one at once.
func (k *block) solve(bodies []Body, compliance float64) {
	k.bounded = k.bounded[:0]
	for i := range k.nodes {
		j := k.nodes[i].joint
		if j.active && (j.Min.Set || j.Max.Set || j.MaxForce.Set && j.Motor.Set) && !j.curve.isUnboundedMotor() && j.mainRow().invEffectiveMass > 0 {
			k.bounded, j.curve.feasible = append(k.bounded, j), j.mainRow().impulse
		}
	}
	for range pivotIterations {
		if k.solveLinear(bodies); !k.switchSegments(bodies, compliance) {
			return
		}
	}
	k.descend(bodies, compliance)
}

func (k *block) switchSegments(bodies []Body, compliance float64) (moved bool) {
	for _, j := range k.bounded {
		if r, c := j.mainRow(), &j.curve; c.nextSegment(c.violation(r, r.speed(j.bodies(bodies)))) {
			c.setEquation(r, compliance)
			moved = true
		}
	}
	return moved
}

// descend takes over where guessing goes round in circles, since a wrong guess
// can be far off: all of a strong motor's force on a light link.
//
// The right impulses minimise a convex function, the kinetic energy plus the
// laws' potentials. Descent starts from the impulses that the pass began with,
// and walks towards each solution only until the first law reaches the end of
// its piece. Every step lowers the function and keeps every bound, so it is safe
// to stop anywhere.
func (k *block) descend(bodies []Body, compliance float64) {
	for _, j := range k.bounded {
		j.curve.project(j.curve.feasible)
		j.curve.setEquation(j.mainRow(), compliance)
	}
	for range descentIterations {
		k.solveLinear(bodies)
		step, blocking := 1.0, (*joint)(nil)
		for _, j := range k.bounded {
			if r, c := j.mainRow(), &j.curve; !r.impulseKnown() {
				slow, fast := c.ends(c.segment)
				if end := max(min(r.impulse, slow.impulse), fast.impulse); end != r.impulse {
					if s := (end - c.feasible) / (r.impulse - c.feasible); s < step {
						step, blocking = max(s, 0), j
					}
				}
			}
		}
		for _, j := range k.bounded {
			j.curve.feasible += float64(step * (j.mainRow().impulse - j.curve.feasible))
		}
		if blocking != nil {
			blocking.curve.nextSegment(blocking.curve.violation(blocking.mainRow(), 0))
			blocking.curve.setEquation(blocking.mainRow(), compliance)
		} else if !k.switchSegments(bodies, compliance) {
			return
		}
	}
	for _, j := range k.bounded {
		j.mainRow().setDamper(j.curve.feasible, 0)
	}
	k.solveLinear(bodies)
}
