package replay

import (
	"cmp"
	goruntime "runtime"
	"slices"
	"time"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/state"
)

// compareVariant plays the run in lockstep with a second one whose options are changed by vary.
func (s *selfTest) compareVariant(vary func(*Options)) (*Divergence, error) {
	run, err := s.load(nil)
	if err != nil {
		return nil, err
	}
	other, err := s.load(vary)
	if err != nil {
		return nil, err
	}
	return s.lockstep(run, run.Ticks, other.World)
}

func (s *selfTest) testRepeat() (*Divergence, error) { return s.compareVariant(nil) }

// testOrder, testWorkers and testVector play any system in Go, because only playing shows what it does.
// A trial that finds nothing counts as skipped if it had nothing to vary.
func (s *selfTest) testOrder() (*Divergence, error) {
	if s.onlyPrograms {
		return nil, skipped("lsd cannot reorder the work of a program")
	}
	d, err := s.compareVariant(func(o *Options) { o.backwards = true })
	if d == nil && err == nil && !s.seen.Spans.Load() && !s.seen.Jobs.Load() {
		return nil, skipped("no system has two spans or jobs to reorder")
	}
	return d, err
}

func (s *selfTest) testVector() (*Divergence, error) {
	if s.onlyPrograms {
		return nil, skipped("lsd cannot switch off the vector code of a program")
	}
	d, err := s.compareVariant(func(o *Options) { o.plain = true })
	if d == nil && err == nil && !s.seen.Vector.Load() {
		return nil, skipped("no system has vector code for this scene on this processor")
	}
	return d, err
}

func (s *selfTest) testWorkers() (*Divergence, error) {
	if s.onlyPrograms {
		return nil, skipped("a program chooses its own threads")
	}
	for _, workers := range []int{2, 7} {
		if d, err := s.compareVariant(func(o *Options) { o.Workers = workers }); d != nil || err != nil {
			return d, err
		}
	}
	switch {
	case !s.seen.Jobs.Load():
		return nil, skipped("no system splits this scene's work into jobs")
	case goruntime.GOMAXPROCS(0) == 1:
		return nil, skipped("jobs cannot run side by side on one processor")
	}
	return nil, nil
}

// testWrites rehashes the whole state at each tick, to find writes that the incremental hash
// missed. It also keeps the run's hashes for testLater.
func (s *selfTest) testWrites() (*Divergence, error) {
	run, err := s.load(nil)
	if err != nil {
		return nil, err
	}
	w := run.World
	s.onlyPrograms = len(w.Programs()) > 0 && len(w.Programs()) == len(w.Schema().Systems)
	var before *state.Frame
	d, err := s.eachTick(run, run.Ticks, func(state.Input) (*Divergence, error) {
		if !w.Whole() {
			return nil, nil
		}
		if w.Frame().Rehash() != w.Hashes() {
			return staleHashDivergence(w, before), nil
		}
		before = w.Capture()
		s.firstRun = append(s.firstRun, tickHashes{w.Hashes(), slices.Clone(w.Marks())})
		return nil, nil
	})
	if d == nil && err == nil && w.Tick() == 0 {
		err = fault.New(fault.Usage, "the run takes no step, so there is nothing to test").Hintf("give it a length of at least one tick")
	}
	s.firstRunEnded = time.Now()
	s.proof.Ticks, s.proof.Failure = w.Tick(), w.Failure()
	s.proof.Warnings = run.Warnings
	if w.Failure() != nil {
		s.proof.Warnings = append(s.proof.Warnings, fault.New(fault.Run, "the run ends early, so no later tick is tested: %s", w.Failure().Error()))
	}
	return d, err
}

// staleHashDivergence names the fields whose cached hash does not match their bytes, and shows how
// they changed during the step.
func staleHashDivergence(w *runtime.World, before *state.Frame) *Divergence {
	d := newDivergence(w.Tick())
	now := w.Frame()
	p := matchSchemas(w.Schema(), w.Schema(), w.Bundle())
	fresh := tickHashes{marks: slices.Clone(w.Marks())}
	var stale [][2]int
	for i, mark := range w.Schema().Marks() {
		if mark.Claimant != "" {
			continue
		}
		fresh.marks[i] = uint16(state.HashColumn(now.Columns[mark.Field]))
		if fresh.marks[i] != w.Marks()[i] {
			stale = append(stale, [2]int{mark.Field, mark.Field})
		}
	}
	if before != nil {
		before.Tick = now.Tick
	}
	p.fields = stale
	d.describe(p, p.changed(hashesOf(w), fresh), before, now)
	return d
}

// testRestore restores a capture of every tick into a new world, steps that world once, and
// compares it with the original.
func (s *selfTest) testRestore() (*Divergence, error) {
	run, err := s.load(nil)
	if err != nil {
		return nil, err
	}
	var capture *state.Frame
	return s.eachTick(run, run.Ticks, func(in state.Input) (*Divergence, error) {
		from := capture
		capture = run.World.Capture()
		if from == nil {
			return nil, nil
		}
		fresh, err := s.freshWorld()
		if err != nil {
			return nil, err
		}
		defer fresh.Close()
		return stepFrom(fresh, from, in, run.World)
	})
}

func (s *selfTest) freshWorld() (*runtime.World, error) {
	return Options{Registry: s.options.Registry, Workers: 1}.load(s.ctx, s.plan.Project.Bundle, s.plan.systems)
}

// stepFrom restores a world to a capture, takes one step, and compares it with the original world,
// which has taken that step.
func stepFrom(w *runtime.World, capture *state.Frame, in state.Input, original *runtime.World) (*Divergence, error) {
	err := w.Restore(capture)
	if err == nil {
		err = w.Step(in)
	}
	if err := ignoreFailure(w, err); err != nil {
		return nil, err
	}
	return diffWorlds(original, w), nil
}

// programStarts is how many processes of each program testProgramRestore starts, besides the original.
const programStarts = 12

// testProgramRestore stands in for testRestore where a new world takes seconds, because it starts a
// process. A second world takes every step twice, each time from the capture before it, so that any
// state outside the capture runs ahead. A few times in the run, a fresh world replaces that one.
func (s *selfTest) testProgramRestore() (*Divergence, error) {
	run, err := s.load(nil)
	if err != nil {
		return nil, err
	}
	if name := unrestorableProgram(run.World); name != "" {
		return nil, skipped("the program " + name + " does not say that it can be restored")
	}
	var capture *state.Frame
	var other *runtime.World
	ticksPerStart := s.proof.Ticks/programStarts + 1
	return s.eachTick(run, run.Ticks, func(in state.Input) (*Divergence, error) {
		from := capture
		capture = run.World.Capture()
		if from == nil {
			return nil, nil
		}
		if from.Tick%ticksPerStart == 0 {
			if other != nil {
				_ = other.Close() // closing it again after the trial reports any error
			}
			other, err = s.freshWorld()
			if err != nil {
				return nil, err
			}
			s.worlds = append(s.worlds, other)
		}
		if d, err := stepFrom(other, from, in, run.World); d != nil || err != nil {
			return d, err
		}
		return stepFrom(other, from, in, run.World)
	})
}

// testReset plays for a while, resets the world, and compares it with a new one from the start.
func (s *selfTest) testReset() (*Divergence, error) {
	ticks := min(s.proof.Ticks, resetTicks)
	w, err := s.playAndReset(ticks/2, false)
	if err == nil && w.Failure() != nil && w.Failure().Tick > ticks/2+1 && isProgram(w.Bundle(), w.Failure().System) {
		return diffFailures(nil, w.Failure()), nil // it is the reset itself that the program does not survive
	}
	// The steps that lead to the reset are not the run's own, so a check may fail in them. It cannot
	// while the world is paused.
	paused := err == nil && w.Failure() != nil
	if paused {
		w, err = s.playAndReset(ticks/2, true)
	}
	if err != nil {
		return nil, err
	}
	if w.Failure() != nil {
		return nil, skipped("the run fails before it can be reset, at " + w.Failure().Error())
	}
	if name := closedProgram(w); name != "" {
		return nil, skipped("the program " + name + " closes before it can be reset")
	}
	fresh, err := s.load(nil)
	if err != nil {
		return nil, err
	}
	if !paused {
		return s.lockstep(fresh, ticks, w)
	}
	// The pause is part of the state, so the comparison starts after the first step, which ends it.
	return s.eachTick(fresh, ticks, func(in state.Input) (*Divergence, error) {
		if fresh.World.Tick() == 0 {
			return nil, nil
		}
		if fresh.World.Tick() == 1 && fresh.World.Whole() {
			in.Commands = slices.Concat([]state.Command{{Name: "resume"}}, in.Commands)
		}
		if err := ignoreFailure(w, w.Step(in)); err != nil {
			return nil, err
		}
		return diffWorlds(fresh.World, w), nil
	})
}

// playAndReset plays the run for some ticks. It then takes one step that releases every action and
// resumes every system, and one that resets the world. If paused is set, the world as a whole is
// paused for those two steps, and stays so. The world that it returns may have failed on the way.
func (s *selfTest) playAndReset(ticks int64, paused bool) (*runtime.World, error) {
	run, err := s.load(nil)
	if err != nil {
		return nil, err
	}
	w := run.World
	release := state.Input{Commands: []state.Command{{Name: "resume"}}}
	if paused {
		release.Commands[0].Name = "pause"
	}
	for _, system := range w.Schema().Systems {
		release.Commands = append(release.Commands, state.Command{Name: "resume", Payload: toJSON(map[string]string{"system": system.Name})})
	}
	for _, a := range w.Schema().Actions {
		release.Samples = append(release.Samples, state.Sample{Seat: a.Seat, Action: a.Name, Value: a.Initial})
	}
	err = run.play(ticks, w.Step)
	for _, in := range []state.Input{release, {Commands: []state.Command{{Name: "reset"}}}} {
		if err == nil {
			err = w.Step(in)
		}
	}
	return w, ignoreFailure(w, err)
}

// testLater waits until the wall clock shows a later second than during the first run, plays the
// run again, and compares the two.
func (s *selfTest) testLater() (*Divergence, error) {
	select {
	case <-time.After(time.Until(s.firstRunEnded.Truncate(time.Second).Add(time.Second))):
	case <-s.ctx.Done():
		return nil, s.ctx.Err()
	}
	run, err := s.load(nil)
	if err != nil {
		return nil, err
	}
	w := run.World
	d, err := s.eachTick(run, run.Ticks, func(state.Input) (*Divergence, error) {
		if !w.Whole() || w.Tick() >= int64(len(s.firstRun)) || s.firstRun[w.Tick()].hashes == w.Hashes() {
			return nil, nil
		}
		d := newDivergence(w.Tick())
		p := matchSchemas(w.Schema(), w.Schema(), w.Bundle())
		d.describe(p, p.changed(s.firstRun[w.Tick()], hashesOf(w)), nil, nil)
		return d, nil
	})
	if d == nil && err == nil {
		d = diffFailures(s.proof.Failure, w.Failure())
	}
	if d == nil && err == nil && w.Tick() != s.proof.Ticks { // with the same failure or none, only a program can do that
		d = newDivergence(min(w.Tick(), s.proof.Ticks) + 1)
		d.Systems, d.Closing = []string{cmp.Or(closedProgram(w), w.Programs()[0].Name)}, &Closing{Expected: s.proof.Ticks, Actual: new(w.Tick())}
	}
	return d, err
}
