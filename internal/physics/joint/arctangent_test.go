package joint

import (
	"math"
	"testing"
)

func TestQuickAtan2(t *testing.T) {
	const samples = 20_000
	for i := -samples; i <= samples; i++ {
		y, x := math.Sincos(float64(i) / samples * math.Pi / 2)
		x = max(x, 0)
		if got, want := quickAtan2(y, x), math.Atan2(y, x); math.Abs(got-want) > 0x1p-50*math.Abs(want) {
			t.Fatalf("quickAtan2(%v, %v) = %v, want %v", y, x, got, want)
		}
	}
	if got := quickAtan2(0, 0); got != 0 {
		t.Errorf("quickAtan2(0, 0) = %v, want 0", got)
	}
}
