package against

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/lsd/lsd/pkg/fault"
)

// revision is a commit of the repository that holds the working folder, and the way to build it.
type revision struct {
	root    string // of the user's checkout
	prefix  string // the working folder, relative to root
	commit  string
	command string      // the value of --build
	main    mainPackage // what to build if there is no command
}

func git(ctx context.Context, folder string, args ...string) (string, error) {
	cmd := command(ctx, folder, "git", args...)
	// The temporary checkout has no remote to fetch large files from, and a golden holds its own scene.
	cmd.Env = append(cmd.Env, "GIT_LFS_SKIP_SMUDGE=1")
	return output(cmd)
}

// findRevision resolves the name of a commit, and checks that there is a way to build it.
func findRevision(ctx context.Context, name, command string) (*revision, error) {
	if name == "" {
		return nil, fault.New(fault.Usage, "--against: expected a revision after git:").Hintf("if a variable gives it, check that it is set")
	}
	r := &revision{command: command}
	var err error
	r.root, err = git(ctx, "", "rev-parse", "--show-toplevel")
	if err == nil {
		r.prefix, err = git(ctx, "", "rev-parse", "--show-prefix")
	}
	if err != nil {
		return nil, fault.New(fault.Usage, "--against git: %w", err).Hintf("it needs git, and a working folder inside a checkout")
	}
	r.commit, err = resolveCommit(ctx, name)
	if err != nil {
		hint := "name a commit, branch or tag that `git log` knows, as in git:origin/main"
		if shallow, _ := git(ctx, "", "rev-parse", "--is-shallow-repository"); shallow == "true" {
			hint = "this clone is shallow: fetch the revision first, with `git fetch --unshallow` or fetch-depth: 0 in actions/checkout"
		}
		return nil, fault.New(fault.Usage, "--against: this repository has no commit %q", name).Hintf("%s", hint)
	}
	if command == "" {
		r.main, err = ownMainPackage()
	}
	return r, err
}

// resolveCommit takes two steps, because a suffix would become part of the pattern in a name such
// as :/fix.
func resolveCommit(ctx context.Context, name string) (string, error) {
	object, err := git(ctx, "", "rev-parse", "--verify", "--end-of-options", name)
	if err != nil {
		return "", err
	}
	return git(ctx, "", "rev-parse", "--verify", object+"^{commit}")
}

// build checks the revision out under a temporary folder, builds it, and returns the program's path.
// Its errors continue a sentence that starts with the revision's name.
func (r *revision) build(ctx context.Context, temp string) (string, error) {
	source, scratch, program := filepath.Join(temp, "source"), filepath.Join(temp, "tmp"), filepath.Join(temp, "old")
	shell := []string{"sh", "-c"}
	if runtime.GOOS == "windows" {
		program += ".exe"
		shell = []string{"cmd", "/C"}
	}
	missing, err := checkOut(ctx, r.root, r.commit, source)
	if err == nil {
		err = os.Mkdir(scratch, 0o777)
	}
	if err != nil {
		return "", fmt.Errorf("cannot be checked out: %w", err)
	}
	// The working folder may be newer than the revision, or untracked.
	folder := filepath.Join(source, r.prefix)
	if _, err := os.Stat(folder); err != nil {
		folder = source
	}
	cmd := command(ctx, folder, shell[0], shell[1], r.command)
	if r.command == "" {
		cmd, err = r.main.buildCommand(ctx, r.root, source, folder, program)
	}
	if err == nil {
		cmd.Env = append(cmd.Env, "LSD_OUT="+program, "TMPDIR="+scratch) // a build that is killed then leaves no file elsewhere
		_, err = output(cmd)
	}
	if err != nil && len(missing) > 0 {
		err = fmt.Errorf("%w; the submodule %s is not checked out here, or lacks that revision's commit", err, missing[0])
	}
	if err != nil {
		return "", fmt.Errorf("does not build: %w", err)
	}
	if _, err := os.Stat(program); err != nil {
		return "", errors.New("does not build: the command of --build wrote no program to $LSD_OUT")
	}
	return program, nil
}

// checkOut writes a commit of the repository at root to a new folder, with its submodules. It
// returns the submodules that it had to leave empty.
//
// The folder gets a repository of its own that borrows root's objects. Unlike a worktree, that
// leaves no entry in root's .git, even if this process is killed. Unlike a clone, it also finds a
// commit that no branch of a shallow clone leads to.
func checkOut(ctx context.Context, root, commit, to string) (missing []string, err error) {
	if err := borrowObjects(ctx, root, to); err != nil {
		return nil, err
	}
	if _, err := git(ctx, to, "-c", "core.hooksPath="+os.DevNull, "-c", "core.fsmonitor=false", "-c", "submodule.recurse=false",
		"checkout", "--quiet", "--detach", commit); err != nil {
		return nil, err
	}
	listing, err := git(ctx, to, "ls-tree", "-r", "-z", commit)
	if err != nil {
		return nil, err
	}
	for entry := range strings.SplitSeq(listing, "\x00") {
		entry, isSubmodule := strings.CutPrefix(entry, "160000 commit ")
		if !isSubmodule {
			continue
		}
		pinned, path, _ := strings.Cut(entry, "\t")
		nested, err := checkOut(ctx, filepath.Join(root, path), pinned, filepath.Join(to, path))
		if err != nil { // the build may not need it
			missing = append(missing, path)
		}
		missing = append(missing, nested...)
	}
	return missing, nil
}

// borrowObjects makes an empty repository that can read every object of the one at root.
func borrowObjects(ctx context.Context, root, to string) error {
	answer, err := git(ctx, root, "rev-parse", "--show-object-format", "--git-common-dir")
	if err != nil {
		return err
	}
	format, gitDir, _ := strings.Cut(answer, "\n")
	if !filepath.IsAbs(gitDir) {
		gitDir = filepath.Join(root, gitDir)
	}
	if _, err := git(ctx, "", "init", "--quiet", "--template=", "--object-format="+format, to); err != nil {
		return err
	}
	alternates := filepath.Join(to, ".git", "objects", "info", "alternates")
	if err := os.WriteFile(alternates, []byte(filepath.ToSlash(filepath.Join(gitDir, "objects"))+"\n"), 0o666); err != nil {
		return err
	}
	// A shallow clone lists the commits whose parents it lacks. Without the list, git would look for them.
	shallow, err := os.ReadFile(filepath.Join(gitDir, "shallow"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(to, ".git", "shallow"), shallow, 0o666)
}
