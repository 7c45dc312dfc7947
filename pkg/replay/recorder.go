package replay

import (
	"io"

	"github.com/lsd/lsd/internal/recording"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

// Recorder steps a world and writes its trace. The world must be stepped only through the recorder.
type Recorder struct{ inner *recording.Recorder }

// NewRecorder starts the trace of a world that is at tick 0. The header's schema and bundle are
// taken from the world. If h.Settings.Live is set, each input is flushed to out before its step is
// taken. For a scene with a [scene.Compare], the detail defaults to frames and the
// checkpoints to its resync. It defaults to frames for a scene with a program too.
func NewRecorder(w *runtime.World, out io.Writer, h trace.Header) (*Recorder, error) {
	inner, err := recording.NewRecorder(w, out, h)
	if inner == nil {
		return nil, err
	}
	return &Recorder{inner}, err
}

// Create is like [NewRecorder], but writes a file. The file is named PATH.partial until it is
// closed.
func Create(w *runtime.World, path string, h trace.Header) (*Recorder, error) {
	inner, err := recording.Create(w, path, h)
	if err != nil {
		return nil, err
	}
	return &Recorder{inner}, nil
}

// Step records an input, steps the world with it like [runtime.World.Step], and records the new
// tick. If the run fails, Close still writes a valid trace.
func (r *Recorder) Step(in state.Input) error { return r.inner.Step(in) }

// Close ends the trace and gives a file its final name. The outcome is complete, unless the run has
// failed or [runtime.World.End] reports a failure. Close leaves the world open, and calling it
// again does nothing.
func (r *Recorder) Close() error { return r.inner.Close() }

// Interrupt ends the trace with the outcome interrupted. A file is valid, but keeps its partial
// name.
func (r *Recorder) Interrupt() error { return r.inner.Interrupt() }

// Path returns where the file is now, or "" for a recorder of a plain writer.
func (r *Recorder) Path() string { return r.inner.Path() }
