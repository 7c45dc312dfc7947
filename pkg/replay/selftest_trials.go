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
	var stale []fieldPair
	for i, mark := range w.Schema().Marks() {
		if mark.Claimant != "" {
			continue
		}
		fresh.marks[i] = uint16(state.HashColumn(now.Columns[mark.Field]))
		if fresh.marks[i] != w.Marks()[i] {
			stale = append(stale, fieldPair{mark.Field, mark.Field})
		}
	}
	if before != nil {
		before.Tick = now.Tick
	}
	p.fields = stale
	d.describe(p, p.changed(hashesOf(w), fresh), before, now)
	return d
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
