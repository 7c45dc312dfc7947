package leastsq

import (
	"math"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// series returns the function whose errors are a model's at 200 times from 0 to 1, less those at the
// truth and some noise.
func series(model func(p []float64, t float64) float64, truth []float64, noise float64) Function {
	random := rand.New(rand.NewPCG(math.Float64bits(truth[0]), 1))
	measured := make([]float64, 200)
	for i := range measured {
		measured[i] = model(truth, float64(i)/200) + noise*random.NormFloat64()
	}
	return func(p []float64) []float64 {
		errors := make([]float64, len(measured))
		for i := range errors {
			errors[i] = model(p, float64(i)/200) - measured[i]
		}
		return errors
	}
}

func minimize(t *testing.T, f Function, dimensions int) Solution {
	t.Helper()
	s, found := Minimize(func(p []float64) []float64 {
		if slices.ContainsFunc(p, func(u float64) bool { return !(u >= 0 && u <= 1) }) {
			t.Errorf("%v is outside the cube", p)
		}
		return f(p)
	}, slices.Repeat([]float64{0.5}, dimensions))
	if !found {
		t.Fatal("no solution")
	}
	return s
}

func expectNear(t *testing.T, s Solution, want []float64, within float64) {
	t.Helper()
	if distance(s.Point, want) > within || !s.Converged {
		t.Errorf("found %v (converged: %v), want %v", s.Point, s.Converged, want)
	}
}

func line(p []float64, t float64) float64 { return p[0] + p[1]*t }

func TestFindsTheFrequencyOfALongOscillation(t *testing.T) {
	// It has from 2 to 30 periods, so the cost has dozens of local minima.
	ringing := func(p []float64, t float64) float64 {
		return (0.5 + p[2]) * math.Exp(-3*p[1]*t) * math.Cos(2*math.Pi*2*math.Pow(15, p[0])*t)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		truth := []float64{random.Float64(), random.Float64(), random.Float64()}
		expectNear(t, minimize(t, series(ringing, truth, 0.002), 3), truth, 0.01)
	}
}

func TestFollowsRosenbrocksValley(t *testing.T) {
	var calls atomic.Int64
	s := minimize(t, func(p []float64) []float64 {
		calls.Add(1)
		x, y := 4*p[0]-2, 4*p[1]-2
		return []float64{10 * (y - x*x), 1 - x}
	}, 2)
	expectNear(t, s, []float64{0.75, 0.75}, 1e-6)
	if calls.Load() > 200 {
		t.Errorf("%d evaluations", calls.Load())
	}
}

func TestFitsManyParameters(t *testing.T) {
	harmonics := func(p []float64, t float64) (sum float64) {
		for k, u := range p {
			sum += math.Exp(u) * math.Cos(math.Pi*float64(k)*t)
		}
		return sum
	}
	truth := halton(77, 32)
	expectNear(t, minimize(t, series(harmonics, truth, 0), 32), truth, 1e-5)
}

func TestFitsTheOtherAxesAtABound(t *testing.T) {
	// With the slope held at 1 in place of 2, the best offset rises by the mean of t.
	expectNear(t, minimize(t, series(line, []float64{0.1, 2}, 0), 2), []float64{0.1 + 199.0/400, 1}, 1e-5)
}

func TestSeesPastRoughness(t *testing.T) {
	stairs := func(p []float64, t float64) float64 { return math.Round(p[0]*200) / 200 * t }
	expectNear(t, minimize(t, series(stairs, []float64{0.415}, 0), 1), []float64{0.415}, 0.0026)
}

func TestAvoidsPointsThatFailOrEndEarly(t *testing.T) {
	truth := []float64{0.299, 0.7}
	f := series(line, truth, 0.001)
	s := minimize(t, func(p []float64) []float64 {
		switch {
		case p[1] < 0.6: // as the guess does
			return []float64{0}
		case p[0] > 0.3:
			return nil
		}
		return f(p)
	}, 2)
	expectNear(t, s, truth, 0.001)
	if _, found := Minimize(func([]float64) []float64 { return nil }, truth); found {
		t.Error("a function that always fails has a solution")
	}
}

func TestStandardErrorsAreThoseOfLinearRegression(t *testing.T) {
	const noise = 0.01
	f := series(line, []float64{0.4, 0.6}, noise)
	d := Diagnose(f, minimize(t, f, 2), 0)
	// For n times spread evenly over 0 to 1, they are σ√(4/n) and σ√(12/n).
	for i, want := range []float64{noise * math.Sqrt(4.0/200), noise * math.Sqrt(12.0/200)} {
		if got := d.StandardErrors[i]; !(math.Abs(got/want-1) < 0.15) {
			t.Errorf("axis %d: %g, want %g", i, got, want)
		}
	}
}

func TestDiagnosesEachAxis(t *testing.T) {
	model := func(p []float64, t float64) float64 {
		return (1+p[0])*(1+p[3])*t + p[1] + 1e-9*p[2]*t*t + (p[4]-2*p[5])*math.Sin(9*t) + max(p[6], 0.9)*math.Cos(20*t)
	}
	for _, noise := range []float64{0, 0.01} {
		truth := slices.Repeat([]float64{0.45}, 7)
		f := series(model, truth, noise)
		d := Diagnose(f, Solution{Point: truth, Errors: f(truth)}, 1e-6)
		var determined []bool
		for _, e := range d.StandardErrors {
			determined = append(determined, !math.IsInf(e, 0))
		}
		if diff := cmp.Diff([][]bool{{2: true, 6: false}, {1: true, 6: false}}, [][]bool{d.NoEffect, determined}); diff != "" {
			t.Errorf("noise %g: no effect, and determined: %s", noise, diff)
		}
		if diff := cmp.Diff([][]int{{0, 3}, {4, 5}}, d.Confounded); diff != "" {
			t.Errorf("noise %g: confounded: %s", noise, diff)
		}
	}
}
