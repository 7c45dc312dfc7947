package play_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lsd/lsd/internal/testing/playclient"
)

func TestWhatIsPlayedIsATrace(t *testing.T) {
	inProject(t, walk)
	s := playclient.Start(t, "-o", "played.lsdt")
	p := s.Connect(t)
	p.Step(2)
	walkRight(p, 10)
	p.Step(3)
	expectAt(t, p, 0, "ball", 15, 1, 0)
	if !strings.Contains(strings.Join(p.Status.Notes, ""), "duration ended at tick 4") {
		t.Errorf("the notes are %q", p.Status.Notes)
	}
	played := expectTrace(t, s, 15)
	write(t, "same.csv", "tick,move_x\n2,1\n12,0\n")
	if typed := expectOK(t, "run", "--inputs", "same.csv", "--ticks", "15"); typed.StateHash != played.StateHash {
		t.Errorf("played to %s, and a table of the same inputs to %s", played.StateHash, typed.StateHash)
	}
}

func TestItWaitsForAPageAndNeverRunsAheadOfTheClock(t *testing.T) {
	inProject(t, walk)
	s := playclient.Start(t, "--rate", "500")
	time.Sleep(20 * time.Millisecond)
	p := s.Connect(t)
	if p.Last() != 0 || p.Status.Playing {
		t.Fatalf("it is at tick %d before any page is ready", p.Last())
	}
	began := time.Now()
	p.Send(`{"op": "ready"}`)
	p.Until(func() bool { return p.Last() >= 100 })
	if due := 1 + int64(500*time.Since(began).Seconds()); p.Last() > due {
		t.Errorf("it is at tick %d when %d are due", p.Last(), due)
	}
}

func TestGoingBackDropsInputsOnlyWhenPlayGoesOn(t *testing.T) {
	inProject(t, walk)
	s := playclient.Start(t, "-o", "played.lsdt")
	p := s.Connect(t)
	walkRight(p, 120)
	p.Send(`{"op": "pause"}`)
	if again := s.Connect(t); again.Last() != 120 || len(again.Runs[0].Ticks) != 121 {
		t.Errorf("a second page gets the ticks %v", again.Runs[0].Ticks)
	}
	// move_x was 1 at tick 70, and its key is up now.
	p.Send(`{"op": "hold", "values": {"move_y": 1}}`)
	p.Send(`{"op": "step", "tick": 70}`)
	p.Until(func() bool { return p.Last() == 71 })
	p.Step(4)
	expectAt(t, p, 0, "ball", 75, 7, 0.5)
	played := expectTrace(t, s, 75)
	write(t, "same.csv", "tick,move_x,move_y\n0,1,0\n70,0,1\n")
	if typed := expectOK(t, "run", "--inputs", "same.csv", "--ticks", "75"); typed.StateHash != played.StateHash {
		t.Errorf("played to %s, and a table of the same inputs to %s", played.StateHash, typed.StateHash)
	}
}

func TestATapShorterThanATickCounts(t *testing.T) {
	inProject(t, walk)
	p := playclient.Start(t).Connect(t)
	walkRight(p, 0)
	p.Step(3)
	expectAt(t, p, 0, "ball", 3, 0.1, 0)
	p.Send(`{"op": "hold", "values": {"reset": 1}}`)
	p.Send(`{"op": "hold", "values": {"reset": 0}}`)
	p.Step(2)
	expectAt(t, p, 0, "ball", 5, 0, 0)
}

func TestAClosedPageLetsGoOfItsKeysButNotOfItsSliders(t *testing.T) {
	inProject(t, walk)
	s := playclient.Start(t)
	p, other := s.Connect(t), s.Connect(t)
	p.Send(`{"op": "hold", "values": {"move_x": 1}}`)
	p.Send(`{"op": "set", "values": {"move_y": 0.5}}`)
	p.Send(`{"op": "ready"}`)
	other.Until(func() bool { return other.Status.Values[0] == 1 })
	must(t, p.Socket.CloseNow())
	other.Until(func() bool { return other.Status.Values[0] == 0 })
	if !slices.Equal(other.Status.Values, []float64{0, 0.5, 0}) || !other.Status.Playing {
		t.Errorf("after the page has gone: %+v", other.Status)
	}
}

func TestALongRunKeepsFewFramesAndAStuckPageDoesNotStallIt(t *testing.T) {
	inProject(t, walk)
	s := playclient.Start(t)
	stuck, p := s.Connect(t), s.Connect(t)
	p.Send(`{"op": "hold", "values": {"move_x": 1}}`)
	p.Send(`{"op": "speed", "speed": 1000}`)
	p.Send(`{"op": "ready"}`)
	p.Until(func() bool { return p.Last() > 25_000 })
	p.Send(`{"op": "pause"}`)
	p.Until(func() bool { return !p.Status.Playing })
	stuck.Until(func() bool { return stuck.Last() == p.Last() })
	for _, page := range []*playclient.Page{p, stuck, s.Connect(t)} {
		ticks := page.Runs[0].Ticks
		if len(ticks) > 8192 || len(ticks) < 500 || ticks[0] != 0 || !slices.IsSorted(ticks) {
			t.Fatalf("a page holds %d frames, from tick %d", len(ticks), ticks[0])
		}
		for _, tick := range ticks {
			if at, _ := page.Position(0, "ball", tick); int64(at[0]*10+0.5) != tick {
				t.Fatalf("at tick %d the ball is at %v", tick, at)
			}
		}
	}
}

func TestAFailedCheckStopsPlayUntilTheUserGoesBack(t *testing.T) {
	inProject(t, walk+"  - {id: checks, checks: [{name: near, objects: ball, require: position.x < 0.55}]}\n")
	s := playclient.Start(t, "-o", "played.lsdt")
	p := s.Connect(t)
	p.Send(`{"op": "hold", "values": {"move_x": 1}}`)
	p.Send(`{"op": "ready"}`)
	p.Until(func() bool { return p.Status.Ended != nil })
	if p.Last() != 6 || p.Status.Playing || !strings.Contains(p.Status.Ended.Message, "near") {
		t.Errorf("at tick %d: %+v, %+v", p.Last(), p.Status, p.Status.Ended)
	}
	if f := p.Status.Failure; f.Tick != 6 || len(f.Objects) != 1 || p.Scene.Objects[f.Objects[0]] != "ball" {
		t.Errorf("the failure is %+v", f)
	}
	if answer := p.Ask(`{"op": "golden", "name": "failing"}`); answer.Problem == nil {
		t.Error("a failing run was saved as a golden")
	}
	p.Send(`{"op": "hold", "values": {"move_x": 0}}`)
	p.Send(`{"op": "step", "tick": 3}`)
	p.Until(func() bool { return p.Status.Ended == nil && p.Last() == 4 })
	p.Step(6)
	expectAt(t, p, 0, "ball", 10, 0.3, 0)
	expectTrace(t, s, 10)
}

func TestAGoldenPassesTheGateAndOverwritesNothing(t *testing.T) {
	for _, args := range [][]string{{"--set", "player/ball.speed=7"}, {"--example", "yard"}} {
		inProject(t, walk)
		p := playclient.Start(t, args...).Connect(t)
		walkRight(p, 9)
		path := filepath.Join("golden", "lap.lsdt")
		if answer := p.Ask(`{"op": "golden", "name": "lap"}`); answer.Saved != path {
			t.Fatalf("the answer is %+v, %+v", answer, answer.Problem)
		}
		expectOK(t, "gate")
		first, _ := os.ReadFile(path)
		p.Step(1)
		for _, name := range []string{"lap", "lap.lsdt", "", "..", "../lap", "a/b", `a\b`, filepath.Join(t.TempDir(), "lap"), ".hidden", strings.Repeat("x", 65)} {
			if answer := p.Ask(`{"op": "golden", "name": %q}`, name); answer.Problem == nil || answer.Exists != strings.HasPrefix(name, "lap") {
				t.Errorf("the name %q gets %+v", name, answer)
			}
		}
		if now, _ := os.ReadFile(path); !slices.Equal(now, first) {
			t.Error("the golden was overwritten")
		}
		p.Ask(`{"op": "golden", "name": "lap", "replace": true}`)
		if gate := expectOK(t, "gate"); !strings.Contains(gate.Text, `"checked":11`) {
			t.Errorf("the golden was not replaced: %s", gate.Text)
		}
		if files, _ := os.ReadDir("golden"); len(files) != 1 {
			t.Errorf("the folder holds %v", files)
		}
	}
}

func TestAxesGetTheirRanges(t *testing.T) {
	for example, want := range map[string]playclient.Action{
		"robot":    {Name: "elbow", Rest: 1.2, Low: -2.5, High: 2.5, Stays: true}, // the limits in its URDF file
		"cartpole": {Name: "push", Low: -10, High: 10},                            // the values in its inputs
		"yard":     {Name: "move_x", Low: -1, High: 1},
	} {
		if got := playclient.Start(t, "--example", example).Connect(t).Status.Actions[0]; got != want {
			t.Errorf("%s has %+v, expected %+v", example, got, want)
		}
	}
}

func TestACrowdedSceneHasContactsOnlyWhileAPageShowsThem(t *testing.T) {
	for _, boxes := range []int{100, 101} {
		inProject(t, "edition: 2\nmembers: [{id: scene, objects: objects.csv}, {id: physics, bodies: objects.csv}]\n")
		table := "oid,body,x,y,z,scale\nfloor,static,0,0,-250,500\n"
		for i := range boxes {
			table += fmt.Sprintf("box_%d,dynamic,%d,0,0.5,1\n", i, 2*i)
		}
		write(t, "objects.csv", table)
		p := playclient.Start(t).Connect(t)
		p.Step(2)
		if _, known := p.Runs[0].Contacts[2]; known != (boxes == 100) {
			t.Errorf("with %d boxes, the page has the contacts %v", boxes, p.Runs[0].Contacts)
		}
		p.Send(`{"op": "contacts", "wanted": true}`)
		p.Until(func() bool { return p.Runs[0].Contacts[2] == boxes })
		p.Step(1)
		p.Send(`{"op": "contacts", "wanted": false}`)
		p.Step(1)
		if _, known := p.Runs[0].Contacts[4]; known != (boxes == 100) || p.Runs[0].Contacts[3] != boxes {
			t.Errorf("with %d boxes, the page has the contacts %v", boxes, p.Runs[0].Contacts)
		}
	}
}

func TestThePageSaysWhatIsNotPlayed(t *testing.T) {
	inProject(t, walk)
	p := playclient.Start(t).Connect(t)
	if len(p.Status.Notes) > 0 {
		t.Errorf("the notes are %q", p.Status.Notes)
	}
	edit(t, p, "scene.yaml", with(walk, "move_y: 1", "command: reset")+"  - {id: checks, checks: [{objects: ball, require: position.x > 1, at: end}]}\n")
	if notes := p.Status.Notes; len(notes) != 2 || !strings.Contains(notes[0], "commands") || !strings.Contains(notes[1], "at the end") {
		t.Errorf("the notes are %q", notes)
	}
}
