package view

import (
	"slices"

	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

const (
	// heldPerByte is the memory that frames may take for each byte of the page,
	// which is about how much packing shrinks them.
	heldPerByte = 8
	// leastHeld lets a small page choose among enough frames.
	leastHeld = 32 << 20
	// laneShare is the part of a page that one run's lanes may take, before they are compressed.
	laneShare = 8
)

// take is one side as it is filmed.
type take struct {
	side
	index  int // among the sides
	source source
	cursor *trace.Cursor
	lanes  *lanes
	layout *layout // nil until there is a frame
	last   int64   // the tick of the last frame
}

// film is one pass over the runs, side by side.
type film struct {
	cast  *cast
	takes []*take
	tape  *tape
	// differing are the objects that differ at the first tick, from the divergence on, at which any does.
	differing     []int
	differingTick int64
}

func (j *job) film(mostObjects int) (f *film, err error) {
	f = &film{tape: newTape(j.ticks.First, max(heldPerByte*j.Size, leastHeld))}
	if f.cast, err = j.cast(mostObjects); err != nil {
		return nil, err
	}
	for i, s := range j.sides {
		t := &take{side: s, index: i, lanes: newLanes(j.ticks.First, int(j.Size/laneShare))}
		if t.cursor, err = s.reader.From(0); err != nil { // an input holds until the next, so all count
			return nil, err
		}
		if t.source, err = s.open(j.ctx, j.options); err != nil {
			return nil, err
		}
		defer t.source.close()
		f.takes = append(f.takes, t)
	}
	pins := j.pins()
	for tick := int64(0); tick <= j.ticks.Last; tick++ {
		var frames [2]*state.Frame
		for i, t := range f.takes {
			if frames[i], err = t.advance(tick >= j.ticks.First); err != nil {
				return nil, err
			}
		}
		if err := j.ctx.Err(); err != nil {
			return nil, err
		}
		if f.takes[0].source.broke() && !j.compared {
			break
		}
		pinned := slices.Contains(pins, tick)
		if d := j.divergence; d != nil && tick >= d.Tick && f.differing == nil && frames[0] != nil && frames[1] != nil {
			f.differing, f.differingTick = f.cast.differing(frames, d.Tick == 0), tick
			pinned = pinned || f.differing != nil
		}
		f.shoot(tick, frames, pinned)
		if j.options.Progress != nil {
			j.options.Progress(tick, j.ticks.Last)
		}
	}
	return f, nil
}

// advance moves on by a tick, and returns its frame if one is wanted and can be had.
func (t *take) advance(wanted bool) (*state.Frame, error) {
	if !t.cursor.Next() {
		return nil, t.cursor.Err()
	}
	record := t.cursor.Record()
	frame, err := t.source.frame(record, wanted)
	if err == nil && frame != nil {
		t.lanes.addRestored(frame)
	}
	t.lanes.addInput(record.Tick, record.Input)
	if err != nil || frame == nil || !wanted {
		return nil, err
	}
	t.lanes.addEvents(frame)
	t.last = record.Tick
	return frame, nil
}

// shoot puts a tick on the tape, if the tape takes it.
func (f *film) shoot(tick int64, frames [2]*state.Frame, pinned bool) {
	if !f.tape.wants(tick, [2]bool{frames[0] != nil, frames[1] != nil}, pinned) {
		return
	}
	var cells [2][]float64
	for i, t := range f.takes {
		if frames[i] == nil {
			continue
		}
		if t.layout == nil {
			t.layout = newLayout(frames[i], f.cast.rowsIn(i))
		}
		cells[i] = t.layout.cells(frames[i])
	}
	f.tape.add(tick, cells, pinned)
}

// missedEnds pins each run's last frame, and returns the ticks of those that the tape had not taken.
func (f *film) missedEnds() (ticks []int64) {
	for _, t := range f.takes {
		if t.layout != nil && !f.tape.pin(t.last) {
			ticks = append(ticks, t.last)
		}
	}
	return ticks
}
