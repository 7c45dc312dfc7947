package expr

import (
	"math"

	"github.com/lsd/lsd/pkg/geom"
)

func boolToFloat(b bool) float64 {
	var n int
	if b {
		n = 1
	}
	return float64(n)
}

// unary and binary turn a scalar function into an opcode.
func unary(fn func(float64) float64) opcode {
	return func(op *boundOp) {
		out, a := op.unaryArgs()
		for i := range out {
			out[i] = fn(a.At(i))
		}
	}
}

func binary(fn func(a, b float64) float64) opcode {
	return func(op *boundOp) {
		out, a, b := op.binaryArgs()
		for i := range out {
			out[i] = fn(a.At(i), b.At(i))
		}
	}
}

// modulo is the floored remainder: it has the sign of b, so negative numbers wrap around too. math.Mod
// is exact, so it gives the same bits on every platform.
func modulo(a, b float64) float64 {
	r := math.Mod(a, b)
	if r != 0 && (r < 0) != (b < 0) {
		r += b
	}
	if r == 0 || r == b && !math.IsInf(b, 0) { // avoid −0, and r + b that has rounded up to b
		return 0
	}
	return r
}

func sign(x float64) float64 {
	if math.IsNaN(x) {
		return x
	}
	return boolToFloat(x > 0) - boolToFloat(x < 0)
}

func lerp(a, b, t float64) float64 { return geom.Vec3{X: a}.Lerp(geom.Vec3{X: b}, t).X }

// number, vector and rotation read the argument that starts at input k, for the i-th object of the batch.
func (op *boundOp) number(k, i int) float64 { return op.in[k].At(i) }

func (op *boundOp) vector(k, i int) geom.Vec3 {
	return geom.Vec3{X: op.in[k].At(i), Y: op.in[k+1].At(i), Z: op.in[k+2].At(i)}
}

func (op *boundOp) rotation(k, i int) geom.Quat {
	return geom.Quat{X: op.in[k].At(i), Y: op.in[k+1].At(i), Z: op.in[k+2].At(i), W: op.in[k+3].At(i)}
}

// numberOp, vectorOp and rotationOp turn a function that computes the i-th object's result into an opcode.
func numberOp(fn func(op *boundOp, i int) float64) opcode {
	return func(op *boundOp) {
		for i := range op.n {
			op.out[0].Data[i] = fn(op, i)
		}
	}
}

func vectorOp(fn func(op *boundOp, i int) geom.Vec3) opcode {
	return func(op *boundOp) {
		x, y, z := op.out[0].Data[:op.n], op.out[1].Data[:op.n], op.out[2].Data[:op.n]
		for i := range x {
			v := fn(op, i)
			x[i], y[i], z[i] = v.X, v.Y, v.Z
		}
	}
}

func rotationOp(fn func(op *boundOp, i int) geom.Quat) opcode {
	return func(op *boundOp) {
		x, y, z, w := op.out[0].Data[:op.n], op.out[1].Data[:op.n], op.out[2].Data[:op.n], op.out[3].Data[:op.n]
		for i := range x {
			q := fn(op, i)
			x[i], y[i], z[i], w[i] = q.X, q.Y, q.Z, q.W
		}
	}
}
