package examples_test

import (
	"bytes"
	"flag"
	"math"
	"os"
	"testing"

	"github.com/lsd/lsd/internal/formats/wav"
	"github.com/lsd/lsd/pkg/geom"
)

var writeClick = flag.Bool("write-click", false, "write clatter/click.wav anew")

// The click is 30 ms of three decaying sines, as a struck piece of hard plastic rings.
func TestTheClickIsMadeFromItsFormula(t *testing.T) {
	const path, rate, frames = "clatter/click.wav", 24_000, 720
	want := wav.Header(rate, 1, frames)
	for i := range frames {
		seconds, sum := float64(i)/rate, 0.0
		for _, mode := range []struct{ hertz, level, decay float64 }{{1150, 0.3, 0.005}, {2900, 0.45, 0.003}, {5300, 0.3, 0.002}} {
			sum += float64(mode.level * geom.Exp(-seconds/mode.decay) * geom.Sin(2*math.Pi*mode.hertz*seconds))
		}
		want = wav.AppendSample(want, sum)
	}
	if *writeClick {
		if err := os.WriteFile(path, want, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(path); err != nil || !bytes.Equal(got, want) {
		t.Errorf("%s is not what its formula gives (%v); write it with -write-click", path, err)
	}
}
