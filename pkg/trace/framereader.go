package trace

import (
	"slices"

	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// frameReader rebuilds stored state. It trails a cursor with a chunk reader of
// its own, so that state costs nothing until it is asked for.
type frameReader struct {
	header  *Header
	chunks  chunkReader
	content []byte
	frame   state.Frame
	columns []*ecs.Column // of every saved field
	slopes  [][]byte

	base      place // the checkpoint that the columns started from
	tick      int64 // which they are at
	section   int64 // the offset of the section being read
	pending   parser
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

// at returns the frame of a record, given the last checkpoint not after it.
func (f *frameReader) at(r *Record, checkpoint place) (*state.Frame, error) {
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

func (f *frameReader) restart(checkpoint place) (err error) {
	f.chunks.seek(checkpoint.offset)
	if f.content, err = f.chunks.read(kindCheckpoint, f.content); err != nil {
		return err
	}
	if err := parseCheckpoint(f.content, f.header, f.columns); err != nil {
		return f.chunks.damaged(checkpoint.offset, "the checkpoint of tick %d: %v", checkpoint.tick, err)
	}
	for i := range f.slopes {
		f.slopes[i] = f.slopes[i][:0]
	}
	f.base, f.tick, f.pending = checkpoint, checkpoint.tick, parser{}
	return nil
}

// next applies one tick's differences.
func (f *frameReader) next() error {
	f.tick++
	if len(f.pending.rest) == 0 {
		if err := f.nextSection(); err != nil {
			return err
		}
	}
	p := &f.pending
	for last := 0; ; {
		field := p.number(len(f.columns))
		if field == 0 {
			break
		}
		if field <= last || !f.header.Schema.Fields[field-1].Framed() {
			p.fail("field %d is out of order, or is not framed", field-1)
			break
		}
		f.field(field - 1)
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
		if _, err := f.chunks.measure(k); err != nil {
			return err
		}
	}
	f.section = f.chunks.at
	content, err := f.chunks.read(kindFrames, f.content)
	if err != nil {
		return err
	}
	f.content, f.pending = content, parser{rest: content}
	if first := f.pending.upTo(scene.MaxTicks); first != f.tick {
		f.pending.fail("its section starts at tick %d", first)
	}
	return nil
}

func (f *frameReader) field(i int) {
	p, field, column := &f.pending, &f.header.Schema.Fields[i], f.columns[i]
	size := column.RowSize()
	rows := p.number(column.Len() + len(p.rest)/size)
	kept := min(rows, column.Len())
	f.changed = parseRuns(p, f.changed[:0], kept)
	if !rowsFit(field, rows, f.header.Bundle.Len()) {
		p.fail("%w", errRows(field, rows))
	}
	if p.err != nil {
		return
	}
	column.Resize(rows)
	f.slopes[i] = resized(f.slopes[i], rows*size)
	if len(f.changed) > 0 {
		offset := 0
		for _, part := range field.Layout {
			if !f.part(i, offset, part.Kind) {
				p.fail("%w", errBool(field))
			}
			offset += part.Kind.Size()
		}
	}
	if added := p.take((rows - kept) * size); len(added) > 0 {
		if !boolsValid(field.Layout, added) {
			p.fail("%w", errBool(field))
		}
		copy(column.WriteBytes(kept, rows), added)
	}
}

// part applies the residuals of one scalar of the changed rows, and reports
// whether the values are ones that its kind can have.
func (f *frameReader) part(field, offset int, k ecs.Kind) bool {
	size, column := k.Size(), f.columns[field]
	residuals, stride, used := f.parsePlanes(size), column.RowSize(), uint64(0)
	if f.pending.err != nil {
		return true
	}
	for _, run := range f.changed {
		rows, slopes := column.WriteBytes(int(run[0]), int(run[1])), f.slopes[field][int(run[0])*stride:]
		for at := offset; at < len(rows); at += stride {
			slope := load(slopes[at:], size) + unzigzag(residuals[0])
			value := load(rows[at:], size) + slope
			store(slopes[at:], size, slope)
			store(rows[at:], size, value)
			residuals, used = residuals[1:], used|value
		}
	}
	return k != ecs.Bool || byte(used) <= 1
}

func (f *frameReader) parsePlanes(size int) []uint64 {
	n := f.changed.Len()
	f.residuals = slices.Grow(f.residuals[:0], n)[:n]
	residuals := f.residuals
	clear(residuals)
	for plane := range f.pending.number(size) {
		shift := uint(8*plane) & 63
		for i, b := range f.pending.take(n) {
			residuals[i] |= uint64(b) << shift
		}
	}
	return residuals
}
