package expr_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/lsd/lsd/pkg/geom"
)

// formula is an expression of an object's position, together with the equivalent Go function.
type formula[T any] struct {
	text string
	eval func(geom.Vec3) T
}

// generator makes random formulas.
type generator struct{ *rand.Rand }

func join[A, B, R any](format string, a formula[A], b formula[B], fn func(A, B) R) formula[R] {
	return formula[R]{fmt.Sprintf(format, a.text, b.text), func(p geom.Vec3) R { return fn(a.eval(p), b.eval(p)) }}
}

func (g generator) number(depth int) formula[float64] {
	if depth == 0 {
		x := float64(g.IntN(40)) / 7
		return []formula[float64]{
			{fmt.Sprint(x), func(geom.Vec3) float64 { return x }},
			{"time", func(geom.Vec3) float64 { return 1.0 / 60 }},
			{"position.y", func(p geom.Vec3) float64 { return p.Y }},
		}[g.IntN(3)]
	}
	if kind := g.IntN(8); kind < 2 {
		a, b := g.vector(depth-1), g.vector(depth-1)
		return []formula[float64]{
			join("dot(%s, %s)", a, b, geom.Vec3.Dot),
			join("distance(%s, %s)", a, b, func(a, b geom.Vec3) float64 { return a.Sub(b).Len() }),
		}[kind]
	}
	a, b := g.number(depth-1), g.number(g.IntN(depth))
	return []formula[float64]{
		join("(%s + %s)", a, b, func(a, b float64) float64 { return a + b }),
		join("(%s - %s)", a, b, func(a, b float64) float64 { return a - b }),
		join("(%s * %s)", a, b, func(a, b float64) float64 { return float64(a * b) }),
		join("(%s / %s)", a, b, func(a, b float64) float64 { return a / b }),
		join("atan2(%s, cos(%s))", a, b, func(a, b float64) float64 { return geom.Atan2(a, geom.Cos(b)) }),
		join("(%s^2 + %s^2)", a, b, func(a, b float64) float64 { return float64(a*a) + float64(b*b) }),
		join("clamp(%s - 3*%s, -1, time)", a, b, func(a, b float64) float64 { return min(max(a-float64(3*b), -1), 1.0/60) }),
		join("max(%s^2, -%s)", a, b, func(a, b float64) float64 { return max(geom.Pow(a, 2), -b) }),
		join("(let b = %[2]s; let a = %[1]s; a < b ? a*b + a : abs(b))", a, b, func(a, b float64) float64 {
			if a < b {
				return float64(a*b) + a
			}
			return math.Abs(b)
		}),
	}[g.IntN(9)]
}

func (g generator) vector(depth int) formula[geom.Vec3] {
	if depth == 0 {
		return formula[geom.Vec3]{"position", func(p geom.Vec3) geom.Vec3 { return p }}
	}
	a, b, x := g.vector(depth-1), g.vector(g.IntN(depth)), g.number(depth-1)
	turn := join("axis_angle(%s, %s)", b, x, geom.AxisAngle)
	return []formula[geom.Vec3]{
		join("(%s + %s)", a, b, geom.Vec3.Add), join("cross(%s, %s)", a, b, geom.Vec3.Cross), join("(%s * %s)", a, x, geom.Vec3.Scale),
		join("(%s + %s*time)", a, b, func(a, b geom.Vec3) geom.Vec3 { return a.AddScaled(b, 1.0/60) }),
		join("lerp(%s, %s, 0.3)", a, b, func(a, b geom.Vec3) geom.Vec3 { return a.Lerp(b, 0.3) }),
		join("(%s * %s)", turn, a, geom.Quat.Rotate),
		join("(inverse(%s) * rotation * unit(%s))", turn, a, func(q geom.Quat, v geom.Vec3) geom.Vec3 { return q.Conj().Mul(geom.Identity()).Rotate(v.Unit()) }),
	}[g.IntN(7)]
}

func TestRandomFormulasMatchGoBitForBit(t *testing.T) {
	g := generator{rand.New(rand.NewPCG(1, 2))}
	manifest := sceneOfObjects(140, func(int) geom.Vec3 { return geom.Vec3{X: g.NormFloat64(), Y: g.NormFloat64(), Z: g.NormFloat64()} })
	for range 150 {
		f := g.vector(1 + g.IntN(5))
		p, w := loadProbe(t, manifest, "*", f.text)
		for i, at := range w.To(1).Frame().Positions() {
			if want := f.eval(at); fmt.Sprint(p.results[i]) != fmt.Sprint(v{want.X, want.Y, want.Z}) {
				t.Fatalf("%s at %v gives %v, want %v", f.text, at, p.results[i], want)
			}
		}
	}
}
