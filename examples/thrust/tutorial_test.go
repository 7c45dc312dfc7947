package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/lsd/lsd/pkg/systems"
)

const root = "../.."

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

// blocks returns the tutorial's code blocks in a language.
func blocks(t *testing.T, language string) (code []string) {
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?) *```").FindAllStringSubmatch(read(t, root+"/docs/systems.md"), -1) {
		code = append(code, match[1])
	}
	if code == nil {
		t.Fatalf("the tutorial has no %s", language)
	}
	return code
}

func TestTheTutorialQuotesTheExamples(t *testing.T) {
	unindented := func(text string) string { return "\n" + regexp.MustCompile(`(?m)^[ \t]+`).ReplaceAllString(text, "") }
	paths, err := filepath.Glob("../flock/game/*.go")
	if err != nil {
		t.Fatal(err)
	}
	var sources []string
	for _, path := range append(paths, "main.go", "scene.yaml", "ships.csv", "inputs.csv") {
		if !strings.HasSuffix(path, "_test.go") {
			sources = append(sources, unindented(read(t, path)))
		}
	}
	for _, block := range slices.Concat(blocks(t, "go"), blocks(t, "yaml"), blocks(t, "csv")) {
		if !slices.ContainsFunc(sources, func(source string) bool { return strings.Contains(source, unindented(block)) }) {
			t.Errorf("no example has these lines:\n%s", block)
		}
	}
}

// run runs a program in the working folder, offline, and fails the test unless it exits as wanted.
func run(t *testing.T, want int, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), args[0], args[1:]...)
	cmd.Env = append(os.Environ(), "GOFLAGS=-mod=mod", "GOPROXY=off", "GOWORK=off")
	out, err := cmd.CombinedOutput()
	var exit *exec.ExitError
	if err != nil && !errors.As(err, &exit) || cmd.ProcessState.ExitCode() != want {
		t.Fatalf("%v gave %v, want exit status %d:\n%s", args, err, want, out)
	}
	return string(out)
}

// followTutorial moves to a new module outside the repository, and does there what the tutorial says.
func followTutorial(t *testing.T) {
	_, noGo := exec.LookPath("go")
	if noGo != nil || testing.Short() {
		t.Skip("it builds a program, which needs the go command and some seconds")
	}
	checkout, err := filepath.Abs(root)
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{
		"main.go": blocks(t, "go")[0], "scene.yaml": blocks(t, "yaml")[0], "ships.csv": blocks(t, "csv")[0], "inputs.csv": blocks(t, "csv")[1],
		"go.sum": read(t, root+"/go.sum"), // in place of go mod tidy, which needs the network
	}
	script := strings.Join(blocks(t, "sh"), "")
	t.Chdir(t.TempDir())
	for name, text := range files {
		write(t, name, text)
	}
	for line := range strings.Lines(script) {
		if args := strings.Fields(line); args[0] != "mkdir" && line != "go mod tidy\n" {
			args[len(args)-1] = strings.Replace(args[len(args)-1], "/path/to/lsd", checkout, 1)
			run(t, 0, args...)
		}
	}
}

func TestTheTutorialWorksOutsideTheRepository(t *testing.T) {
	const trace = "golden/thrust.lsdt"
	followTutorial(t)

	t.Run("the stock lsd describes the trace and exports what it stores", func(t *testing.T) {
		if status, out := lsd(t, systems.Builtin(), "describe", trace); status != 0 || !strings.Contains(out, "fuel") {
			t.Errorf("describe: exit status %d:\n%s", status, out)
		}
		if status, out := lsd(t, systems.Builtin(), "export", trace, "-o", "stored.csv", "--fields", "fuel"); status != 0 {
			t.Fatalf("export: exit status %d:\n%s", status, out)
		}
		// The header, and two ships at the first tick and the last.
		all := slices.Collect(strings.Lines(read(t, "poses.csv")))
		if got, want := read(t, "stored.csv"), strings.Join(slices.Concat(all[:3], all[len(all)-2:]), ""); got != want {
			t.Errorf("it exported\n%s\nwant\n%s", got, want)
		}
	})
	t.Run("the stock lsd names the system that it lacks", func(t *testing.T) {
		if status, out := lsd(t, systems.Builtin(), "replay", trace); status != 2 || !strings.Contains(out, `system "thrust"`) {
			t.Errorf("exit status %d:\n%s", status, out)
		}
	})
	t.Run("an edit fails the replay", func(t *testing.T) {
		write(t, "ships.csv", strings.Replace(read(t, "ships.csv"), "1.25", "2", 1))
		if out := run(t, 1, "./thrust", "replay", trace, "--scene", "."); !strings.Contains(out, "tug") || !strings.Contains(out, "fuel") {
			t.Errorf("the object and field are not named:\n%s", out)
		}
	})
}
