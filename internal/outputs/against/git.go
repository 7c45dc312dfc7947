package against

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/lsd/lsd/internal/base/filename"
	"github.com/lsd/lsd/pkg/fault"
)

// revision is a commit of the repository that holds the working folder, and the way to build it.
type revision struct {
	root    string // of the user's checkout
	prefix  string // the working folder, relative to root
	commit  string
	command string                      // the value of --build
	main    func() (mainPackage, error) // what to build if there is no command

	temp    string   // the temporary folder, once the commit is checked out there
	missing []string // the submodules that the checkout lacks
}

func git(ctx context.Context, folder string, args ...string) (string, error) {
	cmd := command(ctx, folder, "git", args...)
	// The temporary checkout has no remote to fetch large files from, and a golden holds its own scene.
	cmd.Env = append(cmd.Env, "GIT_LFS_SKIP_SMUDGE=1")
	return output(cmd)
}

// findRevision resolves the name of a commit.
func findRevision(ctx context.Context, name, command string) (*revision, error) {
	if name == "" {
		return nil, fault.New(fault.Usage, "--against: expected a revision after git:").Hintf("if a variable gives it, check that it is set")
	}
	r := &revision{command: command, main: ownMainPackage}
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
	return r, nil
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

// source returns the root of the temporary checkout.
func (r *revision) source() string { return filepath.Join(r.temp, "source") }

// scratch returns the folder for a build's own temporary files, so that one that is killed leaves none elsewhere.
func (r *revision) scratch() string { return filepath.Join(r.temp, "tmp") }

// out returns where a build writes its program.
func (r *revision) out() string {
	if runtime.GOOS == "windows" {
		return filepath.Join(r.temp, "old.exe")
	}
	return filepath.Join(r.temp, "old")
}

// workingFolder returns the user's working folder in the temporary checkout, or else its root: the
// folder may be newer than the revision, or untracked.
func (r *revision) workingFolder() string {
	folder := filepath.Join(r.source(), r.prefix)
	if _, err := os.Stat(folder); err != nil {
		return r.source()
	}
	return folder
}

// prepare checks the revision out under a temporary folder, and runs the command of --build if there
// is one. Like those of the methods below, its errors continue a sentence that starts with the revision's name.
func (r *revision) prepare(ctx context.Context, temp string) (err error) {
	r.temp = temp
	r.missing, err = checkOut(ctx, r.root, r.commit, r.source())
	if err == nil {
		err = os.Mkdir(r.scratch(), 0o777)
	}
	switch {
	case err != nil:
		return fmt.Errorf("cannot be checked out: %w", err)
	case r.command == "":
		return nil
	case runtime.GOOS == "windows":
		return r.build(command(ctx, r.workingFolder(), "cmd", "/C", r.command))
	}
	return r.build(command(ctx, r.workingFolder(), "sh", "-c", r.command))
}

// executable returns the path of what the command of --build has written. With no command, it builds
// this program's own main package.
func (r *revision) executable(ctx context.Context) (string, error) {
	if r.command == "" {
		main, err := r.main()
		if err != nil {
			return "", fmt.Errorf("cannot be built: %w", err)
		}
		cmd, err := main.buildCommand(ctx, r.root, r.source(), r.workingFolder(), r.out())
		if err != nil {
			return "", r.buildFault(err)
		}
		if err := r.build(cmd); err != nil {
			return "", err
		}
	}
	if _, err := os.Stat(r.out()); err != nil {
		return "", errors.New("does not build: the command of --build wrote no program to $LSD_OUT")
	}
	return r.out(), nil
}

func (r *revision) build(cmd *exec.Cmd) error {
	cmd.Env = append(cmd.Env, "LSD_OUT="+r.out(), "TMPDIR="+r.scratch())
	if _, err := output(cmd); err != nil {
		return r.buildFault(err)
	}
	return nil
}

func (r *revision) buildFault(err error) error {
	if len(r.missing) > 0 {
		err = fmt.Errorf("%w; the submodule %s is not checked out here, or lacks that revision's commit", err, r.missing[0])
	}
	return fmt.Errorf("does not build: %w", err)
}

// locate returns where a file or folder of the user's checkout is in the temporary one.
func (r *revision) locate(path string) (string, error) {
	relative, err := filepath.Rel(filename.Canonical(r.root), filename.Canonical(path))
	if err != nil || !filepath.IsLocal(relative) {
		return "", fmt.Errorf("does not hold %s, which is outside the repository", path)
	}
	old := filepath.Join(r.source(), relative)
	if _, err := os.Stat(old); err != nil {
		return "", fmt.Errorf("has no %s", filepath.ToSlash(relative))
	}
	return old, nil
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
