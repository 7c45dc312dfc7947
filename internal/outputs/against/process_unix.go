//go:build unix

package against

import (
	"os/exec"
	"syscall"
)

// killChildrenToo gives a command a process group of its own, and cancels it by killing that group.
// Otherwise a compiler that a shell has started would go on writing to the temporary folder.
func killChildrenToo(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
