package leastsq

import (
	"math"
	"slices"
	"sync"
)

// precision says when a descent ends.
type precision struct {
	iterations int
	gain       float64 // an iteration that lowers the cost by less than this fraction has stalled
	// differences are the lengths of the finite differences. A descent that stalls goes on with the
	// next. A longer one sees past the roughness that contacts and rounding give a simulation.
	differences []float64
}

var (
	rough = precision{iterations: 8, gain: 1e-2, differences: []float64{1e-3}}
	fine  = precision{iterations: 60, gain: 1e-4, differences: []float64{3e-4, 2e-2}}
)

const (
	// shortestStep ends a descent whose cost keeps falling by a large fraction, as it does towards 0.
	shortestStep = 1e-7
	// longestStep keeps a step from leaping to a far corner where the slope is nearly flat.
	longestStep = 0.5

	// The damping is a fraction of the greatest curvature, and is the same on every axis. So an axis
	// with next to no effect stays where it is, and does not wander after rounding errors.
	firstDamping, leastDamping = 1e-3, 1e-10
	dampingFactor              = 10
	attempts                   = 6 // at a step that lowers the cost, each more damped than the last
)

// descend runs Levenberg–Marquardt from a point. The solution has no errors if f fails there.
func descend(f Function, start []float64, p precision) Solution {
	at := Solution{Point: start, Errors: f(start)}
	if at.Errors == nil {
		return at
	}
	damping, stalls := firstDamping, 0
	for range p.iterations {
		before := at
		at, damping = improve(f, at, jacobian(f, at, p.differences[stalls]), damping)
		if sumOfSquares(at.Errors) < (1-p.gain)*sumOfSquares(before.Errors) && distance(at.Point, before.Point) > shortestStep {
			stalls = 0
			continue
		}
		damping = min(damping, firstDamping)
		stalls++
		if stalls == len(p.differences) {
			at.Converged = true
			break
		}
	}
	return at
}

// jacobian returns the slope of the errors along each axis, by a difference of length h. It steps
// backwards at the edge of the cube or if f fails ahead. Where it fails both ways, the slope is 0.
func jacobian(f Function, at Solution, h float64) [][]float64 {
	columns := make([][]float64, len(at.Point))
	var axes sync.WaitGroup
	for axis, u := range at.Point {
		axes.Go(func() {
			for _, step := range []float64{h, -h} {
				if u+step < 0 || u+step > 1 {
					continue
				}
				if errors := f(moved(at.Point, axis, u+step)); errors != nil {
					columns[axis] = slope(at.Errors, errors, step)
					return
				}
			}
			columns[axis] = make([]float64, len(at.Errors))
		})
	}
	axes.Wait()
	return columns
}

// improve tries ever more damped steps until one lowers the cost. It returns the solution after that
// step, or at if there is none, and the damping for the next iteration.
func improve(f Function, at Solution, columns [][]float64, damping float64) (Solution, float64) {
	m := newModel(columns, at.Errors)
	cost, longest := sumOfSquares(at.Errors), longestStep
	for range attempts {
		point := m.step(at.Point, damping)
		for distance(point, at.Point) > longest {
			damping *= math.Sqrt(dampingFactor)
			point = m.step(at.Point, damping)
		}
		length := distance(point, at.Point)
		if length < shortestStep || m.gain(at.Point, point) < 1e-7*cost {
			break
		}
		if errors := f(point); errors != nil && sumOfSquares(errors) < cost {
			return Solution{Point: point, Errors: errors}, max(damping/dampingFactor, leastDamping)
		}
		longest = length / 2
	}
	return at, damping
}

// model is the quadratic model of half the cost round a point: gradient·d + ½ d·curvature·d.
type model struct {
	gradient  []float64   // Jᵀe
	curvature [][]float64 // JᵀJ
}

func newModel(columns [][]float64, errors []float64) model {
	m := model{curvature: gram(columns)}
	for _, c := range columns {
		m.gradient = append(m.gradient, dot(c, errors))
	}
	return m
}

// step returns the point after a damped Gauss–Newton step within the cube. An axis that would leave
// the cube is held at its bound, and the others are solved again.
func (m model) step(from []float64, damping float64) []float64 {
	to, greatest := slices.Clone(from), 0.0
	var free []int
	for i, u := range from {
		if m.curvature[i][i] > 0 && (u > 0 || m.gradient[i] < 0) && (u < 1 || m.gradient[i] > 0) {
			free = append(free, i)
			greatest = max(greatest, m.curvature[i][i])
		}
	}
	for len(free) > 0 {
		var downhill []float64
		for _, i := range free {
			downhill = append(downhill, -m.gradient[i]-dot(m.curvature[i], difference(from, to)))
		}
		step := solve(submatrix(m.curvature, free, float64(damping*greatest)), downhill)
		first := firstToLeave(from, free, step)
		if first < 0 {
			for k, i := range free {
				to[i] += step[k]
			}
			break
		}
		to = moved(to, free[first], from[free[first]]+step[first])
		free = slices.Delete(free, first, first+1)
	}
	return to
}

// firstToLeave returns the index in free of the axis on which a step first leaves the cube, or −1.
func firstToLeave(from []float64, free []int, step []float64) int {
	first, soonest := -1, math.Inf(1)
	for k, i := range free {
		to := from[i] + step[k]
		inside := min(max(to, 0), 1)
		if fraction := (inside - from[i]) / step[k]; to != inside && fraction < soonest {
			first, soonest = k, fraction
		}
	}
	return first
}

// gain returns by how much the model says that a step lowers the cost.
func (m model) gain(from, to []float64) (gain float64) {
	step := difference(from, to)
	for i, d := range step {
		gain -= float64(d * (float64(2*m.gradient[i]) + dot(m.curvature[i], step)))
	}
	return gain
}
