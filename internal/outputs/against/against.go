// Package against gets a golden's old values from an older build of the program, for --against.
//
// The older build may be release 1, so it is asked only for what that release's verbs can do. It
// runs in a temporary folder, and sees none of the user's settings. Nothing that it plays is used
// unless every tick matches the golden. A git revision is built at most once, and only when values
// are needed. The user's checkout and its .git are only ever read.
//
// In a scene with a program, the old code is the program's. So this lsd plays the revision's manifest.
package against

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

// Build is an older build. Several goroutines may ask it for frames at once.
type Build struct {
	// Scene is today's scene, if the user has named it. Otherwise each golden says where its own is.
	Scene string

	name     string    // as the user gave it, for messages
	revision *revision // nil if the user gave a program

	prepared sync.Once
	folder   string // holds every temporary file; empty until one is needed
	err      error  // why there is no folder or no checkout

	built    sync.Once
	program  string // an absolute path
	buildErr error  // why there is no program
}

// Open checks the values of --against and --build. It builds and writes nothing. The caller closes
// the result.
func Open(ctx context.Context, against, command string) (*Build, error) {
	if name, ok := strings.CutPrefix(against, "git:"); ok {
		r, err := findRevision(ctx, name, command)
		if err != nil {
			return nil, err
		}
		return &Build{name: against, revision: r}, nil
	}
	if command != "" {
		return nil, fault.New(fault.Usage, "--build needs --against git:REV").Hintf("it says how to build that revision; leave it out for a program")
	}
	program, err := exec.LookPath(against)
	if err == nil {
		program, err = filepath.Abs(program)
	}
	if err != nil {
		return nil, fault.New(fault.Usage, "--against: %w", err).Hintf("give the path of an older build, as in ./old, or a revision, as in git:main")
	}
	return &Build{name: against, program: program}, nil
}

// Frame returns the state of a golden at a tick, in the golden's schema, as the older build plays it.
func (b *Build) Frame(ctx context.Context, golden *trace.Reader, tick int64) (*state.Frame, error) {
	b.prepared.Do(func() { b.err = b.prepare(ctx) })
	var frame *state.Frame
	err := b.err
	if err == nil {
		frame, err = b.play(ctx, golden, tick)
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, fault.New(fault.Run, "%s %w", b.name, err).Hintf("%s", fault.From(err, fault.Run).Hint)
	}
	return frame, nil
}

// prepare makes the temporary folder. For a revision, it checks that out and runs the command of --build.
func (b *Build) prepare(ctx context.Context) (err error) {
	b.folder, err = makeTempFolder()
	if err != nil {
		return fault.New(fault.IO, "has no folder to work in: %w", err)
	}
	if b.revision == nil {
		return nil
	}
	return b.revision.prepare(ctx, b.folder)
}

// executable returns the path of the older build. The first call may have to build it.
func (b *Build) executable(ctx context.Context) (string, error) {
	if b.revision != nil {
		b.built.Do(func() { b.program, b.buildErr = b.revision.executable(ctx) })
	}
	return b.program, b.buildErr
}

func makeTempFolder() (string, error) {
	parent, err := filepath.Abs(os.TempDir())
	if err != nil {
		return "", err
	}
	return os.MkdirTemp(parent, "lsd-against-")
}

// Close removes the temporary files. No call of Frame may be running.
func (b *Build) Close() {
	if b.folder != "" {
		_ = os.RemoveAll(b.folder) // at worst a temporary folder is left
	}
}
