package child

import (
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// dieWithParent has the kernel kill a child when its parent ends, even if it has left its group.
func dieWithParent(attr *syscall.SysProcAttr) { attr.Pdeathsig = syscall.SIGKILL }

// yield offers the processor to the other process, which may be waiting for the same one.
func yield() { _, _, _ = unix.RawSyscall(unix.SYS_SCHED_YIELD, 0, 0, 0) }

// read and write are for non-blocking descriptors, so they need not tell Go's scheduler. That also
// keeps its monitor thread asleep, which would otherwise take turns on the two busy processors.

func read(fd int, data []byte) (int, syscall.Errno)  { return rawTransfer(unix.SYS_READ, fd, data) }
func write(fd int, data []byte) (int, syscall.Errno) { return rawTransfer(unix.SYS_WRITE, fd, data) }

func rawTransfer(trap uintptr, fd int, data []byte) (int, syscall.Errno) {
	n, _, errno := syscall.RawSyscall(trap, uintptr(fd), uintptr(unsafe.Pointer(unsafe.SliceData(data))), uintptr(len(data)))
	return int(n), errno
}

// enlarge lets a pipe hold a megabyte, so that both sides can copy a large message at once.
func enlarge(fd int) {
	_, _ = unix.FcntlInt(uintptr(fd), unix.F_SETPIPE_SZ, 1<<20) // a smaller pipe is only slower
}
