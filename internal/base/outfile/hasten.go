package outfile

import "io"

// hastenBytes is how much is written between two nudges of the disk.
const hastenBytes = 2 << 20

// Hastened returns a writer to the file that has the disk start on what it is
// given, where the system can. A large file then reaches the disk during the
// work, and not all in [File.Commit].
func (f *File) Hastened() io.Writer { return &hastened{file: f} }

type hastened struct {
	file    *File
	waiting int // bytes
}

func (h *hastened) Write(p []byte) (int, error) {
	n, err := h.file.Write(p)
	if h.waiting += n; h.waiting >= hastenBytes && !h.file.device {
		h.waiting = 0
		startWriting(h.file.file)
	}
	return n, err
}
