package main

import (
	"encoding/json"
	"errors"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/lsd/lsd/internal/testing/testprogram"
	"github.com/lsd/lsd/pkg/cli"
)

// TestMain gives the scripts their programs: lsd; balls, which speaks the program protocol; team, which adds the systems of team_test.go; and
// three builds of the program of against_test.go.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"lsd":         main,
		"balls":       testprogram.Main,
		"team":        func() { cli.Main(teamRegistry()) },
		"stove-old":   stove{field: "heat"}.main,
		"stove-grown": stove{field: "warmth", extra: true}.main,
		"stove-new":   stove{field: "heat", oddTick: 5, oddValue: 2}.main,
	})
}

func TestScripts(t *testing.T) {
	writers, err := filepath.Abs(writersFolder)
	must(t, err)
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script", RequireExplicitExec: true, RequireUniqueNames: true,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "json": checkJSON, "keep": keep},
		Setup: func(env *testscript.Env) error {
			env.Setenv("WRITERS", writers)
			env.Setenv("HASH", `~^"[0-9a-f]{16}"$`)
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return nil
		},
	})
}

// exits implements `exits STATUS PROGRAM ARG...`. It is like exec, but requires the given exit
// status.
func exits(ts *testscript.TestScript, neg bool, args []string) {
	if neg || len(args) < 2 {
		ts.Fatalf("usage: exits STATUS PROGRAM ARG...")
	}
	status := 0
	var exit *exec.ExitError
	if err := ts.Exec(args[1], args[2:]...); errors.As(err, &exit) {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("the exit status is %d, expected %s", status, args[0])
	}
}

// checkJSON implements `json PATH WANT [PATH WANT]...`, which checks values in the JSON object on
// stdout. WANT is a JSON value, ~ followed by a regular expression for the value's JSON, or the
// word absent. With !, each value must be present and must not match.
func checkJSON(ts *testscript.TestScript, neg bool, args []string) {
	if len(args) == 0 || len(args)%2 != 0 {
		ts.Fatalf("usage: json PATH WANT [PATH WANT]...")
	}
	for ; len(args) > 0; args = args[2:] {
		path, want := args[0], args[1]
		value, text := lookUp(ts, path)
		same := text == want
		if pattern, ok := strings.CutPrefix(want, "~"); ok {
			same = regexp.MustCompile(pattern).MatchString(text)
		} else if want != "absent" {
			var wanted any
			ts.Check(json.Unmarshal([]byte(want), &wanted))
			same = reflect.DeepEqual(value, wanted)
		}
		if same == neg || text == "absent" && want != "absent" {
			ts.Fatalf("%s is %s, against %s", path, text, want)
		}
	}
}

// keep implements `keep NAME PATH`, which sets a variable to the JSON at a path of stdout.
func keep(ts *testscript.TestScript, neg bool, args []string) {
	if neg || len(args) != 2 {
		ts.Fatalf("usage: keep NAME PATH")
	}
	_, text := lookUp(ts, args[1])
	if text == "absent" {
		ts.Fatalf("there is no %s", args[1])
	}
	ts.Setenv(args[0], text)
}

// lookUp returns the value at a path such as members.id=door.ports.0.rows in the JSON on stdout. On
// a list, the step length gives its length and * gives every item.
func lookUp(ts *testscript.TestScript, path string) (value any, text string) {
	var object map[string]any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &object))
	value, found := followPath(object, strings.Split(path, "."))
	if !found {
		return nil, "absent"
	}
	encoded, err := json.Marshal(value)
	ts.Check(err)
	return value, string(encoded)
}

func followPath(value any, steps []string) (any, bool) {
	if len(steps) == 0 {
		return value, true
	}
	step, rest := steps[0], steps[1:]
	if object, ok := value.(map[string]any); ok {
		if next, ok := object[step]; ok {
			return followPath(next, rest)
		}
	}
	list, ok := value.([]any)
	if ok && step == "length" {
		return float64(len(list)), true
	}
	all := []any{}
	key, name, _ := strings.Cut(step, "=")
	for i, item := range list {
		object, _ := item.(map[string]any)
		if step == strconv.Itoa(i) || object[key] == name {
			return followPath(item, rest)
		}
		if next, ok := followPath(item, rest); ok {
			all = append(all, next)
		}
	}
	return all, ok && step == "*"
}
