package runtime_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

func bind(l *runtime.Loader, s ecs.System) {
	l.BindNative(func(*ecs.World) (ecs.System, error) { return s, nil })
}

func TestOrderOfPhases(t *testing.T) {
	var log []string
	logging := func(name string) runtime.System {
		note := func(what string) { log = append(log, name+":"+what) }
		return system(name, func(l *runtime.Loader) {
			note("load")
			l.Prepare(func() error { note("prepare"); return nil })
			l.OnLast(runtime.Step, func(*runtime.Tick) error { note("last"); return nil })
			bind(l, ecs.System{Name: "n", Update: func(*ecs.Context) error { note("native"); return nil }})
			for phase := runtime.Reconstruct; phase >= runtime.Start; phase-- {
				l.On(phase, func(*runtime.Tick) error { note(phase.String()); return nil })
			}
			setOf(l, 0).Each(runtime.Step, func(*runtime.Span[scene.Row]) { note("each") })
			runtime.Command(l, "c", func(*runtime.View, struct{}) (runtime.Commit, error) {
				note("ask")
				return func(*runtime.Tick) error { note("commit"); return nil }, nil
			})
		})
	}
	ran := func(what, want string) {
		t.Helper()
		equal(t, what, log, strings.Fields(want))
		log = nil
	}
	const (
		rebuild = " a:reconstruct b:reconstruct a:render b:render"
		step    = " a:before b:before a:step a:each a:native b:step b:each b:native a:last b:last a:after b:after"
	)
	w := testScene{}.load(t, logging("b"), ranked(100, logging("a")))
	ran("load", "a:load b:load a:prepare b:prepare a:start b:start"+rebuild)
	ok(t, w.Step(state.Input{Commands: []state.Command{{Name: "b.c"}, {Name: "a.c"}}}))
	ran("step", "b:ask b:commit a:ask a:commit"+step+" a:render b:render")
	ok(t, w.Restore(w.Capture()))
	ran("restore", rebuild)
	send(t, w, "reset", "")
	ran("reset", step+rebuild)
}

func TestClocksAndLookups(t *testing.T) {
	type clocks struct {
		Tick, From, Play, Micros, Nanos int64
		Time, Dt                        float64
		Substeps                        int
	}
	var seen clocks
	probe := system("probe", func(l *runtime.Loader) {
		l.Pure()
		on(l, runtime.Step, func(v *runtime.Tick) {
			seen = clocks{v.Tick, v.From, v.Play, v.Micros(), v.Nanos(), v.Time(), v.Dt, v.Substeps}
			b := v.Bundle()
			row, _ := b.Member("scene").Row("o2")
			equal(t, "position by oid", v.Positions()[row], geom.Vec3{X: 2})
			equal(t, "rotation", v.Rotations()[row], geom.Quat{W: 1})
			equal(t, "row by eid", b.RowsByEID()[b.EID(row)], 2)
			equal(t, "no member is active", v.Active(nil), true)
		})
	})
	w := testScene{}.load(t, probe)
	ok(t, w.Wake(2, nil))
	send(t, w, "reset", "")
	ok(t, w.Wake(5, nil))
	equal(t, "after a reset", seen, clocks{8, 4, 5, 1_250_000, 1_250_000_000, 1.25, 0.25, 3})
	ok(t, w.SeekTo(scene.MaxTicks))
	equal(t, "nanoseconds at the last tick", seen.Nanos, math.MaxInt64)
	wantFault(t, w.Step(state.Input{}), fault.Limit, "limit")
}

func TestWindows(t *testing.T) {
	var log []string
	fans := systemWithPort("fans", func(l *runtime.Loader, set *runtime.Set[item]) {
		rise(set)
		for _, phase := range []runtime.Phase{runtime.Step, runtime.After} {
			on(l, phase, func(t *runtime.Tick) { log = append(log, fmt.Sprint(phase, "@", t.Play)) })
		}
		runtime.Command(l, "c", accept)
	})
	var active []bool
	probe := system("probe", func(l *runtime.Loader) {
		rise(setOf(l, 4))
		on(l, runtime.After, func(t *runtime.Tick) { active = append(active, t.Active(l.Bundle().Member("m"))) })
	})
	s := testScene{members: []string{
		"{id: late, objects: [{oid: ghost}], window: {start: 250ms, end: 1s}}",
		"{id: m, fans: [{oid: o0}], window: {start: 2, end: 4}}",
	}}
	w := s.load(t, fans, probe)
	alive := []bool{w.Frame().Alive()[4]}
	for range 5 {
		ok(t, w.Step(state.Input{}))
		alive = append(alive, w.Frame().Alive()[4])
	}
	equal(t, "alive at ticks 0 to 5", alive, []bool{false, true, true, true, false, false})
	equal(t, "active at ticks 1 to 5", active, []bool{false, true, true, false, false})
	equal(t, "calls", log, []string{"after@2", "step@3", "after@3", "step@4"})
	equal(t, "one step for each tick of a window", heights(w), []float64{2, 0, 0, 0, 3})
	ok(t, w.Step(state.Input{Commands: []state.Command{{Name: "fans.c"}}}))
	wantError(t, w.Refusals()[0].Err, "outside its window")
	checkRestorable(t, func() *runtime.World { return s.load(t, fans, probe) }, 6, nil)
}

func TestNativeSystemsWorkOnTheScenesColumns(t *testing.T) {
	var log []string
	w := testScene{}.load(t, system("wind", func(l *runtime.Loader) {
		set := setOf(l, 1, 2)
		runtime.Claims(set, runtime.Position())
		runtime.PerObject(set, "push", func(row scene.Row) float64 { return float64(row) })
		l.BindNative(func(world *ecs.World) (ecs.System, error) {
			position, err := ecs.FindComponent[geom.Vec3](world, "scene.position")
			ok(t, err)
			push, err := ecs.FindComponent[float64](world, "wind.push")
			return ecs.System{
				Name: "blow", Bucket: ecs.PostUpdate, Requires: []ecs.Term{push},
				Initialize: func(*ecs.Context) error { log = append(log, "initialize"); return nil },
				Finalize:   func(*ecs.Context) error { log = append(log, "finalize"); return nil },
				Update: func(c *ecs.Context) error {
					for e := range c.Group().Entities() {
						up, _ := push.Get(e)
						position.Write(e).Z += up * c.Dt()
					}
					return nil
				},
			}, err
		})
	}))
	w.Hashes()
	ok(t, w.Wake(4, nil))
	equal(t, "heights", heights(w), []float64{0, 1, 2, 0})
	equal(t, "hashes", w.Hashes(), w.Frame().Rehash())
	ok(t, w.Close())
	equal(t, "life", log, []string{"initialize", "finalize"})
}

func TestNativeSystemsCannotChangeWhatTheSceneIsMadeOf(t *testing.T) {
	idle := func(*ecs.Context) error { return nil }
	create := func(c *ecs.Context) error { c.World().Create(); return nil }
	for name, c := range map[string]struct {
		bind  func(*ecs.World) ecs.System
		words string
	}{
		"no update":  {func(*ecs.World) ecs.System { return ecs.System{Initialize: idle} }, "needs an Update"},
		"bucket":     {func(*ecs.World) ecs.System { return ecs.System{Update: idle, Bucket: 9} }, "no bucket(9)"},
		"initialize": {func(*ecs.World) ecs.System { return ecs.System{Update: idle, Initialize: create} }, "changed which entities"},
		"entity":     {func(w *ecs.World) ecs.System { w.Create(); return ecs.System{Update: idle} }, "changed which entities"},
		"resource": {func(w *ecs.World) ecs.System {
			_, _ = ecs.RegisterResource(w, "unsaved", 0.0)
			return ecs.System{Update: idle}
		}, "changed which entities"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := testScene{}.try(t, system("odd", func(l *runtime.Loader) {
				l.BindNative(func(w *ecs.World) (ecs.System, error) { return c.bind(w), nil })
			}))
			wantFault(t, err, fault.Usage, c.words)
		})
	}

	w := testScene{}.load(t, system("odd", func(l *runtime.Loader) {
		bind(l, ecs.System{Update: func(c *ecs.Context) error { c.World().Destroy(c.World().At(1)); return nil }})
	}))
	capture := w.Capture()
	wantFailure(t, w.Step(state.Input{}), state.Failure{Kind: state.Errored, Tick: 1, System: "odd"})
	wantError(t, w.Restore(capture), "changed which entities")
}

func TestParallelRunsEachJobOnce(t *testing.T) {
	for _, workers := range []int{1, 2, 7} {
		w := testScene{options: runtime.Options{Workers: workers}}.load(t, system("squares", func(l *runtime.Loader) {
			sums := runtime.NewTable[int64](l, "sums")
			on(l, runtime.Step, func(t *runtime.Tick) {
				sums.Resize(t, 5)
				rows := sums.Write(t, 0, 5)
				t.Parallel(5, func(i int) { rows[i] += int64(i) })
				t.Parallel(5, func(i int) { rows[i] *= 2 })
			})
		}))
		ok(t, w.Wake(2, nil))
		equal(t, "sums", read[int64](t, w, "squares", "sums"), []int64{0, 6, 12, 18, 24})
	}
}
