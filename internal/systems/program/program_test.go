package program_test

import (
	"encoding/base64"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/lsd/lsd/internal/systems/cameras"
	"github.com/lsd/lsd/internal/systems/ui"
	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

func order(ids ...byte) string {
	return fmt.Sprintf(`{"data": %q}`, base64.StdEncoding.EncodeToString(ids))
}

// stepsOf returns how many steps a balls program has taken, which it keeps in its grid.
func stepsOf(w *testscene.World, member string) int {
	return int(testscene.Field[[4]float32](w, member, "grid")[4][3])
}

func unitsOf(w *testscene.World) (units []string) {
	frame := w.Frame()
	i, _ := frame.Schema.Index("sim", "units")
	for row := range frame.Columns[i].Len() {
		units = append(units, frame.Value(i, row).String())
	}
	return units
}

func TestEveryKindOfDeclarationReachesTheWorld(t *testing.T) {
	w := load(t, balls("sim", "gain: 4"))
	w.Set(0, 0, "push", -100)
	w.Set(1, 0, "fire", 1)
	w.Set(1, 0, "fire", 0)
	w.Send(0, "sim.order", order(5, 0xfe))
	w.Send(1, "sim.order", order(3))
	w.To(2)

	// The push is clamped to −2, so red gains −0.8 m/s a step, and has moved −0.08 − 0.16 m.
	if got := w.Position("red"); got.Sub(geom.Vec3{X: -0.24}).Len() > 1e-15 {
		t.Errorf("red is at %v", got)
	}
	equal(t, "blue", w.Position("blue"), geom.Vec3{Y: 1, Z: 0.2})
	equal(t, "velocity", testscene.Field[geom.Vec3](w, "sim", "velocity")[w.Row("blue")], geom.Vec3{Z: 1})
	equal(t, "presses", testscene.Field[int32](w, "sim", "presses"), []int32{1})
	equal(t, "units", unitsOf(w), []string{
		`{"id": -2, "position.x": 1, "position.y": 0}`, `{"id": 3, "position.x": 0, "position.y": 0}`, `{"id": 5, "position.x": 1, "position.y": 0}`,
	})
	events := slices.Collect(w.Frame().Events())
	equal(t, "event", fmt.Sprint(len(events), events[0].Name, events[0].A, events[0].B), fmt.Sprint(1, "fired", w.Row("red"), w.Row("blue")))
	equal(t, "status", w.Programs(), []runtime.ProgramStatus{{Name: "sim", Fields: 6, Unchanged: []string{"constant"}}})

	schema := w.Schema()
	position, _ := schema.Index("scene", "position")
	units, _ := schema.Index("sim", "units")
	equal(t, "systems", schema.Systems, []state.System{{Name: "sim", Version: 1}})
	equal(t, "subsystems", schema.Subsystems, []string{"sim/movement", "sim/combat"})
	equal(t, "claims", schema.Fields[position].Claims, []state.Claim{{System: "sim", Rows: state.Runs{{0, 2}}, Subsystem: "movement"}})
	equal(t, "columns", schema.Fields[units].Parts, []scene.NamedInfo{{Name: "id"}, {Name: "position", Info: scene.Info{Step: 0.25}}})
	equal(t, "push", schema.Actions[1], state.Action{Name: "push", Kind: state.Axis, Low: -2, High: 2})

	member, red := w.Bundle().Member("sim"), w.Bundle().Object(w.Row("red"))
	equal(t, "red", []any{red.Mesh, red.Scale, red.Color}, []any{"sphere", geom.Vec3{X: 0.2, Y: 0.2, Z: 0.2}, scene.Color{R: 1, A: 1}})
	equal(t, "blue at tick 0", w.Bundle().Object(w.Row("blue")).Position, geom.Vec3{Y: 1})
	equal(t, "shapes", member.Table("shapes").Column("mesh").Texts, []string{"capsule", "box"})
	equal(t, "their object", member.Table("shapes").Column("oid").Ints, []int64{int64(w.Row("blue"))})
	equal(t, "entities", member.Table("entities").Column("mesh").Texts, []string{"cylinder"})
}

// A table's reader takes some texts for empty cells or numbers, and those are base64 too.
func TestAnyBytesSurviveAsAPacket(t *testing.T) {
	for _, text := range []string{"null", "NULL", "None", "true", "1234", "1e10", "+123", "0x10"} {
		w := load(t, balls("sim", ""))
		w.Send(0, "sim.order", fmt.Sprintf(`{"data": %q}`, text))
		equal(t, "units from "+text, len(unitsOf(w.To(1))), 3)
	}
}

func TestABadPacketIsRefused(t *testing.T) {
	w := load(t, balls("sim", ""))
	for payload, want := range map[string]string{
		`{"seat": 1, "data": "AQ=="}`:   "no order of seat 1",
		`{"data": "A"}`:                 "expected base64",
		order(make([]byte, 1<<20+1)...): "past the limit",
	} {
		wantError(t, w.TryCommand(state.Command{Name: "sim.order", Payload: []byte(payload)}), want)
	}
}

func TestOtherSystemsReadWhatAProgramWroteInTheSameTick(t *testing.T) {
	w := load(t, balls("sim", ""),
		`{objects: [{oid: flag, position: [1, 0, 0]}, {oid: crate, position: [0, 1, 1.1]}]}`,
		`{parents: [{oid: flag, parent: blue}]}`,
		`{bodies: [{oid: blue, body: kinematic}, {oid: crate, body: dynamic}], params: {gravity: 0}}`,
		`{cameras: [{name: main, rig: mounted, target: blue}]}`,
		`{readouts: [{name: height, oid: blue, value: "position.z + velocity.z"}]}`,
		`{checks: [{name: low, oid: blue, require: "position.z < 1.05 and presses == 0"}]}`)
	equal(t, "the child", w.To(3).Position("flag"), w.Position("blue").Add(geom.Vec3{X: 1}))
	equal(t, "the camera", testscene.Field[cameras.View](w, "cameras", "view_main")[0].Position, w.Position("blue"))
	equal(t, "the readout", ui.Read(w.Frame())[0].Value().String(), fmt.Sprint(w.Position("blue").Z+1))
	if gap := w.To(10).Position("crate").Z - w.Position("blue").Z; gap < 0.9 {
		t.Errorf("blue has not pushed the crate: their centres are %v m apart", gap)
	}
	wantError(t, w.Step(state.Input{}), `tick 11: check "low" failed`)
}

func TestAProgramSitsOutPausesAndWindows(t *testing.T) {
	w := load(t, balls("sim", ""), `{id: late, program: [balls], window: {start: 2, end: 5}}`)
	w.Send(1, "pause", `{"system": "sim"}`)
	w.Send(2, "sim.order", order(1))
	w.Send(3, "resume", `{"system": "sim"}`)
	w.To(8)
	equal(t, "steps", []int{stepsOf(w, "sim"), stepsOf(w, "late")}, []int{6, 3})
	equal(t, "units from a packet during the pause", unitsOf(w), nil)
}

func TestAClosingProgramLeavesTheTickBeforeWhole(t *testing.T) {
	for _, mode := range []string{"restart", "fields", "savestate"} {
		w := load(t, balls("first", "restore: "+mode), balls("sim", "length: 3, restore: "+mode), `{objects: [{oid: rock}]}`)
		w.Set(2, 0, "fire", 1)
		want := w.To(3).Hashes()
		closing := state.Input{
			Samples:  []state.Sample{{Action: "push", Value: 1}},
			Commands: []state.Command{{Name: "disable", Payload: []byte(`{"object": "rock"}`)}},
		}
		if mode == "fields" {
			closing.Commands = nil // which takes another path
		}
		for range 2 {
			if err := w.Step(closing); !errors.Is(err, runtime.ErrEnded) {
				t.Fatalf("%s: got %v", mode, err)
			}
		}
		equal(t, mode, []any{w.Tick(), w.Whole(), w.Hashes(), w.Frame().Rehash()}, []any{int64(3), true, want, want})
		last := w.Capture()
		equal(t, "the end", w.End(), nil)
		if mode != "restart" {
			check(w.Restore(last))
			wantError(t, w.Step(state.Input{}), "closed at tick 3")
		}
		check(w.SeekTo(2))
		equal(t, "steps after going back", stepsOf(w, "first"), 2)
	}
}

func TestARestoredProgramGoesOnAsItDid(t *testing.T) {
	for _, mode := range []string{"fields", "savestate"} {
		s := testscene.Open(t, quietRegistry(t), folderWith(t, balls("sim", "restore: "+mode)))
		w, other := s.Load(t, 1), s.Load(t, 1)
		w.Set(0, 0, "push", 1)
		w.Send(1, "sim.order", order(7, 2, 4))
		w.Send(2, "pause", `{"system": "sim"}`) // so that its own tick is not the world's
		w.Send(3, "resume", `{"system": "sim"}`)
		capture := w.To(5).Capture()
		want := w.To(9).Hashes()
		check(w.End()) // its process has gone, so the restore needs another
		for _, world := range []*testscene.World{w, other} {
			check(world.Restore(capture))
			equal(t, mode, world.To(9).Hashes(), want)
		}
		check(other.Step(state.Input{Commands: []state.Command{runtime.RestoreCommand(capture)}}))
		equal(t, mode+" by a command", other.To(14).Hashes(), want)
		equal(t, "restorable", w.Restorable(), true)
	}
}

func TestAFrameIsNoCaptureOfASavestate(t *testing.T) {
	w := load(t, balls("sim", "restore: savestate"))
	w.To(1).Capture()
	wantError(t, w.Restore(w.To(2).Frame().Clone()), "does not hold the program's state")
}

func TestAProgramThatRestartsGoesBackOnlyToTheStart(t *testing.T) {
	w := load(t, balls("sim", ""))
	start, capture := w.Capture(), w.To(2).Capture()
	want := w.To(4).Hashes()
	equal(t, "restorable", w.Restorable(), false)
	wantError(t, w.Restore(capture), "can only be started again")
	wantError(t, w.TryCommand(runtime.RestoreCommand(capture)), "can only be started again")
	equal(t, "after the refusals", w.Hashes(), want)
	check(w.Restore(start))
	equal(t, "played again", w.To(4).Hashes(), want)
	check(w.SeekTo(2))
	equal(t, "seeked", w.Hashes(), capture.Hashes)
}

func TestAResetStartsAProgramAgain(t *testing.T) {
	for _, mode := range []string{"restart", "fields", "savestate"} {
		w := load(t, balls("sim", "restore: "+mode))
		want := w.To(2).Hashes()
		w.Send(4, "reset", "")
		equal(t, mode, w.To(7).Hashes(), want)
	}
}

func TestOffersThatDifferAreListed(t *testing.T) {
	t.Setenv("BALLS_OFFERS", "yes")
	w := load(t, balls("sim", ""))
	w.Set(2, 0, "push", 1)
	w.Send(3, "sim.order", order(9))
	equal(t, "as recorded", w.To(6).Programs()[0].Offers, nil)
	w = load(t, balls("sim", ""))
	w.Send(3, "sim.order", order(8))
	equal(t, "otherwise", w.To(6).Programs()[0].Offers, []runtime.DifferingOffer{{Name: "push", Tick: 2}, {Name: "order", Tick: 3}})
}

func TestTheFirstWorldTakesTheProcessOfTheBuild(t *testing.T) {
	folder := folderWith(t, balls("sim", "fault: fork, at: 0")) // each start adds a line to the file pids
	s := testscene.Open(t, quietRegistry(t), folder)
	s.Load(t, 1).To(1)
	equal(t, "starts", len(pidsIn(folder)), 1)
	s.Load(t, 1)
	equal(t, "starts", len(pidsIn(folder)), 2)
}

func TestOnlyAManifestOnDiskStartsAProgram(t *testing.T) {
	folder := folderWith(t, balls("sim", "fault: fork, at: 0"))
	t.Chdir(folder)
	_, err := scene.Build("scene.yaml", scene.Options{Roles: quietRegistry(t).Roles(), FS: os.DirFS(folder)})
	wantError(t, err, "only a manifest on disk")
	equal(t, "starts", pidsIn(folder), nil)
}

func TestABadMemberIsRefused(t *testing.T) {
	for member, want := range map[string]string{
		`{program: []}`:                               "expected a command as a list of words",
		`{program: [[a]]}`:                            "expected a command as a list of words",
		`{program: "sh -c 'x'"}`:                      "expected a command as a list of words",
		`{program: {command: balls, dir: x}}`:         `unknown key "dir"`,
		`{program: {command: balls, folder: x}}`:      "there is no folder",
		`{program: [REPLACE_WITH_THE_COMMAND]}`:       "placeholder",
		`{program: [balls], params: [1]}`:             "expected keys with values",
		balls("sim", "gain: .nan"):                    "expected a finite number",
		balls("sim", "timeout: 0"):                    "expected a time above 0",
		balls("scene", ""):                            "already named scene",
		`{program: [no-such-program]}`:                "no-such-program is not on the PATH",
		`{program: [scene.yaml]}`:                     "write ./scene.yaml",
		`{program: [./scene.yaml]}`:                   "is not executable",
		`{program: [./gone]}`:                         "there is no file ./gone",
		balls("checks", "") + `, {id: c, checks: []}`: "already named checks",
	} {
		err := tryLoad(t, member)
		wantError(t, err, want)
	}
}

func TestASteadyTickAllocatesNothing(t *testing.T) {
	w := load(t, balls("sim", "restore: fields"))
	w.Set(0, 0, "push", math.Pi)
	w.Send(0, "sim.order", order(1, 2, 3))
	w.To(5)
	equal(t, "allocations", testing.AllocsPerRun(200, func() {
		check(w.Step(state.Input{}))
		w.Hashes()
	}), 0)
}
