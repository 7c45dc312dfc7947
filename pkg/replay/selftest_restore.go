package replay

import (
	"slices"

	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/state"
)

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

// resetTicks is how far a run is played before a reset, and compared after it.
const resetTicks = 300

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
