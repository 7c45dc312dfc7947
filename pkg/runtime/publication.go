package runtime

import (
	"sync/atomic"

	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/state"
)

// Publication lets any goroutine read the last complete tick of a world, without ever blocking the
// step. It works like triple buffering: the world updates a snapshot that nobody is reading, and
// then makes it the current one. Only the blocks written since that snapshot's last update are
// copied.
type Publication struct {
	current   atomic.Pointer[snapshot]
	snapshots []*snapshot // at most the peak number of concurrent readers, plus two
}

// snapshot is one copy of every field, including the derived ones.
type snapshot struct {
	frame      state.Frame
	copiedUpTo []uint64 // for each field, the change stamp at which it was copied
	readers    atomic.Int32
}

// Publication returns the world's publication. After the first call, each wake that changes
// something ends by publishing. If the first call comes during a step or after an aborted one,
// readers see tick 0 until the next publish.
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

// Read calls fn with the latest frame, which does not change until fn returns. fn must not keep the
// frame; use [state.Frame.Clone] for a copy.
func (p *Publication) Read(fn func(*state.Frame)) {
	for {
		s := p.current.Load()
		s.readers.Add(1)
		// The world may have started to reuse the snapshot between those two lines. If it is still
		// current after the increment, it is complete, and the world will not touch it.
		if p.current.Load() == s {
			defer s.readers.Add(-1)
			fn(&s.frame)
			return
		}
		s.readers.Add(-1)
	}
}

func (p *Publication) publish(live *state.Frame) {
	s := p.freeSnapshot(live)
	s.frame.Tick, s.frame.Hashes = live.Tick, live.Hashes
	for i, from := range live.Columns {
		if from.Latest() <= s.copiedUpTo[i] {
			continue
		}
		to := s.frame.Columns[i]
		to.Resize(from.Len())
		for block, stamp := range from.Stamps() {
			if lo := block * ecs.BlockRows; stamp > s.copiedUpTo[i] {
				copy(to.WriteBytes(lo, min(lo+ecs.BlockRows, to.Len())), from.Block(block))
			}
		}
		s.copiedUpTo[i] = from.Mark()
	}
	p.current.Store(s)
}

func (p *Publication) freeSnapshot(live *state.Frame) *snapshot {
	for _, s := range p.snapshots {
		if s != p.current.Load() && s.readers.Load() == 0 {
			return s
		}
	}
	s := &snapshot{frame: state.Frame{Bundle: live.Bundle, Schema: live.Schema}, copiedUpTo: make([]uint64, len(live.Columns))}
	for _, c := range live.Columns {
		s.frame.Columns = append(s.frame.Columns, ecs.NewColumn(c.Layout(), 0))
	}
	p.snapshots = append(p.snapshots, s)
	return s
}
