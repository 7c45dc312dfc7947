//go:build unix

package child

import (
	"testing"
	"time"
)

// The clock is simulated. Every yield loses a time slice, and every sleep takes 20 µs.
func TestSpinningLosesLittleOnABusyMachine(t *testing.T) {
	const slice, sleep, waits = 3 * time.Millisecond, 20 * time.Microsecond, 100_000
	var s spinner
	start := time.Unix(1, 0)
	now, yields := start, 0
	for range waits {
		began := now
		if s.shouldSpin(began, now) {
			now = now.Add(slice)
			s.yielded(began, now)
			yields++
		} else {
			now = now.Add(sleep)
			s.woke(began, now)
		}
	}
	if took := now.Sub(start); took > waits*sleep*11/10 || yields < 2 {
		t.Errorf("%d waits took %v, and %d of them spun", waits, took, yields)
	}
}

func TestOnlyWaitsForAQuickProgramSpin(t *testing.T) {
	var s spinner
	began := time.Unix(1, 0)
	for _, last := range []time.Duration{time.Millisecond, time.Microsecond} {
		s.woke(began, began.Add(last))
		if got := s.shouldSpin(began, began); got != (last < spinTime) || s.shouldSpin(began, began.Add(spinTime)) {
			t.Errorf("after a wait of %v, spinning is %v", last, got)
		}
	}
}
