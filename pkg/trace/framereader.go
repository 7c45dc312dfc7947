package trace

import (
	"slices"

	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// frameReader decodes stored state. It follows a cursor with a chunk reader of its own, so that
// state is decoded only when it is asked for.
type frameReader struct {
	header  *Header
	chunks  chunkReader
	content []byte
	frame   state.Frame
	columns []*ecs.Column // of every saved field
	slopes  [][]byte      // by field: the last change of each scalar (see residual.go)

	base      location // the checkpoint that the columns started from
	tick      int64    // the tick that the columns hold
	section   int64    // the offset of the section being read
	pending   parser   // the unread rest of that section
	changed   state.Runs
	residuals []uint64
}

func newFrameReader(r *Reader) *frameReader {
	h := &r.header
	n := len(h.Schema.Fields)
	f := &frameReader{
		header: h, chunks: r.body(),
		frame:   state.Frame{Bundle: h.Bundle, Schema: h.Schema, Columns: make([]*ecs.Column, n)},
		columns: make([]*ecs.Column, n), slopes: make([][]byte, n),
	}
	for i := range h.Schema.Fields {
		if field := &h.Schema.Fields[i]; field.Saved() {
			f.columns[i] = ecs.NewColumn(field.Layout, 0)
		}
	}
	return f
}

// at returns the frame of a record, given the last checkpoint at or before its tick.
func (f *frameReader) at(r *Record, checkpoint location) (*state.Frame, error) {
	if f.base != checkpoint {
		if err := f.restart(checkpoint); err != nil {
			return nil, err
		}
	}
	for f.tick < r.Tick {
		if err := f.next(); err != nil {
			return nil, err
		}
	}
	f.frame.Tick, f.frame.Hashes = r.Tick, r.Hashes
	for i, column := range f.columns {
		if r.Tick != checkpoint.tick && !f.header.Schema.Fields[i].Framed() {
			column = nil
		}
		f.frame.Columns[i] = column
	}
	return &f.frame, nil
}

func (f *frameReader) restart(checkpoint location) (err error) {
	f.chunks.seek(checkpoint.offset)
	f.content, err = f.chunks.read(kindCheckpoint, f.content)
	if err != nil {
		return err
	}
	if err := parseCheckpoint(f.content, f.header, f.columns); err != nil {
		return f.chunks.damaged(checkpoint.offset, "the checkpoint of tick %d: %v", checkpoint.tick, err)
	}
	for i := range f.slopes {
		f.slopes[i] = f.slopes[i][:0]
	}
	f.base, f.tick = checkpoint, checkpoint.tick
	f.pending = parser{}
	return nil
}

// next applies the next tick's deltas.
func (f *frameReader) next() error {
	f.tick++
	if len(f.pending.rest) == 0 {
		if err := f.nextSection(); err != nil {
			return err
		}
	}
	p := &f.pending
	for last := 0; ; {
		field := p.varintInt(len(f.columns))
		if field == 0 {
			break
		}
		if field <= last || !f.header.Schema.Fields[field-1].Framed() {
			p.fail("field %d is out of order, or is not framed", field-1)
			break
		}
		f.readField(field - 1)
		last = field
	}
	if p.err != nil {
		return f.chunks.damaged(f.section, "the frame of tick %d: %v", f.tick, p.err)
	}
	return nil
}

func (f *frameReader) nextSection() error {
	for {
		k, _, err := f.chunks.peek()
		if err != nil {
			return err
		}
		if k != kindTicks {
			break
		}
		if _, err := f.chunks.skip(k); err != nil {
			return err
		}
	}
	f.section = f.chunks.at
	content, err := f.chunks.read(kindFrames, f.content)
	if err != nil {
		return err
	}
	f.content = slices.Grow(content, planeBatch) // joinPlanes reads up to a batch past the end
	f.pending = parser{rest: f.content}
	if first := f.pending.varint(scene.MaxTicks); first != f.tick {
		f.pending.fail("its section starts at tick %d", first)
	}
	return nil
}

func (f *frameReader) readField(i int) {
	p, field, column := &f.pending, &f.header.Schema.Fields[i], f.columns[i]
	size := column.RowSize()
	rows := p.varintInt(column.Len() + len(p.rest)/size)
	kept := min(rows, column.Len())
	f.changed = parseRuns(p, f.changed[:0], kept)
	if !rowCountValid(field, rows, f.header.Bundle.Len()) {
		p.fail("%w", errRows(field, rows))
	}
	if p.err != nil {
		return
	}
	column.Resize(rows)
	f.slopes[i] = resized(f.slopes[i], rows*size)
	if len(f.changed) > 0 && !f.applyResiduals(i) {
		p.fail("%w", errBool(field))
	}
	if added := p.take((rows - kept) * size); len(added) > 0 {
		if !boolsValid(field.Layout, added) {
			p.fail("%w", errBool(field))
		}
		copy(column.WriteBytes(kept, rows), added)
	}
}

// applyResiduals applies the residuals of a field's changed rows. It returns false if that leaves a
// bool that is neither 0 nor 1.
func (f *frameReader) applyResiduals(field int) bool {
	column := f.columns[field]
	layout, stride, n := column.Layout(), column.RowSize(), f.changed.Len()
	size := (n + planeBatch) * len(layout)
	residuals := slices.Grow(f.residuals[:0], size)[:size] // row by row
	f.residuals = residuals
	for i, part := range layout {
		count := f.pending.varintInt(part.Kind.Size())
		planes := f.pending.rest
		f.pending.take(count * n)
		if f.pending.err != nil {
			return true
		}
		joinPlanes(residuals[i:], len(layout), planes[:cap(planes)], count, n)
	}
	valid := true
	for _, run := range f.changed {
		rows, slopes := column.WriteBytes(int(run[0]), int(run[1])), f.slopes[field][int(run[0])*stride:]
		if stride == 8*len(layout) { // every scalar has 8 bytes, as in nearly all fields
			applyWords(rows, slopes, residuals)
		} else if !applyScalars(layout, rows, slopes, residuals) {
			valid = false
		}
		residuals = residuals[int(run[1]-run[0])*len(layout):]
	}
	return valid
}
