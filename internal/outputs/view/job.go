package view

import (
	"context"
	"os"
	"slices"

	"github.com/lsd/lsd/internal/outputs/report"
	"github.com/lsd/lsd/internal/outputs/tickrange"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

const (
	// bytesPerObject is roughly what one moving object takes in a page of minFrames frames.
	bytesPerObject = 200
	// minFrames is the fewest frames that still show what happens. Objects are dropped rather than go below it.
	minFrames = 24
	// minObjects is the number of objects at which dropping more no longer makes a page much smaller.
	minObjects = 100
)

// side is one of the runs that a page shows.
type side struct {
	label  string
	reader *trace.Reader
	bundle *scene.Bundle
	// isRerun is false for a run as it was recorded. It is true for a run that this
	// program simulates anew from the trace's inputs. A rerun uses systems or, if
	// that is nil, the systems that the bundle asks for.
	isRerun bool
	systems []state.System
}

// job holds the state for making one page.
type job struct {
	Request
	ctx     context.Context
	options replay.Options
	shell   *shell
	ticks   tickrange.Ticks
	sides   []side

	compared   bool
	verdict    *replay.Verdict // the gate's, if there is a Scene and the trace starts at tick 0
	temporary  *os.File        // the trace of today's run, if it differs
	divergence *replay.Divergence
	drift      *replay.Drift
	agreement  string         // the sentence to show if the comparison found no difference
	newFailure *state.Failure // a failure of the rerun that the recording does not have

	entities  *entityIndex // nil until a pass has played the runs to their end
	foundEnds []int64      // the runs' last ticks, if an earlier pass found them but had not stored them
}

func newJob(ctx context.Context, req Request, opts replay.Options) (j *job, err error) {
	j = &job{Request: req, ctx: ctx, options: opts}
	for _, t := range req.Traces {
		j.sides = append(j.sides, side{label: t.Name, reader: t.Reader, bundle: t.Reader.Header().Bundle})
	}
	j.shell, err = newShell(report.EscapeControls(j.sides[0].bundle.Name))
	return j, err
}

// chooseTicks finds the range that was asked for, within the longer run.
func (j *job) chooseTicks() (err error) {
	longest, first := j.sides[0].reader, int64(0)
	for _, s := range j.sides {
		first = max(first, s.reader.Header().FirstTick)
		if s.reader.Ending().Tick > longest.Ending().Tick {
			longest = s.reader
		}
	}
	from := j.From
	if !from.IsSet() && first > longest.Header().FirstTick { // the first tick that all the traces hold
		from = scene.Tick(min(first, longest.Ending().Tick))
	}
	j.ticks, err = tickrange.Range{From: from, To: j.To, Every: 1}.Of(longest)
	return err
}

// run plays the runs and encodes their frames to fit the page. It plays them again
// if a pass shows that the trace no longer replays (which adds a second run), that
// there are entities, that a run's last tick was not stored, or that there are too many objects.
func (j *job) run() (*payload, error) {
	if len(j.Traces) > 1 || j.Scene != nil || j.Traces[0].Reader.Ending().Failure != nil {
		if err := j.compare(); err != nil {
			return nil, err
		}
	}
	if err := j.chooseTicks(); err != nil {
		return nil, err
	}
	for objectCap := int(j.Size / bytesPerObject); ; {
		p, err := j.playRuns(objectCap)
		if err != nil {
			return nil, err
		}
		if p.playbacks[0].source.failedToPlay() && !j.compared {
			if err := j.compare(); err != nil {
				return nil, err
			}
			continue
		}
		if p.entities != nil {
			j.entities = p.entities
			if len(j.entities.found) > 0 || j.Object != "" && p.objects.len() == 0 {
				j.foundEnds = p.pinLastFrames()
				continue
			}
		}
		if missed := p.pinLastFrames(); missed != nil && j.foundEnds == nil {
			j.foundEnds = missed
			continue
		}
		pl, err := j.fit(p)
		if err != nil {
			return nil, err
		}
		s, shown := pl.summary, max(len(p.objects.shown), len(p.objects.entities))
		tooFewFrames := s.Every > 1 && s.Frames < minFrames
		switch {
		case (tooFewFrames || s.Bytes > j.Size) && shown > minObjects:
			share := min(float64(s.Frames)/minFrames, 0.5) / max(pl.excess, 1)
			objectCap = max(int(share*float64(shown)), minObjects)
		case s.Bytes > j.Size:
			return nil, fault.New(fault.Limit, "the meshes and the fewest ticks take %s, and the page may take %s", formatSize(s.Bytes), formatSize(j.Size)).
				Hintf("raise --max-size, or leave out the large meshes with --object")
		default:
			return pl, nil
		}
	}
}

// compare finds the first divergence. Given one trace, it adds the rerun as a second side if that differs from the recording.
func (j *job) compare() error {
	j.compared = true
	first := j.sides[0].reader
	if len(j.Traces) > 1 {
		c, err := replay.Diff(j.ctx, first, j.sides[1].reader, j.options)
		if err != nil {
			return err
		}
		j.divergence, j.drift, j.agreement = c.Divergence, c.Drift, "The two runs have the same state at every tick"
		return nil
	}
	if j.Scene != nil && first.Header().FirstTick == 0 { // the gate takes no trace that starts later
		if compared, err := j.compareAsGate(); compared || err != nil {
			return err
		}
	}
	rerunSide := side{label: "now", reader: first, isRerun: true, bundle: j.sides[0].bundle}
	rerunSide.systems = append([]state.System{}, first.Header().Schema.Systems...)
	if j.Scene != nil {
		rerunSide.bundle, rerunSide.systems = j.Scene.Bundle, nil
	}
	if j.Scene != nil && j.verdict == nil {
		j.agreement = "Today's scene replays this trace, which starts after tick 0 and so is no golden"
	}
	result, err := replay.Verify(j.ctx, first, replay.Check{Scene: j.Scene}, j.options)
	switch {
	case err != nil && j.Scene == nil:
		return j.ctx.Err() // the stored frames can still be shown, and the pass reports why the rest are missing
	case err != nil:
		return err
	case result.Failure != nil && !result.Reproduced:
		j.newFailure, j.agreement = result.Failure, ""
	case result.Divergence == nil:
		return nil
	}
	j.divergence, j.sides[0].label = result.Divergence, "recorded"
	j.sides = append(j.sides, rerunSide)
	return nil
}

// pinnedTicks returns the ticks that thinning must keep.
func (j *job) pinnedTicks() []int64 {
	pins := slices.Concat(j.foundEnds, []int64{j.ticks.Last})
	for _, s := range j.sides {
		pins = append(pins, s.reader.Ending().Tick)
	}
	if d := j.divergence; d != nil {
		pins = append(pins, d.Tick-1, d.Tick)
		if d.ValuesTick != nil {
			pins = append(pins, *d.ValuesTick)
		}
	}
	return pins
}

// explainedTicks returns the ticks of the divergence and the failures.
func (j *job) explainedTicks() (ticks []int64) {
	if j.divergence != nil {
		ticks = append(ticks, j.divergence.Tick)
	}
	for _, s := range j.sides {
		for _, f := range []*state.Failure{s.reader.Ending().Failure, j.newFailure} {
			if f != nil {
				ticks = append(ticks, f.Tick)
			}
		}
	}
	return ticks
}
