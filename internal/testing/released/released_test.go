package released

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/zeebo/xxh3"

	"github.com/lsd/lsd/pkg/cli"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/systems"
	"github.com/lsd/lsd/pkg/trace"
)

const (
	releases    = "../../../testdata/release"
	answersFile = "answers.jsonl"
	scratch     = "$TMP" // stands for a temporary folder in a command line
)

// answer is a command line that was run in a release's folder, with the exit status and the JSON that it gave.
type answer struct {
	Args   []string `json:"args"`
	Status int      `json:"status"`
	JSON   any      `json:"json"`
	// Output has a hash of the WAV file that it wrote, or of each column of the CSV file.
	Output any `json:"output,omitempty"`
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func runCLI(t *testing.T, args ...string) answer {
	t.Helper()
	line, output := []string{"--json"}, ""
	for _, arg := range args {
		if rest, ok := strings.CutPrefix(arg, scratch); ok {
			arg = t.TempDir() + rest
			output = arg
		}
		line = append(line, arg)
	}
	var out bytes.Buffer
	a := answer{Args: args, Status: cli.Run(t.Context(), registry(), line, &out, io.Discard)}
	check(t, json.Unmarshal(out.Bytes(), &a.JSON))
	if a.Status == 0 {
		a.Output = hashOutput(t, output)
	}
	return a
}

// hashOutput hashes a table by column, since a later release may add columns.
func hashOutput(t *testing.T, path string) map[string]any {
	if filepath.Ext(path) != ".csv" && filepath.Ext(path) != ".wav" {
		return nil
	}
	data, err := os.ReadFile(path)
	check(t, err)
	if filepath.Ext(path) == ".wav" {
		return map[string]any{"file": fmt.Sprintf("%016x", xxh3.Hash(data))}
	}
	rows, err := csv.NewReader(bytes.NewReader(data)).ReadAll()
	check(t, err)
	hashes := map[string]any{}
	for i, name := range rows[0] {
		column := xxh3.New()
		for _, row := range rows[1:] {
			_, _ = column.WriteString(row[i] + "\n") // it cannot fail
		}
		hashes[name] = fmt.Sprintf("%08x", uint32(column.Sum64()))
	}
	return hashes
}

// firstMismatch describes the first place where the current JSON lacks or contradicts the stored JSON,
// or returns "". Extra keys in the current JSON are allowed.
func firstMismatch(path string, stored, current any) string {
	switch then := stored.(type) {
	case map[string]any:
		current, _ := current.(map[string]any)
		for key, value := range then {
			if _, ok := current[key]; !ok {
				return path + "." + key + " is gone"
			}
			if mismatch := firstMismatch(path+"."+key, value, current[key]); mismatch != "" {
				return mismatch
			}
		}
	case []any:
		current, _ := current.([]any)
		if len(current) != len(then) {
			return fmt.Sprintf("%s has %d items, not %d", path, len(current), len(then))
		}
		for i := range then {
			if mismatch := firstMismatch(fmt.Sprintf("%s[%d]", path, i), then[i], current[i]); mismatch != "" {
				return mismatch
			}
		}
	default:
		if then != current {
			return fmt.Sprintf("%s is %v, not %v", path, current, then)
		}
	}
	return ""
}

func releaseFolders(t *testing.T) []string {
	t.Helper()
	found, err := filepath.Glob(releases + "/[0-9]*")
	check(t, err)
	if found == nil {
		t.Fatal("there is no release in " + releases)
	}
	return found
}

func TestEveryReleasesAnswersStillHold(t *testing.T) {
	for _, folder := range releaseFolders(t) {
		t.Run(filepath.Base(folder), func(t *testing.T) {
			t.Chdir(folder)
			text, err := os.ReadFile(answersFile)
			check(t, err)
			for line := range bytes.Lines(text) {
				var stored answer
				check(t, json.Unmarshal(line, &stored))
				current := runCLI(t, stored.Args...)
				mismatch := firstMismatch("", stored.JSON, current.JSON)
				if stored.Output != nil {
					mismatch += firstMismatch("output", stored.Output, current.Output)
				}
				if mismatch != "" || current.Status != stored.Status {
					t.Errorf("lsd %s: exit status %d (was %d); %s\n%v", strings.Join(stored.Args, " "), current.Status, stored.Status, mismatch, current.JSON)
				}
			}
		})
	}
}

// Release N must have a trace of every system and behaviour version that edition N brought.
func TestTheReleasesCoverEverySystemDetailAndEnding(t *testing.T) {
	var seen []any
	for _, folder := range releaseFolders(t) {
		paths, err := filepath.Glob(folder + "/*.lsdt")
		check(t, err)
		for _, path := range paths {
			r, err := trace.OpenFile(path)
			check(t, err)
			seen = append(seen, r.Header().Detail, r.Ending().Outcome)
			if r.Header().FirstTick > 0 {
				seen = append(seen, "a late start")
			}
			for _, m := range r.Header().Bundle.Members {
				if m.Program != nil { // in the schema, a program has its member's name
					seen = append(seen, state.System{Name: m.Role, Version: 1})
				}
			}
			if failure := r.Ending().Failure; failure != nil {
				seen = append(seen, failure.Kind)
			}
			for _, s := range r.Header().Schema.Systems {
				seen = append(seen, s)
			}
			check(t, r.Close())
		}
	}
	wanted := []any{
		trace.Hashes, trace.Checkpoints, trace.Frames, trace.Complete, trace.Failed, trace.Interrupted, trace.Recovered,
		state.FailedCheck, state.Panicked, state.NotFinite, state.Errored, "a late start",
	}
	for _, role := range systems.Builtin().Roles() {
		for _, version := range append(role.Older, role) {
			if version.Edition <= len(releaseFolders(t)) {
				wanted = append(wanted, state.System{Name: version.Name, Version: version.Version})
			}
		}
	}
	for _, want := range wanted {
		if !slices.Contains(seen, want) {
			t.Errorf("no released trace has %v", want)
		}
	}
}
