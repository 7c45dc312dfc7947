package view

import (
	"context"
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
	// bytesPerObject is about what the fewest frames of one moving object take.
	bytesPerObject = 200
	// fewestFrames still show what happens. Objects are left out rather than go below it.
	minFrames = 24
	// fewestObjects are too few for leaving some out to be the way to a smaller page.
	minObjects = 100
)

// side is one of the runs that a page shows.
type side struct {
	label  string
	reader *trace.Reader
	bundle *scene.Bundle
	// today says that it is not what the trace recorded, but what this program
	// makes of the trace's inputs, with systems, or for nil those that the bundle asks for.
	isRerun bool
	systems []state.System
}

// job is the making of one page.
type job struct {
	Request
	ctx     context.Context
	options replay.Options
	shell   *shell
	ticks   tickrange.Ticks
	sides   []side

	compared   bool
	divergence *replay.Divergence
	drift      *replay.Drift
	agreement  string         // what the comparison found, if it was no difference
	newFailure *state.Failure // that today's run meets and the recording did not

	foundEnds []int64 // last ticks that an earlier filming found
}

func newJob(ctx context.Context, req Request, opts replay.Options) (j *job, err error) {
	j = &job{Request: req, ctx: ctx, options: opts}
	longest := req.Traces[0].Reader
	for _, t := range req.Traces {
		j.sides = append(j.sides, side{label: t.Name, reader: t.Reader, bundle: t.Reader.Header().Bundle})
		if t.Reader.Ending().Tick > longest.Ending().Tick {
			longest = t.Reader
		}
	}
	if j.ticks, err = (tickrange.Range{From: req.From, To: req.To, Every: 1}).Of(longest); err != nil {
		return nil, err
	}
	j.shell, err = newShell(report.Harmless(j.sides[0].bundle.Name))
	return j, err
}

// run films the runs and cuts the film to size. It films again where the first
// time shows that there is a second run, a last tick to keep, or too many objects.
func (j *job) run() (*payload, error) {
	if len(j.Traces) > 1 || j.Scene != nil || j.Traces[0].Reader.Ending().Failure != nil {
		if err := j.compare(); err != nil {
			return nil, err
		}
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
		if missed := p.pinLastFrames(); missed != nil && j.foundEnds == nil {
			j.foundEnds = missed
			continue
		}
		pl, err := j.fit(p)
		if err != nil {
			return nil, err
		}
		s, shown := pl.summary, len(p.objects.shown)
		switch tooFewFrames := s.Every > 1 && s.Frames < minFrames; {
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

// compare finds the first divergence, and adds today's run where that differs from the recording.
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
	rerunSide := side{label: "now", reader: first, isRerun: true, bundle: j.sides[0].bundle, systems: append([]state.System{}, first.Header().Schema.Systems...)}
	if j.Scene != nil {
		rerunSide.bundle, rerunSide.systems, j.agreement = j.Scene.Bundle, nil, "Today's scene plays as recorded"
	}
	result, err := replay.Verify(j.ctx, first, replay.Check{Scene: j.Scene}, j.options)
	switch {
	case err != nil && j.Scene == nil:
		return j.ctx.Err() // what the trace stores can still be shown, and filming says why that is all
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

// pins returns the ticks that no thinning drops.
func (j *job) pinnedTicks() []int64 {
	pins := slices.Concat(j.foundEnds, []int64{j.ticks.Last})
	for _, s := range j.sides {
		pins = append(pins, s.reader.Ending().Tick)
	}
	if d := j.divergence; d != nil {
		if pins = append(pins, d.Tick-1, d.Tick); d.ValuesTick != nil {
			pins = append(pins, *d.ValuesTick)
		}
	}
	return pins
}
