//go:build unix && !linux

package child

import "syscall"

// Only Linux has these three. The watchdog does the first one's job, and the others only save time.

func dieWithParent(*syscall.SysProcAttr) {}
func yield()                             {}
func enlarge(int)                        {}
