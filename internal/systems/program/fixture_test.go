package program_test

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/lsd/lsd/internal/systems/program"
	"github.com/lsd/lsd/internal/testing/testprogram"
	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/cli"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/systems"
)

// TestMain puts links to the test binary on the PATH. It is the program that it is started as.
func TestMain(m *testing.M) {
	programs := map[string]func(){
		"balls": testprogram.Main, "mirror": mirror, "counter": counter, "meshes": meshes,
		"lsd": func() { cli.Main(systems.Builtin()) },
	}
	if main := programs[strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe")]; main != nil {
		main()
		return
	}
	bin := must(os.MkdirTemp("", "programs"))
	extension := ""
	if strings.HasSuffix(os.Args[0], ".exe") {
		extension = ".exe"
	}
	for name := range programs {
		_ = os.Symlink(must(os.Executable()), filepath.Join(bin, name+extension)) // folderWith skips without them
	}
	check(os.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH")))
	check(os.Setenv("GORACE", "atexit_sleep_ms=0"))
	m.Run()
	check(os.RemoveAll(bin))
}

// folderWith returns a new folder with a scene.yaml of edition 2 at 10 Hz that has the given members.
func folderWith(t testing.TB, members ...string) string {
	if _, err := exec.LookPath("balls"); err != nil {
		t.Skip("this system has no processes or no symbolic links")
	}
	folder := t.TempDir()
	manifest := "{edition: 2, rate: 10, members: [" + strings.Join(members, ", ") + "]}"
	check(os.WriteFile(filepath.Join(folder, "scene.yaml"), []byte(manifest), 0o600))
	return folder
}

// balls returns a member that plays [testprogram.Main].
func balls(id, params string) string {
	return fmt.Sprintf("{id: %s, program: [balls], params: {%s}}", id, params)
}

// quietRegistry has the built-in systems, with programs whose output is dropped.
func quietRegistry(t testing.TB) runtime.Registry {
	host := &program.Host{Stdout: io.Discard, Stderr: io.Discard}
	t.Cleanup(host.Close)
	return systems.Builtin().Without(program.Name).WithBuiltin(2, host.System())
}

func load(t *testing.T, members ...string) *testscene.World {
	t.Helper()
	return testscene.Open(t, quietRegistry(t), folderWith(t, members...)).Load(t, 1)
}

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func wantError(t testing.TB, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got the error %v, want one with %q", err, text)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// tryLoad returns the error of a scene that is refused.
func tryLoad(t *testing.T, members ...string) error {
	registry := quietRegistry(t)
	project, err := scene.Build(folderWith(t, members...), scene.Options{Roles: registry.Roles()})
	if err != nil {
		return err
	}
	_, err = runtime.Load(t.Context(), project.Bundle, registry, runtime.Options{})
	return err
}

// runLSD runs a command line in this process.
func runLSD(t *testing.T, args ...string) (stdout, stderr string, status int) {
	var out, errs strings.Builder
	status = cli.Run(t.Context(), systems.Builtin(), args, &out, &errs)
	return out.String(), errs.String(), status
}

// pidsIn returns the processes that [testprogram.Main] has noted in a folder.
func pidsIn(folder string) []string {
	text, err := os.ReadFile(filepath.Join(folder, "pids"))
	if err != nil {
		return nil
	}
	return strings.Fields(string(text))
}
