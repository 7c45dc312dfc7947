//go:build unix

package against

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lsd/lsd/pkg/fault"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// setUp runs a shell script in a new folder, and then works in its sub-folder cwd. It returns the new
// folder, and the one that holds temporary files from then on.
func setUp(t *testing.T, cwd, script string) (folder, temp string) {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	folder, temp = t.TempDir(), t.TempDir()
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	const prelude = `commit() { git add -A; git -c user.name=a -c user.email=a@example.com commit -qm "$1"; }; `
	_, err := output(command(t.Context(), folder, "sh", "-ec", prelude+script))
	must(t, err)
	t.Chdir(filepath.Join(folder, cwd))
	t.Setenv("TMPDIR", temp)
	return folder, temp
}

// snapshot returns the content and time of change of everything under a folder.
func snapshot(t *testing.T, folder string) map[string]string {
	t.Helper()
	files := map[string]string{}
	must(t, filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		must(t, err)
		info, err := entry.Info()
		must(t, err)
		content, _ := os.ReadFile(path) // a folder has none
		files[path] = info.ModTime().String() + string(content)
		return nil
	}))
	return files
}

func open(t *testing.T, against, command string) *Build {
	t.Helper()
	b, err := Open(t.Context(), against, command)
	must(t, err)
	t.Cleanup(b.Close)
	return b
}

func expectBuilt(t *testing.T, b *Build, want string) {
	t.Helper()
	must(t, b.prepare(t.Context()))
	program, err := b.executable(t.Context())
	must(t, err)
	if got, _ := os.ReadFile(program); string(got) != want {
		t.Errorf("built %q, want %q", got, want)
	}
}

func TestARevisionIsBuiltWithItsSubmodulesAndTheCheckoutIsOnlyRead(t *testing.T) {
	folder, temp := setUp(t, "game/sim", `
		git init -q game; cd game; mkdir sim
		git init -q lib; (cd lib; echo old lib >file; commit one)
		echo old sim >sim/file; commit one
		(cd lib; echo new lib >file; commit two)
		echo new sim >sim/file; commit two
		echo staged >sim/file; git add sim; echo edited >sim/file`)
	t.Setenv("GIT_INDEX_FILE", filepath.Join(folder, "game/.git/index")) // as in a pre-commit hook
	before := snapshot(t, folder)
	b := open(t, "git:HEAD~1", `git rm -q --cached file && cat file ../lib/file >"$LSD_OUT"`)
	if len(snapshot(t, temp)) != 1 {
		t.Error("files were written before any values were needed")
	}
	expectBuilt(t, b, "old sim\nold lib\n")
	b.Close()
	if !maps.Equal(before, snapshot(t, folder)) || len(snapshot(t, temp)) != 1 {
		t.Errorf("the checkout has changed, or temporary files are left: %v", snapshot(t, temp))
	}
}

func TestAShallowCloneGetsAHintAndThenNeedsOnlyTheOneCommit(t *testing.T) {
	setUp(t, "clone", `
		git init -q full; cd full
		for n in 1 2 3; do echo $n >file; commit $n; git tag v$n; done
		git clone -q --depth 1 "file://$PWD" ../clone`)
	_, err := Open(t.Context(), "git:HEAD~1", "true")
	if err == nil || !strings.Contains(fault.From(err, fault.Run).Hint, "shallow") {
		t.Errorf("got %v", err)
	}
	_, err = git(t.Context(), "", "fetch", "--depth=1", "origin", "v2")
	must(t, err)
	expectBuilt(t, open(t, "git:FETCH_HEAD", `git log --format=%s >"$LSD_OUT"`), "2\n")
}

func TestTheDefaultBuildFindsItsModuleBelowTheRoot(t *testing.T) {
	setUp(t, "game/docs", `
		mkdir lib; echo 'module lib' >lib/go.mod; echo 'package lib; const Name = "lib"' >lib/lib.go
		git init -q game; cd game; mkdir -p docs src/cmd/play
		echo 'module other' >docs/go.mod
		printf 'module game\ngo 1.21\nrequire lib v0.0.0\nreplace lib => ../../lib\n' >src/go.mod
		for age in old new; do
			echo 'package main; import ("lib"; "os"); func main() { os.Stdout.WriteString(lib.Name + " '$age'") }' >src/cmd/play/main.go
			commit $age
		done`)
	b := open(t, "git:HEAD~1", "unused")
	b.revision.command = ""
	b.revision.main = func() (mainPackage, error) { return mainPackage{path: "game/cmd/play", module: "game"}, nil }
	must(t, b.prepare(t.Context()))
	_, buildErr := b.executable(t.Context())
	must(t, buildErr)
	if got, err := output(command(t.Context(), "", b.program)); got != "lib old" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestCancellingStopsTheBuildAndItsChildren(t *testing.T) {
	folder, _ := setUp(t, ".", "git init -q; echo >file; commit one; mkfifo pipe")
	t.Setenv("PIPE", filepath.Join(folder, "pipe"))
	b := open(t, "git:HEAD", `sleep 3600 >"$PIPE" & wait`)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	done := make(chan error)
	go func() { done <- b.prepare(ctx) }()
	pipe, err := os.Open("pipe") // returns once the child has opened its end
	must(t, err)
	defer pipe.Close()
	cancel()
	_, _ = pipe.Read(make([]byte, 1)) // returns once the child has ended
	if err := <-done; err == nil {
		t.Error("the build succeeded")
	}
}
