package expr

import "math"

// The loops of the cheap operations are written out, and step through their
// inputs by adding: a call or a multiplication for each object would cost more
// than the arithmetic.

func (f *frame) one() (out []float64, a Column) { return f.out[0].Data[:f.n], *f.in[0] }

func (f *frame) two() (out []float64, a, b Column) { return f.out[0].Data[:f.n], *f.in[0], *f.in[1] }

func add(f *frame) {
	out, a, b := f.two()
	for i, j, k := 0, 0, 0; i < len(out); i, j, k = i+1, j+a.Step, k+b.Step {
		out[i] = a.Data[j] + b.Data[k]
	}
}

func subtract(f *frame) {
	out, a, b := f.two()
	for i, j, k := 0, 0, 0; i < len(out); i, j, k = i+1, j+a.Step, k+b.Step {
		out[i] = a.Data[j] - b.Data[k]
	}
}

func multiply(f *frame) {
	out, a, b := f.two()
	for i, j, k := 0, 0, 0; i < len(out); i, j, k = i+1, j+a.Step, k+b.Step {
		out[i] = a.Data[j] * b.Data[k]
	}
}

func divide(f *frame) {
	out, a, b := f.two()
	for i, j, k := 0, 0, 0; i < len(out); i, j, k = i+1, j+a.Step, k+b.Step {
		out[i] = a.Data[j] / b.Data[k]
	}
}

func least(f *frame) {
	out, a, b := f.two()
	for i, j, k := 0, 0, 0; i < len(out); i, j, k = i+1, j+a.Step, k+b.Step {
		out[i] = min(a.Data[j], b.Data[k])
	}
}

func greatest(f *frame) {
	out, a, b := f.two()
	for i, j, k := 0, 0, 0; i < len(out); i, j, k = i+1, j+a.Step, k+b.Step {
		out[i] = max(a.Data[j], b.Data[k])
	}
}

func less(f *frame) {
	out, a, b := f.two()
	for i, j, k := 0, 0, 0; i < len(out); i, j, k = i+1, j+a.Step, k+b.Step {
		out[i] = truth(a.Data[j] < b.Data[k])
	}
}

func atMost(f *frame) {
	out, a, b := f.two()
	for i, j, k := 0, 0, 0; i < len(out); i, j, k = i+1, j+a.Step, k+b.Step {
		out[i] = truth(a.Data[j] <= b.Data[k])
	}
}

func equal(f *frame) {
	out, a, b := f.two()
	for i, j, k := 0, 0, 0; i < len(out); i, j, k = i+1, j+a.Step, k+b.Step {
		out[i] = truth(a.Data[j] == b.Data[k])
	}
}

func negate(f *frame) {
	out, a := f.one()
	for i, j := 0, 0; i < len(out); i, j = i+1, j+a.Step {
		out[i] = -a.Data[j]
	}
}

func absolute(f *frame) {
	out, a := f.one()
	for i, j := 0, 0; i < len(out); i, j = i+1, j+a.Step {
		out[i] = math.Abs(a.Data[j])
	}
}

func root(f *frame) {
	out, a := f.one()
	for i, j := 0, 0; i < len(out); i, j = i+1, j+a.Step {
		out[i] = math.Sqrt(a.Data[j])
	}
}

// addScaled gives a·factor + b, for a factor that all objects share.
func addScaled(f *frame) {
	out, a, b := f.two()
	factor := f.in[2].Data[0]
	for i, j, k := 0, 0, 0; i < len(out); i, j, k = i+1, j+a.Step, k+b.Step {
		out[i] = float64(a.Data[j]*factor) + b.Data[k]
	}
}

// addScaledVectors is addScaled for the three parts of a and of b.
func addScaledVectors(f *frame) {
	x, y, z, factor := f.out[0].Data[:f.n], f.out[1].Data[:f.n], f.out[2].Data[:f.n], f.in[6].Data[0]
	if !f.packed(0) || !f.packed(3) {
		for part, out := range [...][]float64{x, y, z} {
			a, b := *f.in[part], *f.in[3+part]
			for i, j, k := 0, 0, 0; i < len(out); i, j, k = i+1, j+a.Step, k+b.Step {
				out[i] = float64(a.Data[j]*factor) + b.Data[k]
			}
		}
		return
	}
	a, b := f.in[0].Data[:3*f.n], f.in[3].Data[:3*f.n]
	for i, j := 0, 0; i < len(x) && j < len(a)-2; i, j = i+1, j+3 {
		x[i], y[i], z[i] = float64(a[j]*factor)+b[j], float64(a[j+1]*factor)+b[j+1], float64(a[j+2]*factor)+b[j+2]
	}
}

// packed reports whether three inputs from the k-th are a field of vectors, in order.
func (f *frame) packed(k int) bool {
	x := f.in[k]
	return x.Step == 3 && len(x.Data) >= 3*f.n && &x.Data[1] == &f.in[k+1].Data[0] && &x.Data[2] == &f.in[k+2].Data[0]
}

// addSquare gives a² + b.
func addSquare(f *frame) {
	out, a, b := f.two()
	for i, j, k := 0, 0, 0; i < len(out); i, j, k = i+1, j+a.Step, k+b.Step {
		out[i] = float64(a.Data[j]*a.Data[j]) + b.Data[k]
	}
}

// addSquares gives a² + b².
func addSquares(f *frame) {
	out, a, b := f.two()
	for i, j, k := 0, 0, 0; i < len(out); i, j, k = i+1, j+a.Step, k+b.Step {
		out[i] = float64(a.Data[j]*a.Data[j]) + float64(b.Data[k]*b.Data[k])
	}
}

// confine clamps to bounds that all objects share.
func confine(f *frame) {
	out, a := f.one()
	lo, hi := f.in[1].Data[0], f.in[2].Data[0]
	for i, j := 0, 0; i < len(out); i, j = i+1, j+a.Step {
		out[i] = min(max(a.Data[j], lo), hi)
	}
}

// choose gives its second input where the first is true, and otherwise its third.
func choose(f *frame) {
	out, when, a := f.two()
	b := *f.in[2]
	for i := range out {
		x, y := math.Float64bits(a.At(i)), math.Float64bits(b.At(i))
		if when.At(i) == 0 { // on integers this needs no branch
			x = y
		}
		out[i] = math.Float64frombits(x)
	}
}
