package leastsq

import (
	"math"
	"slices"
)

// Diagnosis says how well the errors determine a solution.
type Diagnosis struct {
	// NoEffect is true for an axis on which nothing changes from one bound to the other.
	NoEffect []bool
	// Confounded lists groups of axes in which a move along one can be undone by moves along the others.
	Confounded [][]int
	// StandardErrors hold if the errors at the solution are independent noise of one size. One is
	// infinite where the errors say nothing of its axis.
	StandardErrors []float64
}

const (
	// centralDifference is long enough to be clear of rounding, and short enough to be linear.
	centralDifference = 2e-3
	// negligible is the fraction of the errors below which a change of them is no effect.
	negligible = 0.01
	// An axis's standard error is inflated by 1 over the sine of the angle between its slope and the
	// span of the others. It is confounded if that is as large as finite differences can show, or if
	// it is large and makes the standard error a good part of the cube.
	degenerateInflation, largeInflation = 500, 20
	largeStandardError                  = 0.05
	// ridge makes the matrix of correlations invertible, and bounds the inflation at about 30,000.
	ridge = 1e-9
)

// Diagnose probes f round a solution, and at both bounds of each axis. A change of the errors whose
// root mean square is below floor is taken for rounding.
func Diagnose(f Function, s Solution, floor float64) Diagnosis {
	n, count := len(s.Point), len(s.Errors)
	f = truncated(f, count, count)
	rounding := float64(floor*floor) * float64(count)
	d := Diagnosis{NoEffect: make([]bool, n), StandardErrors: slices.Repeat([]float64{math.Inf(1)}, n)}
	var points [][]float64
	for axis, u := range s.Point {
		for _, to := range []float64{u - centralDifference, u + centralDifference, 0, 1} {
			points = append(points, moved(s.Point, axis, to))
		}
	}
	probes := evaluateAll(f, points)
	var axes []int // those that have a slope
	var columns [][]float64
	for axis := range n {
		own := probes[4*axis:][:4]
		d.NoEffect[axis] = isFlat(s.Errors, own, max(rounding, negligible*negligible*sumOfSquares(s.Errors)))
		column := centralSlope(s, axis, points[4*axis:], own)
		if !d.NoEffect[axis] && sumOfSquares(column) > rounding {
			axes, columns = append(axes, axis), append(columns, column)
		}
	}
	variance := sumOfSquares(s.Errors) / float64(max(count-len(axes), 1))
	inverse := inverseCorrelations(columns)
	confounded := make([]bool, len(axes))
	for k, axis := range axes {
		inflation := math.Sqrt(inverse[k][k])
		standardError := inflation * math.Sqrt(variance/sumOfSquares(columns[k]))
		confounded[k] = inflation > degenerateInflation || inflation > largeInflation && standardError > largeStandardError
		if !confounded[k] && count > len(axes) {
			d.StandardErrors[axis] = standardError
		}
	}
	d.Confounded = confoundedGroups(inverse, confounded, axes)
	return d
}

// isFlat reports whether none of an axis's probes is further than a squared distance from the errors.
// The last two are at its bounds, and at least one of them must have worked.
func isFlat(errors []float64, probes [][]float64, within float64) bool {
	differs := func(probe []float64) bool { return probe != nil && sumOfSquares(difference(errors, probe)) > within }
	return !slices.ContainsFunc(probes, differs) && (probes[2] != nil || probes[3] != nil)
}

// centralSlope returns the slope between the first two probes of an axis. The solution stands in for
// one that failed. It returns nil if nothing is left to take a difference over.
func centralSlope(s Solution, axis int, points, probes [][]float64) []float64 {
	ends := [2]Solution{s, s}
	for i := range ends {
		if probes[i] != nil {
			ends[i] = Solution{Point: points[i], Errors: probes[i]}
		}
	}
	run := ends[1].Point[axis] - ends[0].Point[axis]
	if run == 0 {
		return nil
	}
	return slope(ends[0].Errors, ends[1].Errors, run)
}

// inverseCorrelations returns the inverse of the matrix of cosines between columns. Its diagonal
// holds the variance inflation factors.
func inverseCorrelations(columns [][]float64) [][]float64 {
	cosines, all := gram(columns), make([]int, len(columns))
	lengths := make([]float64, len(columns))
	for i := range columns {
		all[i], lengths[i] = i, math.Sqrt(cosines[i][i])
	}
	for i, row := range cosines {
		for j := range row {
			row[j] = row[j] / lengths[i] / lengths[j]
		}
	}
	inverse := make([][]float64, len(columns))
	for i := range inverse {
		unit := make([]float64, len(columns))
		unit[i] = 1
		inverse[i] = solve(submatrix(cosines, all, ridge), unit)
	}
	return inverse
}

// confoundedGroups groups each confounded axis with those whose estimates are correlated with its own.
func confoundedGroups(inverse [][]float64, confounded []bool, axes []int) (groups [][]int) {
	const correlated = 0.5 // the square of a correlation
	grouped := make([]bool, len(axes))
	for first := range axes {
		if grouped[first] || !confounded[first] {
			continue
		}
		grouped[first] = true
		members := []int{first}
		for next := 0; next < len(members); next++ {
			k := members[next]
			for other := range axes {
				if !grouped[other] && inverse[k][other]*inverse[k][other] > correlated*inverse[k][k]*inverse[other][other] {
					grouped[other] = true
					members = append(members, other)
				}
			}
		}
		for i, k := range members {
			members[i] = axes[k]
		}
		slices.Sort(members)
		if len(members) > 1 {
			groups = append(groups, members)
		}
	}
	return groups
}
