package outfile

import "io"

// writebackBytes is how many bytes are written between two requests for writeback.
const writebackBytes = 2 << 20

// WithWriteback returns a writer that regularly asks the kernel to start writeback, on systems
// that support it. A large file then reaches the disk while it is produced, and the sync
// in [File.Commit] is short.
func (f *File) WithWriteback() io.Writer { return &writebackWriter{file: f} }

type writebackWriter struct {
	file      *File
	unflushed int // bytes
}

func (h *writebackWriter) Write(p []byte) (int, error) {
	n, err := h.file.Write(p)
	h.unflushed += n
	if h.unflushed >= writebackBytes && !h.file.stream {
		h.unflushed = 0
		startWriteback(h.file.file)
	}
	return n, err
}
