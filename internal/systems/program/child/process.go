// Package child starts a program as a child process with a pair of pipes, and makes sure that it
// ends. It knows nothing of what travels over the pipes.
//
// A process and whatever it starts are one group, which is killed when the process exits, when
// [Process.Kill] is called, and when this process ends for any reason. No call on the pipes blocks
// for long, so the caller can always notice a timeout or an interrupt.
package child

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

// pipesVariable is the environment variable that tells a program which two pipes it has inherited.
const pipesVariable = "LSD_PIPES"

// scratchVariable is the environment variable that names a folder which is removed when the program
// has ended. A program that wants the folder makes it, so the others need no temporary folder at all.
const scratchVariable = "LSD_SCRATCH"

// Process is a running or finished child process.
type Process struct {
	Pipes
	cmd     *exec.Cmd
	scratch string        // the path of its scratch folder
	exited  chan struct{} // closed once the group and that folder are gone, and its output is copied
	stderr  tail
}

// Start starts a command in a folder. The process has an empty stdin, and its output is passed on to
// the writers, which must be safe for concurrent use.
func Start(command []string, folder string, stdout, stderr io.Writer) (*Process, error) {
	path, err := findExecutable(command[0], folder)
	if err != nil {
		return nil, err
	}
	scratch, err := filepath.Abs(filepath.Join(os.TempDir(), "lsd-"+rand.Text()))
	if err != nil {
		return nil, err
	}
	p := &Process{cmd: &exec.Cmd{Path: path, Args: command, Dir: folder}, scratch: scratch, exited: make(chan struct{})}
	p.cmd.Env = append(p.cmd.Environ(), scratchVariable+"="+scratch)
	p.stderr.next = stderr
	started := make(chan error)
	go p.supervise(stdout, started)
	if err := <-started; err != nil {
		return nil, err
	}
	return p, nil
}

// findExecutable looks for a bare name on the PATH, and for any other from the folder.
func findExecutable(name, folder string) (string, error) {
	if _, err := os.Stat(folder); err != nil {
		return "", fmt.Errorf("there is no folder %s", folder)
	}
	bare, path := filepath.Base(name) == name, name
	if !bare && !filepath.IsAbs(name) {
		path = filepath.Join(folder, name)
	}
	path, err := exec.LookPath(path)
	_, besideErr := os.Stat(filepath.Join(folder, name))
	switch {
	case err == nil:
		return path, nil
	case bare && besideErr == nil:
		return "", fmt.Errorf("%s is not on the PATH; for the file beside the manifest, write ./%[1]s", name)
	case bare:
		return "", fmt.Errorf("%s is not on the PATH", name)
	case errors.Is(err, fs.ErrNotExist):
		return "", fmt.Errorf("there is no file %s", name)
	}
	return "", fmt.Errorf("%s is not executable", name)
}

// supervise starts the process, reports that, and cleans up after it.
func (p *Process) supervise(stdout io.Writer, started chan<- error) {
	// Linux sends a child its death signal when the thread that started it ends, so keep this one.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	defer close(p.exited)
	var output outputCopier
	defer output.finish()
	var outErr, errErr error
	p.cmd.Stdout, outErr = output.fileFor(stdout)
	p.cmd.Stderr, errErr = output.fileFor(&p.stderr)
	var killGroup func()
	err := errors.Join(outErr, errErr)
	if err == nil {
		p.Pipes, killGroup, err = startInGroup(p.cmd)
	}
	started <- err
	if err == nil {
		_ = p.cmd.Wait() // Status reads the result
		killGroup()
		_ = os.RemoveAll(p.scratch) // a file that stays behind does not make the run wrong
	}
}

// Exited returns a channel that is closed once the process and its group are gone.
func (p *Process) Exited() <-chan struct{} { return p.exited }

// Kill ends the process and its group, and waits for that. The pipes stay open. Any goroutine may
// call it, any number of times.
func (p *Process) Kill() {
	_ = p.cmd.Process.Kill() // fails only if it has exited already
	<-p.exited
}

// Status waits for the process to exit. It reports whether the status was 0, and says how it
// ended, as in "exited with status 3".
func (p *Process) Status() (clean bool, how string) {
	<-p.exited
	state := p.cmd.ProcessState
	switch {
	case state == nil:
		return false, "has ended"
	case state.Exited():
		return state.Success(), fmt.Sprintf("exited with status %d", state.ExitCode())
	}
	return false, "was ended by a " + strings.Replace(state.String(), "signal: ", "signal (", 1) + ")"
}

// Interrupted waits for the process to exit, and reports whether SIGINT, SIGTERM or SIGHUP ended it.
func (p *Process) Interrupted() bool {
	<-p.exited
	return p.cmd.ProcessState != nil && endedByStopSignal(p.cmd.ProcessState)
}

// Stderr returns the last lines that the process has written to its stderr.
func (p *Process) Stderr() string { return p.stderr.String() }

func closeAll(files ...*os.File) {
	for _, f := range files {
		_ = f.Close() // pipes lose nothing on closing, and a nil or closed file only returns an error
	}
}
