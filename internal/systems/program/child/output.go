package child

import (
	"io"
	"os"
	"sync"
	"time"
)

// drainTime is how long the output of a process is still copied after its group was killed. Only a
// process that has left the group can hold the output open for that long.
const drainTime = time.Second

// outputCopier copies from pipes that a process writes to. os/exec could do that, but its Wait
// would then not return while a process that the child started holds such a pipe.
type outputCopier struct {
	readEnds, writeEnds []*os.File
	copying             sync.WaitGroup
}

// fileFor returns a file whose contents reach w.
func (o *outputCopier) fileFor(w io.Writer) (*os.File, error) {
	if file, ok := w.(*os.File); ok {
		return file, nil
	}
	readEnd, writeEnd, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	o.readEnds = append(o.readEnds, readEnd)
	o.writeEnds = append(o.writeEnds, writeEnd)
	o.copying.Go(func() {
		_, _ = io.Copy(w, readEnd)
		_, _ = io.Copy(io.Discard, readEnd) // after a failed write, the process must still not block
	})
	return writeEnd, nil
}

// finish waits for the rest of the output, and closes the pipes.
func (o *outputCopier) finish() {
	closeAll(o.writeEnds...)
	giveUp := time.AfterFunc(drainTime, func() { closeAll(o.readEnds...) })
	o.copying.Wait()
	giveUp.Stop()
	closeAll(o.readEnds...)
}
