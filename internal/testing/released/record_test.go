package released

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lsd/lsd/internal/testing/cprogram"
	"github.com/lsd/lsd/pkg/cli"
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
	commandLines := slices.Concat(recordScenes(t), recordComparisons(t))
	recordPrograms(t)
	recordEndings(t)
	recordLastMinute(t)
	traces, err := filepath.Glob("*.lsdt")
	check(t, err)
	for _, name := range traces {
		commandLines = append(commandLines, commandsForTrace(t, name)...)
	}
	var answers bytes.Buffer
	for _, args := range commandLines {
		a := runCLI(t, args...)
		if a.Status == 2 && !isRefusedOnPurpose(args) {
			t.Errorf("lsd %s would be stored as an error: %v", strings.Join(args, " "), a.JSON)
		}
		dropWording(a)
		check(t, json.NewEncoder(&answers).Encode(a))
	}
	check(t, os.WriteFile(answersFile, answers.Bytes(), 0o644))
}

// isRefusedOnPurpose reports whether a command line is about a run that failed, or replays a trace that cannot be played by itself.
func isRefusedOnPurpose(args []string) bool {
	return strings.HasPrefix(args[1], "failed-") || args[0] == "replay" && (args[1] == "imported.lsdt" || strings.HasPrefix(args[1], "program-"))
}

func expectStatus(t *testing.T, status int, args ...string) {
	t.Helper()
	if a := runCLI(t, args...); a.Status != status {
		t.Fatalf("lsd %s: exit status %d, want %d: %v", strings.Join(args, " "), a.Status, status, a.JSON)
	}
}

// recordScenes records the scenes of every release in this release's edition, cycling through the levels of
// detail, and builds those that are new. It returns the command lines whose results later releases must reproduce.
func recordScenes(t *testing.T) (commandLines [][]string) {
	scenes, err := filepath.Glob("../scenes*/*/scene.yaml")
	check(t, err)
	details := []string{"checkpoints", "hashes", "checkpoints", "frames"}
	for i, path := range scenes {
		name := filepath.Base(filepath.Dir(path))
		switch {
		case strings.HasPrefix(name, "program-") || name == "swing":
		case !strings.HasPrefix(filepath.ToSlash(path), "../scenes-"+*releaseNumber+"/"):
			a := runCLI(t, "run", path, "-o", "earlier-"+name+".lsdt", "--set", "edition="+*releaseNumber, "--detail", "hashes", "--ticks", "90")
			if a.Status > 1 { // a check at the end may fail, as the run is cut short
				t.Fatalf("%s: %v", path, a.JSON)
			}
		default:
			expectStatus(t, 0, "run", path, "-o", name+".lsdt", "--detail", details[i%len(details)], "--checkpoint-every", "50")
			expectStatus(t, 0, "build", path, "-o", "built/"+name)
			commandLines = append(commandLines, []string{"run", path}, []string{"run", "built/" + name}, exportLine(name, "events"))
		}
	}
	expectStatus(t, 0, "run", "../../../examples/flock", "-o", "attached.lsdt", "--ticks", "30", "--detail", "frames")
	expectStatus(t, 0, "run", fuseScene, "-o", "random.lsdt", "--random-inputs", "7", "--rate", "50", "--set", "player/ball.speed=3")
	return append(commandLines, []string{"gate", "random.lsdt"}, exportLine("mechanisms", "joints"), exportLine("sounds", "sounds"),
		exportLine("program-c", "units"), exportLine("program-c", "world"), exportLine("program-c", "events"),
		[]string{"render", "sounds.lsdt", "-o", scratch + "/sounds.wav"})
}

func exportLine(name, table string) []string {
	return []string{"export", name + ".lsdt", "--table", table, "-o", scratch + "/table.csv"}
}

// recordComparisons records a trace with a tolerance, a log, and a trace by other code than a replay has,
// whose recorded value only its parity can give.
func recordComparisons(t *testing.T) [][]string {
	const swing = "../scenes-2/swing/"
	expectStatus(t, 0, "run", swing+"scene.yaml", "-o", "swing.lsdt")
	expectStatus(t, 0, "import", "../scenes-2/log/log.csv", "-o", "imported.lsdt")
	if cli.Run(t.Context(), registry().With(fuseSystem(0.5)), []string{"run", fuseScene, "-o", "parity.lsdt"}, io.Discard, os.Stderr) != 0 {
		t.Fatal("the run with a flare has failed")
	}
	return [][]string{
		{"replay", "swing.lsdt", "--scene", swing + "nudged.yaml"},
		{"replay", "swing.lsdt", "--scene", swing + "changed.yaml"},
		{"replay", "swing.lsdt", "--scene", swing + "changed.yaml", "--tolerance", "1", "--resync", "20"},
		{"diff", "program-c.lsdt", "program-c-live.lsdt"},
	}
}

// recordPrograms needs a C compiler, and a python3 with NumPy. Only .ci/compatible plays these programs again.
func recordPrograms(t *testing.T) {
	program := cprogram.Compile(t, cprogram.Compiler(), "released-sim", "../scenes-2/program-c/sim.c")
	t.Setenv("PATH", filepath.Dir(program)+string(os.PathListSeparator)+os.Getenv("PATH"))
	t.Setenv("PYTHONPATH", filepath.Join(cprogram.Checkout(), "sdk", "python", "src"))
	lsd := filepath.Join(t.TempDir(), "lsd")
	t.Setenv("LSD_PROGRAM", lsd)
	runIn(t, cprogram.Checkout(), "go", "build", "-o", lsd, "./cmd/lsd")
	for name, command := range map[string][]string{"program-c": {program}, "program-python": {"python3", "-B", "sim.py"}} {
		expectStatus(t, 0, "run", "../scenes-2/"+name, "-o", name+".lsdt", "--checkpoint-every", "10")
		live, err := filepath.Abs(name + "-live.lsdt")
		check(t, err)
		runIn(t, "../scenes-2/"+name, append(command, live)...)
	}
}

func runIn(t *testing.T, folder string, words ...string) {
	cmd := exec.CommandContext(t.Context(), words[0], words[1:]...)
	cmd.Dir = folder
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %v\n%s", words, err, output)
	}
}

// recordLastMinute saves the end of a live run, as a server does after a failure.
func recordLastMinute(t *testing.T) {
	w := loadFuse(t)
	live, err := replay.NewLiveTail(w, "unused.lsdt", time.Second/2, trace.Header{CheckpointEvery: 16})
	check(t, err)
	seat, err := live.Connect(0)
	check(t, err)
	for tick := range 100 {
		if tick%40 == 0 {
			check(t, seat.Set("move_x", float64(tick+10)/100))
		}
		check(t, live.Step())
	}
	check(t, live.Save("last-minute.lsdt"))
	check(t, live.Close())
}

func loadFuse(t *testing.T) *runtime.World {
	project, err := scene.Build(fuseScene, scene.Options{Roles: registry().Roles()})
	check(t, err)
	w, err := runtime.Load(t.Context(), project.Bundle, registry(), runtime.Options{})
	check(t, err)
	t.Cleanup(func() { check(t, w.Close()) })
	return w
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
	w := loadFuse(t)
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
	if strings.HasPrefix(name, "earlier-") || name == "parity.lsdt" {
		return [][]string{{"replay", name}}
	}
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
