//go:build !unix && !windows

package child

import (
	"errors"
	"os"
	"os/exec"
)

func startInGroup(*exec.Cmd) (_ Pipes, killGroup func(), err error) {
	return nil, nil, errors.New("this system has no processes")
}

// endedByStopSignal is false on a system where no signal ends a process.
func endedByStopSignal(*os.ProcessState) bool { return false }
