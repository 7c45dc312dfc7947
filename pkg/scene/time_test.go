package scene_test

import (
	"encoding/json"
	"math/big"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/lsd/lsd/pkg/scene"
)

func TestTimesInTicks(t *testing.T) {
	for _, c := range []struct {
		text        string
		rate        scene.Rate
		floor, ceil int64
	}{
		{"0.07s", 100, 7, 7},
		{"0.29s", 100, 29, 29},
		{"0.070001s", 100, 7, 7},
		{"0.069999s", 100, 7, 7},
		{"0.070001001s", 100, 7, 8},
		{"0.069998999s", 100, 6, 7},
		{"0.016667s", 60, 1, 1},
		{"25ms", 60, 1, 2},
		{"0s", scene.MaxRate, 0, 0},
		{" 1 h 30m ", 60, 324_000, 324_000},
		{"120", 7, 120, 120},
		{"2000000h", scene.MaxRate, scene.MaxTicks, scene.MaxTicks},
	} {
		m := must(scene.ParseMoment(c.text))
		if m.Floor(c.rate) != c.floor || m.Ceil(c.rate) != c.ceil {
			t.Errorf("%s at %d Hz is from tick %d to %d, want %d to %d", c.text, c.rate, m.Floor(c.rate), m.Ceil(c.rate), c.floor, c.ceil)
		}
	}
	for _, text := range []string{"", "2.5", "-1", "-1s", "1 5s", "1 .5s", "soon", "4398046511105"} {
		_, err := scene.ParseMoment(text)
		wantFaults(t, err, "")
	}
}

func TestSecondsSnapToTheSameTicks(t *testing.T) {
	for seconds, want := range map[scene.Seconds]float64{0.07: 7, 0.070001: 7, 0.069999: 7, 12.340001: 1234, -0.07: -7, 0.125: 12.5} {
		same(t, want, scene.Rate(100).Ticks(seconds))
	}
	if got := scene.Rate(100).Ticks(0.070001001); got <= 7 {
		t.Errorf("a time over 1 µs from its tick became %v", got)
	}
}

func TestClockIsExact(t *testing.T) {
	same(t, 3_600_000_000, scene.Rate(60).Micros(216_000))
	same(t, 16_666, scene.Rate(60).Micros(1))
	rapid.Check(t, func(t *rapid.T) {
		rate := scene.Rate(rapid.IntRange(1, scene.MaxRate).Draw(t, "rate"))
		over := func(a, b, c int64) int64 { // ⌊a × b / c⌋
			product := new(big.Int).Mul(big.NewInt(a), big.NewInt(b))
			return product.Div(product, big.NewInt(c)).Int64()
		}
		nanos, ticks := rapid.Int64Range(0, 9e18).Draw(t, "nanos"), rapid.Int64Range(0, scene.MaxTicks).Draw(t, "ticks")
		want := []int64{over(nanos+1000, int64(rate), 1e9), -over(1000-nanos, int64(rate), 1e9), over(ticks, 1e6, int64(rate))}
		if diff := difference(want, []int64{rate.Floor(time.Duration(nanos)), rate.Ceil(time.Duration(nanos)), rate.Micros(ticks)}); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestWindows(t *testing.T) {
	var w scene.Window
	const text = `{"start":"25ms","end":"4"}`
	if err := json.Unmarshal([]byte(text), &w); err != nil {
		t.Fatal(err)
	}
	same(t, text, string(must(json.Marshal(w))))
	same(t, "{}", string(must(json.Marshal(scene.Window{}))))
	for tick, want := range []bool{false, false, true, true, false} {
		same(t, want, w.Ticks(60).Contains(int64(tick)))
	}
	f := withCrate("  - {movers: [], window: {start: 0.1s, end: 0.2s}}")
	f.build(t, ".")
	_, err := f.try(".", "rate=1")
	wantFaults(t, err, "scene.yaml:3: the window of move holds no tick")
}
