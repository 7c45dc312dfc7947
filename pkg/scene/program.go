package scene

import (
	"io"
	"runtime"
	"slices"
	"sync/atomic"
)

// ProgramPort declares a port that is given a command line. Its member is a program: another
// process, which plays as a system under the member's id, and may be given any parameters. At build,
// start learns the program's objects from it, and adds them to the scene. The port has its role's name.
func ProgramPort(name string, start func(*Source) error) Port {
	return &port{name: name, kind: KindProgram, read: start}
}

// Program says how to start the process of a member. It exists only in memory: a trace stores
// that a member is a program, and never its command.
type Program struct {
	// Command is the executable and its arguments. It is empty unless the bundle was built from a
	// manifest on disk, or has borrowed the command of one.
	Command []string
	Folder  string // in which it starts

	kept *atomic.Pointer[io.Closer]
}

// CanPlay reports whether there is a process to be had, by starting it or from [Program.Take].
func (p *Program) CanPlay() bool {
	return len(p.Command) > 0 || p.kept != nil && p.kept.Load() != nil
}

// Keep holds the process that a build has started, so that the first world need not start another.
// It is closed if the build fails, or if the program is garbage collected before a world takes it.
func (p *Program) Keep(process io.Closer) {
	p.kept = new(atomic.Pointer[io.Closer])
	p.kept.Store(&process)
	runtime.AddCleanup(p, func(kept *atomic.Pointer[io.Closer]) { go (&Program{kept: kept}).discard() }, p.kept)
}

// Take returns what [Program.Keep] holds to its first caller, and nil to all others. Any goroutine
// may call it.
func (p *Program) Take() io.Closer {
	if p.kept == nil {
		return nil
	}
	if process := p.kept.Swap(nil); process != nil {
		return *process
	}
	return nil
}

func (p *Program) discard() {
	if process := p.Take(); process != nil {
		_ = process.Close() // nothing has used it
	}
}

// BorrowPrograms lets a bundle from a trace be played, by giving each of its programs the command
// of the member with the same id in a bundle that was built from a manifest. The recorded
// parameters stay. No world may be loading the bundle meanwhile.
func (b *Bundle) BorrowPrograms(from *Bundle) {
	for _, m := range b.Members {
		lender := from.Member(m.ID)
		if m.Program != nil && lender != nil && lender.Program != nil {
			m.Program = &Program{Command: lender.Program.Command, Folder: lender.Program.Folder}
		}
	}
}

func (m *Member) isProgram() bool { return m != nil && m.Program != nil }

// HasProgram reports whether one of the members is a program.
func (b *Bundle) HasProgram() bool { return slices.ContainsFunc(b.Members, (*Member).isProgram) }
