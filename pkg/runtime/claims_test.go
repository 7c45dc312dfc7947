package runtime_test

import (
	"testing"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

func raising(name string, rows ...scene.Row) runtime.System {
	return system(name, func(l *runtime.Loader) { rise(setOf(l, rows...)) })
}

func TestASecondClaimNamesBothSystemsAndTheRow(t *testing.T) {
	fans := systemWithPort("fans", func(_ *runtime.Loader, set *runtime.Set[item]) { rise(set) })
	s := testScene{members: []string{"{id: m, fans: fans.csv}"}, files: map[string]string{"fans.csv": "oid\no2\no0\n"}}
	_, err := s.try(t, fans, raising("wind", 1, 2))
	wantFault(t, err, fault.Scene, "fans.csv:2", `position of "o2" is claimed by both fans and wind`)
	_, err = s.try(t, raising("wind", 1, 2), fans)
	wantFault(t, err, fault.Scene, "fans.csv:2", "both wind and fans")
}

func TestClaimsArePerProperty(t *testing.T) {
	w := testScene{}.load(t, raising("a", 0, 1, 3), raising("b", 2), system("c", func(l *runtime.Loader) {
		runtime.Claims(setOf(l, 1, 2), runtime.Rotation())
		runtime.Claims(setOf(l, 2, 3), runtime.Rotation())
		equal(t, "claimants", []string{
			runtime.ClaimedBy(l, runtime.Position(), 2), runtime.ClaimedBy(l, runtime.Rotation(), 2), runtime.ClaimedBy(l, runtime.Scale(), 2),
		}, []string{"b", "c", ""})
	}))
	equal(t, "position", fieldOf(t, w, "scene", "position").Claims,
		[]state.Claim{{System: "a", Rows: state.Runs{{0, 2}, {3, 4}}}, {System: "b", Rows: state.Runs{{2, 3}}}})
	equal(t, "rotation", fieldOf(t, w, "scene", "rotation").Claims, []state.Claim{{System: "c", Rows: state.Runs{{1, 4}}}})
	ok(t, w.Schema().Check(4))
}

func TestReclaimGivesRowsUp(t *testing.T) {
	w := testScene{}.load(t, system("meek", func(l *runtime.Loader) {
		position := runtime.Claims(allObjects(l), runtime.Position())
		l.Prepare(func() error {
			runtime.Reclaim(position, setWhere(l, func(row scene.Row) bool { return row != 2 }))
			return nil
		})
		on(l, runtime.Step, func(t *runtime.Tick) { position.At(t, scene.Row(t.Play)).Z = 9 })
	}), raising("wind", 2))
	ok(t, w.Step(state.Input{}))
	equal(t, "heights", heights(w), []float64{0, 9, 1, 0})
	wantError(t, w.Step(state.Input{}), `position of "o2" is written without a claim`)
}

func TestAFieldIsClaimedOnlyWhereItExists(t *testing.T) {
	owner := system("tank", func(l *runtime.Loader) { runtime.PerObject[float64](setOf(l, 0), "fuel", nil) })
	for row, words := range []string{"both tank and thief", "which has no such field"} {
		_, err := testScene{}.try(t, owner, system("thief", func(l *runtime.Loader) {
			runtime.Claims(setOf(l, scene.Row(row)), runtime.Property[float64]{Owner: "tank", Name: "fuel"})
		}))
		wantError(t, err, words)
	}
}

// parent keeps rows 1 and 2 a hundred metres above their local position.
func parent(name string) runtime.System {
	return system(name, func(l *runtime.Loader) {
		children := setOf(l, 1, 2)
		world, local := runtime.Redirects(children, runtime.Position(), "local")
		children.Each(runtime.After, func(s *runtime.Span[scene.Row]) {
			p := world.Write(s)
			for i, offset := range local.Read(s) {
				p[i] = offset.Add(geom.Vec3{Z: 100})
			}
		})
	})
}

func TestRedirectsSendOtherClaimsToTheLocalField(t *testing.T) {
	mover := system("mover", func(l *runtime.Loader) {
		set := setOf(l, 0, 1, 3)
		position := rise(set)
		set.Each(runtime.Render, func(s *runtime.Span[scene.Row]) { equal(t, "Read is local", position.Read(s)[0].Z, float64(s.Play)) })
		l.Prepare(func() error {
			equal(t, "claimants", []string{runtime.ClaimedBy(l, runtime.Position(), 1), runtime.ClaimedBy(l, runtime.Position(), 2)}, []string{"mover", "parent"})
			return nil
		})
		l.OnLast(runtime.After, func(*runtime.Tick) error {
			equal(t, "All is in the world and Get is local", position.All()[1].Z-position.Get(1).Z, 100)
			return nil
		})
	})
	for _, systems := range [][]runtime.System{{mover, parent("parent")}, {parent("parent"), mover}} {
		w := testScene{}.load(t, systems...)
		ok(t, w.Step(state.Input{}))
		send(t, w, "teleport", `{"object": "o2", "position": [0, 0, 7]}`)
		equal(t, "heights", heights(w), []float64{2, 102, 107, 2})
		equal(t, "local", read[geom.Vec3](t, w, "parent", "local"), []geom.Vec3{{}, {X: 1, Z: 2}, {Z: 7}, {}})
		equal(t, "claims", fieldOf(t, w, "parent", "local").Claims, []state.Claim{{System: "mover", Rows: state.Runs{{1, 2}}}})
	}
	_, err := testScene{}.try(t, parent("a"), parent("b"))
	wantFault(t, err, fault.Usage, "already redirected by a")
	_, err = testScene{}.try(t, parent("a"), raising("b", 1), raising("c", 1))
	wantError(t, err, "both b and c")
}

func TestEveryPropertyCanBeRedirected(t *testing.T) {
	w := testScene{}.load(t, system("group", func(l *runtime.Loader) {
		runtime.Redirects(setOf(l, 1), runtime.Enabled(), "own_enabled")
		runtime.Redirects(setOf(l, 1), runtime.Color(), "own_color")
	}))
	send(t, w, "disable", `{"object": "o1"}`)
	equal(t, "the local flag", read[bool](t, w, "group", "own_enabled")[1], false)
	equal(t, "the flag that the group decides", w.Frame().Alive()[1], true)
	equal(t, "a local colour stays out of the hash", fieldOf(t, w, "group", "own_color").Class, state.Unhashed)
}

// writables holds one of each thing that a system can write.
type writables struct {
	set      *runtime.Set[scene.Row]
	position *runtime.Column[geom.Vec3]
	score    runtime.Value[int64]
	log      runtime.Table[int64]
	event    *runtime.Event[struct{}]
	attached *runtime.Attached
}

func newWritables(l *runtime.Loader) writables {
	set := setOf(l, 1, 2)
	return writables{
		set, runtime.Claims(set, runtime.Position()), runtime.PerWorld(l, "score", int64(0)),
		runtime.NewTable[int64](l, "log"), runtime.NewEvent[struct{}](l, "ping"), l.Attach("inner", emptyScheduler()),
	}
}

func writes() map[string]func(writables, *runtime.Tick) {
	return map[string]func(writables, *runtime.Tick){
		"row":      func(k writables, t *runtime.Tick) { k.position.At(t, 1).Z++ },
		"value":    func(k writables, t *runtime.Tick) { *k.score.Write(t)++ },
		"append":   func(k writables, t *runtime.Tick) { k.log.Append(t, 1) },
		"resize":   func(k writables, t *runtime.Tick) { k.log.Resize(t, 1) },
		"table":    func(k writables, t *runtime.Tick) { k.log.Write(t, 0, 0) },
		"event":    func(k writables, t *runtime.Tick) { k.event.Emit(t, 0, 1, struct{}{}) },
		"attached": func(k writables, t *runtime.Tick) { _ = k.attached.Update(t) },
		"disable":  func(_ writables, t *runtime.Tick) { t.Disable(1) },
		"teleport": func(_ writables, t *runtime.Tick) { t.Teleport(1, geom.Pose{}) },
		"authored": func(_ writables, t *runtime.Tick) { t.RestoreAuthored(1) },
		"reset":    func(_ writables, t *runtime.Tick) { t.RequestReset() },
		"check":    func(_ writables, t *runtime.Tick) { t.FailCheck("c", scene.NoRow) },
		"span": func(k writables, t *runtime.Tick) {
			for s := range k.set.Spans(t) {
				k.position.Write(s)[0].Z++
			}
		},
	}
}

func TestStateIsWrittenOnlyInAStep(t *testing.T) {
	const sealed = "only derived fields may be written"
	for name, write := range writes() {
		t.Run(name, func(t *testing.T) {
			for _, phase := range []runtime.Phase{runtime.Render, runtime.Reconstruct} {
				_, err := testScene{}.try(t, system("odd", func(l *runtime.Loader) {
					k := newWritables(l)
					on(l, phase, func(t *runtime.Tick) { write(k, t) })
				}))
				wantError(t, err, sealed)
			}
			var k writables
			var kept *runtime.Tick
			w := testScene{}.load(t, system("odd", func(l *runtime.Loader) {
				k = newWritables(l)
				on(l, runtime.Start, func(t *runtime.Tick) { kept = t })
				on(l, runtime.Step, func(t *runtime.Tick) { t.Parallel(2, func(int) { write(k, t) }) })
				runtime.Command(l, "sly", func(*runtime.View, struct{}) (runtime.Commit, error) { write(k, kept); return nil, nil })
			}))
			before := w.Capture()
			wantPanic(t, "outside a step", func() { write(k, kept) })
			w.Schedule("k", func(t *runtime.Tick) bool { write(k, t); return true })
			wantError(t, w.Wake(0, nil), sealed)
			equal(t, "hashes", w.Frame().Rehash(), before.Hashes)
			wantError(t, w.Step(state.Input{Commands: []state.Command{{Name: "odd.sly"}}}), sealed)
			ok(t, w.Restore(before))
			wantError(t, w.Step(state.Input{}), "inside the parallel part")
		})
	}
}

func TestSpansCannotWriteWhatIsNotClaimed(t *testing.T) {
	w := testScene{}.load(t, system("odd", func(l *runtime.Loader) {
		k := newWritables(l)
		setOf(l, 2, 3).Each(runtime.Step, func(s *runtime.Span[scene.Row]) { k.position.Write(s) })
	}))
	wantError(t, new(wantFailure(t, w.Step(state.Input{}), state.Failure{Kind: state.Panicked, Tick: 1, System: "odd"})), "without a claim")
}
