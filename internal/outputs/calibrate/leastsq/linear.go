package leastsq

import "slices"

func dot(a, b []float64) (sum float64) {
	for i, x := range a {
		sum += float64(x * b[i])
	}
	return sum
}

func sumOfSquares(v []float64) float64 { return dot(v, v) }

// slope returns (to − from) / run.
func slope(from, to []float64, run float64) []float64 {
	out := make([]float64, len(from))
	for i := range out {
		out[i] = (to[i] - from[i]) / run
	}
	return out
}

// difference returns to − from.
func difference(from, to []float64) []float64 { return slope(from, to, 1) }

// gram returns the dot product of each pair of columns.
func gram(columns [][]float64) [][]float64 {
	products := make([][]float64, len(columns))
	for i, a := range columns {
		products[i] = make([]float64, len(columns))
		for j, b := range columns[:i+1] {
			products[i][j] = dot(a, b)
			products[j][i] = products[i][j]
		}
	}
	return products
}

// submatrix returns some rows and the same columns of a matrix, with ridge added to the diagonal.
func submatrix(matrix [][]float64, indexes []int, ridge float64) [][]float64 {
	out := make([][]float64, len(indexes))
	for k, i := range indexes {
		for _, j := range indexes {
			out[k] = append(out[k], matrix[i][j])
		}
		out[k][k] += ridge
	}
	return out
}

// solve solves a positive definite system by Gaussian elimination, which needs no pivoting for one.
// It overwrites the matrix.
func solve(matrix [][]float64, rhs []float64) []float64 {
	x := slices.Clone(rhs)
	for i, pivot := range matrix {
		for j := i + 1; j < len(x); j++ {
			factor := matrix[j][i] / pivot[i]
			for k := i; k < len(x); k++ {
				matrix[j][k] -= float64(factor * pivot[k])
			}
			x[j] -= float64(factor * x[i])
		}
	}
	for i := len(x) - 1; i >= 0; i-- {
		x[i] = (x[i] - dot(matrix[i][i+1:], x[i+1:])) / matrix[i][i]
	}
	return x
}
