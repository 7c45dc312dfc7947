package scene_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/lsd/lsd/pkg/scene"
)

func withInputs(csv string) files {
	f := withCrate("inputs: in.csv")
	f["in.csv"] = csv
	return f
}

func seats() map[int][]string { return map[int][]string{0: {"move_x", "jump"}, 1: {"jump"}} }

const drive = `tick,time,seat,move_x,jump,command,payload,note
9,,,,,teleport,"{""object"": ""ball""}",last
7,,1,0,true,,,
,0.07,,0.5,1,,,
,0.065,,,no,,,
,0.062,,,yes,,,
`

func TestCues(t *testing.T) {
	in := withInputs(drive).build(t, ".").Inputs
	cues, warned, err := in.Cues(100, seats())
	wantFaults(t, err)
	same(t, []scene.Cue{
		{Tick: 7, Action: "jump", Value: 1, Row: 4},
		{Tick: 7, Action: "jump", Row: 3},
		{Tick: 7, Seat: 1, Action: "jump", Value: 1, Row: 1},
		{Tick: 7, Action: "jump", Value: 1, Row: 2},
		{Tick: 7, Action: "move_x", Value: 0.5, Row: 2},
		{Tick: 9, Command: "teleport", Payload: `{"object":"ball"}`},
	}, cues)
	same(t, "in.csv:6", in.Place(cues[0]))
	same(t, `in.csv: nothing reads the column "note"`, warnings(warned).Error())
}

func TestInputFaults(t *testing.T) {
	_, err := withInputs("tick,time,seat,command,payload\n1,1,,,\n,,0,,\n-1,,-1,,\n2,,,,{}\n").try(".")
	wantFaults(t, err, "in.csv:2: expected a tick or a time, found both", "in.csv:3: expected a tick or a time, found neither",
		"in.csv:4: tick: expected at least 0", "in.csv:4: seat: expected at least 0", "in.csv:5: there is a payload and no command")
	_, err = withInputs("tick,command,payload\n1.5,a,{\n2,a,\n").try(".")
	wantFaults(t, err, "in.csv:2: tick: expected a whole number", "in.csv:2: payload: expected JSON")

	in := withInputs("tick,seat,move_x,jump,jmup\n0,1,1,much,1\n0,2,0,,\n").build(t, ".").Inputs
	_, _, err = in.Cues(60, seats())
	wantFaults(t, err, "in.csv:2: jump: expected a number", "in.csv:2: nothing reads move_x of seat 1", "in.csv:3: nothing reads move_x of seat 2 | [0 1]")

	in = withInputs("tick,jmup\n0,1\n").build(t, ".").Inputs
	_, warned, _ := in.Cues(60, seats())
	wantFaults(t, warnings(warned), `in.csv: nothing reads the column "jmup" | "jump"`)
	_, _, err = in.Cues(60, nil)
	wantFaults(t, err, "in.csv:2: nothing reads jmup of seat 0 | no seats")
}

func TestInputsMayShareAFileWithAPort(t *testing.T) {
	f := withCrate("  - keys: k.csv\ninputs: k.csv")
	f["k.csv"] = "oid,time,x,y,z\nball,1,5,0,0\n"
	cues, _, err := f.build(t, ".").Inputs.Cues(60, map[int][]string{0: {"x"}})
	wantFaults(t, err)
	same(t, []scene.Cue{{Tick: 60, Action: "x", Value: 5}}, cues)
}

func TestReadInputs(t *testing.T) {
	path := filepath.Join(t.TempDir(), "in.csv")
	_, err := scene.ReadInputs(path)
	wantFaults(t, err, filepath.ToSlash(path)+": cannot read")
	for text, want := range map[string][]scene.Cue{"tick,jump\n": nil, "time,Jump\n1s,1\n": {{Tick: 60, Action: "jump", Value: 1}}} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		cues, _, err := must(scene.ReadInputs(path)).Cues(60, seats())
		wantFaults(t, err)
		same(t, want, cues)
	}
}
