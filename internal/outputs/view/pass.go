package view

import (
	"slices"

	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

const (
	// heldPerByte is the memory that frames may take for each byte of the page,
	// which is about how much packing shrinks them.
	memoryPerPageByte = 8
	// leastHeld lets a small page choose among enough frames.
	minFrameMemory = 32 << 20
	// laneShare is the part of a page that one run's lanes may take, before they are compressed.
	trackBudgetDivisor = 8
)

// take is one side as it is filmed.
type playback struct {
	side
	index  int // among the sides
	source source
	cursor *trace.Cursor
	tracks *trackSet
	layout *layout // nil until there is a frame
	last   int64   // the tick of the last frame
}

// film is one pass over the runs, side by side.
type pass struct {
	objects   *objectSet
	playbacks []*playback
	frames    *frameStore
	// differing are the objects that differ at the first tick, from the divergence on, at which any does.
	differing     []int
	differingTick int64
}

func (j *job) playRuns(objectCap int) (p *pass, err error) {
	p = &pass{frames: newFrameStore(j.ticks.First, max(memoryPerPageByte*j.Size, minFrameMemory))}
	if p.objects, err = j.selectObjects(objectCap); err != nil {
		return nil, err
	}
	for i, s := range j.sides {
		pb := &playback{side: s, index: i, tracks: newTrackSet(j.ticks.First, int(j.Size/trackBudgetDivisor))}
		if pb.cursor, err = s.reader.From(0); err != nil { // an input holds until the next, so all count
			return nil, err
		}
		if pb.source, err = s.open(j.ctx, j.options); err != nil {
			return nil, err
		}
		defer pb.source.close()
		p.playbacks = append(p.playbacks, pb)
	}
	pins := j.pinnedTicks()
	for tick := int64(0); tick <= j.ticks.Last; tick++ {
		var frames [2]*state.Frame
		for i, pb := range p.playbacks {
			if frames[i], err = pb.advance(tick >= j.ticks.First); err != nil {
				return nil, err
			}
		}
		if err := j.ctx.Err(); err != nil {
			return nil, err
		}
		if p.playbacks[0].source.failedToPlay() && !j.compared {
			break
		}
		pinned := slices.Contains(pins, tick)
		if d := j.divergence; d != nil && tick >= d.Tick && p.differing == nil && frames[0] != nil && frames[1] != nil {
			p.differing, p.differingTick = p.objects.differing(frames, d.Tick == 0), tick
			pinned = pinned || p.differing != nil
		}
		p.store(tick, frames, pinned)
		if j.options.Progress != nil {
			j.options.Progress(tick, j.ticks.Last)
		}
	}
	return p, nil
}

// advance moves on by a tick, and returns its frame if one is wanted and can be had.
func (pb *playback) advance(wanted bool) (*state.Frame, error) {
	if !pb.cursor.Next() {
		return nil, pb.cursor.Err()
	}
	record := pb.cursor.Record()
	frame, err := pb.source.frame(record, wanted)
	if err == nil && frame != nil {
		pb.tracks.addRestored(frame)
	}
	pb.tracks.addInput(record.Tick, record.Input)
	if err != nil || frame == nil || !wanted {
		return nil, err
	}
	pb.tracks.addEvents(frame)
	pb.last = record.Tick
	return frame, nil
}

// shoot puts a tick on the tape, if the tape takes it.
func (p *pass) store(tick int64, frames [2]*state.Frame, pinned bool) {
	if !p.frames.wants(tick, [2]bool{frames[0] != nil, frames[1] != nil}, pinned) {
		return
	}
	var cells [2][]float64
	for i, pb := range p.playbacks {
		if frames[i] == nil {
			continue
		}
		if pb.layout == nil {
			pb.layout = newLayout(frames[i], p.objects.rowsIn(i))
		}
		cells[i] = pb.layout.cells(frames[i])
	}
	p.frames.add(tick, cells, pinned)
}

// missedEnds pins each run's last frame, and returns the ticks of those that the tape had not taken.
func (p *pass) pinLastFrames() (ticks []int64) {
	for _, pb := range p.playbacks {
		if pb.layout != nil && !p.frames.pin(pb.last) {
			ticks = append(ticks, pb.last)
		}
	}
	return ticks
}
