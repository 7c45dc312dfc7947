package runtime_test

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/zeebo/xxh3"

	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

type withdrawal struct {
	Amount int64 `lsd:"amount" default:"1" min:"1"`
	Jam    bool  `lsd:"jam"`
}

func bank() runtime.System {
	return system("bank", func(l *runtime.Loader) {
		balance := runtime.PerWorld(l, "balance", int64(10))
		runtime.Command(l, "take", func(_ *runtime.View, w withdrawal) (runtime.Commit, error) {
			if w.Amount > balance.Read() {
				return nil, errors.New("not enough")
			}
			return func(t *runtime.Tick) error {
				*balance.Write(t) -= w.Amount
				if w.Jam {
					return errors.New("jammed")
				}
				return nil
			}, nil
		})
	})
}

func TestCommandsApplyInOrder(t *testing.T) {
	w := testScene{}.load(t, bank())
	ok(t, w.Step(state.Input{Commands: []state.Command{
		command("bank.take", `{"amount": 6}`), command("bank.take", `{"amount": 6}`), command("bank.take", ""),
	}}))
	equal(t, "balance", read[int64](t, w, "bank", "balance"), []int64{3})
	equal(t, "refused", []int{len(w.Refusals()), w.Refusals()[0].Index}, []int{1, 1})
	ok(t, w.Step(state.Input{}))
	equal(t, "refused in the next step", len(w.Refusals()), 0)
}

func TestARefusedCommandChangesNothing(t *testing.T) {
	w, quiet := testScene{}.load(t, bank()), testScene{}.load(t, bank())
	for _, c := range []struct {
		name, payload, words string
		wellFormed           bool
	}{
		{"bank.take", `{"amount": 11}`, "not enough", true},
		{"bank.tak", ``, `no command "bank.tak"`, false},
		{"bank.take", `{"amount": 0}`, "amount", false},
		{"bank.take", `{"amont": 1}`, `unknown key "amont"`, false},
		{"bank.take", `{"amount":`, "payload of bank.take", false},
		{"bank.take", `[1]`, "payload of bank.take", false},
		{"enable", `{}`, "object", false},
		{"disable", `{"object": "o9"}`, "o9", false},
		{"teleport", `{"object": "o1"}`, "neither a position nor a rotation", true},
		{"teleport", `{"object": "o1", "position": [1e999, 0, 0]}`, "position", false},
		{"pause", `{"system": "bunk"}`, `no system "bunk"`, true},
	} {
		bad := command(c.name, c.payload)
		equal(t, c.words+" is well formed", w.CheckCommand(bad) == nil, c.wellFormed)
		ok(t, w.Step(state.Input{Commands: []state.Command{bad}}))
		ok(t, quiet.Step(state.Input{}))
		equal(t, "refusals", len(w.Refusals()), 1)
		wantError(t, w.Refusals()[0].Err, c.words)
		equal(t, "hashes", w.Hashes(), quiet.Hashes())
	}
}

func TestAFailedCommitEndsTheRun(t *testing.T) {
	w := testScene{}.load(t, bank())
	err := w.Step(state.Input{Commands: []state.Command{command("bank.take", `{"jam": true}`)}})
	wantError(t, new(wantFailure(t, err, state.Failure{Kind: state.Errored, Tick: 1, System: "bank"})), "command bank.take: jammed")
	equal(t, "whole", w.Whole(), false)
	wantError(t, w.Step(state.Input{}), "jammed")
}

func TestBuiltInCommands(t *testing.T) {
	w := testScene{}.load(t, lift())
	equal(t, "commands", w.Schema().Commands, []string{"disable", "enable", "pause", "reset", "restore", "resume", "teleport"})
	send(t, w, "disable", `{"object": "o1"}`)
	equal(t, "alive", w.Frame().Alive(), []bool{true, false, true, true})
	send(t, w, "teleport", `{"oid": "o1", "rotation": [0, 0, 1, 0]}`)
	equal(t, "the position stays", w.Frame().Positions()[1], geom.Vec3{X: 1})
	send(t, w, "teleport", `{"object": "scene/o1", "position": [5, 6, 7]}`)
	equal(t, "the rotation stays", w.Frame().Rotations()[1], geom.Quat{Z: 1})
	send(t, w, "enable", `{"object": "o1"}`)
	equal(t, "heights", heights(w), []float64{4, 8, 4, 4})
}

func TestSystemsSpawnAndPutBackPooledObjects(t *testing.T) {
	pool := system("pool", func(l *runtime.Loader) {
		scale, color := runtime.Claims(setOf(l, 4), runtime.Scale()), runtime.Claims(setOf(l, 4), runtime.Color())
		on(l, runtime.Before, func(v *runtime.Tick) {
			if v.Play == 2 {
				v.RestoreAuthored(4)
				return
			}
			v.Enable(4)
			v.Teleport(4, geom.Pose{Position: geom.Vec3{Z: 50}, Rotation: geom.Quat{X: 1}})
			*scale.At(v, 4), *color.At(v, 4) = geom.Vec3{}, scene.Color{}
			equal(t, "on at once", v.Enabled(4) && v.Alive(4), true)
		})
	})
	w := testScene{members: []string{"{id: spare, objects: [{oid: shot, enabled: false, scale: 2, position: [1, 2, 3]}]}"}}.load(t, pool, raising("wind", 4))
	authored := w.Capture()
	ok(t, w.Step(state.Input{}))
	equal(t, "moved in the step of its spawning", heights(w)[4], 51)
	ok(t, w.Step(state.Input{}))
	for _, name := range []string{"position", "rotation", "scale", "color", "enabled", "alive"} {
		equal(t, name, w.Frame().Column("scene", name).Bytes(), authored.Column("scene", name).Bytes())
	}
}

func TestPauses(t *testing.T) {
	tireless := counting("c")
	tireless.RunWhenPaused = true
	load := func() *runtime.World { return testScene{}.load(t, counting("a"), counting("b"), tireless) }
	script := []struct {
		name, payload string
		want          []int64 // the counts of a, b and c, and the play time
	}{
		{"pause", `{"system": "a"}`, []int64{0, 1, 1, 1}},
		{"pause", `{"system": "a"}`, []int64{0, 2, 2, 2}},
		{"pause", ``, []int64{0, 2, 3, 2}},
		{"pause", `{"system": "c"}`, []int64{0, 2, 3, 2}},
		{"resume", `{"system": "c"}`, []int64{0, 2, 4, 2}},
		{"reset", ``, []int64{0, 0, 0, 0}},
		{"resume", `{"system": "b"}`, []int64{0, 0, 1, 0}},
		{"resume", ``, []int64{0, 1, 2, 1}},
		{"resume", `{"system": "a"}`, []int64{1, 2, 3, 2}},
	}
	w := load()
	for i, step := range script {
		send(t, w, step.name, step.payload)
		got := slices.Concat(read[int64](t, w, "a", "count"), read[int64](t, w, "b", "count"), read[int64](t, w, "c", "count"), []int64{w.Frame().Play()})
		equal(t, step.name+step.payload, got, step.want)
		if i == 2 {
			equal(t, "the field", read[uint64](t, w, "runtime", "paused"), slices.Sorted(slices.Values([]uint64{xxh3.HashString(""), xxh3.HashString("a")})))
		}
	}
	equal(t, "tick", w.Tick(), int64(len(script)))
	checkRestorable(t, load, int64(len(script)), func(tick int64) state.Input {
		return state.Input{Commands: []state.Command{command(script[tick].name, script[tick].payload)}}
	})
}

func TestDerivedFieldsFollowStateInAPause(t *testing.T) {
	for _, payload := range []string{``, `{"system": "gauge"}`} {
		var paused bool
		w := testScene{}.load(t, system("gauge", func(l *runtime.Loader) {
			shown := runtime.PerWorld(l, "height", 0.0, runtime.Derived())
			on(l, runtime.Render, func(t *runtime.Tick) {
				*shown.Write(t) = t.Positions()[0].Z
				paused = t.Paused()
			})
		}))
		send(t, w, "pause", payload)
		send(t, w, "teleport", `{"object": "o0", "position": [0, 0, 5]}`)
		equal(t, "shown", read[float64](t, w, "gauge", "height"), []float64{5})
		equal(t, "the whole world is paused", paused, payload == "")
	}
}

func TestANaNFromACommitIsBlamedOnItsSystem(t *testing.T) {
	w := testScene{}.load(t, counting("first"), system("odd", func(l *runtime.Loader) {
		runtime.Command(l, "c", func(*runtime.View, struct{}) (runtime.Commit, error) {
			return func(t *runtime.Tick) error {
				t.Teleport(2, geom.Pose{Position: geom.Vec3{X: math.NaN()}})
				return nil
			}, nil
		})
	}))
	wantFailure(t, w.Step(state.Input{Commands: []state.Command{{Name: "odd.c"}}}),
		state.Failure{Kind: state.NotFinite, Tick: 1, System: "odd", Name: "position", Member: "scene", OID: "o2"})
}
