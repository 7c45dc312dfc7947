//go:build !unix && !windows

package child

import (
	"errors"
	"os/exec"
)

func startInGroup(*exec.Cmd) (_ Pipes, killGroup func(), err error) {
	return nil, nil, errors.New("this system has no processes")
}
