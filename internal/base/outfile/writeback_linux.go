package outfile

import (
	"os"

	"golang.org/x/sys/unix"
)

// startWriteback does not wait for the disk, so any error is left for the commit to find.
func startWriteback(file *os.File) {
	_ = unix.SyncFileRange(int(file.Fd()), 0, 0, unix.SYNC_FILE_RANGE_WRITE)
}
