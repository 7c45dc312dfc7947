package expr

import "math"

// This file has the cheap opcodes. Each has its own loop, and advances through
// its inputs by adding their strides. A function call or an index multiplication
// for each object would cost more than the arithmetic itself.

func (op *boundOp) unaryArgs() (out []float64, a Column) { return op.out[0].Data[:op.n], *op.in[0] }

func (op *boundOp) binaryArgs() (out []float64, a, b Column) {
	return op.out[0].Data[:op.n], *op.in[0], *op.in[1]
}

func add(op *boundOp) {
	out, a, b := op.binaryArgs()
	for i, j, k := 0, 0, 0; i < len(out); i, j, k = i+1, j+a.Stride, k+b.Stride {
		out[i] = a.Data[j] + b.Data[k]
	}
}

func subtract(op *boundOp) {
	out, a, b := op.binaryArgs()
	for i, j, k := 0, 0, 0; i < len(out); i, j, k = i+1, j+a.Stride, k+b.Stride {
		out[i] = a.Data[j] - b.Data[k]
	}
}

func multiply(op *boundOp) {
	out, a, b := op.binaryArgs()
	for i, j, k := 0, 0, 0; i < len(out); i, j, k = i+1, j+a.Stride, k+b.Stride {
		out[i] = a.Data[j] * b.Data[k]
	}
}

func divide(op *boundOp) {
	out, a, b := op.binaryArgs()
	for i, j, k := 0, 0, 0; i < len(out); i, j, k = i+1, j+a.Stride, k+b.Stride {
		out[i] = a.Data[j] / b.Data[k]
	}
}

func minimum(op *boundOp) {
	out, a, b := op.binaryArgs()
	for i, j, k := 0, 0, 0; i < len(out); i, j, k = i+1, j+a.Stride, k+b.Stride {
		out[i] = min(a.Data[j], b.Data[k])
	}
}

func maximum(op *boundOp) {
	out, a, b := op.binaryArgs()
	for i, j, k := 0, 0, 0; i < len(out); i, j, k = i+1, j+a.Stride, k+b.Stride {
		out[i] = max(a.Data[j], b.Data[k])
	}
}

func less(op *boundOp) {
	out, a, b := op.binaryArgs()
	for i, j, k := 0, 0, 0; i < len(out); i, j, k = i+1, j+a.Stride, k+b.Stride {
		out[i] = boolToFloat(a.Data[j] < b.Data[k])
	}
}

func lessOrEqual(op *boundOp) {
	out, a, b := op.binaryArgs()
	for i, j, k := 0, 0, 0; i < len(out); i, j, k = i+1, j+a.Stride, k+b.Stride {
		out[i] = boolToFloat(a.Data[j] <= b.Data[k])
	}
}

func equal(op *boundOp) {
	out, a, b := op.binaryArgs()
	for i, j, k := 0, 0, 0; i < len(out); i, j, k = i+1, j+a.Stride, k+b.Stride {
		out[i] = boolToFloat(a.Data[j] == b.Data[k])
	}
}

func negate(op *boundOp) {
	out, a := op.unaryArgs()
	for i, j := 0, 0; i < len(out); i, j = i+1, j+a.Stride {
		out[i] = -a.Data[j]
	}
}

func absolute(op *boundOp) {
	out, a := op.unaryArgs()
	for i, j := 0, 0; i < len(out); i, j = i+1, j+a.Stride {
		out[i] = math.Abs(a.Data[j])
	}
}

func squareRoot(op *boundOp) {
	out, a := op.unaryArgs()
	for i, j := 0, 0; i < len(out); i, j = i+1, j+a.Stride {
		out[i] = math.Sqrt(a.Data[j])
	}
}

// addScaled computes a·factor + b, where factor is uniform.
func addScaled(op *boundOp) {
	out, a, b := op.binaryArgs()
	factor := op.in[2].Data[0]
	for i, j, k := 0, 0, 0; i < len(out); i, j, k = i+1, j+a.Stride, k+b.Stride {
		out[i] = float64(a.Data[j]*factor) + b.Data[k]
	}
}

// addScaledVectors is addScaled for the three parts of a and of b.
func addScaledVectors(op *boundOp) {
	x, y, z, factor := op.out[0].Data[:op.n], op.out[1].Data[:op.n], op.out[2].Data[:op.n], op.in[6].Data[0]
	if !op.interleaved(0) || !op.interleaved(3) {
		for part, out := range [...][]float64{x, y, z} {
			a, b := *op.in[part], *op.in[3+part]
			for i, j, k := 0, 0, 0; i < len(out); i, j, k = i+1, j+a.Stride, k+b.Stride {
				out[i] = float64(a.Data[j]*factor) + b.Data[k]
			}
		}
		return
	}
	a, b := op.in[0].Data[:3*op.n], op.in[3].Data[:3*op.n]
	for i, j := 0, 0; i < len(x) && j < len(a)-2; i, j = i+1, j+3 {
		x[i], y[i], z[i] = float64(a[j]*factor)+b[j], float64(a[j+1]*factor)+b[j+1], float64(a[j+2]*factor)+b[j+2]
	}
}

// interleaved reports whether inputs k, k+1 and k+2 are the x, y and z of one array of vectors.
func (op *boundOp) interleaved(k int) bool {
	x := op.in[k]
	return x.Stride == 3 && len(x.Data) >= 3*op.n && &x.Data[1] == &op.in[k+1].Data[0] && &x.Data[2] == &op.in[k+2].Data[0]
}

// addSquare computes a² + b.
func addSquare(op *boundOp) {
	out, a, b := op.binaryArgs()
	for i, j, k := 0, 0, 0; i < len(out); i, j, k = i+1, j+a.Stride, k+b.Stride {
		out[i] = float64(a.Data[j]*a.Data[j]) + b.Data[k]
	}
}

// addSquares computes a² + b².
func addSquares(op *boundOp) {
	out, a, b := op.binaryArgs()
	for i, j, k := 0, 0, 0; i < len(out); i, j, k = i+1, j+a.Stride, k+b.Stride {
		out[i] = float64(a.Data[j]*a.Data[j]) + float64(b.Data[k]*b.Data[k])
	}
}

// clampUniform clamps its first input between two uniform bounds.
func clampUniform(op *boundOp) {
	out, a := op.unaryArgs()
	lo, hi := op.in[1].Data[0], op.in[2].Data[0]
	for i, j := 0, 0; i < len(out); i, j = i+1, j+a.Stride {
		out[i] = min(max(a.Data[j], lo), hi)
	}
}

// selectValue is the operator ?:. It picks its second input where the first is true, and its third elsewhere.
func selectValue(op *boundOp) {
	out, when, a := op.binaryArgs()
	b := *op.in[2]
	for i := range out {
		x, y := math.Float64bits(a.At(i)), math.Float64bits(b.At(i))
		if when.At(i) == 0 { // on integers this compiles to a conditional move
			x = y
		}
		out[i] = math.Float64frombits(x)
	}
}
