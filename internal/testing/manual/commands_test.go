//go:build unix

package manual

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// command is one command of a page, with the status that its comment gives, as in `# exits 1`.
type command struct {
	text, status string
	prints       string // the block of text that follows its own block, if it is the last there
}

func commandsOf(page string) (commands []command) {
	blocks := regexp.MustCompile("(?sm)^```sh\n(.*?)^```\n(?:\n```text\n(.*?)^```)?")
	one := regexp.MustCompile(`(?m)^.*<<'END'.*\n(?s:.*?)^END$|^(?:.*\\\n)*[^#\n].*`)
	for _, block := range blocks.FindAllStringSubmatch(page, -1) {
		for _, text := range one.FindAllString(block[1], -1) {
			c := command{text: text, status: "0"}
			if m := regexp.MustCompile(`#.*exits (\d+)`).FindStringSubmatch(text); m != nil {
				c.status = m[1]
			}
			commands = append(commands, c)
		}
		commands[len(commands)-1].prints = block[2]
	}
	return commands
}

// adapt returns what to run for a command, in a folder that stands for the
// checkout, or else the file that has the same command and runs it.
func adapt(text string) (run, elsewhere string) {
	has := func(prefix string) bool { return strings.HasPrefix(text, prefix) }
	switch {
	case has("go test ./..."), has("bash .ci/"):
		return "", ".ci/run .github/workflows/ci.yml"
	case has("sbatch "): // try-slurm.sh submits that to a real cluster
		return "", "examples/ci/slurm-gate.sh"
	case has("go run ./bench/report"): // minutes of measuring, so only its flags are tried
		bare, _, _ := strings.Cut(text, " #")
		return strings.Replace(bare, "run ", `run -C "$CHECKOUT" `, 1) + " -h", ""
	case has("(cd bench/peers && npm ci)"):
		return `test -f "$CHECKOUT/bench/peers/package-lock.json"`, ""
	case has("go build -o "):
		return strings.Replace(text, "build -o ", `build -C "$CHECKOUT" -o "$PWD"/`, 1), ""
	case has("go install "):
		return strings.Replace(text, "install ", `install -C "$CHECKOUT" `, 1), ""
	case has("./server host"): // until Ctrl-C, on any free port
		const untilItRecords = " & for _ in $(seq 600); do [ -s arena.lsdt.partial ] && break; sleep 0.1; done; sleep 1"
		return strings.Replace(text, "7777", "0", 1) + untilItRecords + "; kill -INT $!; wait $!", ""
	}
	return text, ""
}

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
		if page == "docs/systems.md" || page == "CONTRIBUTING.md" { // examples/thrust follows the first; the second changes the checkout
			continue
		}
		t.Run(page, func(t *testing.T) {
			t.Parallel()
			commands, logs := commandsOf(read(t, page)), t.TempDir()
			shell := exec.CommandContext(t.Context(), "bash", "-c", script(t, commands, logs))
			shell.Dir = t.TempDir()
			shell.Env = append(os.Environ(), "CHECKOUT="+checkout, "GOBIN="+t.TempDir(), "PATH="+bin+":"+os.Getenv("PATH"), "GITHUB_ACTIONS=")
			if out, err := shell.CombinedOutput(); err != nil {
				t.Fatalf("%v: %s", err, out)
			}
			for i, c := range commands {
				out, err := os.ReadFile(fmt.Sprintf("%s/%d", logs, i))
				if check(t, err); !strings.HasSuffix(string(out), c.prints+"status "+c.status+"\n") {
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
			if bare, _, _ := strings.Cut(c.text, " #"); !strings.Contains(files, strings.TrimSpace(bare)) {
				t.Errorf("%s: not in %s", c.text, elsewhere)
			}
			run = ":"
		}
		all += fmt.Sprintf("{\n%s\necho status $?\n} >'%s/%d' 2>&1\n", run, logs, i)
	}
	return all
}
