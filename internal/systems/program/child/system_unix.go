//go:build unix && !linux

package child

import (
	"errors"
	"syscall"
)

// Only Linux has these three. The watchdog does the first one's job, and the others only save time.

func dieWithParent(*syscall.SysProcAttr) {}
func yield()                             {}
func enlarge(int)                        {}

func read(fd int, data []byte) (int, syscall.Errno)  { return withErrno(syscall.Read(fd, data)) }
func write(fd int, data []byte) (int, syscall.Errno) { return withErrno(syscall.Write(fd, data)) }

func withErrno(n int, err error) (int, syscall.Errno) {
	errno, _ := errors.AsType[syscall.Errno](err)
	return n, errno
}
