package rollback

import (
	"cmp"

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

// close ends the trace, and gives the file its name.
func (r *recorder) close(outcome trace.Outcome, failure *state.Failure) error {
	if r == nil {
		return nil
	}
	last := r.frame
	if failure != nil {
		outcome = trace.Failed
		if failure.Tick > last.Tick { // as in any trace of an aborted step
			last = nil
		}
	}
	if r.err == nil {
		r.err = r.writer.End(outcome, failure, last)
	}
	if r.err != nil {
		return cmp.Or(r.err, r.file.ClosePartial())
	}
	return r.file.Commit()
}
