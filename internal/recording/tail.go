package recording

import (
	"cmp"
	"io"
	"slices"
	"time"

	"github.com/lsd/lsd/internal/base/outfile"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

// Tail keeps the last ticks of a run in memory. It is the [traceWriter] of its own recorder.
type Tail struct {
	Recorder *Recorder
	// Written is the path for failures once a failure has been written there, and is empty until then.
	Written string

	header      trace.Header
	keepTicks   int64
	failurePath string

	segments []*segment // oldest first
	outcome  trace.Outcome
	failure  *state.Failure
}

// NewTail starts recording a world that is at tick 0. A run that fails is written to failurePath when
// its recorder is closed.
func NewTail(w *runtime.World, failurePath string, keep time.Duration, h trace.Header) (*Tail, error) {
	t := &Tail{keepTicks: w.Bundle().Rate.Ceil(keep), failurePath: failurePath}
	h.Detail, h.Settings.Live, h.Settings.OwnInputs = trace.Checkpoints, true, true
	recorder, err := newRecorder(w, h, func(h trace.Header) (traceWriter, error) {
		h.CheckpointEvery = min(cmp.Or(h.CheckpointEvery, trace.DefaultCheckpointEvery), t.keepTicks)
		t.header = h
		_, err := trace.NewWriter(io.Discard, h) // a bad header must show now, and not when the trace is wanted
		return t, err
	})
	t.Recorder = recorder
	return t, err
}

// Save writes the ticks that are kept as a trace. The recording goes on.
func (t *Tail) Save(path string) error {
	var last *state.Frame
	if r, w := t.Recorder, t.Recorder.world; w.Whole() && w.Tick() == r.lastTick && w.Restores() == r.restores && !r.inputPending {
		last = w.Frame()
	}
	return t.write(path, last)
}

// segment is a checkpoint, and the ticks from it to the next.
type segment struct {
	checkpoint *state.Frame
	ticks      []keptTick
}

// keptTick is what a trace stores of every tick.
type keptTick struct {
	hashes  state.Hashes
	marks   []uint16
	parity  []state.Parity
	input   state.Input
	stepped bool // it has its input
}

// Tick keeps a tick's hashes and marks, and its state if it has a checkpoint.
func (t *Tail) Tick(frame *state.Frame, marks []uint16) error {
	if frame.Tick%t.header.CheckpointEvery == 0 {
		next := &segment{checkpoint: frame.Clone()}
		// The oldest segment goes once the others hold enough, and its memory is used again.
		if len(t.segments) > 1 && frame.Tick-t.segments[1].checkpoint.Tick >= t.keepTicks {
			next.ticks = t.segments[0].ticks[:0]
			t.segments = slices.Delete(t.segments, 0, 1)
		}
		t.segments = append(t.segments, next)
	}
	s := t.segments[len(t.segments)-1]
	s.ticks = slices.Grow(s.ticks, 1)[:len(s.ticks)+1]
	kept := t.newest()
	kept.hashes, kept.marks, kept.stepped = frame.Hashes, append(kept.marks[:0], marks...), false
	return nil
}

func (t *Tail) newest() *keptTick {
	ticks := t.segments[len(t.segments)-1].ticks
	return &ticks[len(ticks)-1]
}

// Parity keeps a copy of the newest tick's parity.
func (t *Tail) Parity(parity []state.Parity) error {
	kept := t.newest()
	kept.parity = CopyParity(kept.parity, parity)
	return nil
}

// Input keeps the commands themselves, so the caller must not use their memory again.
func (t *Tail) Input(in state.Input) error {
	kept := t.newest()
	kept.input = state.Input{Samples: append(kept.input.Samples[:0], in.Samples...), Commands: in.Commands}
	kept.stepped = true
	return nil
}

// Flush does nothing, since nothing is written yet.
func (*Tail) Flush() error { return nil }

// End notes how the run ended, and writes the ticks if it failed.
func (t *Tail) End(outcome trace.Outcome, failure *state.Failure, last *state.Frame) error {
	t.outcome, t.failure = outcome, failure
	if failure == nil {
		return nil
	}
	if err := t.write(t.failurePath, last); err != nil {
		return err
	}
	t.Written = t.failurePath
	return nil
}

// write writes a trace file. last is the state at the newest tick, or nil if that is lost.
func (t *Tail) write(path string, last *state.Frame) error {
	// Segments are dropped only at checkpoints, so the oldest may not be needed by now.
	segments, newest := t.segments, t.segments[len(t.segments)-1]
	if end := newest.checkpoint.Tick + int64(len(newest.ticks)) - 1; len(segments) > 1 && end-segments[1].checkpoint.Tick >= t.keepTicks {
		segments = segments[1:]
	}
	h := t.header
	h.FirstTick = segments[0].checkpoint.Tick
	return outfile.Write(path, func(out io.Writer) error {
		w, err := trace.NewWriter(out, h)
		if err != nil {
			return fileFault(err)
		}
		for _, s := range segments {
			if err := s.writeTo(w); err != nil {
				return fileFault(err)
			}
		}
		// A run that goes on has not reached its end, so a replay must not make the checks of an end.
		return fileFault(w.End(cmp.Or(t.outcome, trace.Interrupted), t.failure, last))
	})
}

func (s *segment) writeTo(w *trace.Writer) error {
	frame := *s.checkpoint // the writer reads its columns only at the first tick
	for i, kept := range s.ticks {
		frame.Tick, frame.Hashes = s.checkpoint.Tick+int64(i), kept.hashes
		if err := w.Tick(&frame, kept.marks); err != nil {
			return err
		}
		if err := w.Parity(kept.parity); err != nil {
			return err
		}
		if !kept.stepped {
			break
		}
		if err := w.Input(kept.input); err != nil {
			return err
		}
	}
	return nil
}
