package released

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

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

// answer is a command line, run in a release's folder, and what that release said to it.
type answer struct {
	Args   []string `json:"args"`
	Status int      `json:"status"`
	JSON   any      `json:"json"`
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func ask(t *testing.T, args ...string) answer {
	t.Helper()
	line := []string{"--json"}
	for _, arg := range args {
		if rest, ok := strings.CutPrefix(arg, scratch); ok {
			arg = t.TempDir() + rest
		}
		line = append(line, arg)
	}
	var out bytes.Buffer
	a := answer{Args: args, Status: cli.Run(t.Context(), registry(), line, &out, io.Discard)}
	check(t, json.Unmarshal(out.Bytes(), &a.JSON))
	return a
}

// broken returns the first place at which today's JSON lacks or contradicts a release's. It may have more.
func broken(path string, then, now any) string {
	switch then := then.(type) {
	case map[string]any:
		now, _ := now.(map[string]any)
		for key, value := range then {
			if _, ok := now[key]; !ok {
				return path + "." + key + " is gone"
			}
			if place := broken(path+"."+key, value, now[key]); place != "" {
				return place
			}
		}
	case []any:
		now, _ := now.([]any)
		if len(now) != len(then) {
			return fmt.Sprintf("%s has %d items, not %d", path, len(now), len(then))
		}
		for i := range then {
			if place := broken(fmt.Sprintf("%s[%d]", path, i), then[i], now[i]); place != "" {
				return place
			}
		}
	default:
		if then != now {
			return fmt.Sprintf("%s is %v, not %v", path, now, then)
		}
	}
	return ""
}

func folders(t *testing.T) []string {
	t.Helper()
	found, err := filepath.Glob(releases + "/[0-9]*")
	if check(t, err); found == nil {
		t.Fatal("there is no release in " + releases)
	}
	return found
}

func TestEveryReleasesAnswersStand(t *testing.T) {
	for _, folder := range folders(t) {
		t.Run(filepath.Base(folder), func(t *testing.T) {
			t.Chdir(folder)
			text, err := os.ReadFile(answersFile)
			check(t, err)
			for line := range bytes.Lines(text) {
				var then answer
				check(t, json.Unmarshal(line, &then))
				now := ask(t, then.Args...)
				if place := broken("", then.JSON, now.JSON); place != "" || now.Status != then.Status {
					t.Errorf("lsd %s: exit status %d (was %d); %s\n%v", strings.Join(then.Args, " "), now.Status, then.Status, place, now.JSON)
				}
			}
		})
	}
}

// Release N must have a trace of every system and behaviour version that edition N brought.
func TestTheReleasesCoverEverySystemDetailAndEnding(t *testing.T) {
	var seen []any
	for _, folder := range folders(t) {
		paths, err := filepath.Glob(folder + "/*.lsdt")
		check(t, err)
		for _, path := range paths {
			r, err := trace.OpenFile(path)
			check(t, err)
			seen = append(seen, r.Header().Detail, r.Ending().Outcome)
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
		state.FailedCheck, state.Panicked, state.NotFinite, state.Errored,
	}
	for _, role := range systems.Builtin().Roles() {
		for _, version := range append(role.Older, role) {
			if version.Edition <= len(folders(t)) {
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
