package cli_test

import (
	"bytes"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/cli"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/systems"
	"github.com/lsd/lsd/pkg/trace"
)

// Every verb either takes a trace that holds only ticks 120 to 200, or says that it starts late.
func TestVerbsOnTheEndOfARun(t *testing.T) {
	t.Chdir(t.TempDir())
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	const manifest = `edition: 2
members:
- {id: scene, objects: [{oid: ball, mesh: sphere}]}
- {id: physics, bodies: [{oid: ball, body: dynamic}], params: {gravity: 1}}
- {id: meter, kernels: [{objects: ball, set: scale.x, to: 1 + action("grow")}]}`
	check(os.WriteFile("scene.yaml", []byte(manifest), 0o666))
	check(os.WriteFile("other.yaml", []byte(strings.ReplaceAll(manifest, "gravity: 1", "gravity: 2")), 0o666))
	s := testscene.Build(t, systems.Builtin(), manifest)
	for _, name := range []string{"tail", "moved", "held"} {
		live, err := replay.NewLiveTail(s.Load(t, 1).World, "crash.lsdt", time.Second, trace.Header{})
		check(err)
		if name == "held" {
			seat, err := live.Connect(0)
			check(err)
			check(seat.Set("grow", 0.625))
		}
		for tick := range 200 {
			if tick == 150 && name == "moved" {
				live.Send(state.Command{Name: "teleport", Payload: []byte(`{"object": "ball", "position": [1, 0, 0]}`)})
			}
			check(live.Step())
		}
		check(live.Save(name + ".lsdt"))
	}
	for _, c := range []struct {
		command string
		status  int
		prints  string
	}{
		{"run scene.yaml --ticks 200 -o whole.lsdt", 0, ""},
		{"replay tail.lsdt", 0, "81 ticks checked, up to tick 200"},
		{"replay tail.lsdt --shard 1/3", 0, "27 ticks checked, up to tick 146"},
		{"replay tail.lsdt --scene other.yaml", 1, "diverges at tick 121"},
		{"replay tail.lsdt --seek 119", 2, "holds ticks 120 to 200"},
		{"describe tail.lsdt", 0, "format 2, detail checkpoints, recorded live, from tick 120"},
		{"describe tail.lsdt --json", 0, `"first_tick"`},
		{"diff tail.lsdt whole.lsdt", 0, "all 81 ticks from tick 120"},
		{"run scene.yaml --ticks 300 -o longer.lsdt", 0, ""},
		{"diff longer.lsdt tail.lsdt", 0, "all 81 ticks from tick 120 to 200"},
		{"run scene.yaml --ticks 150 -o shorter.lsdt", 0, ""},
		{"diff shorter.lsdt tail.lsdt", 1, "diverge at tick 151"},
		{"recover tail.lsdt -o copy.lsdt", 0, "ticks 120 to 200"},
		{"view tail.lsdt --to 100 -o early.html", 2, "starts at tick 120"},
		{"export held.lsdt --table inputs -o inputs.csv", 0, ""},
		{"gate tail.lsdt", 2, "starts at tick 120"},
		{"diff whole.lsdt moved.lsdt", 1, "inputs_changed"},
		{"export tail.lsdt -o tail.csv", 0, ""},
		{"export whole.lsdt --from 120 -o whole.csv", 0, ""},
		{"export moved.lsdt --table commands -o commands.csv", 0, ""},
		{"export tail.lsdt -o tail.glb", 0, ""},
		{"render tail.lsdt --size 16x16 -o tail.png", 0, ""},
		{"view tail.lsdt -o one.html", 0, "81"},
		{"view whole.lsdt moved.lsdt -o two.html", 0, "151"},
		{"view tail.lsdt --scene other.yaml -o rerun.html", 0, "121"},
		{"export tail.lsdt -o built/", 2, "starts at tick 120"},
		{"run scene.yaml --inputs tail.lsdt", 2, "starts at tick 120"},
		{"shrink tail.lsdt -o small.lsdt", 2, "starts at tick 120"},
		{"gate golden --add tail.lsdt --scene scene.yaml", 2, "starts at tick 120"},
	} {
		var out bytes.Buffer
		status := cli.Run(t.Context(), s.Registry, strings.Fields(c.command), &out, &out)
		if status != c.status || !strings.Contains(out.String(), c.prints) {
			t.Errorf("lsd %s exits %d, expected %d and %q:\n%s", c.command, status, c.status, c.prints, &out)
		}
	}
	inputs, err := os.ReadFile("inputs.csv")
	check(err)
	if !bytes.Contains(inputs, []byte("\n120,0,0.625,")) {
		t.Errorf("the inputs lack what was held at the first tick:\n%s", inputs)
	}
	tail, err := os.ReadFile("tail.csv")
	check(err)
	whole, err := os.ReadFile("whole.csv")
	check(err)
	if !bytes.Equal(tail, whole) {
		t.Errorf("the poses are not those of the whole run:\n%s", tail)
	}
}
