package replay_test

import (
	goruntime "runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/trace"
)

func (p *project) selfTest(plan replay.Plan) *replay.Proof {
	p.Helper()
	proof, err := replay.SelfTest(p.Context(), plan, p.options())
	p.must(err)
	return proof
}

func TestASoundSceneAndItsTracePassEveryTrial(t *testing.T) {
	t.Parallel()
	p := sampleProject(t)
	for _, plan := range []replay.Plan{{Project: p.build(trace.Settings{})}, replay.PlanOf(p.trace(trace.Hashes))} {
		if proof := p.selfTest(plan); !proof.OK() || proof.Ticks != 400 || len(proof.Trials) != 8 {
			t.Errorf("got %+v, %+v", proof, proof.Divergence)
		}
	}
}

// faultySystem returns a system with one field. made is called once for each world, and returns the
// function that computes the field at each step.
func faultySystem(made func(l *runtime.Loader) func(t *runtime.Tick) int64) runtime.System {
	return system("faulty", 1, func(l *runtime.Loader) {
		value, next := runtime.PerWorld(l, "value", int64(0)), made(l)
		l.On(runtime.Step, func(t *runtime.Tick) error {
			*value.Write(t) = next(t)
			return nil
		})
	})
}

func faultyStep(next func(*runtime.Tick) int64) runtime.System {
	return faultySystem(func(*runtime.Loader) func(*runtime.Tick) int64 { return next })
}

func TestEachFaultySystemIsNamed(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		system runtime.System
		trials []string // of which one must be the first to fail
	}{
		"a counter outside declared state": {faultySystem(func(*runtime.Loader) func(*runtime.Tick) int64 {
			steps := int64(0)
			return func(*runtime.Tick) int64 { steps++; return steps }
		}), []string{"restore"}},
		"map order": {faultyStep(func(*runtime.Tick) (digits int64) {
			for digit := range map[int64]bool{1: true, 2: true, 3: true, 4: true} {
				digits = 10*digits + digit
			}
			return digits
		}), []string{"repeat"}},
		"the wall clock": {faultyStep(func(*runtime.Tick) int64 { return time.Now().UnixNano() }), []string{"repeat"}},
		"the wall clock's second": {
			faultyStep(func(*runtime.Tick) int64 { return time.Now().Unix() }),
			[]string{"repeat", "restore", "order", "workers", "vector", "reset", "later"}, // whichever the second turns in
		},
		"the tick, which a reset leaves": {faultyStep(func(t *runtime.Tick) int64 { return t.Tick }), []string{"reset"}},
		"another result without vector code": {faultySystem(func(l *runtime.Loader) func(*runtime.Tick) int64 {
			width := map[bool]int64{true: 1, false: 8}[l.Plain()]
			return func(*runtime.Tick) int64 { return width }
		}), []string{"vector"}},
		"jobs joined as they end, which depends on the workers": {faultyStep(func(t *runtime.Tick) int64 {
			var last atomic.Int64
			t.Parallel(4, func(job int) { last.Store(int64(job)) })
			return last.Load()
		}), []string{"order"}},
		"a result that depends on the worker count": {faultyStep(func(t *runtime.Tick) int64 {
			var started, overlapped atomic.Int64
			t.Parallel(2, func(int) {
				if started.Add(1) > 1 || t.Play > 1 {
					return
				}
				for deadline := time.Now().Add(300 * time.Millisecond); started.Load() < 2 && time.Now().Before(deadline); {
					time.Sleep(time.Millisecond)
				}
				overlapped.Store(started.Load())
			})
			return overlapped.Load()
		}), []string{"workers"}},
		"a panic in every world but the first": {func() runtime.System {
			var loads int
			return faultySystem(func(*runtime.Loader) func(*runtime.Tick) int64 {
				loads++
				later := loads > 1
				return func(t *runtime.Tick) int64 {
					if later && t.Play == 5 {
						panic("again")
					}
					return 0
				}
			})
		}(), []string{"later"}},
		"spans that share a variable": {system("faulty", 1, func(l *runtime.Loader) {
			both := runtime.Select(l, []scene.Row{0, 1}, func(r scene.Row) scene.Row { return r })
			turn, next := runtime.PerObject[int64](both, "turn", nil), int64(0)
			l.On(runtime.Before, func(*runtime.Tick) error { next = 0; return nil })
			both.Each(runtime.Step, func(s *runtime.Span[scene.Row]) {
				for i := range s.Rows {
					turn.Write(s)[i], next = next, next+1
				}
			})
		}), []string{"order"}},
		"a slice kept from an earlier tick": {system("faulty", 1, func(l *runtime.Loader) {
			rock := rockOf(l)
			rotation := runtime.PerObject[geom.Vec3](rock, "wobble", nil)
			var kept []geom.Vec3
			rock.Each(runtime.Step, func(s *runtime.Span[scene.Row]) {
				if kept == nil {
					kept = rotation.Write(s)
				}
				kept[0].X++
			})
		}), []string{"writes"}},
		"a kept slice in a block that others write": {system("faulty", 1, func(l *runtime.Loader) {
			rock := rockOf(l)
			position := runtime.Claims(rock, runtime.Position())
			var kept []geom.Vec3
			rock.Each(runtime.Step, func(s *runtime.Span[scene.Row]) {
				if s.Play == 1 {
					kept = position.Write(s)
				} else if kept != nil {
					kept[0].X++
				}
			})
		}), []string{"writes", "restore"}},
	} {
		t.Run(name, func(t *testing.T) {
			p := sampleProject(t).with(c.system)
			p.edit("scene.yaml", "ticks: 400", "ticks: 40")
			proof := p.selfTest(replay.Plan{Project: p.build(trace.Settings{})})
			last := proof.Trials[len(proof.Trials)-1]
			if proof.OK() || last.OK || !slices.Contains(c.trials, last.Name) || !slices.Equal(proof.Divergence.Systems, []string{"faulty"}) {
				t.Errorf("the last trial is %+v, with %+v", last, proof.Divergence)
			}
		})
	}
}

func trialNamed(proof *replay.Proof, name string) replay.Trial {
	return proof.Trials[slices.IndexFunc(proof.Trials, func(t replay.Trial) bool { return t.Name == name })]
}

// deadMansHandle returns a system that fails a check as soon as the button "hold" is up.
func deadMansHandle(runWhenPaused bool) runtime.System {
	s := system("handle", 1, func(l *runtime.Loader) {
		hold := l.Button(0, "hold")
		l.On(runtime.After, func(t *runtime.Tick) error {
			if !hold.Held(t) {
				t.FailCheck("held", scene.NoRow)
			}
			return nil
		})
	})
	s.RunWhenPaused = runWhenPaused
	return s
}

func TestTheResetTrialIsMadeThoughReleasingTheSeatsFailsACheck(t *testing.T) {
	t.Parallel()
	p := newProject(t, "scene.yaml", "{ticks: 10, inputs: [{tick: 0, hold: 1}], members: [{id: scene, objects: [{oid: rock}]}]}")
	resetTrial := func(systems ...runtime.System) replay.Trial {
		p := p.with(systems...)
		return trialNamed(p.selfTest(replay.Plan{Project: p.build(trace.Settings{})}), "reset")
	}
	if trial := resetTrial(deadMansHandle(false)); !trial.OK || trial.Skipped != "" {
		t.Errorf("a sound scene: got %+v", trial)
	}
	if trial := resetTrial(deadMansHandle(false), faultyStep(func(t *runtime.Tick) int64 { return t.Tick })); trial.OK {
		t.Errorf("state that depends on the tick: got %+v", trial)
	}
	if trial := resetTrial(deadMansHandle(true)); !trial.OK || !strings.Contains(trial.Skipped, "held") {
		t.Errorf("a check that no pause stops: got %+v", trial)
	}
}

func TestATrialWithNothingToVaryIsSkipped(t *testing.T) {
	t.Parallel()
	parallel := faultySystem(func(l *runtime.Loader) func(*runtime.Tick) int64 {
		l.Plain()
		return func(t *runtime.Tick) int64 {
			t.Parallel(2, func(int) {})
			return 0
		}
	})
	var onOneProcessor []string
	if goruntime.GOMAXPROCS(0) == 1 {
		onOneProcessor = []string{"workers"}
	}
	for _, c := range []struct {
		system runtime.System
		want   []string
	}{
		{rockMover(1, noMove), []string{"order", "workers", "vector"}},
		{parallel, onOneProcessor},
	} {
		p := newProject(t, "scene.yaml", "{ticks: 4, members: [{id: scene, objects: [{oid: rock}]}]}").with(c.system)
		proof := p.selfTest(replay.Plan{Project: p.build(trace.Settings{})})
		var got []string
		for _, trial := range proof.Trials {
			if trial.Skipped != "" && trial.OK {
				got = append(got, trial.Name)
			}
		}
		if !proof.OK() || !slices.Equal(got, c.want) {
			t.Errorf("%s: skipped %v, want %v", c.system.Name, got, c.want)
		}
	}
}
