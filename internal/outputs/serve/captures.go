package serve

import (
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/state"
)

// restore returns the world to a state. If its run is over, it starts a new run first. Queued commands are dropped.
func (e *env) restore(c state.Command, rep *reply) error {
	e.queued = nil
	if e.world.Failure() != nil || e.closed {
		e.fatal = e.close(true)
		if e.fatal == nil {
			e.fatal = e.load()
		}
		if e.fatal != nil {
			return e.fatal
		}
	}
	return e.advance(state.Input{Commands: []state.Command{c}}, rep)
}

func (e *env) capture() (int64, error) {
	if err := e.checkRunning(); err != nil {
		return 0, err
	}
	if !e.world.Restorable() {
		return 0, fault.New(fault.Usage, "a program of this scene can only be started again, so a capture could not be restored").
			Hintf("have it declare that it is restorable, or give it a savestate; reset works without")
	}
	e.world.Save()
	s, c := e.session, runtime.RestoreCommand(e.world.Frame())
	if s.captureBytes+int64(len(c.Payload)) > MaxCaptureBytes {
		return 0, fault.New(fault.Limit, "the %d captures take all of the %d bytes that they may", len(s.captures), int64(MaxCaptureBytes)).Hintf("release some")
	}
	s.lastCapture++
	s.captures[s.lastCapture] = c
	s.captureBytes += int64(len(c.Payload))
	return s.lastCapture, nil
}

// restoreOrRelease restores or releases a capture, which any world may have taken.
func (e *env) restoreOrRelease(r *request, rep *reply) error {
	s := e.session
	c, found := s.captures[*r.Capture]
	switch {
	case !found:
		return fault.New(fault.Usage, "there is no capture %d", *r.Capture).Hintf("use a number that the op capture gave and release has not taken back")
	case r.Op == "restore":
		return e.restore(c, rep)
	}
	delete(s.captures, *r.Capture)
	s.captureBytes -= int64(len(c.Payload))
	return nil
}
