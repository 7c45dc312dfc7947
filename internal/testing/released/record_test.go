package released

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lsd/lsd/examples"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

var releaseNumber = flag.String("record", "", "record the folder of a new release with this `number`")

const fuseScene = "../fuse.yaml"

func TestRecordARelease(t *testing.T) {
	if *releaseNumber == "" {
		t.Skip("give -record N to record a new release")
	}
	folder := filepath.Join(releases, *releaseNumber)
	check(t, os.Mkdir(folder, 0o755)) // fails if the release has been recorded already
	t.Chdir(folder)
	commandLines := recordScenes(t)
	recordEndings(t)
	traces, err := filepath.Glob("*.lsdt")
	check(t, err)
	for _, name := range traces {
		commandLines = append(commandLines, commandsForTrace(t, name)...)
	}
	var answers bytes.Buffer
	for _, args := range commandLines {
		a := runCLI(t, args...)
		dropWording(a)
		check(t, json.NewEncoder(&answers).Encode(a))
	}
	check(t, os.WriteFile(answersFile, answers.Bytes(), 0o644))
}

func expectStatus(t *testing.T, status int, args ...string) {
	t.Helper()
	if a := runCLI(t, args...); a.Status != status {
		t.Fatalf("lsd %s: exit status %d, want %d: %v", strings.Join(args, " "), a.Status, status, a.JSON)
	}
}

// recordScenes records and builds each scene, cycling through the levels of detail. It returns the
// command lines whose hashes later releases must reproduce.
func recordScenes(t *testing.T) (commandLines [][]string) {
	scenes, err := filepath.Glob("../scenes/*/scene.yaml")
	check(t, err)
	details := []string{"checkpoints", "hashes", "checkpoints", "frames"}
	for i, path := range scenes {
		name := filepath.Base(filepath.Dir(path))
		expectStatus(t, 0, "run", path, "-o", name+".lsdt", "--detail", details[i%len(details)], "--checkpoint-every", "100")
		expectStatus(t, 0, "build", path, "-o", "built/"+name)
		commandLines = append(commandLines, []string{"run", path}, []string{"run", "built/" + name})
	}
	for _, e := range examples.List() {
		runCLI(t, "run", "--example", e.Name, "-o", "example-"+e.Name+".lsdt", "--ticks", "240", "--label", "release="+*releaseNumber) // some fail a check when cut short, so any status will do
	}
	expectStatus(t, 0, "run", "../../../examples/flock", "-o", "attached.lsdt", "--ticks", "120", "--detail", "frames")
	expectStatus(t, 0, "run", fuseScene, "-o", "random.lsdt", "--random-inputs", "7", "--rate", "50", "--set", "player/ball.speed=3")
	return append(commandLines, []string{"run", fuseScene, "--random-inputs", "7"}, []string{"gate", "random.lsdt"})
}

// recordEndings records a trace for each way in which a run can end.
func recordEndings(t *testing.T) {
	for ending, status := range map[string]int{"panic": 2, "error": 2, "nan": 2, "check": 1, "end": 1} {
		expectStatus(t, status, "run", fuseScene, "-o", "failed-"+ending+".lsdt", "--set", "fuse/ball.ends="+ending)
	}
	check(t, os.WriteFile("live.lsdt", recordLive(t, (*replay.Recorder).Close), 0o644))
	check(t, os.WriteFile("interrupted.lsdt", recordLive(t, (*replay.Recorder).Interrupt), 0o644))
	check(t, os.WriteFile("killed.partial.bin", recordLive(t, func(*replay.Recorder) error { return nil }), 0o644))
	expectStatus(t, 0, "recover", "killed.partial.bin", "-o", "recovered.lsdt")
}

// recordLive records through the Go API, as a game server would, with samples, commands, a reset and a restore.
func recordLive(t *testing.T, end func(*replay.Recorder) error) []byte {
	project, err := scene.Build(fuseScene, scene.Options{Roles: registry().Roles()})
	check(t, err)
	w, err := runtime.Load(t.Context(), project.Bundle, registry(), runtime.Options{})
	check(t, err)
	defer w.Close()
	var file bytes.Buffer
	r, err := replay.NewRecorder(w, &file, trace.Header{CheckpointEvery: 16, Settings: trace.Settings{Live: true, OwnInputs: true}})
	check(t, err)
	command := func(name, payload string) state.Input {
		return state.Input{Commands: []state.Command{{Name: name, Payload: []byte(payload)}}}
	}
	inputs := map[int64]state.Input{
		3:  {Samples: []state.Sample{{Action: "move_x", Value: 0.5}}},
		10: command("teleport", `{"object":"ball","position":[1,2,3]}`),
		15: command("disable", `{"object":"ball"}`),
		20: command("enable", `{"object":"ball"}`),
		40: {Samples: []state.Sample{{Action: "reset", Value: 1}, {Action: "reset"}}},
	}
	for tick := range int64(50) {
		if tick == 12 {
			inputs[30] = state.Input{Commands: []state.Command{runtime.RestoreCommand(w.Capture())}}
		}
		check(t, r.Step(inputs[tick]))
	}
	check(t, end(r))
	return file.Bytes()
}

// commandsForTrace returns the command lines to run on a trace.
func commandsForTrace(t *testing.T, name string) [][]string {
	r, err := trace.OpenFile(name)
	check(t, err)
	defer r.Close()
	late, bundle := fmt.Sprint(r.Ending().Tick*3/4), r.Header().Bundle
	commandLines := [][]string{
		{"replay", name},
		{"describe", name, "--at", late, "--object", bundle.Ref(scene.Row(bundle.Len() - 1))},
		{"export", name, "-o", scratch + "/poses.csv", "--from", late},
	}
	if name == "recovered.lsdt" {
		commandLines = append(commandLines, []string{"recover", "killed.partial.bin", "-o", scratch + "/again.lsdt"})
	}
	return commandLines
}

// dropWording removes from an answer what later releases may change: messages, paths, and everything
// in the output of describe except the state.
func dropWording(a answer) {
	keys, _ := a.JSON.(map[string]any)
	maps.DeleteFunc(keys, func(key string, _ any) bool {
		return a.Args[0] == "describe" && !slices.Contains([]string{"ok", "tick", "time_us", "pose_hash", "state_hash", "object"}, key)
	})
	var drop func(value any)
	drop = func(value any) {
		switch value := value.(type) {
		case map[string]any:
			for key, inner := range value {
				drop(inner)
				if slices.Contains([]string{"message", "hint", "warnings", "stack", "damage", "files", "trace"}, key) {
					delete(value, key)
				}
			}
		case []any:
			for _, inner := range value {
				drop(inner)
			}
		}
	}
	drop(a.JSON)
}
