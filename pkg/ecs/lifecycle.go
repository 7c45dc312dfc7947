package ecs

import (
	"errors"
	"slices"

	"github.com/lsd/lsd/pkg/fault"
)

// Start starts each system that is not started, in the order of registration.
// It returns at the first that fails: those before it stay started, and those
// after it are not tried.
func (s *Scheduler) Start() error {
	if s.busy {
		return ErrBusy
	}
	for _, e := range s.entries {
		if err := s.start(e); err != nil {
			return err
		}
	}
	s.started = true
	return nil
}

// Stop stops each started system, in the reverse order of registration, and
// returns the errors of all that failed.
func (s *Scheduler) Stop() error {
	if s.busy {
		return ErrBusy
	}
	s.started = false
	var errs []error
	for _, e := range slices.Backward(s.entries) {
		errs = append(errs, s.stop(e))
	}
	return errors.Join(errs...)
}

// Started reports whether the scheduler can be updated: a start, of all systems
// or of one, has succeeded since the last [Scheduler.Stop].
func (s *Scheduler) Started() bool { return s.started }

// StartSystem starts one system, unless it is started. If its Initialize returns
// an error, its Finalize is called and it stays stopped.
func (s *Scheduler) StartSystem(id SystemID) error {
	e, err := s.lookupForEdit(id)
	if err != nil {
		return err
	}
	if err := s.start(e); err != nil {
		return err
	}
	s.started = true
	return nil
}

// StopSystem stops one system, unless it is stopped, and clears any pause from [Scheduler.SetPaused].
// The system is stopped even if its Finalize fails.
func (s *Scheduler) StopSystem(id SystemID) error {
	e, err := s.lookupForEdit(id)
	if err != nil {
		return err
	}
	return s.stop(e)
}

// SystemStarted reports whether a system is registered and started.
func (s *Scheduler) SystemStarted(id SystemID) bool {
	e := s.lookup(id)
	return e != nil && e.started
}

func (s *Scheduler) start(e *entry) error {
	if e.started {
		return nil
	}
	if e.Data != nil && e.context.data == nil {
		return fault.New(fault.Usage, "system %q is stateful and has no data", e.Name).
			Hintf("give it a *%v with ecs.Bind before it starts", e.Data)
	}
	if err := s.call(e, e.Initialize); err != nil {
		return errors.Join(err, s.call(e, e.Finalize))
	}
	e.started = true
	return nil
}

func (s *Scheduler) stop(e *entry) error {
	if !e.started {
		return nil
	}
	e.started, e.paused = false, false
	return s.call(e, e.Finalize)
}

func (s *Scheduler) call(e *entry, callback func(*Context) error) error {
	if callback == nil {
		return nil
	}
	s.enter()
	defer s.leave()
	e.context.dt = 0
	if err := callback(&e.context); err != nil {
		return e.wrap(err)
	}
	return nil
}
