package outfile

import (
	"os"

	"golang.org/x/sys/unix"
)

// startWriteback starts flushing dirty pages and does not wait. The sync at commit reports any error.
func startWriteback(file *os.File) {
	_ = unix.SyncFileRange(int(file.Fd()), 0, 0, unix.SYNC_FILE_RANGE_WRITE)
}
