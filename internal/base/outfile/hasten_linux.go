package outfile

import (
	"os"

	"golang.org/x/sys/unix"
)

// startWriting does not wait for the disk, so any error is left for the commit to find.
func startWriting(file *os.File) {
	_ = unix.SyncFileRange(int(file.Fd()), 0, 0, unix.SYNC_FILE_RANGE_WRITE)
}
