package runtime_test

import (
	"testing"

	"github.com/lsd/lsd/pkg/runtime"
)

// splitMix is the start of the sequence that SplitMix64 is published with, for the seed 1234567.
func splitMix() []uint64 {
	return []uint64{6457827717110365317, 3203168211198807973, 9817491932198370423, 4593380528125082431, 16408922859458223821}
}

func TestRandomIsSplitMix64(t *testing.T) {
	r := runtime.NewRandom(1234567)
	for _, want := range splitMix() {
		equal(t, "number", r.Uint64(), want)
	}
	r = runtime.NewRandom(987654321)
	counts := make([]int, 5)
	for range 100_000 {
		counts[int(r.Float64()*5)]++
	}
	equal(t, "the published counts of 100,000 floats in five bins", counts, []int{20027, 19892, 20073, 19978, 20030})
}

func TestRandomRanges(t *testing.T) {
	// As fractions of 2⁶⁴ the first four numbers are 0.350, 0.174, 0.532 and 0.249.
	r := runtime.NewRandom(1234567)
	equal(t, "whole numbers", []int{r.IntN(1000), r.IntN(1)}, []int{350, 0})
	if x := r.Between(-10, 10); x < 0.644 || x > 0.645 {
		t.Errorf("got %v, want 0.644…", x)
	}
	equal(t, "split", r.Split(), runtime.NewRandom(splitMix()[3]))
	wantPanic(t, "positive", func() { r.IntN(0) })
}

func TestRandomIsState(t *testing.T) {
	var drawn []uint64
	w := testScene{}.load(t, system("dice", func(l *runtime.Loader) {
		random := runtime.PerWorld(l, "random", runtime.NewRandom(1234567))
		on(l, runtime.Step, func(t *runtime.Tick) { drawn = append(drawn, random.Write(t).Uint64()) })
	}))
	ok(t, w.Wake(1, nil))
	capture := w.Capture()
	ok(t, w.Wake(1, nil))
	ok(t, w.Restore(capture))
	send(t, w, "reset", "")
	ok(t, w.Wake(1, nil))
	equal(t, "numbers", drawn, []uint64{splitMix()[0], splitMix()[1], splitMix()[1], splitMix()[0]})
}
