package replay

import (
	"context"
	"iter"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

// Size is how long a failing run is, and how many samples and commands drive it.
type Size struct {
	Ticks   int64 `json:"ticks"`
	Changes int   `json:"changes"`
}

// Shrunk is the smallest run that was found to fail as a trace does.
type Shrunk struct {
	Before  Size           `json:"before"`
	After   Size           `json:"after"`
	Trials  int            `json:"runs_tried"` // how many runs were tried
	Failure *state.Failure `json:"failure"`
	Inputs  []TimedInput   `json:"inputs"`
	// Plan plays and records it.
	Plan Plan `json:"-"`
}

// shrinker holds the best run so far.
type shrinker struct {
	ctx     context.Context
	plan    Plan
	options Options
	want    state.Failure
	before  Size
	best    inputEvents
	failure *state.Failure // of best
	trials  int
}

// Shrink cuts a failing trace down to the fewest input changes, and then the
// fewest ticks, that it can find to fail in the same way: the same kind of
// failure, system, check or field, and object. The result does not depend on
// the number of workers. A check at the end of the run keeps the run's length.
func Shrink(ctx context.Context, r *trace.Reader, opts Options) (*Shrunk, error) {
	s := &shrinker{ctx: ctx, plan: PlanOf(r), options: opts}
	ending := r.Ending()
	s.before.Ticks = (&traceInputs{reader: r}).end()
	if ending.Outcome == trace.Recovered {
		s.before.Ticks++ // the step that it did not live through
	}
	all, err := eventsOf(&traceInputs{reader: r}, s.before.Ticks)
	if err != nil {
		return nil, err
	}
	if s.failure, err = s.play(all, s.before.Ticks); err != nil {
		return nil, err
	}
	if s.failure != nil && s.failure.AtEnd && ending.Outcome != trace.Complete && ending.Failure == nil {
		s.failure = nil // the run was cut short, and never reached its end
	}
	if s.failure == nil || ending.Failure != nil && !s.failure.Same(ending.Failure) {
		e := fault.New(fault.Usage, "the trace does not fail, so there is nothing to shrink").Hintf("find a failing run with `lsd run --random-inputs 1..100 -o TRACE`")
		if ending.Failure != nil {
			e = fault.New(fault.Trace, "the trace no longer fails as it was recorded").Hintf("`lsd replay` says why")
		}
		return nil, e
	}
	s.want, s.best, s.before.Changes = *s.failure, all.normalize(s.failure.Tick), len(all)
	if err := s.shrink(); err != nil {
		return nil, err
	}
	result := &Shrunk{Before: s.before, After: s.size(), Trials: s.trials, Failure: s.failure, Inputs: []TimedInput{}, Plan: s.planOf(s.best, s.failure.Tick)}
	for _, e := range s.best.script() {
		for i, c := range e.input.Commands {
			e.input.Commands[i] = withJSONPayload(c)
		}
		result.Inputs = append(result.Inputs, TimedInput{e.tick, e.input})
	}
	return result, nil
}

func (s *shrinker) size() Size { return Size{s.failure.Tick, len(s.best)} }

// shrink tries each kind of edit until none helps. Each gives candidates from the
// boldest down, and is started again after every success.
func (s *shrinker) shrink() error {
	edits := []func(inputEvents, int64) iter.Seq[inputEvents]{inputEvents.suffixes, inputEvents.averages, inputEvents.cuts, inputEvents.removals, inputEvents.shifts, inputEvents.roundings}
	for improved := true; improved; {
		improved = false
		for _, edit := range edits {
			for again := true; again; improved = improved || again {
				var err error
				if again, err = s.improve(edit(s.best, s.failure.Tick)); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// improve takes the first candidate that fails in the same way and is smaller. It
// plays a fixed number at a time, so that the workers change no result.
func (s *shrinker) improve(candidates iter.Seq[inputEvents]) (bool, error) {
	const batch = 8
	next, stop := iter.Pull(candidates)
	defer stop()
	for {
		var tried []inputEvents
		for len(tried) < batch {
			c, ok := next()
			if !ok {
				break
			}
			tried = append(tried, c.normalize(s.before.Ticks))
		}
		if tried == nil {
			return false, nil
		}
		failures := make([]*state.Failure, len(tried))
		var group errgroup.Group
		group.SetLimit(s.options.workers())
		for i, c := range tried {
			group.Go(func() (err error) {
				failures[i], err = s.play(c, s.tickBudget(c))
				return err
			})
		}
		if err := group.Wait(); err != nil {
			return false, err
		}
		s.trials += len(tried)
		for i, failure := range failures {
			if s.accept(tried[i], failure) {
				return true, nil
			}
		}
	}
}

// patience returns how long a candidate is played: past its last change for as
// long as a held input may need to do its work, and never longer than the trace.
func (s *shrinker) tickBudget(c inputEvents) int64 {
	if s.want.AtEnd {
		return s.before.Ticks
	}
	if len(c) >= len(s.best) {
		return s.failure.Tick
	}
	last, held := int64(0), s.failure.Tick
	if len(c) > 0 {
		last, held = c[len(c)-1].tick, s.failure.Tick-s.best[len(s.best)-1].tick
	}
	return min(s.before.Ticks, last+held+s.plan.Project.Bundle.Rate.Floor(3*defaultDuration))
}

func (s *shrinker) accept(c inputEvents, failure *state.Failure) bool {
	if failure == nil {
		return false
	}
	shifted := *failure
	if shifted.Tick = s.want.Tick; !shifted.Same(&s.want) {
		return false
	}
	c = c.normalize(failure.Tick)
	if slices.Compare([]int64{int64(len(c)), failure.Tick, c.countFractions()}, []int64{int64(len(s.best)), s.failure.Tick, s.best.countFractions()}) >= 0 {
		return false
	}
	s.best, s.failure = c, failure
	s.options.progress(int64(s.before.Changes-len(c)), int64(s.before.Changes))
	return true
}

func (s *shrinker) planOf(c inputEvents, ticks int64) Plan {
	plan := s.plan
	plan.script, plan.Header.Settings.Length, plan.Header.Settings.Live = new(c.script()), scene.Tick(ticks), false
	return plan
}

// play returns how a run of some ticks fails, or nil.
func (s *shrinker) play(c inputEvents, ticks int64) (*state.Failure, error) {
	run, err := s.planOf(c, ticks).Load(s.ctx, Options{Registry: s.options.Registry, Workers: 1})
	if err != nil {
		return nil, err
	}
	defer run.World.Close()
	err = ignoreFailure(run.World, run.Play())
	return run.World.Failure(), err
}
