package trace

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"io"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// A writer flushes by itself after this many ticks or buffered bytes. That bounds how much is lost
// if the process is killed, and how much a seek has to read.
const (
	batchTicks = 512
	batchBytes = 1 << 18
)

// Writer records a trace. Call Tick and Input alternately, starting with Tick, and then End. A call
// that is refused with a [fault.Usage] error changes nothing. After any other error, every call
// returns that error.
type Writer struct {
	header         Header
	headerChecksum uint64
	rowSizes       []int // by field
	saved, framed  []int // the indices of those fields
	chunks         chunkWriter
	entries        entryWriter
	frames         frameWriter
	parity         parityWriter
	indexer        indexer
	scratch        []byte

	tick           int64 // the last tick stored
	lastKey        location
	nextCheckpoint int64 // −1 for never
	commands       int64
	stepped        bool // the next call is Tick rather than Input
	ended          bool
}

// NewWriter writes the header of a trace to w, which needs no buffer. The
// header's bundle must be indexed.
func NewWriter(w io.Writer, h Header) (*Writer, error) {
	h.Detail, h.CheckpointEvery = cmp.Or(h.Detail, Checkpoints), cmp.Or(h.CheckpointEvery, DefaultCheckpointEvery)
	if err := h.check(); err != nil {
		return nil, errStart(err)
	}
	description, err := h.marshal()
	if err != nil {
		return nil, errStart(err)
	}
	t := &Writer{
		header: h, chunks: chunkWriter{w: w}, entries: newEntryWriter(h.Schema), stepped: true,
		tick: h.FirstTick - 1, nextCheckpoint: h.FirstTick,
		rowSizes: mapSlice(h.Schema.Fields, func(f state.Field) int { return f.Layout.Size() }),
	}
	for i := range h.Schema.Fields {
		if h.Schema.Fields[i].Saved() {
			t.saved = append(t.saved, i)
		}
		if h.Schema.Fields[i].Framed() {
			t.framed = append(t.framed, i)
		}
	}
	switch h.Detail {
	case Hashes:
		t.nextCheckpoint = -1
	case Frames:
		t.frames = newFrameWriter(h.Schema)
	}
	t.chunks.start(h.Format())
	writeHeader(&t.chunks, &h, description)
	t.headerChecksum = t.chunks.lastChecksum()
	t.chunks.flush()
	if t.chunks.err != nil {
		return nil, t.chunks.err
	}
	return t, nil
}

func errStart(err error) error {
	cause := fault.From(err, fault.Usage)
	return fault.New(cause.Code, "cannot start the trace: %w", err).Hintf("%s", cause.Hint)
}

// Tick stores the next tick, whose number must be frame.Tick. It stores the frame's hashes, one
// mark for each entry of [state.Schema.Marks], and the state that the detail requires at that tick.
// The frame needs only the columns for that state.
//
// At the detail [Frames], passing the same columns at every call lets the writer skip the blocks
// that have not been written since the previous call.
func (w *Writer) Tick(frame *state.Frame, marks []uint16) error {
	if w.chunks.err != nil || w.ended || !w.stepped {
		return w.errCallOrder("Tick")
	}
	tick, framed := w.tick+1, w.header.Detail == Frames
	checkpoint := tick == w.nextCheckpoint
	switch {
	case frame.Tick != tick:
		return fault.New(fault.Usage, "cannot record tick %d: the next is %d", frame.Tick, tick)
	case len(marks) != len(w.entries.marks):
		return fault.New(fault.Usage, "cannot record tick %d: found %d marks, expected %d", tick, len(marks), len(w.entries.marks))
	case tick > scene.MaxTicks:
		return fault.New(fault.Limit, "tick %d is past the limit of %d", tick, int64(scene.MaxTicks))
	case checkpoint || framed:
		if err := w.checkColumns(frame, checkpoint); err != nil {
			return fault.New(fault.Usage, "cannot record tick %d: %w", tick, err)
		}
	}
	w.tick, w.stepped = tick, false

	due := (tick-w.lastKey.tick)%batchTicks == 0
	if checkpoint || due && !framed { // frames are decoded from a checkpoint, so other keys would be useless
		w.writeKey(frame, marks, checkpoint)
		return w.chunks.err
	}
	if due || len(w.entries.content)+len(w.frames.content) >= batchBytes {
		w.writeBatch()
		w.chunks.flush()
	}
	w.entries.appendTick(frame.Hashes, marks)
	if framed {
		w.frames.appendTick(frame)
	}
	return w.chunks.err
}

// checkColumns validates the columns of every saved field if checkpoint is set, and otherwise those
// of the framed fields.
func (w *Writer) checkColumns(frame *state.Frame, checkpoint bool) error {
	fields := w.framed
	if checkpoint {
		fields = w.saved
	}
	for _, i := range fields {
		f := &w.header.Schema.Fields[i]
		if i >= len(frame.Columns) || frame.Columns[i] == nil || frame.Columns[i].RowSize() != w.rowSizes[i] {
			return fmt.Errorf("field %s is missing or has another layout", f.FullName())
		}
		if rows := frame.Columns[i].Len(); !rowCountValid(f, rows, w.header.Bundle.Len()) {
			return errRows(f, rows)
		}
	}
	return nil
}

func (w *Writer) writeKey(frame *state.Frame, marks []uint16, checkpoint bool) {
	w.writeBatch()
	w.parity.writeTo(&w.chunks)
	k := key{location{w.tick, w.chunks.offset()}, w.lastKey.offset, w.commands, frame.Hashes, marks}
	w.scratch = k.append(w.scratch[:0])
	w.chunks.section(kindKey, compressNever, w.scratch)
	w.entries.restart(&k)
	w.indexer.add(k.location)
	w.lastKey = k.location
	if checkpoint {
		writeCheckpoint(&w.chunks, w.header.Schema, frame)
		w.frames.restart(frame)
		w.nextCheckpoint += w.header.CheckpointEvery
	}
	w.chunks.flush()
}

// writeBatch writes frames before their ticks, so that every tick in a truncated file has its
// state.
func (w *Writer) writeBatch() {
	w.frames.writeTo(&w.chunks)
	w.entries.writeTo(&w.chunks)
}

// Input stores the input for the step that follows the last tick stored. Call it before every step,
// even if the input is empty. A trace may end after an input, with no further tick.
func (w *Writer) Input(in state.Input) error {
	if w.chunks.err != nil || w.ended || w.stepped {
		return w.errCallOrder("Input")
	}
	if err := w.entries.appendInput(in); err != nil {
		return err
	}
	w.commands += int64(len(in.Commands))
	w.stepped = true
	return nil
}

// Flush writes everything buffered to the underlying writer, in whole chunks, so that [Salvage] can
// recover it if the process is killed. It is cheap enough to call after every input.
func (w *Writer) Flush() error {
	w.writeBatch()
	w.chunks.flush()
	return w.chunks.err
}

// End completes a trace, which must have at least one tick. The failure must be set if and only if
// the outcome is [Failed]. The frame last is the state at the last tick stored, and becomes that
// tick's checkpoint. Pass nil if a failed step has left the state invalid.
func (w *Writer) End(outcome Outcome, failure *state.Failure, last *state.Frame) error {
	return w.end(Ending{Outcome: outcome, Failure: failure}, last)
}

// Interrupt is like [Writer.End] with the outcome [Interrupted], and also stores the reason.
func (w *Writer) Interrupt(reason string, last *state.Frame) error {
	return w.end(Ending{Outcome: Interrupted, Reason: reason}, last)
}

func (w *Writer) end(how Ending, last *state.Frame) error {
	if w.chunks.err != nil || w.ended {
		return w.errCallOrder("End")
	}
	periodic := w.header.periodicCheckpoint(w.tick)
	extra := last != nil && !periodic && w.header.Detail != Hashes
	how.Tick, how.Hashes, how.Commands = w.tick, w.entries.hashes, w.commands
	e := ending{how, periodic || extra}
	content, err := e.marshal()
	err = cmp.Or(err, e.check(&w.header))
	if err == nil && extra {
		err = w.checkLast(last)
	}
	if err != nil {
		return fault.New(fault.Usage, "cannot end the trace: %w", err)
	}
	w.ended = true
	w.writeBatch()
	w.parity.writeTo(&w.chunks)
	if extra {
		writeCheckpoint(&w.chunks, w.header.Schema, last)
	}
	indexAt := w.chunks.offset()
	w.chunks.section(kindIndex, compressSmall, appendIndex(nil, w.headerChecksum, w.indexer.index))
	w.chunks.section(kindEnding, compressSmall, content)
	w.chunks.section(kindFooter, compressNever, binary.LittleEndian.AppendUint64(nil, uint64(indexAt)))
	w.chunks.flush()
	return w.chunks.err
}

func (w *Writer) checkLast(last *state.Frame) error {
	if last.Tick != w.tick || last.Hashes != w.entries.hashes {
		return fmt.Errorf("the last frame, of tick %d, is not the one stored as tick %d", last.Tick, w.tick)
	}
	return w.checkColumns(last, true)
}

func (w *Writer) errCallOrder(call string) error {
	switch {
	case w.chunks.err != nil:
		return w.chunks.err
	case w.ended:
		return fault.New(fault.Usage, "%s was called on a trace that has ended", call)
	}
	return fault.New(fault.Usage, "%s was called out of turn: a trace takes Tick and Input by turns, Tick first", call)
}
