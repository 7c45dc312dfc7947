package joint

import (
	"math"
	"testing"
)

func TestQuickAtan2(t *testing.T) {
	const samples = 5000
	for _, radius := range []float64{1, 0.99, 0.5, 1e-3, 2} {
		for i := -samples; i <= samples; i++ {
			sin, cos := math.Sincos(float64(i) / samples * math.Pi / 2)
			y, x := radius*sin, radius*max(cos, 0)
			if got, want := quickAtan2(y, x), math.Atan2(y, x); math.Abs(got-want) > 0x1p-50*math.Abs(want) {
				t.Fatalf("quickAtan2(%v, %v) = %v, want %v", y, x, got, want)
			}
		}
	}
	if got := quickAtan2(0, 0); got != 0 {
		t.Errorf("quickAtan2(0, 0) = %v, want 0", got)
	}
}
