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

// Size measures a failing run: its length, and its number of samples and commands.
type Size struct {
	Ticks   int64 `json:"ticks"`
	Changes int   `json:"changes"`
}

// Shrunk is the smallest run that [Shrink] found to fail in the same way as the trace.
type Shrunk struct {
	Before  Size           `json:"before"`
	After   Size           `json:"after"`
	Trials  int            `json:"runs_tried"` // how many runs were tried
	Failure *state.Failure `json:"failure"`
	Inputs  []TimedInput   `json:"inputs"`
	// Plan plays or records the shrunk run.
	Plan Plan `json:"-"`
}

// shrinker holds the smallest failing run found so far.
type shrinker struct {
	ctx     context.Context
	plan    Plan
	options Options
	actions []state.Action
	want    state.Failure
	before  Size
	best    inputEvents
	failure *state.Failure // how best fails
	trials  int
}

// Shrink minimises a failing trace: first its number of input changes, then its number of ticks.
// The smaller run must fail in the same way, with the same kind of failure, system, check or field,
// and object. The result does not depend on the number of workers. If the failure is a check at the
// end of the run, the run keeps its length.
func Shrink(ctx context.Context, r *trace.Reader, opts Options) (*Shrunk, error) {
	return shrink(ctx, PlanOf(r), opts)
}

// ShrinkOn is like [Shrink], but plays today's files of the trace's scene, which are built with
// [BuildOptions]. A trace with a program can be shrunk in no other way.
func ShrinkOn(ctx context.Context, r *trace.Reader, today *scene.Project, opts Options) (*Shrunk, error) {
	return shrink(ctx, Plan{Project: today, Trace: r, Header: PlanOf(r).Header}, opts)
}

func shrink(ctx context.Context, plan Plan, opts Options) (*Shrunk, error) {
	s, r := &shrinker{ctx: ctx, plan: plan, options: opts, actions: plan.Trace.Header().Schema.Actions}, plan.Trace
	if err := checkFromStart(r); err != nil {
		return nil, err
	}
	ending := r.Ending()
	s.before.Ticks = (&traceInputs{reader: r}).end()
	if ending.Outcome == trace.Recovered {
		s.before.Ticks++ // include the step during which the recording stopped
	}
	all, err := eventsOf(&traceInputs{reader: r}, s.before.Ticks)
	if err != nil {
		return nil, err
	}
	s.failure, err = s.play(all, s.before.Ticks)
	if err != nil {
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
	s.want = *s.failure
	s.best = all.normalize(s.failure.Tick, s.actions)
	s.before.Changes = len(all)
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

// shrink applies each kind of edit until none of them helps. An edit yields its largest reductions
// first, and is restarted after every success.
func (s *shrinker) shrink() error {
	edits := []func(inputEvents, int64) iter.Seq[inputEvents]{inputEvents.suffixes, inputEvents.averages, inputEvents.cuts, inputEvents.removals, inputEvents.shifts, inputEvents.roundings}
	for improved := true; improved; {
		improved = false
		for _, edit := range edits {
			for again := true; again; improved = improved || again {
				var err error
				again, err = s.improve(edit(s.best, s.failure.Tick))
				if err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// improve accepts the first candidate that is smaller and fails in the same way. It plays the
// candidates in batches of a fixed size, so that the number of workers cannot change the result.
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
			tried = append(tried, c.normalize(s.before.Ticks, s.actions))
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

// tickBudget returns how many ticks a candidate is played for. It allows time after the last event
// for a held input to take effect, but never more than the trace's length.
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

// accept makes a candidate the best run if it fails in the wanted way and is smaller. Runs are
// ordered by their number of events, then of ticks, then of fractional values.
func (s *shrinker) accept(c inputEvents, failure *state.Failure) bool {
	if failure == nil {
		return false
	}
	shifted := *failure
	shifted.Tick = s.want.Tick
	if !shifted.Same(&s.want) {
		return false
	}
	c = c.normalize(failure.Tick, s.actions)
	if slices.Compare([]int64{int64(len(c)), failure.Tick, c.countFractions()}, []int64{int64(len(s.best)), s.failure.Tick, s.best.countFractions()}) >= 0 {
		return false
	}
	s.best, s.failure = c, failure
	s.options.progress(int64(s.before.Changes-len(c)), int64(s.before.Changes))
	return true
}

func (s *shrinker) planOf(c inputEvents, ticks int64) Plan {
	plan := s.plan
	plan.script = new(c.script())
	plan.Header.Settings.Length = scene.Tick(ticks)
	plan.Header.Settings.Live = false
	return plan
}

// play plays a candidate for a number of ticks, and returns its failure or nil.
func (s *shrinker) play(c inputEvents, ticks int64) (*state.Failure, error) {
	run, err := s.planOf(c, ticks).Load(s.ctx, Options{Registry: s.options.Registry, Workers: 1})
	if err != nil {
		return nil, err
	}
	defer run.World.Close()
	err = ignoreFailure(run.World, run.Play())
	return run.World.Failure(), err
}
