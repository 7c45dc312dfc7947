package runtime

import (
	"sync/atomic"

	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/state"
)

// Publication lets any goroutine read the last whole tick of a world. A reader
// never blocks the step: the world fills a board that nobody is reading, with
// just the blocks written since that board was last filled, and then swaps it in.
type Publication struct {
	current   atomic.Pointer[snapshot]
	snapshots []*snapshot // at most two more than the readers that there have been at once
}

// board is one copy of every field, the derived ones too.
type snapshot struct {
	frame      state.Frame
	copiedUpTo []uint64 // for each field, the stamp up to which the copy is good
	readers    atomic.Int32
}

// Publication returns the world's publication. From the first call on, each
// wake that changes something ends by publishing. If that call meets a world
// that is not at a whole tick, readers see the capture of tick 0 until then.
func (w *World) Publication() *Publication {
	if w.publication == nil {
		w.publication = &Publication{}
		if w.abortErr == nil && w.running == nil {
			w.publication.publish(w.Frame())
		} else {
			w.publication.current.Store(&snapshot{frame: *w.initial})
		}
	}
	return w.publication
}

// Read calls fn with the latest frame, which does not change until fn returns
// and must not be kept; [state.Frame.Clone] makes one to keep.
func (p *Publication) Read(fn func(*state.Frame)) {
	for {
		b := p.current.Load()
		b.readers.Add(1)
		// The world may have taken the board between those two lines. If it is
		// current after the count went up, it is whole and will be left alone.
		if p.current.Load() == b {
			defer b.readers.Add(-1)
			fn(&b.frame)
			return
		}
		b.readers.Add(-1)
	}
}

func (p *Publication) publish(live *state.Frame) {
	b := p.freeSnapshot(live)
	b.frame.Tick, b.frame.Hashes = live.Tick, live.Hashes
	for i, from := range live.Columns {
		if from.Latest() <= b.copiedUpTo[i] {
			continue
		}
		to := b.frame.Columns[i]
		to.Resize(from.Len())
		for block, stamp := range from.Stamps() {
			if lo := block * ecs.BlockRows; stamp > b.copiedUpTo[i] {
				copy(to.WriteBytes(lo, min(lo+ecs.BlockRows, to.Len())), from.Block(block))
			}
		}
		b.copiedUpTo[i] = from.Mark()
	}
	p.current.Store(b)
}

func (p *Publication) freeSnapshot(live *state.Frame) *snapshot {
	for _, b := range p.snapshots {
		if b != p.current.Load() && b.readers.Load() == 0 {
			return b
		}
	}
	b := &snapshot{frame: state.Frame{Bundle: live.Bundle, Schema: live.Schema}, copiedUpTo: make([]uint64, len(live.Columns))}
	for _, c := range live.Columns {
		b.frame.Columns = append(b.frame.Columns, ecs.NewColumn(c.Layout(), 0))
	}
	p.snapshots = append(p.snapshots, b)
	return b
}
