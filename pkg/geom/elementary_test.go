package geom_test

import (
	"flag"
	"math"
	"math/big"
	"testing"

	"github.com/lsd/lsd/pkg/geom"
)

var samples = flag.Int("samples", 2000, "inputs on which to compare each function with math/big")

// elementary is a function under test. Those of one argument ignore the second.
type elementary struct {
	name   string
	got    func(x, y float64) float64
	std    func(x, y float64) float64
	want   func(x, y float64) *big.Float
	draw   func(*sampler) (x, y float64)
	maxULP float64
}

func unary[T any](f func(float64) T) func(x, y float64) T {
	return func(x, _ float64) T { return f(x) }
}

func elementaries() []elementary {
	ref := newReference()
	return []elementary{
		{"Sin", unary(geom.Sin), unary(math.Sin), unary(ref.sin), (*sampler).angle, 0.85},
		{"Cos", unary(geom.Cos), unary(math.Cos), unary(ref.cos), (*sampler).angle, 0.85},
		{"Tan", unary(geom.Tan), unary(math.Tan), unary(ref.tan), (*sampler).angle, 0.75},
		{"Asin", unary(geom.Asin), unary(math.Asin), unary(ref.asin), (*sampler).sine, 0.52},
		{"Acos", unary(geom.Acos), unary(math.Acos), unary(ref.acos), (*sampler).sine, 0.52},
		{"Atan", unary(geom.Atan), unary(math.Atan), unary(ref.atan), (*sampler).slope, 0.52},
		{"Atan2", geom.Atan2, math.Atan2, ref.atan2, (*sampler).point, 0.52},
		{"Exp", unary(geom.Exp), unary(math.Exp), unary(ref.exp), (*sampler).exponent, 0.7},
		{"ExpSubnormal", unary(geom.Exp), unary(math.Exp), unary(ref.exp), (*sampler).subnormalExponent, 0.85},
		{"Log", unary(geom.Log), unary(math.Log), unary(ref.log), (*sampler).positive, 0.55},
		{"Pow", geom.Pow, math.Pow, ref.pow, (*sampler).power, 0.7},
		{"PowSubnormal", geom.Pow, math.Pow, ref.pow, (*sampler).subnormalPower, 0.85},
	}
}

func TestAccuracy(t *testing.T) {
	for _, f := range elementaries() {
		t.Run(f.name, func(t *testing.T) {
			var s sampler
			var worst, worstX, worstY float64
			for range *samples {
				x, y := f.draw(&s)
				if e := ulps(f.got(x, y), f.want(x, y)); e > worst {
					worst, worstX, worstY = e, x, y
				}
			}
			t.Logf("worst error %.3f ULP, at (%x, %x)", worst, worstX, worstY)
			if worst > f.maxULP {
				t.Errorf("the documented bound is %v ULP", f.maxULP)
			}
		})
	}
}

func TestEveryExponentIsReduced(t *testing.T) {
	ref := newReference()
	// The first is the float64 nearest of all to a multiple of π/2.
	angles := []float64{6381956970095103 * 0x1p797, math.MaxFloat64, math.Pi / 2, math.Pi, 0x1p20, 1e22}
	// Below 2²⁰, these are the nearest to a multiple of π/2 for their size.
	angles = append(angles, 0x1.39c6fd67805a7p+18, 0x1.39c6fd67805a7p+19, 0x1.a9adcc7f96cf0p+19, 0x1.93c05c9ed3cbcp+18)
	var s sampler
	for e := -1; e <= 1023; e++ {
		angles = append(angles, s.binade(e, e))
	}
	for _, x := range angles {
		sin, cos := geom.Sincos(x)
		if e := max(ulps(sin, ref.sin(x)), ulps(cos, ref.cos(x))); e > 0.85 {
			t.Errorf("Sincos(%x) is off by %.3g ULP", x, e)
		}
	}
}

func sameBits(a, b float64) bool { return math.Float64bits(a) == math.Float64bits(b) }

// specials returns the values at which functions change their rules, in both signs.
func specials() []float64 {
	values := []float64{
		0, math.SmallestNonzeroFloat64, 0.5, 1, 1.5, 2, 3, 4, 1<<53 - 1, 1 << 53, 1e200,
		math.MaxFloat64, math.Inf(1), math.Float64frombits(0x7ff8000000000123),
	}
	for _, x := range values {
		values = append(values, math.Copysign(x, -1))
	}
	return values
}

func TestSpecialCasesAreThoseOfPackageMath(t *testing.T) {
	ordinary := func(x float64) bool { return x != 0 && math.Abs(x) <= math.MaxFloat64 }
	for _, f := range elementaries() {
		binary := f.name == "Atan2" || f.name[:3] == "Pow"
		for _, x := range specials() {
			for _, y := range specials() {
				got, want := f.got(x, y), f.std(x, y)
				switch {
				case math.IsNaN(want):
					want = math.Float64frombits(0x7ff8000000000000)
				case ordinary(want) && ordinary(x) && (!binary || ordinary(y)):
					if !ordinary(got) {
						t.Errorf("%s(%v, %v) = %v, want about %v", f.name, x, y, got, want)
					}
					continue
				}
				if !sameBits(got, want) {
					t.Errorf("%s(%v, %v) = %v (%#x), want %v", f.name, x, y, got, math.Float64bits(got), want)
				}
			}
		}
	}
}

func TestSincosIsSinAndCos(t *testing.T) {
	var s sampler
	angles := specials()
	for range 20000 {
		x, _ := s.angle()
		angles = append(angles, x)
	}
	for _, x := range angles {
		if sin, cos := geom.Sincos(x); !sameBits(sin, geom.Sin(x)) || !sameBits(cos, geom.Cos(x)) {
			t.Fatalf("Sincos(%x) = %x, %x, want %x, %x", x, sin, cos, geom.Sin(x), geom.Cos(x))
		}
	}
}

func TestPowIsExactWhereItCanBe(t *testing.T) {
	for base := -200.0; base <= 200; base++ {
		for n, want := 1.0, base; n < 60 && math.Abs(want) < 1<<53; n, want = n+1, want*base {
			if got := geom.Pow(base, n); got != want {
				t.Errorf("Pow(%v, %v) = %v, want %v", base, n, got, want)
			}
		}
	}
	for n := -1074; n <= 1024; n++ {
		if got, want := geom.Pow(2, float64(n)), math.Ldexp(1, n); got != want {
			t.Errorf("Pow(2, %d) = %v, want %v", n, got, want)
		}
	}
}

func BenchmarkElementary(b *testing.B) {
	var s sampler
	var inputs [1024]float64
	for i := range inputs {
		inputs[i] = s.between(0, 1)
	}
	for _, f := range elementaries() {
		if f.name == "ExpSubnormal" || f.name == "PowSubnormal" {
			continue
		}
		run := func(fn func(x, y float64) float64) func(*testing.B) {
			return func(b *testing.B) {
				for i := 0; b.Loop(); i++ {
					fn(inputs[i%len(inputs)], 0.7)
				}
			}
		}
		b.Run(f.name+"/geom", run(f.got))
		b.Run(f.name+"/math", run(f.std))
	}
}
