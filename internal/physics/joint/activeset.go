package joint

// The active set is the segment that each impulse curve is on. These constants bound the linear
// solves that one pass spends on finding it, first by block pivoting and then by descent. The
// previous pass's active set is nearly always right, and a search that is cut short continues in
// the next pass.
const (
	pivotIterations   = 4
	descentIterations = 32
)

// solve finds the impulses for which every row's equation holds and every curve is on the right
// segment. It starts with block pivoting: each iteration moves all the curves that are on a wrong
// segment at once.
func (k *block) solve(bodies []Body, compliance float64) {
	k.listBounded(bodies, compliance)
	if k.reweighting == reweightAlways {
		k.offCurves = true
		k.solveReweighted(bodies, compliance)
		return
	}
	for range pivotIterations {
		k.solveLinear(bodies)
		switched := k.switchSegments(bodies, compliance)
		if !switched {
			return
		}
	}
	k.descend(bodies, compliance)
}

// boundedRow is a row whose impulse curve has several segments.
type boundedRow struct {
	owner *constraint
	row   *constraintRow
	curve *impulseCurve

	startSpeed float64 // as the pass began; 0 if the block is never reweighted
}

// violation is [impulseCurve.violation] at the bodies' present velocities, which matter only if the impulse is known.
func (j *boundedRow) violation(bodies []Body) segment {
	r, c := j.row, j.curve
	switch {
	case r.impulseKnown():
		return c.violation(r, j.owner.freeSpeed(r, bodies))
	case c.segment == tracking && r.impulse <= c.breakpoints[1].impulse && r.impulse >= c.breakpoints[2].impulse: // as nearly always
		return 0
	}
	return c.violation(r, 0)
}

func (k *block) listBounded(bodies []Body, compliance float64) {
	k.bounded = k.bounded[:0]
	add := func(j *constraint, r *constraintRow, c *impulseCurve) {
		if c.isUnboundedMotor() || r.invEffectiveMass <= 0 {
			return
		}
		speed := 0.0
		if k.reweighting != reweightNever {
			speed = j.freeSpeed(r, bodies)
		}
		k.bounded = append(k.bounded, boundedRow{j, r, c, speed})
		c.feasible = r.impulse
		if j.ball != nil || j.Friction > 0 { // the segments of the last pass are other ones now
			c.guessSegment(r, speed)
			c.setEquation(r, compliance)
		}
	}
	for i := range k.nodes {
		switch j := k.nodes[i].constraint; {
		case !j.active:
		case j.ball != nil:
			for axis := range j.ball.curves {
				add(j, &j.rows[firstAngularRow+axis], &j.ball.curves[axis])
			}
		case j.hasBounds():
			add(j, j.mainRow(), &j.curve)
		}
	}
}

// switchSegments moves each curve whose row has left its segment to the next one, and reports
// whether any moved.
func (k *block) switchSegments(bodies []Body, compliance float64) (moved bool) {
	for i := range k.bounded {
		j := &k.bounded[i]
		r, c := j.row, j.curve
		direction := j.violation(bodies)
		if direction == 0 {
			continue
		}
		switched := c.nextSegment(direction)
		if switched {
			c.setEquation(r, compliance)
			moved = true
		}
	}
	return moved
}

// descend is a primal active-set method, for when block pivoting cycles. Simply stopping would not
// do, because a wrong active set can be far off: it may put all of a strong motor's force on a
// light link.
//
// The right impulses minimise a convex function, the kinetic energy plus the curves' potentials.
// Descent starts from the impulses that the pass began with. It steps towards each linear solution
// only until the first curve reaches the end of its segment. Every step lowers the function and
// respects every bound, so it is safe to stop at any point.
func (k *block) descend(bodies []Body, compliance float64) {
	for _, j := range k.bounded {
		j.curve.project(j.curve.feasible)
		j.curve.setEquation(j.row, compliance)
	}
	for range descentIterations {
		k.solveLinear(bodies)
		step, blocking := 1.0, (*boundedRow)(nil)
		for i, j := range k.bounded {
			r, c := j.row, j.curve
			if !r.impulseKnown() {
				slow, fast := c.ends(c.segment)
				if end := max(min(r.impulse, slow.impulse), fast.impulse); end != r.impulse {
					if s := (end - c.feasible) / (r.impulse - c.feasible); s < step {
						step, blocking = max(s, 0), &k.bounded[i]
					}
				}
			}
		}
		for _, j := range k.bounded {
			j.curve.feasible += float64(step * (j.row.impulse - j.curve.feasible))
		}
		if blocking != nil {
			blocking.curve.nextSegment(blocking.curve.violation(blocking.row, 0))
			blocking.curve.setEquation(blocking.row, compliance)
			continue
		}
		switched := k.switchSegments(bodies, compliance)
		if !switched {
			return
		}
	}
	k.offCurves = true
	if k.reweighting == reweightIfStuck {
		k.solveReweighted(bodies, compliance)
		return
	}
	for _, j := range k.bounded {
		j.row.setDamper(j.curve.feasible, 0)
	}
	k.solveLinear(bodies)
}
