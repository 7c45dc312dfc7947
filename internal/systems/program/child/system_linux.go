package child

import (
	"syscall"

	"golang.org/x/sys/unix"
)

// dieWithParent has the kernel kill a child when its parent ends, even if it has left its group.
func dieWithParent(attr *syscall.SysProcAttr) { attr.Pdeathsig = syscall.SIGKILL }

// yield offers the processor to the other process, which may be waiting for the same one.
func yield() { _, _, _ = unix.RawSyscall(unix.SYS_SCHED_YIELD, 0, 0, 0) }

// enlarge lets a pipe hold a megabyte, so that both sides can copy a large message at once.
func enlarge(fd int) {
	_, _ = unix.FcntlInt(uintptr(fd), unix.F_SETPIPE_SZ, 1<<20) // a smaller pipe is only slower
}
