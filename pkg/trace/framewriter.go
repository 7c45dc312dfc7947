package trace

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// frameWriter buffers a section of frames: for each tick, the rows of the framed fields that differ
// from the previous tick.
type frameWriter struct {
	fields    []framedField
	content   []byte
	changed   state.Runs
	residuals []uint64
}

// framedField mirrors what a reader will hold for a field after the last tick written.
type framedField struct {
	index        int   // in the schema
	scalarSizes  []int // of each part of a row
	rows, slopes []byte
	column       *ecs.Column // the column that rows was copied from
	lastStamp    uint64      // the column's change stamp at the time of that copy
}

func newFrameWriter(s *state.Schema) frameWriter {
	var w frameWriter
	for i := range s.Fields {
		if s.Fields[i].Framed() {
			sizes := mapSlice(s.Fields[i].Layout, func(part ecs.Part) int { return part.Kind.Size() })
			w.fields = append(w.fields, framedField{index: i, scalarSizes: sizes})
		}
	}
	return w
}

// restart makes a checkpoint the baseline for the next tick's delta.
func (w *frameWriter) restart(frame *state.Frame) {
	for i := range w.fields {
		f := &w.fields[i]
		f.column = frame.Columns[f.index]
		f.lastStamp = f.column.Mark()
		f.rows = append(f.rows[:0], f.column.Bytes()...)
		f.slopes = resized(f.slopes[:0], len(f.rows))
	}
}

func (w *frameWriter) appendTick(frame *state.Frame) {
	if len(w.content) == 0 {
		w.content = appendVarint(w.content, frame.Tick)
	}
	for i := range w.fields {
		f := &w.fields[i]
		if column := frame.Columns[f.index]; column != f.column {
			f.column, f.lastStamp = column, 0 // another column's stamps say nothing about these rows
		} else if column.Latest() <= f.lastStamp {
			continue
		}
		w.appendField(f)
		f.lastStamp = f.column.Mark()
	}
	w.content = append(w.content, 0)
}

// appendField appends a field's delta, if the field has changed.
func (w *frameWriter) appendField(f *framedField) {
	now, size := f.column.Bytes(), f.column.RowSize()
	if len(now) == size && len(f.rows) == size {
		w.content = f.appendOnlyRow(w.content, now)
		return
	}
	kept := min(len(now), len(f.rows))
	w.changed = f.appendChanged(w.changed[:0], kept/size)
	if len(w.changed) == 0 && len(now) == len(f.rows) {
		return
	}
	w.content = appendRuns(appendVarint(appendVarint(w.content, f.index+1), f.column.Len()), w.changed)
	if len(w.changed) > 0 {
		offset := 0
		for _, scalarSize := range f.scalarSizes {
			w.appendResiduals(f, offset, scalarSize)
			offset += scalarSize
		}
	}
	w.content = append(w.content, now[kept:]...)
	f.rows = append(f.rows[:kept], now[kept:]...)
	f.slopes = resized(f.slopes, len(now))
}

// appendOnlyRow is a faster appendField for a field that has one row, and had one at the last tick.
// The byte planes of a single residual are just its low bytes.
func (f *framedField) appendOnlyRow(b, now []byte) []byte {
	rows, slopes := f.rows, f.slopes
	if bytes.Equal(now, rows) {
		return b
	}
	b = append(appendVarint(b, f.index+1), 1, 1, 0, 1) // one row, and one run: it skips no row and covers one
	const mostBytes = 1 + 8                            // for one scalar
	end, at := len(b), 0
	b = slices.Grow(b, mostBytes*len(f.scalarSizes))
	for _, size := range f.scalarSizes {
		var residual uint64
		if size == 8 { // the usual size, for which the loads and stores need no switch
			value, row, lastSlope := binary.LittleEndian.Uint64(now[at:at+8]), rows[at:at+8], slopes[at:at+8]
			slope := value - binary.LittleEndian.Uint64(row)
			residual = zigzag(slope-binary.LittleEndian.Uint64(lastSlope), 8)
			binary.LittleEndian.PutUint64(row, value)
			binary.LittleEndian.PutUint64(lastSlope, slope)
		} else {
			value := load(now[at:], size)
			slope := value - load(rows[at:], size)
			residual = zigzag(slope-load(slopes[at:], size), size)
			store(rows[at:], size, value)
			store(slopes[at:], size, slope)
		}
		planes, out := (bits.Len64(residual)+7)/8, b[end:end+mostBytes]
		out[0] = byte(planes)
		binary.LittleEndian.PutUint64(out[1:], residual)
		end, at = end+1+planes, at+size
	}
	return b[:end]
}

// appendChanged appends to changed those of the rows [0, rows) that differ from the last tick.
func (f *framedField) appendChanged(changed state.Runs, rows int) state.Runs {
	now, size := f.column.Bytes(), f.column.RowSize()
	same := func(lo, hi int) bool { return bytes.Equal(now[lo*size:hi*size], f.rows[lo*size:hi*size]) }
	for block, stamp := range f.column.Stamps()[:ecs.Blocks(rows)] {
		lo, hi := block*ecs.BlockRows, min((block+1)*ecs.BlockRows, rows)
		if stamp <= f.lastStamp || same(lo, hi) {
			continue
		}
		for row := lo; row < hi; row++ {
			if !same(row, row+1) {
				changed = changed.With(scene.Row(row))
			}
		}
	}
	return changed
}

// appendResiduals appends the residuals of one scalar of the changed rows. They are split into byte
// planes, least significant first, and high planes that are all zero are omitted.
func (w *frameWriter) appendResiduals(f *framedField, offset, size int) {
	now, stride := f.column.Bytes(), f.column.RowSize()
	residuals, used := w.residuals[:0], uint64(0)
	for _, run := range w.changed {
		for at, end := int(run[0])*stride+offset, int(run[1])*stride; at < end; at += stride {
			value := load(now[at:], size)
			slope := value - load(f.rows[at:], size)
			residual := zigzag(slope-load(f.slopes[at:], size), size)
			store(f.rows[at:], size, value)
			store(f.slopes[at:], size, slope)
			residuals = append(residuals, residual)
			used |= residual
		}
	}
	w.residuals = residuals

	planes := (bits.Len64(used) + 7) / 8
	b := slices.Grow(append(w.content, byte(planes)), planes*len(residuals))
	for plane := range planes {
		out, shift := b[len(b):][:len(residuals)], uint(8*plane)&63
		for i, residual := range residuals {
			out[i] = byte(residual >> shift)
		}
		b = b[:len(b)+len(residuals)]
	}
	w.content = b
}

// writeTo writes the buffered frames, if any, as a section.
func (w *frameWriter) writeTo(c *chunkWriter) {
	if len(w.content) > 0 {
		c.section(kindFrames, compressLarge, w.content)
		w.content = w.content[:0]
	}
}
