package replay

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"time"

	"github.com/lsd/lsd/internal/base/outfile"
	"github.com/lsd/lsd/internal/recording"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

// NewLiveTail is like [NewLive], but keeps only the end of the run, and keeps it in memory: the last
// keep of it, and back to the checkpoint before that. [Live.Save] writes that as a trace. If the run
// fails, it is written to failurePath at once. Otherwise no file is made.
func NewLiveTail(w *runtime.World, failurePath string, keep time.Duration, h trace.Header) (*Live, error) {
	switch {
	case keep <= 0:
		return nil, fault.New(fault.Usage, "expected a positive time to keep, found %v", keep).Hintf("give one such as time.Minute")
	case failurePath == "":
		return nil, fault.New(fault.Usage, "there is no path to write a failure to").Hintf("give one such as crash.lsdt")
	case h.Detail != "" && h.Detail != trace.Checkpoints:
		return nil, fault.New(fault.Usage, "the end of a run is kept at the detail %s, not %s", trace.Checkpoints, h.Detail).Hintf("leave the detail empty")
	case w.Bundle().HasProgram():
		return nil, fault.New(fault.Usage, "a scene with a program is recorded only as a whole").Hintf("use NewLive")
	}
	t := &tail{keepTicks: w.Bundle().Rate.Ceil(keep), failurePath: failurePath}
	h.Detail, h.Settings.Live, h.Settings.OwnInputs = trace.Checkpoints, true, true
	recorder, err := newRecorder(w, h, func(h trace.Header) (traceWriter, error) {
		h.CheckpointEvery = min(cmp.Or(h.CheckpointEvery, trace.DefaultCheckpointEvery), t.keepTicks)
		t.header = h
		_, err := trace.NewWriter(io.Discard, h) // a bad header must show now, and not when the trace is wanted
		return t, err
	})
	if err != nil {
		return nil, err
	}
	l := newLive(w, recorder)
	l.tail = t
	return l, nil
}

// Save writes what a recording from [NewLiveTail] holds, as a trace whose ticks have the run's own
// numbers. The recording goes on. Save also works after a failure, and after Close.
func (l *Live) Save(path string) error {
	if l.tail == nil {
		return fault.New(fault.Usage, "the recording is already being written to %s", l.Path()).Hintf("Save is for one from NewLiveTail")
	}
	var last *state.Frame
	if w, r := l.world, l.recorder; w.Whole() && w.Tick() == r.lastTick && w.Restores() == r.restores && !r.inputPending {
		last = w.Frame()
	}
	return l.tail.write(path, last)
}

// saveFailure writes the tail of a run that has just failed, without waiting for a Close that may never
// come. It returns the step's error, joined with any of its own.
func (l *Live) saveFailure(stepErr error) error {
	if l.tail == nil {
		return stepErr
	}
	if err := l.recorder.Close(); err != nil {
		return errors.Join(stepErr, err)
	}
	return stepErr
}

// tail is the [traceWriter] that keeps the last ticks of a run in memory.
type tail struct {
	header      trace.Header
	keepTicks   int64
	failurePath string
	written     string // failurePath, once that exists

	segments []*segment // oldest first
	outcome  trace.Outcome
	failure  *state.Failure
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

func (t *tail) Tick(frame *state.Frame, marks []uint16) error {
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

func (t *tail) newest() *keptTick {
	ticks := t.segments[len(t.segments)-1].ticks
	return &ticks[len(ticks)-1]
}

func (t *tail) Parity(parity []state.Parity) error {
	kept := t.newest()
	kept.parity = recording.CopyParity(kept.parity, parity)
	return nil
}

// Input keeps the commands themselves, which [Live] has copied and never uses again.
func (t *tail) Input(in state.Input) error {
	kept := t.newest()
	kept.input = state.Input{Samples: append(kept.input.Samples[:0], in.Samples...), Commands: in.Commands}
	kept.stepped = true
	return nil
}

func (*tail) Flush() error { return nil }

func (t *tail) End(outcome trace.Outcome, failure *state.Failure, last *state.Frame) error {
	t.outcome, t.failure = outcome, failure
	if failure == nil {
		return nil
	}
	if err := t.write(t.failurePath, last); err != nil {
		return err
	}
	t.written = t.failurePath
	return nil
}

// write writes a trace file. last is the state at the newest tick, or nil if that is lost.
func (t *tail) write(path string, last *state.Frame) error {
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
		if err := cmp.Or(w.Tick(&frame, kept.marks), w.Parity(kept.parity)); err != nil {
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
