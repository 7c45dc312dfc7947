package rollback

import (
	"fmt"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/lsd/lsd/internal/recording"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/state"
)

// savedTick is all that is kept of a tick from when it is played until it is checked.
type savedTick struct {
	number   int64
	input    state.Input // of the step to it
	refusals []runtime.Refusal
	failure  *state.Failure
	aborted  bool // the failure cut the step short, so the fields below are not set

	delta  delta
	hashes state.Hashes
	marks  []uint16
	parity []state.Parity
}

// hash returns what peers compare. It covers a failure too, which need not show in the state.
func (t *savedTick) hash() uint64 {
	hash := uint64(t.hashes.State)
	if f := t.failure; f != nil {
		hash ^= xxh3.HashString(fmt.Sprintln(f.Kind, f.System, f.Name, f.Member, f.OID))
	}
	return hash
}

// applyTo turns the frame of the tick before into this tick's, unless its step was aborted.
func (t *savedTick) applyTo(frame *state.Frame) {
	if !t.aborted {
		t.delta.applyTo(frame)
		frame.Tick, frame.Hashes = t.number, t.hashes
	}
}

// history steps a world, and keeps what it takes to go back to the last confirmed tick.
type history struct {
	world  *runtime.World
	parity []state.Parity // which the world keeps up to date; may be nil
	stamps changeStamps

	ticks     []*savedTick // from the first that is not checked to the last that was played
	first     int64        // the number of ticks[0]
	confirmed int64        // the last confirmed tick; −1 at first
	frame     *state.Frame // its state
	spare     []*savedTick // whose memory can be used again
}

func newHistory(w *runtime.World, parity []state.Parity) *history {
	live := w.Frame()
	h := &history{world: w, parity: parity, stamps: make(changeStamps, len(live.Columns)), confirmed: -1, frame: frameBeforeStart(live)}
	h.save(state.Input{})
	return h
}

// played returns the last tick that was played.
func (h *history) played() int64 { return h.first + int64(len(h.ticks)) - 1 }

// hasFailed reports whether the run failed at that tick.
func (h *history) hasFailed() bool { return len(h.ticks) > 0 && h.ticks[len(h.ticks)-1].failure != nil }

// step plays and saves the next tick. A failure is kept with the tick and is no error, since it may
// come from a wrong prediction. After an aborted step the world is put back at the tick before.
func (h *history) step(in state.Input) error {
	w := h.world
	if err := w.Step(in); err != nil && w.Failure() == nil {
		return err
	}
	h.save(in)
	if w.Whole() {
		return nil
	}
	before := h.frame.Clone()
	for _, t := range h.ticks[h.confirmed+1-h.first:] {
		t.applyTo(before)
	}
	return w.Restore(before)
}

func (h *history) save(in state.Input) {
	if len(h.spare) == 0 {
		h.spare = append(h.spare, new(savedTick))
	}
	w, t := h.world, h.spare[len(h.spare)-1]
	h.spare = h.spare[:len(h.spare)-1]
	t.number, t.input, t.failure, t.aborted, t.hashes = h.played()+1, in, w.Failure(), !w.Whole(), state.Hashes{}
	h.ticks = append(h.ticks, t)
	if t.aborted {
		return
	}
	live := w.Frame()
	h.stamps.save(live, &t.delta)
	t.hashes = live.Hashes
	t.refusals = append(t.refusals[:0], w.Refusals()...)
	t.marks = append(t.marks[:0], w.Marks()...)
	t.parity = recording.CopyParity(t.parity, h.parity)
}

// rollBack returns the world to the last confirmed tick, and forgets the later ones.
func (h *history) rollBack() error {
	kept := h.confirmed + 1 - h.first
	h.spare = append(h.spare, h.ticks[kept:]...)
	h.ticks = h.ticks[:kept]
	if err := h.world.Restore(h.frame); err != nil {
		return err
	}
	h.stamps.skip(h.world.Frame())
	return nil
}

// confirmNext confirms one more tick, and returns it.
func (h *history) confirmNext() *savedTick {
	h.confirmed++
	t := h.ticks[h.confirmed-h.first]
	t.applyTo(h.frame)
	return t
}

// takeOldest removes the oldest tick, which must be confirmed. The result is valid until the next step.
func (h *history) takeOldest() *savedTick {
	t := h.ticks[0]
	h.ticks = slices.Delete(h.ticks, 0, 1)
	h.first++
	h.spare = append(h.spare, t)
	return t
}
