package play_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lsd/lsd/examples/flock/game"
	"github.com/lsd/lsd/internal/testing/playclient"
	"github.com/lsd/lsd/internal/testing/testprogram"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/systems"
)

// balls returns a manifest whose program is this test's own executable, with sim.py standing for its source.
func balls(t *testing.T, params string) string {
	self, err := os.Executable()
	must(t, err)
	return fmt.Sprintf("edition: 2\nrate: 10\nmembers: [{id: sim, program: [%q, balls, sim.py], params: {%s}}]\n", self, params)
}

func TestAProgramGoesBackAndIsPlayedAgainWhenItsSourceIsSaved(t *testing.T) {
	for _, restore := range []string{"restart", "fields", "savestate"} {
		t.Run(restore, func(t *testing.T) {
			inProject(t, balls(t, "restore: "+restore))
			write(t, "sim.py", "")
			write(t, "forces.py", "")
			s := playclient.Start(t, "-o", "played.lsdt")
			p := s.Connect(t)
			p.Send(`{"op": "hold", "values": {"push": 2}}`)
			p.Step(25)
			p.Send(`{"op": "hold", "values": {"push": 0}}`)
			p.Send(`{"op": "step", "tick": 12}`)
			p.Until(func() bool { return p.Last() == 13 })
			const x = 0.1 * (12*13/2 + 12) // its speed has grown by 1 m/s in each of 12 steps
			expectAt(t, p, 0, "red", 13, x, 0)
			if restore != "fields" {
				t.Setenv("BALLS_GAIN", "10")
				edit(t, p, "forces.py", "gain = 10")
				expectAt(t, p, 0, "red", 13, 2*x, 0)
				expectAt(t, p, 1, "red", 13, x, 0)
			}
			if answer := p.Ask(`{"op": "golden", "name": "lap"}`); answer.Problem != nil {
				t.Error(answer.Problem)
			}
			expectTrace(t, s, 13)
			expectOK(t, "gate")
		})
	}
}

func TestAProgramThatClosesOrCrashesCanBePlayedOn(t *testing.T) {
	inProject(t, balls(t, "fault: crash, at: 8"))
	s := playclient.Start(t, "-o", "played.lsdt")
	p := s.Connect(t)
	p.Step(7)
	p.Send(`{"op": "step"}`)
	p.Until(func() bool { return p.Status.Ended != nil })
	if !strings.Contains(p.Status.Ended.Message, "tick 8") {
		t.Errorf("it ended with %+v", p.Status.Ended)
	}
	p.Send(`{"op": "hold", "values": {"quit": 1}}`)
	p.Send(`{"op": "step", "tick": 4}`)
	p.Until(func() bool {
		return p.Status.Ended != nil && strings.Contains(p.Status.Ended.Message, "closed at tick 4")
	})
	if answer := p.Ask(`{"op": "golden", "name": "quits"}`); answer.Problem != nil {
		t.Error(answer.Problem)
	}
	expectTrace(t, s, 4)
	expectOK(t, "gate")
}

func TestTheTraceIsWrittenAlthoughTheProgramNoLongerStarts(t *testing.T) {
	for _, restore := range []string{"restart", "fields"} {
		inProject(t, balls(t, "restore: "+restore))
		t.Setenv("BALLS_FAULT", "")
		write(t, "sim.py", "")
		s := playclient.Start(t, "-o", "played.lsdt")
		p := s.Connect(t)
		p.Step(5)
		p.Send(`{"op": "step", "tick": 2}`)
		p.Until(func() bool { return p.Last() == 3 })
		t.Setenv("BALLS_FAULT", "version")
		save(t, "sim.py", "broken")
		p.Until(func() bool { return p.Status.Edit != nil })
		p.Step(1)
		s.Stop()
		t.Setenv("BALLS_FAULT", "")
		expectTrace(t, s, 4)
	}
}

func TestAnInterruptInAStepThatHangsLeavesAWholeTrace(t *testing.T) {
	inProject(t, balls(t, "fault: hang, at: 5"))
	s := playclient.Start(t, "-o", "played.lsdt")
	p := s.Connect(t)
	p.Step(4)
	p.Send(`{"op": "step"}`)
	p.Until(func() bool { return strings.Contains(p.Status.Busy, "taking long") })
	// A request that waits for the step does not hold up the inputs behind it.
	p.Send(`{"op": "pause"}`)
	if answer := p.Ask(`{"op": "hold", "values": {"fly": 1}}`); answer.Problem == nil {
		t.Errorf("the answer is %+v", answer)
	}
	expectTrace(t, s, 4)
}

// relay is a program whose table has one row from tick 1 on. The row's key, and its x, is the tick.
func relay() {
	c := testprogram.Connect()
	c.Declare(json.RawMessage(`{"tables": [{"name": "units", "key": "id", "mesh": "box", "columns": [
		{"name": "id", "type": "int32"}, {"name": "position", "type": "int32", "shape": [2]}]}]}`), 0)
	c.Send('T', uint32(0))
	for tick := int32(1); c.Next(); tick++ {
		c.Send('T', uint32(1), tick, [2]int32{tick, 0})
	}
	c.Exit(0)
}

func TestRowsThatAppearLaterAreShown(t *testing.T) {
	inProject(t, with(balls(t, ""), "balls,", "relay,"))
	p := playclient.Start(t).Connect(t)
	p.Step(3)
	expectAt(t, p, 0, "units/#2", 2, 2, 0)
	for tick := range int64(4) {
		if _, alive := p.Position(0, "units/#2", tick); alive != (tick == 2) {
			t.Errorf("at tick %d, alive is %v", tick, alive)
		}
	}
	p.Step(1100) // more rows than there are slots
	expectAt(t, p, 0, "units/#1103", 1103, 1103, 0)
}

func TestAUsersOwnSystemsPlay(t *testing.T) {
	p := playclient.StartWith(t, systems.Builtin().With(game.Systems()...), "../../../examples/flock").Connect(t)
	p.Send(`{"op": "hold", "values": {"dive": 1}}`)
	p.Step(30)
	bird := slices.IndexFunc(p.Scene.Objects, func(name string) bool { return strings.Contains(name, "/#") })
	if bird < 0 || p.Status.Values[0] != 1 {
		t.Fatalf("it has no entity, or does not dive: %+v", p.Status)
	}
}

func TestCopiesOfAPrefabAreSpawnedAndGoWithGoingBack(t *testing.T) {
	gun := runtime.System{Name: "gun", Version: 1, Ports: []scene.Port{scene.Table[struct {
		Name string `lsd:"name"`
	}]("guns")}, Load: func(l *runtime.Loader) error {
		fire := l.Button(0, "fire")
		l.On(runtime.Before, func(t *runtime.Tick) error {
			if fire.Pressed(t) {
				t.Spawn("bullets", runtime.Placement{Position: &geom.Vec3{X: 4}})
			}
			return nil
		})
		return nil
	}}
	inProject(t, walk+"  - {id: bullets, params: {copies: 2}, objects: [{oid: bullet}]}\n  - {id: gun, guns: []}\n")
	p := playclient.StartWith(t, systems.Builtin().With(gun)).Connect(t)
	expectAlive := func(tick int64, want bool) {
		t.Helper()
		if _, alive := p.Position(0, "bullet@0", tick); alive != want {
			t.Errorf("at tick %d, alive is %v", tick, alive)
		}
	}
	p.Step(2)
	p.Send(`{"op": "hold", "values": {"fire": 1}}`)
	p.Send(`{"op": "hold", "values": {"fire": 0}}`)
	p.Step(3)
	expectAlive(2, false)
	expectAlive(3, true)
	expectAt(t, p, 0, "bullet@0", 5, 4, 0)
	playOnFrom(p, 2)
	expectAlive(3, false)
}

const slider = `import numpy as np
import lsdsim
from settings import GAIN

position = np.zeros((1, 3))
sim = lsdsim.Sim()
sim.objects(["puck"]).field("position", position)
push = sim.axis("move_x")
sim.start()
while True:
    position[0, 0] += GAIN * push.value
    if not sim.step():
        break
`

func TestAPythonProgramIsAddedMendedAndEdited(t *testing.T) {
	if exec.CommandContext(t.Context(), "python3", "-c", "import numpy").Run() != nil {
		t.Skip("it needs python3 with NumPy; .ci/python runs it")
	}
	sdk, err := filepath.Abs("../../../sdk/python/src")
	must(t, err)
	t.Setenv("PYTHONPATH", sdk)
	t.Setenv("PYTHONDONTWRITEBYTECODE", "1")
	inProject(t, walk)
	write(t, "src/sim.py", slider)
	s := playclient.Start(t, "-o", "played.lsdt")
	p := s.Connect(t)
	walkRight(p, 10)
	for _, c := range []struct{ file, text, place, message string }{
		{"scene.yaml", walk + "  - {id: sim, program: [python3, src/sim.py]}\n", "sim.py:3", "ModuleNotFoundError"},
		{"src/settings.py", "GAIN = 2 +\n", "settings.py:1", "SyntaxError"},
	} {
		save(t, c.file, c.text)
		p.Until(func() bool { return p.Status.Edit != nil && strings.HasPrefix(p.Status.Edit[0].Message, c.message) })
		if got := p.Status.Edit[0]; filepath.Base(got.Place) != c.place || !strings.Contains(got.Stderr, "Traceback") {
			t.Errorf("the error is %+v", got)
		}
	}
	edit(t, p, "src/settings.py", "GAIN = 2\n")
	expectAt(t, p, 0, "puck", 10, 20, 0)
	playOnFrom(p, 4)
	expectAt(t, p, 0, "puck", 5, 8, 0)
	expectTrace(t, s, 5)
}
