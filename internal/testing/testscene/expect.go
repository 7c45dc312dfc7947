package testscene

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/state"
)

// tolerance is far above the rounding error of a few hundred steps, and far below the effect of any bug.
const tolerance = 1e-9

// ExpectAt fails the test unless an object has the given world position.
func (w *World) ExpectAt(oid string, x, y, z float64) {
	w.t.Helper()
	if got, want := w.Position(oid), (geom.Vec3{X: x, Y: y, Z: z}); !(got.Sub(want).Len() <= tolerance) {
		w.t.Fatalf("tick %d: %s is at %v, want %v", w.Tick(), oid, got, want)
	}
}

// ExpectTurned fails the test unless an object has the given world rotation. q and −q count as equal.
func (w *World) ExpectTurned(oid string, want geom.Quat) {
	w.t.Helper()
	got := w.Rotation(oid)
	apart := func(q geom.Quat) float64 {
		return geom.Quat{X: got.X - q.X, Y: got.Y - q.Y, Z: got.Z - q.Z, W: got.W - q.W}.Len()
	}
	if !(min(apart(want), apart(want.Neg())) <= tolerance) {
		w.t.Fatalf("tick %d: %s is turned by %v, want %v", w.Tick(), oid, got, want)
	}
}

// ExpectState fails the test unless the world matches a capture: in its tick, its hashes, and the
// bytes of every field, including the unhashed ones.
func (w *World) ExpectState(want *state.Frame) {
	w.t.Helper()
	got := w.Frame()
	for i, c := range want.Columns {
		if c != nil && !bytes.Equal(c.Bytes(), got.Columns[i].Bytes()) {
			w.t.Fatalf("tick %d: %s differs from the straight run's", want.Tick, want.Schema.Fields[i].FullName())
		}
	}
	if got.Tick != want.Tick || got.Hashes != want.Hashes {
		w.t.Fatalf("tick %d has the hashes %v, want tick %d with %v", got.Tick, got.Hashes, want.Tick, want.Hashes)
	}
}

// Captures steps a world that is at tick 0, and returns a capture of each tick.
func (w *World) Captures(ticks int64) []*state.Frame {
	w.t.Helper()
	captures := make([]*state.Frame, ticks+1)
	for tick := range captures {
		captures[tick] = w.To(int64(tick)).Capture()
	}
	return captures
}

// ExpectRestorable plays straight, which must be at tick 0, and captures each tick up to ticks. It
// restores each capture into a fresh world, and fails the test unless that world matches straight for
// the next more ticks.
func (s Scene) ExpectRestorable(t T, straight *World, ticks, more int64) {
	t.Helper()
	captures := straight.Captures(ticks)
	for tick, capture := range captures {
		fresh := s.Load(t, 1)
		fresh.Inputs = straight.Inputs
		must(t, fresh.Restore(capture))
		for _, want := range captures[tick : min(int64(tick)+more, ticks)+1] {
			fresh.To(want.Tick).ExpectState(want)
		}
		must(t, fresh.Close())
	}
}

// ExpectNoAllocations fails the test if stepping and hashing with no input allocates.
func (w *World) ExpectNoAllocations() {
	w.t.Helper()
	allocations := testing.AllocsPerRun(100, func() {
		must(w.t, w.Step(state.Input{}))
		w.Hashes()
	})
	if allocations > 0 {
		w.t.Fatalf("a steady tick allocates %v times", allocations)
	}
}

// ExpectMention fails the test unless err is an error whose text contains all the parts.
func ExpectMention(t T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Fatalf("the error is %v, want one that mentions %q", err, part)
		}
	}
}

// ExpectAdvice is like [ExpectMention], but looks in the hint of the first fault too, which must have one.
func ExpectAdvice(t T, err error, parts ...string) {
	t.Helper()
	var e *fault.Error
	if !errors.As(err, &e) || e.Hint == "" {
		t.Fatalf("the error is %v, want one with a hint", err)
	}
	ExpectMention(t, fmt.Errorf("%w; %s", err, e.Hint), parts...)
}
