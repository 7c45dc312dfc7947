package runtime_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

type hit struct{ Force float64 }

// gun fires twice in each odd tick.
func gun() runtime.System {
	return system("gun", func(l *runtime.Loader) {
		hits, bang := runtime.NewEvent[hit](l, "hit"), runtime.NewEvent[struct{}](l, "bang")
		on(l, runtime.Step, func(t *runtime.Tick) {
			if t.Play%2 == 1 {
				hits.Emit(t, 3, 1, hit{float64(t.Play)})
				hits.Emit(t, 0, scene.NoRow, hit{0.5})
				bang.Emit(t, scene.NoRow, scene.NoRow, struct{}{})
			}
		})
	})
}

func TestListenersHearThisStepAndTheLast(t *testing.T) {
	heard := map[string][]runtime.Occurrence[hit]{}
	ear := ranked(1, system("ear", func(l *runtime.Loader) {
		hits, absent := runtime.Listen[hit](l, "gun", "hit"), runtime.Listen[hit](l, "absent", "hit")
		damage := runtime.PerWorld(l, "damage", 0.0)
		on(l, runtime.Before, func(t *runtime.Tick) {
			heard["early"], heard["last"] = slices.Collect(hits.Now(t)), slices.Collect(hits.Last(t))
			heard["absent"] = slices.AppendSeq(slices.Collect(absent.Now(t)), absent.Last(t))
			for o := range hits.Last(t) {
				*damage.Write(t) += o.Data.Force
			}
		})
		on(l, runtime.After, func(t *runtime.Tick) { heard["now"] = slices.Collect(hits.Now(t)) })
	}))
	volley := []runtime.Occurrence[hit]{{A: 3, B: 1, Data: hit{1}}, {A: 0, B: scene.NoRow, Data: hit{0.5}}}
	load := func() *runtime.World { return testScene{}.load(t, gun(), ear) }
	w := load()
	ok(t, w.Step(state.Input{}))
	equal(t, "tick 1", heard, map[string][]runtime.Occurrence[hit]{"early": nil, "now": volley, "last": nil, "absent": nil})
	ok(t, w.Step(state.Input{}))
	equal(t, "tick 2", heard, map[string][]runtime.Occurrence[hit]{"early": nil, "now": nil, "last": volley, "absent": nil})
	checkRestorable(t, load, 5, nil)
}

func TestMistakesWithEvents(t *testing.T) {
	_, err := testScene{}.try(t, gun(), system("odd", func(l *runtime.Loader) {
		runtime.Listen[int32](l, "gun", "hit")
		runtime.Listen[hit](l, "gun", "miss")
	}))
	wantFault(t, err, fault.Usage, "no event hit whose data is a int32", "no event miss")
	for _, row := range []scene.Row{-2, 4} {
		w := testScene{}.load(t, system("odd", func(l *runtime.Loader) {
			e := runtime.NewEvent[hit](l, "e")
			on(l, runtime.Step, func(t *runtime.Tick) { e.Emit(t, 0, row, hit{}) })
		}))
		wantError(t, w.Step(state.Input{}), "a row that the scene does not have")
	}
}

func TestTheBusCarriesEachTicksEvents(t *testing.T) {
	w := testScene{options: runtime.Options{Name: "env7"}}.load(t, gun())
	var log []string
	cancel := w.Subscribe(func(m runtime.Message) {
		log = append(log, fmt.Sprintf("%s %s %d %s.%s %d %d %v", m.World, m.Scene, m.Tick, m.System, m.Name, m.A, m.B, m.Data))
	})
	others := 0
	w.Subscribe(func(runtime.Message) { others++ })
	ok(t, w.SeekTo(2))
	ok(t, w.Wake(2, nil))
	cancel()
	ok(t, w.Wake(2, nil))
	equal(t, "messages", log, []string{
		`env7 yard 3 gun.bang -1 -1 {}`, `env7 yard 3 gun.hit 3 1 {"force": 3}`, `env7 yard 3 gun.hit 0 -1 {"force": 0.5}`,
	})
	equal(t, "messages to the other subscriber", others, 6)
}

func TestASubscribersPanicDoesNotEndTheRun(t *testing.T) {
	w := testScene{}.load(t, gun())
	cancel := w.Subscribe(func(runtime.Message) { panic("host") })
	err := w.Wake(4, nil)
	wantFault(t, err, fault.Run, "outside the step", "host")
	noFailure(t, w, err)
	cancel()
	ok(t, w.Step(state.Input{}))
	equal(t, "tick", w.Tick(), 2)
}

func TestSystemsPublishTripsOnceAWakeAndAtTheEnd(t *testing.T) {
	calls := 0
	w := testScene{}.load(t, lift(), system("tracker", func(l *runtime.Loader) {
		l.OnPublish(func(p *runtime.Publishing) {
			calls++
			p.Send(fmt.Sprint("final=", p.Final), scene.Trip{{Object: 1, Time: scene.Seconds(p.Time()), Position: p.Positions()[1]}})
		})
	}))
	ok(t, w.Step(state.Input{}))
	equal(t, "calls with nobody to hear", calls, 0)

	var got []runtime.Message
	w.Subscribe(func(m runtime.Message) { got = append(got, m) })
	ok(t, w.Wake(3, nil))
	ok(t, w.Wake(0, nil))
	wantError(t, w.Step(samples("unknown", 1)), "nothing reads")
	ok(t, w.Close())
	message := func(name string) runtime.Message {
		return runtime.Message{
			Scene: "yard", Tick: 4, Event: state.Event{System: "tracker", Name: name, A: scene.NoRow, B: scene.NoRow},
			Trip: scene.Trip{{Object: 1, Time: 1, Position: geom.Vec3{X: 1, Z: 4}}},
		}
	}
	equal(t, "messages", got, []runtime.Message{message("final=false"), message("final=true")})
}
