//go:build unix

// These tests compile the C programs in testdata with the sanitizers, and play them with lsd.
package c_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lsd/lsd/internal/testing/cprogram"
	"github.com/lsd/lsd/pkg/cli"
	"github.com/lsd/lsd/pkg/systems"
)

// TestMain lets the test binary stand in for lsd, when it is started by that name.
func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) == "lsd" {
		os.Exit(cli.Run(context.Background(), systems.Builtin(), os.Args[1:], os.Stdout, os.Stderr))
	}
	os.Exit(m.Run())
}

// sanitizerStatus is how a program exits when a sanitizer finds a fault or a leak.
const sanitizerStatus = 99

// folder is where a test works. It holds a program and lsd, and is first on the PATH.
type folder struct {
	t   *testing.T
	dir string
	env []string
}

func newFolder(t *testing.T, programs ...string) *folder {
	t.Helper()
	f := &folder{t: t, dir: t.TempDir()}
	self, err := os.Executable()
	must(t, err)
	must(t, os.Symlink(self, f.path("lsd")))
	for _, program := range programs {
		must(t, os.Symlink(program, f.path(filepath.Base(program))))
	}
	exitCode := fmt.Sprintf("exitcode=%d", sanitizerStatus)
	f.env = append(os.Environ(), "PATH="+f.dir+":"+os.Getenv("PATH"), "LSD_PROGRAM=", "LC_ALL=C",
		"ASAN_OPTIONS="+exitCode, "UBSAN_OPTIONS="+exitCode)
	return f
}

// compile builds a program of testdata.
func compile(t *testing.T, name string) string {
	t.Helper()
	return cprogram.Sanitized(t, name, filepath.Join("testdata", name+".c"))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (f *folder) path(name string) string { return filepath.Join(f.dir, name) }

func (f *folder) write(name, text string) {
	f.t.Helper()
	must(f.t, os.WriteFile(f.path(name), []byte(text), 0o600))
}

func (f *folder) read(name string) string {
	f.t.Helper()
	text, err := os.ReadFile(f.path(name))
	must(f.t, err)
	return string(text)
}

// scene writes scene.yaml, with one program and any further keys.
func (f *folder) scene(keys string, program ...string) {
	f.t.Helper()
	f.write("scene.yaml", fmt.Sprintf("{edition: 2, members: [{id: sim, program: [./%s]}], %s}", strings.Join(program, ", "), keys))
}

// process is a command in the folder, with what it has printed.
type process struct {
	*exec.Cmd
	t              *testing.T
	stdout, stderr bytes.Buffer
}

func (f *folder) command(name string, args ...string) *process {
	p := &process{t: f.t, Cmd: exec.CommandContext(f.t.Context(), f.path(name), args...)}
	p.Dir, p.Env = f.dir, f.env
	p.Stdout, p.Stderr = &p.stdout, &p.stderr
	return p
}

// wait expects the process to exit with a status. A signal shows as -1.
func (p *process) wait(status int) *process {
	p.t.Helper()
	var exit *exec.ExitError
	if err := p.Wait(); err != nil && !errors.As(err, &exit) {
		p.t.Fatal(err)
	}
	// When lsd started the program, a sanitizer's report is all that shows.
	reported := strings.Contains(p.stderr.String(), "Sanitizer") || strings.Contains(p.stderr.String(), "runtime error:")
	if p.ProcessState.ExitCode() != status || reported {
		p.t.Fatalf("%v: %v, want status %d\n%s%s", p.Args, p.ProcessState, status, &p.stdout, &p.stderr)
	}
	return p
}

// run runs a program of the folder, and expects a status.
func (f *folder) run(status int, name string, args ...string) *process {
	f.t.Helper()
	p := f.command(name, args...)
	must(f.t, p.Start())
	return p.wait(status)
}

// says expects text on stdout or stderr.
func (p *process) says(text string) {
	p.t.Helper()
	if all := p.stdout.String() + p.stderr.String(); !strings.Contains(all, text) {
		p.t.Errorf("%v printed\n%s\nwant %q in it", p.Args, all, text)
	}
}

// reply decodes the JSON that lsd has printed.
func (p *process) reply(into any) {
	p.t.Helper()
	must(p.t, json.Unmarshal(p.stdout.Bytes(), into))
}

// export returns a table of a trace as CSV.
func (f *folder) export(trace string, flags ...string) string {
	f.t.Helper()
	f.run(0, "lsd", append([]string{"export", trace, "-o", "table.csv"}, flags...)...)
	return f.read("table.csv")
}
