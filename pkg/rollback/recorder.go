package rollback

import (
	"cmp"
	"errors"

	"github.com/lsd/lsd/internal/base/outfile"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

// recorder writes saved ticks as a trace. Its bytes follow from the ticks alone, and not from when
// they arrive, so every peer writes the same file. A nil recorder writes nothing.
type recorder struct {
	file   *outfile.File
	writer *trace.Writer
	frame  *state.Frame // of the last tick written
	err    error        // the first; it stops the recording and not the match
}

func newRecorder(path string, h trace.Header, live *state.Frame) (*recorder, error) {
	file, err := outfile.Create(path)
	if err != nil {
		return nil, err
	}
	writer, err := trace.NewWriter(file.WithWriteback(), h)
	if err != nil {
		file.Discard()
		return nil, err
	}
	return &recorder{file: file, writer: writer, frame: frameBeforeStart(live)}, nil
}

func (r *recorder) write(t *savedTick) {
	if r == nil || r.err != nil {
		return
	}
	if t.number > 0 {
		r.err = r.writer.Input(t.input)
	}
	if t.number > 0 && r.err == nil {
		r.err = r.writer.Flush()
	}
	if t.aborted || r.err != nil {
		return
	}
	t.applyTo(r.frame)
	r.err = r.writer.Tick(r.frame, t.marks)
	if r.err == nil && len(t.parity) > 0 {
		r.err = r.writer.Parity(t.parity)
	}
}

// close ends the trace, and gives the file its name. ending is why the match is over, and failure is
// that of the last tick written, or nil.
func (r *recorder) close(ending error, failure *state.Failure) error {
	if r == nil {
		return nil
	}
	switch {
	case r.err != nil:
	case failure != nil && failure.Tick > r.frame.Tick: // an aborted step leaves no last state
		r.err = r.writer.End(trace.Failed, failure, nil)
	case failure != nil:
		r.err = r.writer.End(trace.Failed, failure, r.frame)
	case errors.Is(ending, ErrFinished):
		r.err = r.writer.End(trace.Complete, nil, r.frame)
	default:
		r.err = r.writer.Interrupt(ending.Error(), r.frame)
	}
	if r.err != nil {
		return cmp.Or(r.err, r.file.ClosePartial())
	}
	return r.file.Commit()
}
