package main

import (
	"bytes"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// workspace is a folder in which every verb that writes files has been run once.
type workspace struct {
	t   *testing.T
	dir string
}

// writingLines returns the command lines that write a file or a folder. The last word of each is
// the output.
func writingLines() []string {
	return []string{
		"run p -o old.lsdt", "serve p -o served.lsdt", "recover p/golden/yard.lsdt -o recovered.lsdt", "shrink failed.lsdt -o small.lsdt",
		"export old.lsdt -o old.csv", "export old.lsdt -o old.parquet", "export old.lsdt -o old.arrow", "export old.lsdt -o old.jsonl",
		"export old.lsdt -o back/", "build p -o built", "gate p/golden --junit gate.xml", "gate p/golden --report gate.html",
		"export old.lsdt --to 9 -o old.glb", "view failed.lsdt -o old.html", "render old.lsdt --size 16x16 -o old.png", "render failed.lsdt --size 16x16 -o old.gif",
	}
}

func newWorkspace(t *testing.T) workspace {
	w := workspace{t, t.TempDir()}
	failing := "members: [{id: scene, objects: [{oid: a}]}, {id: checks, checks: [{name: soon, objects: a, require: time < 0.1}]}]"
	must(t, os.WriteFile(filepath.Join(w.dir, "failing.yaml"), []byte(failing), 0o666))
	w.expect(1, "", "lsd run failing.yaml -o failed.lsdt", nil)
	w.expect(0, "", "lsd init p && lsd "+strings.Join(writingLines(), " && lsd "), nil)
	return w
}

// expect runs a shell command with one step request on stdin. It checks the exit status, and that
// stderr contains mention.
func (w workspace) expect(status int, mention, line string, stdout *os.File) {
	w.t.Helper()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(w.t.Context(), "sh", "-c", line)
	cmd.Dir = w.dir
	cmd.Stdin = strings.NewReader(`{"op": "step"}` + "\n")
	cmd.Stderr = &stderr
	cmd.Env = append(os.Environ(), "GITHUB_ACTIONS=")
	if stdout != nil {
		cmd.Stdout = stdout
	}
	_ = cmd.Run() // the exit status is checked below
	if got := cmd.ProcessState.ExitCode(); got != status || !strings.Contains(stderr.String(), mention) {
		w.t.Errorf("%s: exits %d with %q, expected %d with %q", line, got, &stderr, status, mention)
	}
}

// files returns the content of every file and folder, except the partial traces that are left for
// recover.
func (w workspace) files() map[string]string {
	all := map[string]string{}
	must(w.t, filepath.WalkDir(w.dir, func(path string, _ fs.DirEntry, err error) error {
		if name := filepath.Base(path); !strings.Contains(name, ".lsdt.") {
			data, _ := os.ReadFile(path) // nothing, for a folder
			all[path] = string(data)
		}
		return err
	}))
	return all
}

func (w workspace) expectFiles(want map[string]string) {
	w.t.Helper()
	if diff := cmp.Diff(want, w.files()); diff != "" {
		w.t.Errorf("the folder has changed (-before +after):\n%.2000s", diff)
	}
}

func TestAFullDiskLeavesTheOldFileWhole(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	w.expect(0, "", "lsd init q && sed -i 's/speed: 2/speed: 1/' q/scene.yaml", nil)
	before := w.files()
	for _, line := range append(writingLines(), "init new", "build p -o fresh/deep", "gate q/golden --update --quiet") {
		w.expect(2, "file too large", "ulimit -f 0; lsd "+line, nil)
	}
	for _, line := range []string{"run p -o old.lsdt", "export old.lsdt -o old.csv", "init new", "gate q/golden --update --quiet"} {
		w.expect(2, "file too large", "ulimit -f 16; lsd "+line, nil) // halfway
	}
	for path := range before {
		if strings.HasPrefix(filepath.Base(path), "gate.") { // a gate's old pass must not outlive the next gate
			before[path] = ""
		}
	}
	w.expectFiles(before)
	w.expect(2, "error: old.lsdt: cannot write: file too large\n  hint: check the free space; the file that was there is unchanged; "+
		"old.lsdt.2.partial is left, and `lsd recover old.lsdt.2.partial -o old.lsdt` saves its whole ticks\n", "ulimit -f 16; lsd run p -o old.lsdt", nil)
	w.expect(0, "", "lsd recover old.lsdt.2.partial -o saved.lsdt && lsd replay saved.lsdt", nil)
}

func TestAnUnwritableFolderIsAnError(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	before := w.files()
	for _, line := range append(writingLines(), "init new") {
		last := strings.LastIndexByte(line, ' ') + 1
		for _, folder := range []string{"/proc/self/", "failing.yaml/"} { // unwritable even for root
			w.expect(2, ": cannot write: ", "lsd "+line[:last]+folder+line[last:], nil)
		}
	}
	w.expectFiles(before)
}

func TestAClosedOrFullStandardOutputIsAnError(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	reading, closed, err := os.Pipe()
	must(t, err)
	must(t, reading.Close())
	defer closed.Close()
	full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
	must(t, err)
	defer full.Close()
	others := []string{
		"replay old.lsdt", "describe p", "describe p --json", "diff old.lsdt failed.lsdt", "selftest failing.yaml",
		"init --list", "version", "--version", "--help", "help run", "completion bash",
	}
	for _, line := range append(writingLines(), others...) {
		w.expect(2, "error: standard output: cannot write: broken pipe", "lsd "+line, closed)
	}
	for _, line := range append(others, "serve p") {
		w.expect(2, "error: standard output: cannot write: no space left", "lsd "+line, full)
	}
	w.expect(2, "", "lsd run missing.yaml 2>&1", closed)
	w.expect(0, "", "lsd replay old.lsdt && lsd replay served.lsdt && lsd replay served.lsdt.partial", nil)
}
