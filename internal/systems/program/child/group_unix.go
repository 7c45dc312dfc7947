//go:build unix

package child

import (
	"errors"
	"os"
	"os/exec"
	"slices"
	"syscall"
)

// startInGroup starts a command with its pipes, in a new process group. It returns a function that
// kills the group.
func startInGroup(cmd *exec.Cmd) (_ Pipes, killGroup func(), err error) {
	theirIn, ourOut, inErr := newPipe()
	ourIn, theirOut, outErr := newPipe()
	defer closeAll(theirIn, theirOut)
	if err := errors.Join(inErr, outErr); err != nil {
		closeAll(ourIn, ourOut)
		return nil, nil, err
	}
	group, reapWatchdog := startWatchdog()
	cmd.Env = append(cmd.Environ(), pipesVariable+"=3,4")
	cmd.ExtraFiles = append(cmd.ExtraFiles, theirIn, theirOut)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: group}
	dieWithParent(cmd.SysProcAttr)
	if err := cmd.Start(); err != nil {
		closeAll(ourIn, ourOut)
		reapWatchdog()
		return nil, nil, err
	}
	if group == 0 {
		group = cmd.Process.Pid
	}
	return Inherited(ourIn, ourOut), func() {
		_ = syscall.Kill(-group, syscall.SIGKILL) // fails only if the group is empty
		reapWatchdog()
	}, nil
}

// startWatchdog starts a shell that leads a new process group, and kills that group when its stdin
// ends. Only this process holds that pipe, so the group ends even if this process gets SIGKILL. It
// returns the group's id, or 0 on a system with no shell.
func startWatchdog() (group int, reap func()) {
	watchdog := exec.Command("/bin/sh", "-c", "trap '' HUP INT TERM; read line; kill -s KILL 0")
	watchdog.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	stdin, err := watchdog.StdinPipe()
	if err == nil {
		err = watchdog.Start()
	}
	if err != nil {
		return 0, func() {}
	}
	return watchdog.Process.Pid, func() {
		_ = stdin.Close()
		_ = watchdog.Wait() // it always ends by being killed
	}
}

// endedByStopSignal reports whether a process was ended by one of the signals that also stop lsd.
func endedByStopSignal(state *os.ProcessState) bool {
	status, _ := state.Sys().(syscall.WaitStatus)
	return slices.Contains([]syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP}, status.Signal())
}
