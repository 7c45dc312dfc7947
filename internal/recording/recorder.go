package recording

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/lsd/lsd/internal/base/outfile"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

// Recorder steps a world and writes its trace. The Recorder of pkg/replay documents what the two share.
type Recorder struct {
	// IdleSteps returns how many steps from a tick on are sure to follow, with an empty input. A program
	// is told of them, so that it can step while the last tick is written. It may be nil.
	IdleSteps func(tick int64) int64

	world  *runtime.World
	writer traceWriter
	parity []state.Parity // which the world keeps up to date; nil at the detail hashes

	file      *outfile.File      // nil for a plain writer
	coalescer *outfile.Coalescer // between the writer and the file of a live program, and otherwise nil
	path      string

	hasProgram  bool
	flushInputs bool  // flush each input before its step is taken
	flushTicks  bool  // flush each tick instead, for a program, which has stepped before its input is known
	saveEvery   int64 // the ticks between checkpoints if programs must save for them, and otherwise 0

	lastTick     int64 // the last tick in the trace
	inputPending bool  // an input is in the trace, and its step was not taken
	restores     int64 // those of the world when the recording started
	ended        bool
}

// traceWriter is where a recorder puts its ticks: a [trace.Writer], or a [Tail].
type traceWriter interface {
	Tick(frame *state.Frame, marks []uint16) error
	Parity(parity []state.Parity) error
	Input(in state.Input) error
	Flush() error
	End(outcome trace.Outcome, failure *state.Failure, last *state.Frame) error
}

// NewRecorder starts the trace of a world that is at tick 0.
func NewRecorder(w *runtime.World, out io.Writer, h trace.Header) (*Recorder, error) {
	return newRecorder(w, h, func(h trace.Header) (traceWriter, error) { return trace.NewWriter(out, h) })
}

// newRecorder calls start with the completed header.
func newRecorder(w *runtime.World, h trace.Header, start func(trace.Header) (traceWriter, error)) (*Recorder, error) {
	if w.Tick() != 0 {
		return nil, fault.New(fault.Usage, "a recording starts at tick 0, and the world is at tick %d", w.Tick()).Hintf("record a world that has just been loaded")
	}
	h = Header(w, h)
	writer, err := start(h)
	if err != nil {
		return nil, err
	}
	r := &Recorder{world: w, writer: writer, parity: KeepParity(w, h.Detail), restores: w.Restores(), hasProgram: h.Bundle.HasProgram()}
	r.flushInputs = h.Settings.Live && !r.hasProgram
	r.flushTicks = h.Settings.Live && r.hasProgram
	if r.hasProgram && h.Detail != trace.Hashes {
		r.saveEvery = cmp.Or(h.CheckpointEvery, trace.DefaultCheckpointEvery)
	}
	if err := r.writeTick(); err != nil {
		return nil, err
	}
	return r, r.flush()
}

// liveWriteInterval is the longest that a tick of a live program waits to be written. A system call
// for every tick would take a third of a small program's time.
const liveWriteInterval = 2 * time.Millisecond

// Create is like [NewRecorder], but writes a file. The file is named PATH.partial until it is
// closed.
func Create(w *runtime.World, path string, h trace.Header) (*Recorder, error) {
	file, err := outfile.Create(path)
	if err != nil {
		return nil, err
	}
	out := file.WithWriteback()
	var coalescer *outfile.Coalescer
	if h.Settings.Live && w.Bundle().HasProgram() {
		coalescer = outfile.Coalesce(out, liveWriteInterval)
		out = coalescer
	}
	r, err := NewRecorder(w, out, h)
	if err == nil {
		r.coalescer = coalescer
		err = r.drain()
	}
	if err != nil {
		file.Discard()
		return nil, fileFault(err)
	}
	r.file, r.path = file, path
	return r, nil
}

// Step records an input, steps the world with it, and records the new tick.
func (r *Recorder) Step(in state.Input) error {
	w := r.world
	switch {
	case r.ended:
		return fault.New(fault.Usage, "the recording is closed")
	case w.Tick() == r.lastTick && w.Restores() != r.restores:
		return errJumped()
	case w.Tick() != r.lastTick:
		return fault.New(fault.Usage, "the world is at tick %d and its recording at tick %d", w.Tick(), r.lastTick).Hintf("step a recorded world through its recorder alone")
	}
	if err := w.Err(); err != nil { // do not record an input that the world will reject
		return err
	}
	for _, sample := range in.Samples {
		if err := w.CheckSample(sample); err != nil {
			return err
		}
	}
	if err := r.writer.Input(in); err != nil {
		return r.withRecoveryHint(err)
	}
	r.inputPending = true
	if err := r.flush(); err != nil {
		return r.withRecoveryHint(err)
	}
	err := w.Step(in)
	if errors.Is(err, runtime.ErrEnded) { // the run is complete, and the trace keeps the input that ended it
		r.inputPending = false
	}
	if w.Tick() > r.lastTick {
		r.lastTick++
		r.inputPending = false
		if r.hasProgram {
			w.Anticipate(r.idleSteps())
		}
		if err := r.writeTick(); err != nil {
			return r.withRecoveryHint(err)
		}
	}
	return err
}

func (r *Recorder) idleSteps() int64 {
	if r.IdleSteps == nil {
		return 0
	}
	return r.IdleSteps(r.lastTick)
}

func (r *Recorder) writeTick() error {
	if r.saveEvery > 0 && r.lastTick%r.saveEvery == 0 {
		r.world.Save()
	}
	err := r.writer.Tick(r.world.Frame(), r.world.Marks())
	if err == nil && r.parity != nil {
		err = r.writer.Parity(r.parity)
	}
	if err == nil && r.flushTicks {
		err = r.writer.Flush()
	}
	return err
}

func errJumped() error {
	return fault.New(fault.Usage, "the world was restored or seeked behind its recorder, so the recording cannot go on").
		Hintf("send runtime.RestoreCommand through the recorder instead; the ticks recorded before are kept as an interrupted trace")
}

func (r *Recorder) flush() error {
	if !r.flushInputs {
		return nil
	}
	return r.writer.Flush()
}

// drain writes what the coalescer still holds.
func (r *Recorder) drain() error {
	if r.coalescer == nil {
		return nil
	}
	return r.coalescer.Flush()
}

// Close ends the trace as complete or failed, and gives a file its final name.
func (r *Recorder) Close() error { return r.end(trace.Complete) }

// Interrupt ends the trace with the outcome interrupted. A file is valid, but keeps its partial
// name.
func (r *Recorder) Interrupt() error { return r.end(trace.Interrupted) }

// InterruptStep is like [Recorder.Interrupt], for a live program that has gone in the middle of a step.
// The trace ends with that step's input and the outcome recovered, so a replay takes the step.
func (r *Recorder) InterruptStep(in state.Input) error {
	if r.ended {
		return nil
	}
	if err := r.writer.Input(in); err != nil {
		return cmp.Or(r.Interrupt(), err)
	}
	return r.end(trace.Recovered)
}

// Path returns where the file is now, or "" for a recorder of a plain writer.
func (r *Recorder) Path() string {
	if r.file != nil && !r.file.Committed() {
		return r.file.Partial()
	}
	return r.path
}

func (r *Recorder) end(outcome trace.Outcome) error {
	if r.ended {
		return nil
	}
	r.ended = true
	if r.world.Restores() != r.restores { // the world's state and failure are no longer those of the recorded run
		err := cmp.Or(r.writer.End(trace.Interrupted, nil, nil), r.drain())
		if r.file != nil {
			err = cmp.Or(err, r.file.ClosePartial())
		}
		return cmp.Or(r.withRecoveryHint(err), errJumped())
	}
	var last *state.Frame
	if r.world.Whole() && r.world.Tick() == r.lastTick {
		if r.saveEvery > 0 {
			r.world.Save()
		}
		last = r.world.Frame()
	}
	if outcome == trace.Complete && last != nil && !r.inputPending {
		if err := r.world.End(); errors.Is(err, context.Canceled) { // a failure is read from the world below
			return cmp.Or(r.finish(trace.Interrupted, last), err)
		}
	}
	return r.finish(outcome, last)
}

// finish writes the end of the trace, with the last tick's state if that is whole.
func (r *Recorder) finish(outcome trace.Outcome, last *state.Frame) error {
	failure := r.world.Failure()
	if failure != nil {
		outcome = trace.Failed
	} else if last == nil || r.inputPending {
		outcome = trace.Interrupted
	}
	err := cmp.Or(r.writer.End(outcome, failure, last), r.drain())
	switch {
	case r.file == nil:
		return err
	case err != nil || outcome == trace.Interrupted || outcome == trace.Recovered:
		return r.withRecoveryHint(cmp.Or(err, r.file.ClosePartial()))
	}
	return r.withRecoveryHint(r.file.Commit())
}

// fileFault unwraps the file's I/O fault from the trace writer's error, which only repeats it.
func fileFault(err error) error {
	var inner *fault.Error
	if errors.As(errors.Unwrap(err), &inner) && inner.Code == fault.IO {
		return inner
	}
	return err
}

// withRecoveryHint extends a write error's hint with the name of the partial file and the command
// that recovers it.
func (r *Recorder) withRecoveryHint(err error) error {
	if err == nil || r.file == nil || r.file.Committed() {
		return err
	}
	e := *fault.From(fileFault(err), fault.Run)
	if e.Code != fault.IO {
		return err
	}
	if left := r.file.Partial(); left != r.path { // a pipe or a device leaves nothing
		e.Hint += fmt.Sprintf("; %s is left, and `lsd recover %s -o %s` saves its whole ticks", left, left, r.path)
	}
	return &e
}
