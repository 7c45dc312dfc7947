package cli

import (
	"context"
	"io"
	"os"
	"sync"

	"github.com/lsd/lsd/internal/systems/program"
)

// hostPrograms makes this invocation the host of the programs that scenes start, so that their output
// goes to its streams, an interrupt reaches a build, and none outlives it. A user's own system of
// that name is left alone.
func (a *app) hostPrograms(ctx context.Context) {
	a.stdout, a.stderr = synchronized(a.stdout, a.stderr)
	a.programs = &program.Host{Context: ctx, Stdout: a.stderr, Stderr: a.stderr}
	if s, found := a.registry.Find(program.Name, 0); found && s.Builtin() {
		hosted := a.registry.Without(program.Name).WithBuiltin(2, a.programs.System())
		if hosted.Err() == nil { // it is an error if the user's registry has reserved the name
			a.registry = hosted
		}
	}
}

// shareStdout lets programs print on stdout where that is only text for people.
func (a *app) shareStdout() {
	if !a.json {
		a.programs.Stdout = a.stdout
	}
}

// silencePrograms drops all that programs print.
func (a *app) silencePrograms() { a.programs.Stdout, a.programs.Stderr = io.Discard, io.Discard }

// synchronized makes the streams safe for lsd and its programs to write to at once. A file is safe
// already. The two share a lock, because they may be one writer.
func synchronized(stdout, stderr io.Writer) (io.Writer, io.Writer) {
	mu := new(sync.Mutex)
	wrap := func(w io.Writer) io.Writer {
		if _, isFile := w.(*os.File); isFile {
			return w
		}
		return lockedWriter{mu, w}
	}
	return wrap(stdout), wrap(stderr)
}

type lockedWriter struct {
	mu *sync.Mutex
	w  io.Writer
}

func (l lockedWriter) Write(data []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.w.Write(data)
}
