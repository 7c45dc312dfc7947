package outfile

import (
	"os"
	"slices"
	"sync/atomic"
)

// progress is what all the outputs of the process are doing.
var progress struct {
	moved     atomic.Bool  // since the last call of Progressed
	diskWaits atomic.Int32 // calls that are waiting for a disk now
}

// Progressed reports whether any output has moved since the last call. One that waits for a disk counts
// as moving, since a disk answers in the end. The reader of a pipe may not.
func Progressed() bool { return progress.moved.Swap(false) || progress.diskWaits.Load() > 0 }

// waitForDisk notes that a wait for a disk begins, and returns the function that ends it.
func waitForDisk() (done func()) {
	progress.diskWaits.Add(1)
	return func() {
		progress.moved.Store(true)
		progress.diskWaits.Add(-1)
	}
}

// writeToStream writes a page at a time, so that a slow reader's progress shows.
func writeToStream(stream *os.File, p []byte) (written int, _ error) {
	const page = 4096
	for piece := range slices.Chunk(p, page) {
		n, err := stream.Write(piece)
		written += n
		if err != nil {
			return written, err
		}
		progress.moved.Store(true)
	}
	return written, nil
}
