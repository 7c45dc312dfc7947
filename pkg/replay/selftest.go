package replay

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/state"
)

// resetTicks is how far a run is played before a reset, and compared after it.
const resetTicks = 300

// Proof is the result of a self-test.
type Proof struct {
	Ticks int64 `json:"ticks"`
	// Trials are those that were made, in order. They stop at the first that fails.
	Trials     []Trial     `json:"trials"`
	Divergence *Divergence `json:"divergence,omitempty"` // that it found
	// Failure is how the run ends early, the same way every time.
	Failure *state.Failure `json:"failure,omitempty"`
	// Warnings are those of the scene and its inputs, and one for a failure.
	Warnings []*fault.Error `json:"-"`
}

// Trial is one part of a self-test.
type Trial struct {
	Name  string `json:"name"`
	Claim string `json:"claim"` // what holds if it passes
	OK    bool   `json:"ok"`
	// Advice says what to look for in the system that the divergence names.
	Advice string `json:"advice,omitempty"`
}

// OK reports whether every trial passed.
func (p *Proof) OK() bool { return p.Divergence == nil }

// selfTest is one self-test under way. Each trial plays the run on worlds of its own.
type selfTest struct {
	ctx           context.Context
	plan          Plan
	options       Options
	proof         Proof
	firstRunEnded time.Time
	firstRun      []tickHashes // every tick of the first run
	trial         int
	trials        int
	worlds        []*runtime.World
}

// SelfTest proves that a run is repeatable, can be restored at every tick, and
// depends on neither the workers nor the processor, or names the system at fault.
// It takes at least until the wall clock's next second.
func SelfTest(ctx context.Context, plan Plan, opts Options) (*Proof, error) {
	s := &selfTest{ctx: ctx, plan: plan, options: opts}
	variant := func(vary func(*Options)) func() (*Divergence, error) {
		return func() (*Divergence, error) { return s.compareVariant(vary) }
	}
	const undeclared = "a variable that changes and is no declared field"
	const shared = "spans or jobs that share a variable, or read what another of them writes"
	trials := []struct {
		Trial
		cause Cause
		run   func() (*Divergence, error)
	}{
		{Trial{Name: "writes", Claim: "nothing changes in a block that was not asked for", Advice: "a writable slice or pointer that is kept for a later tick"}, UnsavedState, s.testWrites},
		{Trial{Name: "repeat", Claim: "two runs agree", Advice: "map order, the wall clock, a global variable or an unseeded generator"}, NotRepeatable, variant(func(*Options) {})},
		{Trial{Name: "restore", Claim: "a fresh world restored at every tick goes on alike", Advice: undeclared}, UnsavedState, s.testRestore},
		{Trial{Name: "order", Claim: "the order of spans and jobs does not matter", Advice: shared}, NotRepeatable, variant(func(o *Options) { o.backwards = true })},
		{Trial{Name: "workers", Claim: "1, 2 and 7 workers agree", Advice: shared}, NotRepeatable, s.testWorkers},
		{Trial{Name: "vector", Claim: "the vector and the plain path agree", Advice: "vector code that rounds otherwise"}, NotRepeatable, variant(func(o *Options) { o.plain = true })},
		{Trial{Name: "reset", Claim: "a reset world plays like a fresh one", Advice: undeclared + ", or state that depends on the tick and not on play time"}, UnsavedState, s.testReset},
		{Trial{Name: "later", Claim: "a run at another time agrees", Advice: "the wall clock, or a global variable"}, NotRepeatable, s.testLater},
	}
	s.trials = len(trials)
	for _, t := range trials {
		d, err := t.run()
		for _, w := range s.worlds {
			err = cmp.Or(err, w.Close())
		}
		if s.worlds = nil; err != nil {
			return nil, err
		}
		if t.OK = d == nil; t.OK {
			t.Advice = ""
		}
		if s.proof.Trials = append(s.proof.Trials, t.Trial); d != nil {
			d.Cause, s.proof.Divergence = t.cause, d
			break
		}
		s.trial++
	}
	return &s.proof, nil
}

// load returns a run on one worker, unless vary says otherwise.
func (s *selfTest) load(vary func(*Options)) (*Run, error) {
	opts := Options{Registry: s.options.Registry, Workers: 1}
	if vary != nil {
		vary(&opts)
	}
	run, err := s.plan.Load(s.ctx, opts)
	if err == nil {
		s.worlds = append(s.worlds, run.World)
	}
	return run, err
}

// each calls fn at tick 0 and after every step of a run, until that finds
// something or the run ends. The input is that of the step just taken.
func (s *selfTest) eachTick(run *Run, ticks int64, fn func(in state.Input) (*Divergence, error)) (*Divergence, error) {
	d, err := fn(state.Input{})
	for tick := int64(0); d == nil && err == nil && tick < ticks && run.World.Failure() == nil; tick++ {
		var in state.Input
		if in, err = run.inputs.at(tick); err == nil {
			err = ignoreFailure(run.World, run.World.Step(in))
		}
		if err == nil {
			d, err = fn(in)
		}
		s.options.progress(int64(s.trial)*run.Ticks+tick, int64(s.trials)*run.Ticks)
	}
	return d, err
}

// outcome drops an error that is the world's failure, since that is compared like state.
func ignoreFailure(w *runtime.World, err error) error {
	if w.Failure() != nil && errors.Is(err, w.Failure()) {
		return nil
	}
	return err
}

func hashesOf(w *runtime.World) tickHashes { return tickHashes{w.Hashes(), w.Marks()} }

// differ returns how two worlds of one scene differ, or nil.
func diffWorlds(expected, actual *runtime.World) *Divergence {
	if expected.Whole() && actual.Whole() && expected.Hashes() != actual.Hashes() {
		d, p := newDivergence(expected.Tick()), matchSchemas(expected.Schema(), actual.Schema())
		d.describe(p, p.changed(hashesOf(expected), hashesOf(actual)), expected.Frame(), actual.Frame())
		return d
	}
	a, b := expected.Failure(), actual.Failure()
	if a != nil && b != nil { // after a reset, ticks count on
		shifted := *b
		shifted.Tick, b = a.Tick, &shifted
	}
	return diffFailures(a, b)
}

// differentEnds returns the divergence of two runs that do not fail alike, at the earlier failure, or nil.
func diffFailures(a, b *state.Failure) *Divergence {
	if a.Same(b) {
		return nil
	}
	failure := a
	if a == nil || b != nil && b.Tick < a.Tick {
		failure = b
	}
	d := newDivergence(failure.Tick)
	d.Unmet, d.Systems = failure, []string{failure.System}
	return d
}

// follow plays a run, and has another world take each step too.
func (s *selfTest) lockstep(run *Run, ticks int64, other *runtime.World) (*Divergence, error) {
	started := false
	return s.eachTick(run, ticks, func(in state.Input) (*Divergence, error) {
		if started {
			if err := ignoreFailure(other, other.Step(in)); err != nil {
				return nil, err
			}
		}
		started = true
		return diffWorlds(run.World, other), nil
	})
}
