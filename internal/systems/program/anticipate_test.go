package program_test

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lsd/lsd/internal/testing/testprogram"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

// A recording anticipates the steps that have no input, and a replay takes each in its turn.
func TestARecordingThatAnticipatesReplays(t *testing.T) {
	const inputs = `{tick: 1, push: 1, fire: 1}, {tick: 4, command: sim.order, payload: {data: AQL8}},
		{tick: 6, command: pause, payload: {system: sim}}, {tick: 8, command: resume, payload: {system: sim}},
		{tick: 10, command: pause}, {tick: 12, command: resume}, {tick: 14, fire: 0}, {tick: 17, command: reset}`
	for _, keys := range []string{"params: {restore: restart}", "params: {restore: fields}", "params: {restore: savestate}", "window: {start: 2, end: 13}"} {
		t.Chdir(folderWith(t))
		manifest := "{rate: 10, ticks: 24, inputs: [" + inputs + "], members: [{id: sim, program: [balls], " + keys + "}]}"
		check(os.WriteFile("scene.yaml", []byte(manifest), 0o600))
		for _, command := range []string{"run -o run.lsdt --checkpoint-every 3", "replay run.lsdt --scene ."} {
			stdout, stderr, status := runLSD(t, strings.Fields(command)...)
			equal(t, keys+": "+stdout+stderr, status, 0)
		}
	}
}

// The fault fork leaves a line in the file pids if the program gets to its tick.
func TestNoStepPastTheEndOfARunIsAnticipated(t *testing.T) {
	const failsAtTick3 = `{checks: [{name: low, oid: blue, require: "position.z < 0.25"}]}`
	for _, live := range []bool{false, true} {
		for _, c := range []struct {
			at, ticks, other string
			reached          int
		}{{"3", "3", "", 1}, {"4", "3", "", 0}, {"4", "9", failsAtTick3, 0}} {
			folder := folderWith(t)
			manifest := "{rate: 10, ticks: " + c.ticks + ", members: [" + balls("sim", "fault: fork, at: "+c.at) + ", " + c.other + "]}"
			check(os.WriteFile(filepath.Join(folder, "scene.yaml"), []byte(manifest), 0o600))
			t.Chdir(folder)
			if live && c.reached == 0 { // nobody would end the child of a live program
				recordLive(t, "-o", "run.lsdt", "--scene", ".")
			} else {
				runLSD(t, "run", "-o", "run.lsdt")
			}
			r := must(trace.OpenFile("run.lsdt"))
			equal(t, manifest, []int{int(r.Ending().Tick), len(pidsIn(folder))}, []int{3, c.reached})
			check(r.Close())
		}
	}
}

// counter is a program with a small tick: its count of steps, and the sum of an axis. It notes the count
// in the file steps. At the step 5 it sends a NaN or fails a check, if its argument says so.
func counter() {
	c := testprogram.Connect()
	c.Declare(json.RawMessage(`{"fields": [{"name": "n", "type": "uint8"}, {"name": "sum", "type": "float64"}],
		"actions": [{"name": "push", "kind": "axis"}]}`), 1)
	steps, sum := uint8(0), 0.0
	for c.Send('T', steps, sum); c.Next(); c.Send('T', steps, sum) {
		steps++
		sum += c.Values[0]
		check(os.WriteFile("steps", fmt.Append(nil, steps), 0o600))
		if steps == 5 && os.Args[1] == "nan" {
			sum = math.NaN()
		}
		if steps == 5 && os.Args[1] == "check" {
			c.Send('F', "five", "")
		}
	}
	check(os.WriteFile("ended", nil, 0o600))
}

func TestASmallProgramTakesExactlyTheStepsOfItsRun(t *testing.T) {
	for fault, want := range map[string]struct {
		steps  string
		status int
	}{"none": {"12", 0}, "nan": {"5", 2}, "check": {"5", 1}} {
		t.Chdir(folderWith(t))
		manifest := "{ticks: 12, inputs: [{tick: 8, push: 1}], members: [{id: sim, program: [counter, " + fault + "]}]}"
		check(os.WriteFile("scene.yaml", []byte(manifest), 0o600))
		for _, command := range []string{"run -o run.lsdt", "replay run.lsdt --scene ."} {
			stdout, stderr, status := runLSD(t, strings.Fields(command)...)
			equal(t, stdout+stderr, []any{string(must(os.ReadFile("steps"))), status, os.Remove("ended")}, []any{want.steps, want.status, nil})
		}
	}
}

func TestAnInputAfterThePromiseOfNoneIsAnError(t *testing.T) {
	for _, in := range []state.Input{
		{Samples: []state.Sample{{Action: "push", Value: 1}}},
		{Samples: []state.Sample{{Action: "fire", Value: 1}, {Action: "fire"}}},
		{Commands: []state.Command{{Name: "sim.order", Payload: []byte(order(1))}}},
	} {
		w := load(t, balls("sim", ""))
		w.Anticipate(1)
		wantError(t, w.Step(in), "has taken this step with no input")
	}
}

// So memory does not grow with the length of a run.
func TestARecordedTickAllocatesNothing(t *testing.T) {
	w := load(t, balls("sim", "restore: fields"))
	recorder := must(replay.NewRecorder(w.World, io.Discard, trace.Header{}))
	step := func() {
		for range trace.DefaultCheckpointEvery {
			check(recorder.Step(state.Input{}))
		}
	}
	step()
	step()
	equal(t, "allocations from one checkpoint to the next", testing.AllocsPerRun(8, step), 0)
}
