package manual

import (
	"regexp"
	"strings"
)

// blocksOf returns the text of a page's code blocks in one language.
func blocksOf(page, language string) (blocks []string) {
	for _, match := range regexp.MustCompile("(?sm)^```"+language+"\n(.*?)^```").FindAllStringSubmatch(page, -1) {
		blocks = append(blocks, match[1])
	}
	return blocks
}

// filesOf returns the files that a page tells its reader to save, by name.
// They are the YAML and Python blocks whose first line is a comment such as `# scene.yaml`.
func filesOf(page string) map[string]string {
	files := map[string]string{}
	for _, block := range blocksOf(page, "(?:yaml|python)") {
		if m := regexp.MustCompile(`^# ([\w-]+\.(?:yaml|py))\n`).FindStringSubmatch(block); m != nil {
			files[m[1]] = block
		}
	}
	for _, block := range blocksOf(page, "c") { // these open with a comment such as `// main.c`
		if m := regexp.MustCompile(`^// ([\w-]+\.c)\n`).FindStringSubmatch(block); m != nil {
			files[m[1]] = block
		}
	}
	return files
}

// command is one command of a page, with the status that its comment gives, as in `# exits 1`.
type command struct {
	text, status string
	prints       string // for the last command of an sh block, the text block that follows, if any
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

// adapt returns what the test runs for a command, in an empty folder that stands
// for the checkout. For a command that the test cannot run, it returns instead
// the files, one of which must run the same command.
func adapt(text string) (run, elsewhere string) {
	has := func(prefix string) bool { return strings.HasPrefix(text, prefix) }
	switch {
	case has("go test ./..."), has("bash .ci/"):
		return "", ".ci/run .github/workflows/ci.yml"
	case has("python3 reach.py"): // it needs Gymnasium, and the rest of its page does not
		return "", "sdk/python/tests/test_env.py"
	case has("sbatch "): // try-slurm.sh submits that to a real cluster
		return "", "examples/ci/slurm-gate.sh"
	case has("go run ./bench/report"): // minutes of measuring, so only its flags are tried
		bare, _, _ := strings.Cut(text, " #")
		return strings.Replace(bare, "run ", `run -C "$CHECKOUT" `, 1) + " -h", ""
	case has("go run ./cmd/lsd "):
		bare, _, _ := strings.Cut(text, " #")
		return `(cd "$CHECKOUT" && ` + bare + ")", ""
	case has("(cd bench/peers && npm ci)"):
		return `test -f "$CHECKOUT/bench/peers/package-lock.json"`, ""
	case has("python3 -m pip install ./sdk/python"): // .ci/python tries real installations
		return `export PYTHONPATH="$CHECKOUT/sdk/python/src"`, ""
	case has("go build -o "):
		return strings.Replace(text, "build -o ", `build -C "$CHECKOUT" -o "$PWD"/`, 1), ""
	case has("cp sdk/"), has("cp -r examples/"):
		return regexp.MustCompile(`sdk/|examples/`).ReplaceAllString(text, `"$$CHECKOUT"/$0`), ""
	case has("go install "):
		return strings.Replace(text, "install ", `install -C "$CHECKOUT" `, 1), ""
	case has("ffmpeg "): // CI has it
		return `{ ! command -v ffmpeg && [ "$CI" != true ]; } || ` + text + " -nostdin -loglevel error", ""
	case has("lsd play "): // until Ctrl-C, with no browser
		bare, _, _ := strings.Cut(text, " #")
		return bare + " --no-open >address & for _ in $(seq 600); do [ -s address ] && break; sleep 0.1; done; kill -INT $!; wait $!", ""
	case has("./server host"): // until Ctrl-C, on any free port
		const untilItRecords = " & for _ in $(seq 600); do [ -s arena.lsdt.partial ] && break; sleep 0.1; done; sleep 1"
		return strings.Replace(text, "7777", "0", 1) + untilItRecords + "; kill -INT $!; wait $!", ""
	}
	return text, ""
}
