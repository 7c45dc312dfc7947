package replay

import (
	"cmp"
	"context"
	"errors"
	"slices"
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
	ctx     context.Context
	plan    Plan
	options Options
	proof   Proof
	began   time.Time
	first   []side // every tick of the first run
	trial   int
	trials  int
	worlds  []*runtime.World
}

// SelfTest proves that a run is repeatable, can be restored at every tick, and
// depends on neither the workers nor the processor, or names the system at fault.
// It takes at least until the wall clock's next second.
func SelfTest(ctx context.Context, plan Plan, opts Options) (*Proof, error) {
	s := &selfTest{ctx: ctx, plan: plan, options: opts}
	beside := func(vary func(*Options)) func() (*Divergence, error) {
		return func() (*Divergence, error) { return s.beside(vary) }
	}
	const undeclared = "a variable that changes and is no declared field"
	const shared = "spans or jobs that share a variable, or read what another of them writes"
	trials := []struct {
		Trial
		cause Cause
		run   func() (*Divergence, error)
	}{
		{Trial{Name: "writes", Claim: "nothing changes in a block that was not asked for", Advice: "a writable slice or pointer that is kept for a later tick"}, UnsavedState, s.writes},
		{Trial{Name: "repeat", Claim: "two runs agree", Advice: "map order, the wall clock, a global variable or an unseeded generator"}, NotRepeatable, beside(func(*Options) {})},
		{Trial{Name: "restore", Claim: "a fresh world restored at every tick goes on alike", Advice: undeclared}, UnsavedState, s.restore},
		{Trial{Name: "order", Claim: "the order of spans and jobs does not matter", Advice: shared}, NotRepeatable, beside(func(o *Options) { o.backwards = true })},
		{Trial{Name: "workers", Claim: "1, 2 and 7 workers agree", Advice: shared}, NotRepeatable, s.workers},
		{Trial{Name: "vector", Claim: "the vector and the plain path agree", Advice: "vector code that rounds otherwise"}, NotRepeatable, beside(func(o *Options) { o.plain = true })},
		{Trial{Name: "reset", Claim: "a reset world plays like a fresh one", Advice: undeclared + ", or state that depends on the tick and not on play time"}, UnsavedState, s.reset},
		{Trial{Name: "later", Claim: "a run at another time agrees", Advice: "the wall clock, or a global variable"}, NotRepeatable, s.later},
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
func (s *selfTest) each(run *Run, ticks int64, fn func(in state.Input) (*Divergence, error)) (*Divergence, error) {
	d, err := fn(state.Input{})
	for tick := int64(0); d == nil && err == nil && tick < ticks && run.World.Failure() == nil; tick++ {
		var in state.Input
		if in, err = run.inputs.at(tick); err == nil {
			err = outcome(run.World, run.World.Step(in))
		}
		if err == nil {
			d, err = fn(in)
		}
		s.options.progress(int64(s.trial)*run.Ticks+tick, int64(s.trials)*run.Ticks)
	}
	return d, err
}

// outcome drops an error that is the world's failure, since that is compared like state.
func outcome(w *runtime.World, err error) error {
	if w.Failure() != nil && errors.Is(err, w.Failure()) {
		return nil
	}
	return err
}

func sideOf(w *runtime.World) side { return side{w.Hashes(), w.Marks()} }

// differ returns how two worlds of one scene differ, or nil.
func differ(expected, actual *runtime.World) *Divergence {
	if expected.Whole() && actual.Whole() && expected.Hashes() != actual.Hashes() {
		d, p := newDivergence(expected.Tick()), pair(expected.Schema(), actual.Schema())
		d.describe(p, p.suspects(sideOf(expected), sideOf(actual)), expected.Frame(), actual.Frame())
		return d
	}
	a, b := expected.Failure(), actual.Failure()
	if a != nil && b != nil { // after a reset, ticks count on
		shifted := *b
		shifted.Tick, b = a.Tick, &shifted
	}
	if a.Same(b) {
		return nil
	}
	failure := cmp.Or(a, b)
	d := newDivergence(failure.Tick)
	d.Unmet, d.Systems = failure, []string{failure.System}
	return d
}

// follow plays a run, and has another world take each step too.
func (s *selfTest) follow(run *Run, ticks int64, other *runtime.World) (*Divergence, error) {
	started := false
	return s.each(run, ticks, func(in state.Input) (*Divergence, error) {
		if started {
			if err := outcome(other, other.Step(in)); err != nil {
				return nil, err
			}
		}
		started = true
		return differ(run.World, other), nil
	})
}

func (s *selfTest) beside(vary func(*Options)) (*Divergence, error) {
	run, err := s.load(nil)
	if err != nil {
		return nil, err
	}
	other, err := s.load(vary)
	if err != nil {
		return nil, err
	}
	return s.follow(run, run.Ticks, other.World)
}

func (s *selfTest) workers() (*Divergence, error) {
	for _, workers := range []int{2, 7} {
		if d, err := s.beside(func(o *Options) { o.Workers = workers }); d != nil || err != nil {
			return d, err
		}
	}
	return nil, nil
}

// writes hashes every byte afresh at each tick, and notes the run for the last trial.
func (s *selfTest) writes() (*Divergence, error) {
	run, err := s.load(nil)
	if err != nil {
		return nil, err
	}
	w := run.World
	var before *state.Frame
	d, err := s.each(run, run.Ticks, func(state.Input) (*Divergence, error) {
		if !w.Whole() {
			return nil, nil
		}
		if w.Frame().Rehash() != w.Hashes() {
			return unstamped(w, before), nil
		}
		before, s.first = w.Capture(), append(s.first, side{w.Hashes(), slices.Clone(w.Marks())})
		return nil, nil
	})
	if d == nil && err == nil && w.Tick() == 0 {
		err = fault.New(fault.Usage, "the run takes no step, so there is nothing to test").Hintf("give it a length of at least one tick")
	}
	s.began, s.proof.Ticks, s.proof.Failure = time.Now(), w.Tick(), w.Failure()
	if s.proof.Warnings = run.Warnings; w.Failure() != nil {
		s.proof.Warnings = append(s.proof.Warnings, fault.New(fault.Run, "the run ends early, so no later tick is tested: %s", w.Failure().Error()))
	}
	return d, err
}

// unstamped names the fields whose kept hash is not that of their bytes, with how they changed in the step.
func unstamped(w *runtime.World, before *state.Frame) *Divergence {
	d, now, p := newDivergence(w.Tick()), w.Frame(), pair(w.Schema(), w.Schema())
	fresh := side{marks: slices.Clone(w.Marks())}
	var stale [][2]int
	for i, mark := range w.Schema().Marks() {
		if mark.Claimant != "" {
			continue
		}
		if fresh.marks[i] = uint16(state.HashColumn(now.Columns[mark.Field])); fresh.marks[i] != w.Marks()[i] {
			stale = append(stale, [2]int{mark.Field, mark.Field})
		}
	}
	if before != nil {
		before.Tick = now.Tick
	}
	p.fields = stale
	d.describe(p, p.suspects(sideOf(w), fresh), before, now)
	return d
}

func (s *selfTest) restore() (*Divergence, error) {
	run, err := s.load(nil)
	if err != nil {
		return nil, err
	}
	var capture *state.Frame
	return s.each(run, run.Ticks, func(in state.Input) (*Divergence, error) {
		from := capture
		if capture = run.World.Capture(); from == nil {
			return nil, nil
		}
		fresh, err := Options{Registry: s.options.Registry, Workers: 1}.load(s.ctx, s.plan.Project.Bundle, s.plan.systems)
		if err != nil {
			return nil, err
		}
		defer fresh.Close()
		if err = fresh.Restore(from); err == nil {
			err = fresh.Step(in)
		}
		if err = outcome(fresh, err); err != nil {
			return nil, err
		}
		return differ(run.World, fresh), nil
	})
}

// reset plays a while, lets go of every seat and pause, resets, and plays the start again.
func (s *selfTest) reset() (*Divergence, error) {
	used, err := s.load(nil)
	if err != nil {
		return nil, err
	}
	w, ticks := used.World, min(s.proof.Ticks, resetTicks)
	if err := outcome(w, used.play(ticks/2, w.Step)); err != nil {
		return nil, err
	}
	rest := state.Input{Commands: []state.Command{{Name: "resume"}}}
	for _, system := range w.Schema().Systems {
		rest.Commands = append(rest.Commands, state.Command{Name: "resume", Payload: toJSON(map[string]string{"system": system.Name})})
	}
	for _, a := range w.Schema().Actions {
		rest.Samples = append(rest.Samples, state.Sample{Seat: a.Seat, Action: a.Name})
	}
	for _, in := range []state.Input{rest, {Commands: []state.Command{{Name: "reset"}}}} {
		if err := w.Step(in); err != nil {
			return nil, outcome(w, err) // a run that fails before it can be reset has no reset to get wrong
		}
	}
	fresh, err := s.load(nil)
	if err != nil {
		return nil, err
	}
	return s.follow(fresh, ticks, w)
}

// later plays the run once the wall clock shows another second than in the first.
func (s *selfTest) later() (*Divergence, error) {
	select {
	case <-time.After(time.Until(s.began.Truncate(time.Second).Add(time.Second))):
	case <-s.ctx.Done():
		return nil, s.ctx.Err()
	}
	run, err := s.load(nil)
	if err != nil {
		return nil, err
	}
	w := run.World
	return s.each(run, s.proof.Ticks, func(state.Input) (*Divergence, error) {
		if !w.Whole() || s.first[w.Tick()].hashes == w.Hashes() {
			return nil, nil
		}
		d, p := newDivergence(w.Tick()), pair(w.Schema(), w.Schema())
		d.describe(p, p.suspects(s.first[w.Tick()], sideOf(w)), nil, nil)
		return d, nil
	})
}
