package runtime_test

import (
	"errors"
	"testing"

	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

func accept(*runtime.View, struct{}) (runtime.Commit, error) { return nil, nil }

func emptyScheduler() *ecs.Scheduler { return ecs.NewScheduler(ecs.NewWorld()) }

// declarations has one of each thing that a system can declare.
func declarations() map[string]func(*runtime.Loader) {
	return map[string]func(*runtime.Loader){
		"field":    func(l *runtime.Loader) { runtime.PerWorld(l, "f", false) },
		"claim":    func(l *runtime.Loader) { runtime.Claims(setOf(l, 0), runtime.Position()) },
		"read":     func(l *runtime.Loader) { runtime.Reads(l, runtime.Position()) },
		"task":     func(l *runtime.Loader) { on(l, runtime.Step, func(*runtime.Tick) {}) },
		"each":     func(l *runtime.Loader) { setOf(l, 0).Each(runtime.Step, func(*runtime.Span[scene.Row]) {}) },
		"action":   func(l *runtime.Loader) { l.Button(0, "fire") },
		"command":  func(l *runtime.Loader) { runtime.Command(l, "c", accept) },
		"event":    func(l *runtime.Loader) { runtime.NewEvent[struct{}](l, "e") },
		"listen":   func(l *runtime.Loader) { runtime.Listen[struct{}](l, "other", "e") },
		"offer":    func(l *runtime.Loader) { runtime.Offer(l, "o", 1) },
		"attach":   func(l *runtime.Loader) { l.Attach("w", emptyScheduler()) },
		"prepare":  func(l *runtime.Loader) { l.Prepare(func() error { return nil }) },
		"close":    func(l *runtime.Loader) { l.OnClose(func() error { return nil }) },
		"publish":  func(l *runtime.Loader) { l.OnPublish(func(*runtime.Publishing) {}) },
		"describe": func(l *runtime.Loader) { l.Describe(func() any { return 1 }) },
		"counter":  func(l *runtime.Loader) { l.Counter("c") },
		"lasts":    func(l *runtime.Loader) { l.Lasts(9) },
		"native": func(l *runtime.Loader) {
			bind(l, ecs.System{Name: "n", Update: func(*ecs.Context) error { return nil }})
		},
	}
}

func TestNothingIsDeclaredAfterTheLoad(t *testing.T) {
	var loader *runtime.Loader
	testScene{}.load(t, system("late", func(l *runtime.Loader) { loader = l }))
	for name, declare := range declarations() {
		t.Run(name, func(t *testing.T) { wantPanic(t, "only in its Load and Prepare", func() { declare(loader) }) })
	}
}

func TestMistakesInDeclarationsNameTheSystem(t *testing.T) {
	type padded struct {
		A bool
		B float64
	}
	type badTag struct {
		A float64 `min:"low"`
	}
	twice := func(name string) func(*runtime.Loader) {
		return func(l *runtime.Loader) { declarations()[name](l); declarations()[name](l) }
	}
	for words, declare := range map[string]func(*runtime.Loader){
		"field f is declared twice":     twice("field"),
		"odd.c is declared twice":       twice("command"),
		"odd.o is offered twice":        twice("offer"),
		"already attached":              twice("attach"),
		"padding":                       func(l *runtime.Loader) { runtime.PerWorld(l, "f", padded{}) },
		"holds a string":                func(l *runtime.Loader) { runtime.PerObject(setOf(l, 0), "f", func(scene.Row) string { return "x" }) },
		"holds a ptr":                   func(l *runtime.Loader) { runtime.NewEvent[*int](l, "e") },
		"its type is empty":             func(l *runtime.Loader) { runtime.NewTable[struct{}](l, "f") },
		`min:"low"`:                     func(l *runtime.Loader) { runtime.PerWorld(l, "f", badTag{}) },
		`max:"high"`:                    func(l *runtime.Loader) { runtime.PerWorld(l, "f", 0.0, runtime.Tags(`max:"high"`)) },
		`field cannot be named "F"`:     func(l *runtime.Loader) { runtime.PerWorld(l, "F", false) },
		`command cannot be named ""`:    func(l *runtime.Loader) { runtime.Command(l, "", accept) },
		`world cannot be named "scene"`: func(l *runtime.Loader) { l.Attach("scene", emptyScheduler()) },
		`action cannot be named "tick"`: func(l *runtime.Loader) { l.Axis(0, "tick") },
		"no seat -1":                    func(l *runtime.Loader) { l.Axis(-1, "x") },
		"as an axis and as a button":    func(l *runtime.Loader) { l.Axis(0, "x"); l.Button(0, "x") },
		"no phase(9)":                   func(l *runtime.Loader) { on(l, 9, func(*runtime.Tick) {}) },
		"holds row 4":                   func(l *runtime.Loader) { rise(setOf(l, 4)) },
		"holds row -1":                  func(l *runtime.Loader) { rise(setOf(l, scene.NoRow)) },
		"alive cannot be claimed": func(l *runtime.Loader) {
			runtime.Claims(setOf(l, 0), runtime.Property[bool]{Owner: "scene", Name: "alive"})
		},
		"no per-object field a.b":     func(l *runtime.Loader) { runtime.Reads(l, runtime.Property[bool]{Owner: "a", Name: "b"}) },
		"cannot be read as a bool":    func(l *runtime.Loader) { runtime.Reads(l, runtime.Property[bool]{Owner: "scene", Name: "scale"}) },
		"scene has no event position": func(l *runtime.Loader) { runtime.Listen[struct{}](l, "scene", "position") },
		"the payload of odd.c": func(l *runtime.Loader) {
			runtime.Command(l, "c", func(*runtime.View, struct{ C chan int }) (runtime.Commit, error) { return nil, nil })
		},
	} {
		t.Run(words, func(t *testing.T) {
			_, err := testScene{}.try(t, system("odd", declare))
			wantFault(t, err, fault.Usage, "system odd", words)
		})
	}
}

func TestALoadReportsEverySystemsErrors(t *testing.T) {
	cause := errors.New("no fuel")
	_, err := testScene{}.try(t,
		runtime.System{Name: "a", Version: 1, Load: func(*runtime.Loader) error { return cause }},
		system("b", func(l *runtime.Loader) { l.Fail(fault.New(fault.Scene, "too heavy").At("b.csv:2")) }))
	wantFault(t, err, fault.Scene, "system a: no fuel", "b.csv:2: too heavy")
	equal(t, "the cause is kept", errors.Is(err, cause), true)
}

func TestCapabilities(t *testing.T) {
	type drive func(*runtime.Tick, scene.Row, float64)
	body := ranked(900, system("body", func(l *runtime.Loader) {
		position := runtime.Claims(setOf(l, 1), runtime.Position())
		runtime.Offer(l, "drive", drive(func(t *runtime.Tick, row scene.Row, up float64) { position.At(t, row).Z += up }))
	}))
	pilot := system("pilot", func(l *runtime.Loader) {
		_, early := runtime.Capability[drive](l, "body.drive")
		equal(t, "offered before its system has loaded", early, false)
		l.Prepare(func() error {
			equal(t, "the systems", l.Systems(), []state.System{{Name: "pilot", Version: 1}, {Name: "body", Version: 1}})
			push, _ := runtime.Capability[drive](l, runtime.ClaimedBy(l, runtime.Position(), 1)+".drive")
			on(l, runtime.Before, func(t *runtime.Tick) { push(t, 1, 2) })
			return nil
		})
	})
	w := testScene{}.load(t, body, pilot)
	ok(t, w.Wake(3, nil))
	equal(t, "heights", heights(w), []float64{0, 6, 0, 0})

	_, err := testScene{}.try(t, body, ranked(901, system("odd", func(l *runtime.Loader) { runtime.Capability[int](l, "body.drive") })))
	wantFault(t, err, fault.Usage, "body.drive", "not a int")
}

func TestFieldsCanBeReadDuringTheLoad(t *testing.T) {
	testScene{}.load(t, system("early", func(l *runtime.Loader) {
		equal(t, "read", runtime.Reads(l, runtime.Position()).All()[3], geom.Vec3{X: 3})
		equal(t, "own", runtime.PerObject(setOf(l, 1), "mass", func(scene.Row) float64 { return 7 }).All(), []float64{0, 7, 0, 0})
	}))
}

func TestLastsIsTheLongestOfAllSystems(t *testing.T) {
	lasting := func(name string, ticks int64) runtime.System {
		return system(name, func(l *runtime.Loader) { l.Lasts(ticks) })
	}
	equal(t, "ticks", testScene{}.load(t, lasting("a", 90), lasting("b", 30)).Lasts(), 90)
	equal(t, "ticks", testScene{}.load(t, lasting("a", 1<<62)).Lasts(), scene.MaxTicks)
}

func closing(name string, log *[]string, more func(*runtime.Loader)) runtime.System {
	return system(name, func(l *runtime.Loader) {
		for _, n := range []string{"1", "2"} {
			l.OnClose(func() error {
				*log = append(*log, name+n)
				return nil
			})
		}
		more(l)
	})
}

func TestCloseRunsInReverseOrderDespiteErrors(t *testing.T) {
	var log []string
	w := testScene{}.load(t,
		closing("a", &log, func(l *runtime.Loader) { l.OnClose(func() error { return errors.New("stuck") }) }),
		closing("b", &log, func(l *runtime.Loader) { l.OnClose(func() error { panic("boom") }) }))
	err := w.Close()
	wantError(t, err, "stuck", "system b panicked: boom")
	noFailure(t, w, err)
	ok(t, w.Close())
	equal(t, "closed", log, []string{"b2", "b1", "a2", "a1"})
	for name, call := range exclusiveCalls(w) {
		if name != "close" {
			wantFault(t, call(), fault.Usage, "closed")
		}
	}
}

func TestAFailedLoadClosesWhatHadLoaded(t *testing.T) {
	broken := func() error { return errors.New("broken") }
	inPhase := func(phase runtime.Phase) func(*runtime.Loader) {
		return func(l *runtime.Loader) { l.On(phase, func(*runtime.Tick) error { return broken() }) }
	}
	for name, c := range map[string]struct {
		breaks func(*runtime.Loader)
		code   fault.Code
	}{
		"load":        {func(l *runtime.Loader) { l.Fail(broken()) }, fault.Scene},
		"panic":       {func(*runtime.Loader) { panic("broken") }, fault.Run},
		"prepare":     {func(l *runtime.Loader) { l.Prepare(broken) }, fault.Scene},
		"start":       {inPhase(runtime.Start), fault.Run},
		"reconstruct": {inPhase(runtime.Reconstruct), fault.Run},
	} {
		t.Run(name, func(t *testing.T) {
			var log []string
			w, err := testScene{}.try(t, closing("a", &log, func(*runtime.Loader) {}), closing("b", &log, c.breaks))
			wantFault(t, err, c.code, "system b", "broken")
			equal(t, "no world", w == nil, true)
			equal(t, "closed", log, []string{"b2", "b1", "a2", "a1"})
		})
	}
}

// exclusiveCalls returns each call that needs exclusive use of the world.
func exclusiveCalls(w *runtime.World) map[string]func() error {
	capture := w.Capture()
	return map[string]func() error{
		"step":     func() error { return w.Step(state.Input{}) },
		"wake":     func() error { return w.Wake(0, nil) },
		"seek":     func() error { return w.SeekTo(0) },
		"restore":  func() error { return w.Restore(capture) },
		"describe": func() error { _, err := w.Describe(); return err },
		"close":    w.Close,
	}
}

func TestCallbacksCannotChangeTheWorld(t *testing.T) {
	var calls map[string]func() error
	busy := 0
	callWorld := func() {
		for _, call := range calls {
			if errors.Is(call(), ecs.ErrBusy) {
				busy++
			}
		}
	}
	w := testScene{}.load(t, lift(), system("meddler", func(l *runtime.Loader) {
		event := runtime.NewEvent[struct{}](l, "ping")
		on(l, runtime.Step, func(t *runtime.Tick) { callWorld(); event.Emit(t, 0, 0, struct{}{}) })
		runtime.Command(l, "ask", func(*runtime.View, struct{}) (runtime.Commit, error) { callWorld(); return nil, nil })
	}))
	calls = exclusiveCalls(w)
	w.Subscribe(func(runtime.Message) { callWorld() })
	w.Schedule("k", func(*runtime.Tick) bool { callWorld(); return false })
	send(t, w, "meddler.ask", "")
	equal(t, "calls refused", busy, 4*len(calls))
	equal(t, "heights", heights(w), []float64{1, 1, 1, 1})
}

func TestAWakeStopsIfItsInputClosesTheWorld(t *testing.T) {
	w := testScene{}.load(t, lift())
	err := w.Wake(5, func(tick int64) state.Input {
		if tick == 2 {
			ok(t, w.Close())
		}
		return state.Input{}
	})
	wantFault(t, err, fault.Usage, "closed")
	equal(t, "tick", w.Tick(), 2)
}
