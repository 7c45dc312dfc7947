// Package hostfs offers the operating system's files as an [fs.FS], and can log what is asked of them.
package hostfs

import (
	"io/fs"
	"os"
	"path/filepath"
	"sync"
)

// FS opens any path of the operating system, absolute ones and ".." included.
type FS struct {
	Log *Log // may be nil
}

// Log lists what a build has tried to use. A build that fails has no other way to say which files
// would mend it. Read it only after the build.
type Log struct {
	mu       sync.Mutex
	Paths    []string // whether or not they exist
	Commands []Command
}

// Command is the command line of a program, and the folder in which it runs.
type Command struct {
	Words  []string
	Folder string
}

// Open opens a file for reading.
func (f FS) Open(name string) (fs.File, error) {
	if f.Log != nil {
		f.Log.mu.Lock()
		f.Log.Paths = append(f.Log.Paths, name)
		f.Log.mu.Unlock()
	}
	return os.Open(filepath.FromSlash(name))
}

// LogCommand logs a program that is about to be started.
func (f FS) LogCommand(c Command) {
	if f.Log != nil {
		f.Log.mu.Lock()
		f.Log.Commands = append(f.Log.Commands, c)
		f.Log.mu.Unlock()
	}
}
