package rollback

import (
	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/state"
)

// delta is the blocks of saved fields that one step wrote. It turns the frame of the tick before into that step's.
type delta struct {
	pieces []piece
	data   []byte // the rows of the pieces, one after another
}

// piece is the rows [lo, hi) of a field that now has a length. It is empty if only the length has changed.
type piece struct{ field, length, lo, hi int }

// changeStamps holds, for each field of a world, the change stamp up to which it has been saved.
type changeStamps []uint64

// save makes d the blocks that were written since the last call of save or skip. At first that is all of them.
func (since changeStamps) save(live *state.Frame, d *delta) {
	d.pieces, d.data = d.pieces[:0], d.data[:0]
	for i, c := range live.Columns {
		if c.Latest() <= since[i] || !live.Schema.Fields[i].Saved() {
			continue
		}
		d.pieces = append(d.pieces, piece{field: i, length: c.Len()})
		for block, stamp := range c.Stamps() {
			if lo := block * ecs.BlockRows; stamp > since[i] {
				d.pieces = append(d.pieces, piece{i, c.Len(), lo, min(lo+ecs.BlockRows, c.Len())})
				d.data = append(d.data, c.Block(block)...)
			}
		}
		since[i] = c.Mark()
	}
}

// skip forgets the writes so far.
func (since changeStamps) skip(live *state.Frame) {
	for i, c := range live.Columns {
		since[i] = c.Mark()
	}
}

func (d *delta) applyTo(frame *state.Frame) {
	data := d.data
	for _, p := range d.pieces {
		c := frame.Columns[p.field]
		c.Resize(p.length)
		data = data[copy(c.WriteBytes(p.lo, p.hi), data):]
	}
}

// frameBeforeStart returns a frame whose saved fields have no rows, for the delta of tick 0 to fill.
func frameBeforeStart(live *state.Frame) *state.Frame {
	frame := &state.Frame{Bundle: live.Bundle, Schema: live.Schema, Tick: -1, Columns: make([]*ecs.Column, len(live.Columns))}
	for i, c := range live.Columns {
		if live.Schema.Fields[i].Saved() {
			frame.Columns[i] = ecs.NewColumn(c.Layout(), 0)
		}
	}
	return frame
}
