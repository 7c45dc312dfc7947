// Package program plays another process as a system. Its step is one exchange of messages, as
// docs/program-protocol.md specifies them.
//
// A build starts the program to learn its objects, and keeps the process for the first world. A
// step has two halves: first every program of the scene answers, and only then is any field
// written. So a program that closes leaves the tick before whole. Nothing that a program sends is
// trusted: a bad message ends the run with an error, and ends the process.
package program

import (
	"context"
	"io"
	"os"
	"sync"

	"github.com/lsd/lsd/internal/systems/program/child"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// Name is the role of a program member, and the key of its command.
const Name = "program"

// rank puts programs before physics and the scene graph, so that those see this step's poses.
const rank = 50

// Host starts programs, and knows which are still running. Its zero value is ready for use.
type Host struct {
	// Context, if set, interrupts a build that waits for a program. A world has its own.
	Context context.Context
	// Stdout and Stderr get the programs' output, and must be safe for concurrent use. By default
	// both are this process's stderr.
	Stdout, Stderr io.Writer

	live *Live // the program that has started lsd, if any

	mu      sync.Mutex
	running map[*child.Process]bool
}

// System returns the system that plays programs.
func (h *Host) System() runtime.System {
	return runtime.System{
		Name: Name, Version: 1, Rank: rank, Ports: []scene.Port{scene.ProgramPort(Name, h.build)},
		Description: "plays another process, in any language",
		Load:        h.load,
	}
}

// Close kills the programs that are still running.
func (h *Host) Close() {
	h.mu.Lock()
	defer h.mu.Unlock()
	for process := range h.running {
		process.Kill()
	}
}

// start starts a member's process.
func (h *Host) start(p *scene.Program) (*child.Process, error) {
	process, err := child.Start(p.Command, p.Folder, orStderr(h.Stdout), orStderr(h.Stderr))
	if err != nil {
		return nil, err
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.running == nil {
		h.running = map[*child.Process]bool{}
	}
	h.running[process] = true
	go func() {
		<-process.Exited()
		h.mu.Lock()
		defer h.mu.Unlock()
		delete(h.running, process)
	}()
	return process, nil
}

func orStderr(w io.Writer) io.Writer {
	if w == nil {
		return os.Stderr
	}
	return w
}
