package outfile

import "golang.org/x/sys/unix"

// Hasten has the disk start on what was written so far, and does not wait. A
// large file then reaches it during the work, and not all in [File.Commit].
func (f *File) Hasten() {
	if !f.device {
		_ = unix.SyncFileRange(int(f.file.Fd()), 0, 0, unix.SYNC_FILE_RANGE_WRITE) // the commit has any error
	}
}
