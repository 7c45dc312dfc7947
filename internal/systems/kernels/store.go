package kernels

import (
	"math"

	"github.com/lsd/lsd/internal/expr"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/scene"
)

// store writes the results in to into values, for the objects where when is true. It writes only the
// given part, unless that is allParts. Callers guarantee that when is true for at least one object, so
// a uniform when is true for all.
type store[T any] func(values []T, part int, to []expr.Column, when expr.Column)

func storeNumbers(values []float64, _ int, to []expr.Column, when expr.Column) {
	x := to[0]
	for i := range values {
		if when.At(i) != 0 {
			values[i] = x.At(i)
		}
	}
}

func storeBools(values []bool, _ int, to []expr.Column, when expr.Column) {
	x := to[0]
	for i := range values {
		if when.At(i) != 0 {
			values[i] = x.At(i) != 0
		}
	}
}

// storeVectors has fast paths for a uniform when, which needs no test for each object.
func storeVectors(values []geom.Vec3, part int, to []expr.Column, when expr.Column) {
	switch x := to[0]; {
	case when.Stride != 0:
		storeVectorsMasked(values, part, to, when)
	case part == 0:
		for i, j := 0, 0; i < len(values); i, j = i+1, j+x.Stride {
			values[i].X = x.Data[j]
		}
	case part == 1:
		for i, j := 0, 0; i < len(values); i, j = i+1, j+x.Stride {
			values[i].Y = x.Data[j]
		}
	case part == 2:
		for i, j := 0, 0; i < len(values); i, j = i+1, j+x.Stride {
			values[i].Z = x.Data[j]
		}
	case x.Stride == 1 && to[1].Stride == 1 && to[2].Stride == 1:
		xs, ys, zs := x.Data[:len(values)], to[1].Data[:len(values)], to[2].Data[:len(values)]
		for i := range values {
			values[i] = geom.Vec3{X: xs[i], Y: ys[i], Z: zs[i]}
		}
	default:
		storeVectorsMasked(values, part, to, when)
	}
}

func storeVectorsMasked(values []geom.Vec3, part int, to []expr.Column, when expr.Column) {
	for i := range values {
		switch {
		case when.At(i) == 0:
		case part == allParts:
			values[i] = geom.Vec3{X: to[0].At(i), Y: to[1].At(i), Z: to[2].At(i)}
		case part == 0:
			values[i].X = to[0].At(i)
		case part == 1:
			values[i].Y = to[0].At(i)
		default:
			values[i].Z = to[0].At(i)
		}
	}
}

// storeRotations normalises each rotation. A zero quaternion cannot be normalised, so it becomes NaN
// and fails the run.
func storeRotations(values []geom.Quat, part int, to []expr.Column, when expr.Column) {
	for i, q := range values {
		if when.At(i) != 0 {
			p := withResult(expr.Value{q.X, q.Y, q.Z, q.W}, part, to, i)
			if p == (expr.Value{}) {
				p[0] = math.NaN()
			}
			values[i] = geom.Quat{X: p[0], Y: p[1], Z: p[2], W: p[3]}.Canonical()
		}
	}
}

func storeColors(values []scene.Color, part int, to []expr.Column, when expr.Column) {
	for i, c := range values {
		if when.At(i) != 0 {
			p := withResult(expr.Value{float64(c.R), float64(c.G), float64(c.B), float64(c.A)}, part, to, i)
			values[i] = scene.Color{R: clampChannel(p[0]), G: clampChannel(p[1]), B: clampChannel(p[2]), A: clampChannel(p[3])}
		}
	}
}

// clampChannel clamps a finite number to [0, 1]. An infinity or a NaN is kept, so that it fails the run.
func clampChannel(x float64) float32 {
	if math.IsInf(x, 0) {
		return float32(x)
	}
	return float32(min(max(x, 0), 1))
}

// withResult returns parts with one part, or all of them, replaced by the i-th object's result.
func withResult(parts expr.Value, part int, to []expr.Column, i int) expr.Value {
	if part != allParts {
		parts[part] = to[0].At(i)
		return parts
	}
	return expr.Value{to[0].At(i), to[1].At(i), to[2].At(i), to[3].At(i)}
}
