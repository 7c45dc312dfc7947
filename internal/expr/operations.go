package expr

import (
	"math"

	"github.com/lsd/lsd/pkg/geom"
)

func truth(b bool) float64 {
	var n int
	if b {
		n = 1
	}
	return float64(n)
}

func unary(fn func(float64) float64) operation {
	return func(f *frame) {
		out, a := f.one()
		for i := range out {
			out[i] = fn(a.At(i))
		}
	}
}

func binary(fn func(a, b float64) float64) operation {
	return func(f *frame) {
		out, a, b := f.two()
		for i := range out {
			out[i] = fn(a.At(i), b.At(i))
		}
	}
}

// modulo has the sign of b, so that it wraps negative numbers too. math.Mod
// never rounds, so it has the same bits everywhere.
func modulo(a, b float64) float64 {
	r := math.Mod(a, b)
	if r != 0 && (r < 0) != (b < 0) {
		r += b
	}
	if r == 0 || r == b && !math.IsInf(b, 0) { // never −0, nor a sum that rounded to b
		return 0
	}
	return r
}

func sign(x float64) float64 {
	if math.IsNaN(x) {
		return x
	}
	return truth(x > 0) - truth(x < 0)
}

func lerp(a, b, t float64) float64 { return geom.Vec3{X: a}.Lerp(geom.Vec3{X: b}, t).X }

func (f *frame) number(k, i int) float64 { return f.in[k].At(i) }

func (f *frame) vector(k, i int) geom.Vec3 {
	return geom.Vec3{X: f.in[k].At(i), Y: f.in[k+1].At(i), Z: f.in[k+2].At(i)}
}

func (f *frame) rotation(k, i int) geom.Quat {
	return geom.Quat{X: f.in[k].At(i), Y: f.in[k+1].At(i), Z: f.in[k+2].At(i), W: f.in[k+3].At(i)}
}

// numbers, vectors and rotations make an operation of what is done for one object.
func numbers(fn func(f *frame, i int) float64) operation {
	return func(f *frame) {
		for i := range f.n {
			f.out[0].Data[i] = fn(f, i)
		}
	}
}

func vectors(fn func(f *frame, i int) geom.Vec3) operation {
	return func(f *frame) {
		x, y, z := f.out[0].Data[:f.n], f.out[1].Data[:f.n], f.out[2].Data[:f.n]
		for i := range x {
			v := fn(f, i)
			x[i], y[i], z[i] = v.X, v.Y, v.Z
		}
	}
}

func rotations(fn func(f *frame, i int) geom.Quat) operation {
	return func(f *frame) {
		x, y, z, w := f.out[0].Data[:f.n], f.out[1].Data[:f.n], f.out[2].Data[:f.n], f.out[3].Data[:f.n]
		for i := range x {
			q := fn(f, i)
			x[i], y[i], z[i], w[i] = q.X, q.Y, q.Z, q.W
		}
	}
}
