package replay

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/lsd/lsd/internal/base/codepaths"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/state"
)

// Proof is the result of a self-test.
type Proof struct {
	Ticks int64 `json:"ticks"`
	// Trials lists the trials that ran, in order. The self-test stops at the first one that fails.
	Trials     []Trial     `json:"trials"`
	Divergence *Divergence `json:"divergence,omitempty"` // what the failing trial found
	// Failure is set if the run ends early, in the same way every time.
	Failure *state.Failure `json:"failure,omitempty"`
	// Warnings holds the warnings about the scene and its inputs, and one more if Failure is set.
	Warnings []*fault.Error `json:"-"`
}

// Trial is one part of a self-test.
type Trial struct {
	Name  string `json:"name"`
	Claim string `json:"claim"` // what holds if it passes
	OK    bool   `json:"ok"`    // it found no fault, which is also true of a skipped trial
	// Skipped, if not empty, says why the trial could not be made. Its claim is then unproven.
	Skipped string `json:"skipped,omitempty"`
	// Advice says what to look for in the system that the divergence names.
	Advice string `json:"advice,omitempty"`
}

// skipped is the error with which a trial says why it could not be made.
type skipped string

func (s skipped) Error() string { return string(s) }

// OK reports whether every trial passed or was skipped.
func (p *Proof) OK() bool { return p.Divergence == nil }

// selfTest is the state of a running self-test. Each trial loads its own worlds.
type selfTest struct {
	ctx           context.Context
	plan          Plan
	options       Options
	proof         Proof
	firstRunEnded time.Time
	firstRun      []tickHashes // the hashes of every tick of the first run
	trial         int
	trials        int
	worlds        []*runtime.World // closed after each trial
	onlyPrograms  bool             // the scene has no system but programs
	seen          codepaths.Seen   // what the systems have done in all trials so far
}

// SelfTest checks that a run is repeatable, can be restored at every tick, and depends on neither
// the number of workers nor the processor. If a check fails, it names the system at fault. Its last
// trial waits for the wall clock's next second.
func SelfTest(ctx context.Context, plan Plan, opts Options) (*Proof, error) {
	s := &selfTest{plan: plan, options: opts}
	s.ctx = codepaths.With(ctx, &s.seen)
	const undeclared = "a variable that changes and is no declared field"
	const shared = "spans or jobs that share a variable, or read what another of them writes"
	trials := []struct {
		Trial
		cause Cause
		run   func() (*Divergence, error)
	}{
		{Trial{Name: "writes", Claim: "nothing changes in a block that was not asked for", Advice: "a writable slice or pointer that is kept for a later tick"}, UnsavedState, s.testWrites},
		{Trial{Name: "repeat", Claim: "two runs agree", Advice: "map order, the wall clock, a global variable or an unseeded generator"}, NotRepeatable, s.testRepeat},
		{Trial{Name: "restore", Claim: "a fresh world restored at every tick goes on alike", Advice: undeclared}, UnsavedState, s.testRestore},
		{Trial{Name: "order", Claim: "the order of spans and jobs does not matter", Advice: shared}, NotRepeatable, s.testOrder},
		{Trial{Name: "workers", Claim: "1, 2 and 7 workers agree", Advice: shared}, NotRepeatable, s.testWorkers},
		{Trial{Name: "vector", Claim: "the vector and the plain path agree", Advice: "vector code that rounds otherwise"}, NotRepeatable, s.testVector},
		{Trial{Name: "reset", Claim: "a reset world plays like a fresh one", Advice: undeclared + ", or state that depends on the tick and not on play time"}, UnsavedState, s.testReset},
		{Trial{Name: "later", Claim: "a run at another time agrees", Advice: "the wall clock, or a global variable"}, NotRepeatable, s.testLater},
	}
	s.trials = len(trials)
	for _, t := range trials {
		if t.Name == "restore" && plan.Project.Bundle.HasProgram() {
			t.Claim, t.run = "a program restored at every tick goes on alike", s.testProgramRestore
		}
		d, err := t.run()
		if reason, ok := errors.AsType[skipped](err); ok {
			t.Skipped = string(reason)
			err = nil
		}
		for _, w := range s.worlds {
			err = cmp.Or(err, w.Close())
		}
		s.worlds = nil
		if err != nil {
			return nil, err
		}
		t.OK = d == nil
		if t.OK {
			t.Advice = ""
		}
		s.proof.Trials = append(s.proof.Trials, t.Trial)
		if d != nil {
			d.Cause = t.cause
			d.noteProgram(plan.Project.Bundle)
			s.proof.Divergence = d
			break
		}
		s.trial++
	}
	return &s.proof, nil
}

// load loads the plan with one worker. vary, if not nil, may change the options first.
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

// eachTick plays a run and calls fn at tick 0 and after every step, with the input of that step. It
// stops when fn returns a divergence or an error, or when the run ends. If a program closes in place
// of a step, fn is called for that step too.
func (s *selfTest) eachTick(run *Run, ticks int64, fn func(in state.Input) (*Divergence, error)) (*Divergence, error) {
	d, err := fn(state.Input{})
	for tick := int64(0); d == nil && err == nil && tick < ticks && run.World.Failure() == nil && closedProgram(run.World) == ""; tick++ {
		var in state.Input
		in, err = run.inputs.at(tick)
		if err == nil {
			err = ignoreFailure(run.World, run.World.Step(in))
		}
		if err == nil {
			d, err = fn(in)
		}
		length := run.Ticks
		if run.OpenEnded() {
			length = s.proof.Ticks // 0 until the first run has ended
		}
		s.options.progress(int64(s.trial)*length+tick, int64(s.trials)*length)
	}
	return d, err
}

// ignoreFailure returns nil if err is the world's own failure, or says that a program has closed,
// because those are compared like state. It returns any other error unchanged.
func ignoreFailure(w *runtime.World, err error) error {
	if w.Failure() != nil && errors.Is(err, w.Failure()) {
		return nil
	}
	return ignoreClosing(err)
}

func hashesOf(w *runtime.World) tickHashes { return tickHashes{w.Hashes(), w.Marks()} }

// diffWorlds returns how two worlds of the same scene differ, or nil.
func diffWorlds(expected, actual *runtime.World) *Divergence {
	if d := diffClosing(expected, actual); d != nil {
		return d
	}
	if expected.Whole() && actual.Whole() && expected.Hashes() != actual.Hashes() {
		d := newDivergence(expected.Tick())
		p := matchSchemas(expected.Schema(), actual.Schema(), expected.Bundle())
		d.describe(p, p.changed(hashesOf(expected), hashesOf(actual)), expected.Frame(), actual.Frame())
		return d
	}
	a, b := expected.Failure(), actual.Failure()
	if a != nil && b != nil { // ignore the tick, because a reset does not rewind it
		shifted := *b
		shifted.Tick = a.Tick
		b = &shifted
	}
	return diffFailures(a, b)
}

// diffFailures compares the failures of two runs, either of which may be nil. It returns a
// divergence at the earlier failure, or nil if they are the same.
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

// lockstep plays a run, steps another world with the same inputs, and compares the two at every
// tick.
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
