package replay

import (
	"errors"
	"time"

	"github.com/lsd/lsd/internal/recording"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/trace"
)

// NewLiveTail is like [NewLive], but keeps only the end of the run, in memory. That is at least as
// long as keep, and starts at a checkpoint. [Live.Save] writes it as a trace. If the run fails, it is
// written to failurePath at once. Otherwise no file is made.
func NewLiveTail(w *runtime.World, failurePath string, keep time.Duration, h trace.Header) (*Live, error) {
	switch {
	case keep <= 0:
		return nil, fault.New(fault.Usage, "expected a positive time to keep, found %v", keep).Hintf("give one such as time.Minute")
	case failurePath == "":
		return nil, fault.New(fault.Usage, "there is no path to write a failure to").Hintf("give one such as crash.lsdt")
	case h.Detail != "" && h.Detail != trace.Checkpoints:
		return nil, fault.New(fault.Usage, "the end of a run is kept at the detail %s, not %s", trace.Checkpoints, h.Detail).Hintf("leave the detail empty")
	case w.Bundle().HasProgram():
		return nil, fault.New(fault.Usage, "a scene with a program is recorded only as a whole").Hintf("use NewLive")
	}
	tail, err := recording.NewTail(w, failurePath, keep, h)
	if err != nil {
		return nil, err
	}
	l := newLive(w, tail.Recorder)
	l.tail = tail
	return l, nil
}

// Save writes what a recording from [NewLiveTail] holds, as a trace whose ticks have the run's own
// numbers. The recording goes on. Save also works after a failure, and after Close.
func (l *Live) Save(path string) error {
	if l.tail == nil {
		return fault.New(fault.Usage, "the recording is already being written to %s", l.Path()).Hintf("Save is for one from NewLiveTail")
	}
	return l.tail.Save(path)
}

// saveFailure writes the tail of a run that has just failed, without waiting for a Close that may never
// come. It returns the step's error, joined with any of its own.
func (l *Live) saveFailure(stepErr error) error {
	if l.tail == nil {
		return stepErr
	}
	if err := l.recorder.Close(); err != nil {
		return errors.Join(stepErr, err)
	}
	return stepErr
}
