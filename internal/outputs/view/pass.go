package view

import (
	"slices"

	"github.com/lsd/lsd/internal/pictures/appearance"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

const (
	// memoryPerPageByte is the memory that stored frames may take for each byte of
	// the page. It is roughly the ratio by which they compress.
	memoryPerPageByte = 8
	// minFrameMemory, in bytes, gives even a small page enough frames to choose from.
	minFrameMemory = 32 << 20
	// One run's time bar tracks may take 1/trackBudgetDivisor of the page, before compression.
	trackBudgetDivisor = 8
)

// playback is the state of one side during a pass.
type playback struct {
	side
	index  int // in job.sides
	source source
	cursor *trace.Cursor
	tracks *trackSet
	sound  *soundTrack
	model  *appearance.Model
	layout *layout // nil until there is a frame
	last   int64   // the tick of the last frame

	physics *physicsStore // nil if the layout has no physics
	recent  recentInputs
	// histories has an entry for each tick of a divergence or a failure that the run has reached.
	histories map[int64]tickHistory
}

// pass plays the runs once, in lockstep, and keeps their frames.
type pass struct {
	objects   *objectSet
	playbacks []*playback
	frames    *frameStore
	pageSize  int64
	entities  *entityIndex // nil if an earlier pass has made it
	// differingTick is the first tick, at or after the divergence, at which some shown
	// object differs between the runs. differing has the indices of those objects.
	differing     []int
	differingTick int64
}

// playRuns makes one pass, with at most objectCap objects. It stops early if a trace
// that has not been compared yet fails to replay, so that the caller can compare it.
func (j *job) playRuns(objectCap int) (p *pass, err error) {
	p = &pass{frames: newFrameStore(j.ticks.First, max(memoryPerPageByte*j.Size, minFrameMemory)), pageSize: j.Size}
	p.objects, err = j.selectObjects(objectCap)
	if err != nil {
		return nil, err
	}
	if j.entities == nil {
		p.entities = j.newEntityIndex(objectCap)
	}
	for i, s := range j.sides {
		pb := &playback{side: s, index: i, histories: map[int64]tickHistory{}, tracks: newTrackSet(j.ticks.First, int(j.Size/trackBudgetDivisor))}
		pb.model, err = appearance.NewModel(s.bundle)
		if err != nil {
			return nil, err
		}
		// An input holds its value until the next sample, so the records before the first tick shown matter too.
		first := s.reader.Header().FirstTick
		pb.tracks.restored = first > 0 // so do the values that are held when the trace starts
		pb.cursor, err = s.reader.From(first)
		if err != nil {
			return nil, err
		}
		pb.source, err = s.open(j.ctx, j.options)
		if err != nil {
			return nil, err
		}
		defer pb.source.close()
		p.playbacks = append(p.playbacks, pb)
	}
	pins, explained := j.pinnedTicks(), j.explainedTicks()
	start := j.ticks.First
	for _, s := range j.sides {
		start = min(start, s.reader.Header().FirstTick)
	}
	for tick := start; tick <= j.ticks.Last; tick++ {
		var frames [2]*state.Frame
		for i, pb := range p.playbacks {
			if tick < pb.reader.Header().FirstTick {
				continue
			}
			frames[i], err = pb.advance(tick, tick >= j.ticks.First, slices.Contains(explained, tick))
			if err != nil {
				return nil, err
			}
			if err := j.addSound(pb, frames[i]); err != nil {
				return nil, err
			}
			if p.entities != nil && frames[i] != nil {
				p.entities.add(frames[i], i)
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
	for _, pb := range p.playbacks {
		if slices.Contains(explained, j.ticks.Last+1) { // a step that failed has no frame
			pb.noteHistory(j.ticks.Last+1, nil)
		}
	}
	return p, nil
}

// advance moves to the next tick. It returns that tick's frame, or nil if the frame is not wanted or not available.
// If explained is set, it notes what led up to the tick.
func (pb *playback) advance(tick int64, wanted, explained bool) (*state.Frame, error) {
	if !pb.cursor.Next() {
		if explained {
			pb.noteHistory(tick, nil)
		}
		return nil, pb.cursor.Err()
	}
	record := pb.cursor.Record()
	frame, err := pb.source.frame(record, wanted)
	if err == nil && frame != nil {
		pb.tracks.addRestored(frame)
	}
	if explained {
		pb.noteHistory(tick, frame)
	}
	pb.recent.add(record.Tick, record.Input)
	pb.tracks.addInput(record.Tick, record.Input)
	if err != nil || frame == nil || !wanted {
		return nil, err
	}
	pb.tracks.addEvents(frame)
	pb.last = record.Tick
	return frame, nil
}

// store adds a tick's frames to the frame store, unless thinning skips that tick.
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
			pb.layout = newLayout(frames[i], pb.model, p.objects.slotsIn(i, pb.model, frames[i].Schema))
			pb.physics = newPhysicsStore(pb.layout, p.frames.first, p.pageSize)
		}
		if pb.physics != nil {
			pb.physics.add(pb.layout, frames[i], pinned)
		}
		cells[i] = pb.layout.cells(frames[i])
	}
	p.frames.add(tick, cells, pinned)
}

// pinLastFrames pins each run's last frame. It returns the ticks of those that thinning had already skipped.
func (p *pass) pinLastFrames() (missed []int64) {
	for _, pb := range p.playbacks {
		if pb.layout == nil {
			continue
		}
		stored := p.frames.pin(pb.last)
		if !stored {
			missed = append(missed, pb.last)
		}
	}
	return missed
}
