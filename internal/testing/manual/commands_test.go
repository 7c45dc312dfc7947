//go:build unix

package manual

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lsd/lsd/internal/testing/cprogram"
)

func TestEveryCommandRuns(t *testing.T) {
	if _, err := exec.LookPath("timeout"); err != nil || testing.Short() {
		t.Skip("it builds programs, and needs bash and GNU coreutils")
	}
	checkout, err := filepath.Abs(root)
	check(t, err)
	bin := t.TempDir()
	if out, err := exec.CommandContext(t.Context(), "go", "build", "-C", root, "-o", bin, "./cmd/lsd").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	for _, page := range pages(t) {
		// The test of examples/thrust follows the tutorial, and a contributor's commands change the checkout.
		if page == "docs/systems.md" || page == "CONTRIBUTING.md" {
			continue
		}
		t.Run(page, func(t *testing.T) {
			t.Parallel()
			if (page == "README.md" || page == "docs/programs.md") && exec.CommandContext(t.Context(), "python3", "-c", "import numpy").Run() != nil {
				t.Skip("it needs python3 with NumPy; .ci/python runs it")
			}
			if page == "docs/gym.md" && exec.CommandContext(t.Context(), "python3", "-c", "import gymnasium").Run() != nil {
				t.Skip("it needs python3 with Gymnasium; .ci/python runs it")
			}
			commands, logs := commandsOf(read(t, page)), t.TempDir()
			if len(blocksOf(read(t, page), "c")) > 0 {
				cprogram.Need(t, "cc")
			}
			shell := exec.CommandContext(t.Context(), "bash", "-c", script(t, commands, logs))
			shell.Dir = t.TempDir()
			for name, text := range filesOf(read(t, page)) {
				check(t, os.WriteFile(filepath.Join(shell.Dir, name), []byte(text), 0o600))
			}
			shell.Env = append(os.Environ(), "CHECKOUT="+checkout, "GOBIN="+t.TempDir(), "PATH="+bin+":"+os.Getenv("PATH"), "GITHUB_ACTIONS=")
			if out, err := shell.CombinedOutput(); err != nil {
				t.Fatalf("%v: %s", err, out)
			}
			for i, c := range commands {
				out, err := os.ReadFile(fmt.Sprintf("%s/%d", logs, i))
				check(t, err)
				if !strings.HasSuffix(string(out), c.prints+"status "+c.status+"\n") {
					t.Errorf("%s\ngave\n%s\nwant\n%sstatus %s", c.text, out, c.prints, c.status)
				}
			}
		})
	}
}

// script runs the commands in one shell, each with a log of its own.
func script(t *testing.T, commands []command, logs string) (all string) {
	for i, c := range commands {
		run, elsewhere := adapt(c.text)
		if elsewhere != "" {
			var files string
			for _, name := range strings.Fields(elsewhere) {
				files += read(t, name)
			}
			bare, _, _ := strings.Cut(c.text, " #")
			if !strings.Contains(files, strings.TrimSpace(bare)) {
				t.Errorf("%s: not in %s", c.text, elsewhere)
			}
			run = ":"
		}
		all += fmt.Sprintf("{\n%s\necho status $?\n} >'%s/%d' 2>&1\n", run, logs, i)
	}
	return all
}
