// Package leastsq finds the point of the unit cube at which a black-box function has the least sum of
// squared errors, and says how well that point is determined.
//
// A search has two stages. A survey tries points that are spread evenly over the cube. Then bounded
// Levenberg–Marquardt descents, with finite differences, start from the best of them.
//
// Which points are tried depends only on the errors at earlier ones, never on the number of workers
// or on which evaluation ends first. No operation is fused, so every processor gives the same bits.
//
// gonum's optimize package has no bounds and no least-squares method. Its derivative-free methods see
// only the sum, so they need more evaluations and give no Jacobian to judge the result by. It also
// fuses operations on arm64 and not on amd64, so a fit would depend on the machine.
package leastsq

import (
	"cmp"
	"math"
	"slices"
	"sync"
)

// Function returns the errors at a point, or nil if there are none, as when a simulation has failed.
// Early errors should depend more simply on the point than late ones, as they do in a time series.
// Many goroutines call it at once, so it must bound its own concurrency.
type Function func(point []float64) []float64

// Solution is a point with its errors.
type Solution struct {
	Point  []float64
	Errors []float64
	// Converged is false if the descent that found it was still improving at its last iteration.
	Converged bool
}

const (
	// startsPerRound descents run side by side. There are further rounds until two descents agree.
	startsPerRound = 2
	maxRounds      = 4
	// agreement is how far apart, on each axis, two descents may end and still have found one minimum.
	agreement = 0.01
	// typicalIterations is how many iterations a descent usually needs.
	typicalIterations = 8
)

// horizons are the divisors of the number of errors that a growing descent uses, one after another.
var horizons = [...]int{16, 4, 1}

func surveySize(dimensions int) int { return 8*dimensions + 4 }

// TypicalEvaluations estimates how often [Minimize] and [Diagnose] call their function, for a progress bar.
func TypicalEvaluations(dimensions int) int {
	return surveySize(dimensions) + (startsPerRound+len(horizons)-1)*typicalIterations*(dimensions+1) + 4*dimensions
}

// candidate is a surveyed point. Its errors are not kept, because a survey of a long log would fill the memory.
type candidate struct {
	point       []float64
	count       int     // of its errors
	cost, early float64 // the sums of squares of all its errors, and of those in the first horizon
}

// Minimize returns the best point that it finds, or false if the function fails at every surveyed
// point. guess is surveyed too. A point with fewer errors than another surveyed point counts as
// failed, since a run that ends early must not win by having less to be wrong about.
func Minimize(f Function, guess []float64) (Solution, bool) {
	candidates := survey(f, guess)
	if len(candidates) == 0 {
		return Solution{}, false
	}
	count := candidates[0].count
	byEarly := slices.Clone(candidates)
	slices.SortStableFunc(byEarly, func(a, b candidate) int { return cmp.Compare(a.early, b.early) })
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(a.cost, b.cost) })
	var found []Solution
	for round := range min(maxRounds, len(candidates)) {
		var direct, grown Solution
		var both sync.WaitGroup
		both.Go(func() { direct = descend(truncated(f, count, count), candidates[round].point, fine) })
		both.Go(func() { grown = descendGrowing(f, count, byEarly[round].point) })
		both.Wait()
		found = slices.DeleteFunc(append(found, direct, grown), func(s Solution) bool { return s.Errors == nil })
		slices.SortStableFunc(found, func(a, b Solution) int { return cmp.Compare(sumOfSquares(a.Errors), sumOfSquares(b.Errors)) })
		if len(found) > 1 && agree(found[0], found[1]) {
			break
		}
	}
	if len(found) == 0 {
		return Solution{}, false
	}
	return found[0], true
}

// agree reports whether the second best solution confirms the best. Along a flat valley they may be
// far apart, and then they have the same cost.
func agree(best, second Solution) bool {
	return distance(best.Point, second.Point) <= agreement || sumOfSquares(second.Errors) <= (1+1e-3)*sumOfSquares(best.Errors)
}

// survey tries the guess and the first points of a Halton sequence. It returns those with the most errors.
func survey(f Function, guess []float64) []candidate {
	all := make([]candidate, 1+surveySize(len(guess)))
	var evaluations sync.WaitGroup
	for i := range all {
		point := guess
		if i > 0 {
			point = halton(i, len(guess))
		}
		evaluations.Go(func() {
			errors := f(point)
			all[i] = candidate{point, len(errors), sumOfSquares(errors), sumOfSquares(errors[:len(errors)/horizons[0]])}
		})
	}
	evaluations.Wait()
	most := slices.MaxFunc(all, func(a, b candidate) int { return cmp.Compare(a.count, b.count) }).count
	return slices.DeleteFunc(all, func(c candidate) bool { return c.count == 0 || c.count < most })
}

// halton returns a point of the Halton sequence, whose base on each axis is the next prime. Each digit
// is scrambled by a multiple, because with large bases the first points would lie on a line.
func halton(index, dimensions int) []float64 {
	point := make([]float64, dimensions)
	base := 1
	for axis := range point {
		base = nextPrime(base)
		multiple := max(base*618/1000, 1)
		for rest, scale := index, base; rest > 0; rest, scale = rest/base, scale*base {
			point[axis] += float64(rest*multiple%base) / float64(scale)
		}
	}
	return point
}

func nextPrime(after int) int {
	n := after + 1
	for divisor := 2; divisor*divisor <= n; divisor++ {
		if n%divisor == 0 {
			n, divisor = n+1, 1
		}
	}
	return n
}

// descendGrowing fits the start of a time series first, and then ever more of it. Over many periods
// of an oscillation, the cost has a local minimum wherever the phases happen to meet. Over the first
// period it has one.
func descendGrowing(f Function, count int, start []float64) Solution {
	for _, divisor := range horizons[:len(horizons)-1] {
		if used := count / divisor; used > 2*len(start) {
			start = descend(truncated(f, count, used), start, rough).Point
		}
	}
	return descend(truncated(f, count, count), start, fine)
}

// truncated returns the function that has the first used errors of f, and fails where f has fewer than needed.
func truncated(f Function, needed, used int) Function {
	return func(point []float64) []float64 {
		errors := f(point)
		if len(errors) < needed {
			return nil
		}
		return errors[:used]
	}
}

// evaluateAll evaluates some points side by side.
func evaluateAll(f Function, points [][]float64) [][]float64 {
	errors := make([][]float64, len(points))
	var evaluations sync.WaitGroup
	for i, point := range points {
		evaluations.Go(func() { errors[i] = f(point) })
	}
	evaluations.Wait()
	return errors
}

// moved returns a copy of a point with one coordinate replaced, within the cube.
func moved(point []float64, axis int, to float64) []float64 {
	point = slices.Clone(point)
	point[axis] = min(max(to, 0), 1)
	return point
}

// distance returns the greatest difference on any axis.
func distance(a, b []float64) (greatest float64) {
	for i := range a {
		greatest = max(greatest, math.Abs(a[i]-b[i]))
	}
	return greatest
}
