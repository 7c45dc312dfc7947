package outfile

import "io"

// writebackBytes is how much is written between two nudges of the disk.
const writebackBytes = 2 << 20

// Hastened returns a writer to the file that has the disk start on what it is
// given, where the system can. A large file then reaches the disk during the
// work, and not all in [File.Commit].
func (f *File) Hastened() io.Writer { return &writebackWriter{file: f} }

type writebackWriter struct {
	file      *File
	unflushed int // bytes
}

func (h *writebackWriter) Write(p []byte) (int, error) {
	n, err := h.file.Write(p)
	h.unflushed += n
	if h.unflushed >= writebackBytes && !h.file.device {
		h.unflushed = 0
		startWriteback(h.file.file)
	}
	return n, err
}
