package joint

// How often a pass may solve a block in search of the laws' pieces, first by
// guessing and then by descent. The last pass's pieces are nearly always right,
// and a search that is cut short goes on in the next.
const (
	guesses  = 4
	descents = 32
)

// solve finds the impulses at which every row's equation holds and every law is
// on the right piece. A guess moves all laws that are on a wrong one at once.
func (k *block) solve(bodies []Body, give float64) {
	k.choosers = k.choosers[:0]
	for i := range k.nodes {
		j := k.nodes[i].joint
		if j.on && (j.Min.Set || j.Max.Set || j.MaxForce.Set && j.Motor.Set) && !j.law.irresistible() && j.main().mobility > 0 {
			k.choosers, j.law.safe = append(k.choosers, j), j.main().impulse
		}
	}
	for range guesses {
		if k.correct(bodies); !k.moveOn(bodies, give) {
			return
		}
	}
	k.descend(bodies, give)
}

func (k *block) moveOn(bodies []Body, give float64) (moved bool) {
	for _, j := range k.choosers {
		if r, w := j.main(), &j.law; w.advance(w.beyond(r, r.speed(j.bodies(bodies)))) {
			w.impose(r, give)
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
func (k *block) descend(bodies []Body, give float64) {
	for _, j := range k.choosers {
		j.law.retreat(j.law.safe)
		j.law.impose(j.main(), give)
	}
	for range descents {
		k.correct(bodies)
		step, first := 1.0, (*joint)(nil)
		for _, j := range k.choosers {
			if r, w := j.main(), &j.law; !r.known() {
				slow, fast := w.ends(w.piece)
				if end := max(min(r.impulse, slow.impulse), fast.impulse); end != r.impulse {
					if s := (end - w.safe) / (r.impulse - w.safe); s < step {
						step, first = max(s, 0), j
					}
				}
			}
		}
		for _, j := range k.choosers {
			j.law.safe += float64(step * (j.main().impulse - j.law.safe))
		}
		if first != nil {
			first.law.advance(first.law.beyond(first.main(), 0))
			first.law.impose(first.main(), give)
		} else if !k.moveOn(bodies, give) {
			return
		}
	}
	for _, j := range k.choosers {
		j.main().yield(j.law.safe, 0)
	}
	k.correct(bodies)
}
