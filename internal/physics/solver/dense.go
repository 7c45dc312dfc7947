package solver

import "math"

const (
	// onBound is the share of its bound above which friction counts as sliding.
	onBound = 0.9999

	denseRounds = 3 // of a sweep and a subspace step
	maxBlocked  = 8 // how many rows a subspace step may stop at and go on without
)

// denseProblem is a small contact problem with Coulomb friction and a dense matrix.
//
// Projected Gauss–Seidel finds which points touch and which stick, but is slow to converge where
// masses differ. So each sweep is followed by a Cholesky solve for just those rows. This is known as
// subspace minimisation.
type denseProblem struct {
	manifolds []manifoldRows
	impulses  []float64
	errors    []float64 // of the rows' equations, as speeds
	matrix    []float64 // the change of each error for each unit impulse; symmetric and positive definite

	tolerance float64 // the error below which a row counts as solved

	free           []int // the rows that are not on a bound
	factor, change []float64
}

// manifoldRows is the rows of one manifold: its points from first on, then two tangents, and then perhaps the twist.
type manifoldRows struct {
	first, points int
	twists        bool
	friction      float64
	levers, most  [4]float64 // of each point: its distance from the centre, and its greatest impulse
}

func (p *manifoldRows) tangent() int { return p.first + p.points }
func (p *manifoldRows) twist() int   { return p.first + p.points + 2 }

// bounds returns the most friction that some normal impulses allow, along the surface and about the normal.
func (p *manifoldRows) bounds(impulses []float64) (slide, twist float64) {
	for k, impulse := range impulses[p.first:p.tangent()] {
		slide += impulse
		twist += float64(impulse * p.levers[k])
	}
	return slide * p.friction, twist * p.friction
}

func (d *denseProblem) resize(n int) {
	d.impulses, d.errors, d.change = sized(d.impulses, n), sized(d.errors, n), sized(d.change, n)
	d.matrix, d.factor = sized(d.matrix, n*n), sized(d.factor, n*n)
}

func (d *denseProblem) row(i int) []float64 { return d.matrix[i*len(d.impulses):][:len(d.impulses)] }

// dot returns the dot product of a with as much of b.
func dot(a, b []float64) (sum float64) {
	b = b[:len(a)]
	for i, x := range a {
		sum += float64(x * b[i])
	}
	return sum
}

func length(v []float64) float64 { return math.Sqrt(dot(v, v)) }

// isSolved reports whether each point holds or parts, and its friction sticks or slides. It needs no matrix.
func (d *denseProblem) isSolved() bool {
	holds := func(from, to int, bound float64) bool {
		impulse, slip := d.impulses[from:to], d.errors[from:to]
		size := length(impulse)
		slides := size >= onBound*bound && dot(impulse, slip) <= -onBound*size*length(slip)
		return size*onBound <= bound && (slides || length(slip) < d.tolerance)
	}
	for k := range d.manifolds {
		p := &d.manifolds[k]
		for i := p.first; i < p.tangent(); i++ {
			most := p.most[i-p.first]
			if d.impulses[i] > most || d.errors[i] < -d.tolerance && d.impulses[i] < most || d.errors[i] > d.tolerance && d.impulses[i] > 0 {
				return false
			}
		}
		slide, twist := p.bounds(d.impulses)
		if !holds(p.tangent(), p.twist(), slide) || p.twists && !holds(p.twist(), p.twist()+1, twist) {
			return false
		}
	}
	return true
}

func (d *denseProblem) solve() {
	d.sweep()
	for range denseRounds {
		if d.isSolved() {
			return
		}
		d.minimise()
		d.sweep()
	}
}

func (d *denseProblem) set(i int, impulse float64) {
	change := impulse - d.impulses[i]
	d.impulses[i] = impulse
	for j, response := range d.row(i) {
		d.errors[j] += float64(response * change)
	}
}

// sweep is an iteration of projected Gauss–Seidel. It lists the free rows.
func (d *denseProblem) sweep() {
	d.free = d.free[:0]
	for k := range d.manifolds {
		p := &d.manifolds[k]
		for i := p.first; i < p.tangent(); i++ {
			most := p.most[i-p.first]
			d.set(i, min(max(d.impulses[i]-d.errors[i]/d.row(i)[i], 0), most))
			if d.impulses[i] > 0 && d.impulses[i] < most {
				d.free = append(d.free, i)
			}
		}
		slide, twist := p.bounds(d.impulses)
		d.sweepFriction(p.tangent(), p.twist(), slide)
		if p.twists {
			d.sweepFriction(p.twist(), p.twist()+1, twist)
		}
	}
}

// sweepFriction takes the same step on each of some rows, so that sliding friction ends up against the slip.
func (d *denseProblem) sweepFriction(from, to int, bound float64) {
	response := 0.0
	for i := from; i < to; i++ {
		response += d.row(i)[i]
	}
	if response == 0 { // neither body can twist
		return
	}
	next := d.change[from:to]
	for k := range next {
		next[k] = d.impulses[from+k] - d.errors[from+k]/response
	}
	size, scale := length(next), 1.0
	if size > bound {
		scale = bound / size
	}
	for k, impulse := range next {
		d.set(from+k, float64(impulse*scale))
		if size < bound {
			d.free = append(d.free, from+k)
		}
	}
}

// minimise steps towards the solution for the free rows. Where one reaches its bound, it goes on without that one.
func (d *denseProblem) minimise() {
	for range maxBlocked {
		d.solveFree()
		step, from, to := d.firstBound()
		kept := d.free[:0]
		for _, i := range d.free {
			d.set(i, d.impulses[i]+float64(step*d.change[i]))
			if i < from || i >= to {
				kept = append(kept, i)
			}
		}
		d.free = kept
		if from == to {
			return
		}
	}
}

// solveFree sets change to what makes the free rows' errors zero. It is zero for the other rows.
func (d *denseProblem) solveFree() {
	n := len(d.free)
	line := func(p int) []float64 { return d.factor[p*n:][:p+1] } // of L, with a reciprocal on the diagonal
	x := d.change[:n]
	for p, i := range d.free {
		own, response := line(p), d.row(i)
		for q, j := range d.free[:p] {
			own[q] = (response[j] - dot(own[:q], line(q))) * line(q)[q]
		}
		const leastPivot = 1e-6 // relative to the diagonal; it guards against rounding
		own[p] = 1 / math.Sqrt(max(response[i]-dot(own[:p], own), leastPivot*response[i]))
		x[p] = (-d.errors[i] - dot(own[:p], x)) * own[p]
	}
	for p := n - 1; p >= 0; p-- {
		x[p] *= line(p)[p]
		for q, l := range line(p)[:p] {
			x[q] -= float64(l * x[p])
		}
	}
	clear(d.change[n:])
	for p := n - 1; p >= 0; p-- { // the free rows are in ascending order, so none is overwritten
		solved := x[p]
		x[p] = 0
		d.change[d.free[p]] = solved
	}
}

// firstBound returns the share of the change that respects all bounds, and the rows that reach theirs there, if any.
func (d *denseProblem) firstBound() (step float64, from, to int) {
	step = 1
	limit := func(share float64, lo, hi int) {
		if share < step {
			step, from, to = max(share, 0), lo, hi
		}
	}
	limitFriction := func(lo, hi int, bound float64) {
		impulse, change := d.impulses[lo:hi], d.change[lo:hi]
		if square, along := dot(change, change), dot(impulse, change); square > 0 {
			room := max(float64(bound*bound)-dot(impulse, impulse), 0)
			limit((math.Sqrt(float64(along*along)+float64(square*room))-along)/square, lo, hi)
		}
	}
	for k := range d.manifolds {
		p := &d.manifolds[k]
		for i := p.first; i < p.tangent(); i++ {
			if d.change[i] < 0 {
				limit(-d.impulses[i]/d.change[i], i, i+1)
			} else if d.change[i] > 0 {
				limit((p.most[i-p.first]-d.impulses[i])/d.change[i], i, i+1)
			}
		}
		slide, twist := p.bounds(d.impulses)
		limitFriction(p.tangent(), p.twist(), slide)
		if p.twists {
			limitFriction(p.twist(), p.twist()+1, twist)
		}
	}
	return step, from, to
}
