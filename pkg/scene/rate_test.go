package scene_test

import (
	"math"
	"math/big"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/lsd/lsd/pkg/scene"
)

func TestStepsHaveOneRateEach(t *testing.T) {
	for step, want := range map[time.Duration]scene.Rate{
		20 * time.Millisecond: 50, time.Second: 1, 10 * time.Microsecond: scene.MaxRate, 9999: 0, 0: 0, -time.Second: 0, time.Hour + 1: 0,
	} {
		if got := scene.RateOfStep(step); got != want {
			t.Errorf("a step of %v has the rate %d, expected %d", step, got, want)
		}
	}
	for _, r := range []scene.Rate{-1, -20_000_000, math.MinInt} {
		if r.Valid() {
			t.Errorf("the rate %d is valid, and no step has it", r)
		}
	}
}

func TestClockOfAStepIsExact(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		step := time.Duration(rapid.Int64Range(10_000, int64(time.Hour)).Draw(t, "step"))
		r := scene.RateOfStep(step)
		tick := rapid.Int64Range(0, scene.MaxTicks).Draw(t, "tick")
		micros := new(big.Int).Mul(big.NewInt(tick), big.NewInt(int64(step)))
		if micros.Div(micros, big.NewInt(1000)); !micros.IsInt64() {
			micros.SetInt64(math.MaxInt64)
		}
		if !r.Valid() || r.Micros(tick) != micros.Int64() {
			t.Fatalf("tick %d is at %d µs, expected %d", tick, r.Micros(tick), micros)
		}
		tick %= 1_000_000
		at := time.Duration(tick) * step
		if r.Floor(at) != tick || r.Ceil(at) != tick || r.Floor(at+step/2) != tick || r.Ceil(at+step/2) != tick+1 || r.Nanos(tick) != int64(at) {
			t.Fatalf("%v is not tick %d", at, tick)
		}
		if want, _ := big.NewRat(int64(step), 1e9).Float64(); r.Seconds(1) != want {
			t.Fatalf("a tick lasts %v s, expected %v", r.Seconds(1), want)
		}
	})
}
