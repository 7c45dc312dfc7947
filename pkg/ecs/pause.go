package ecs

// Pause suspends the updates of every system that is not RunWhenPaused, until
// [Scheduler.Resume]. No system stops.
func (s *Scheduler) Pause() error { return s.setPaused(true) }

// Resume ends a [Scheduler.Pause]. A system that was paused with [Scheduler.SetPaused] stays paused.
func (s *Scheduler) Resume() error { return s.setPaused(false) }

// Paused reports whether the scheduler as a whole is paused.
func (s *Scheduler) Paused() bool { return s.paused }

func (s *Scheduler) setPaused(paused bool) error {
	if s.busy {
		return ErrBusy
	}
	s.paused = paused
	return nil
}

// SetPaused suspends or resumes the updates of one system, RunWhenPaused or
// not. The pause also ends when the system stops.
func (s *Scheduler) SetPaused(id SystemID, paused bool) error {
	e, err := s.lookupForEdit(id)
	if err != nil {
		return err
	}
	e.paused = paused
	return nil
}

// SystemPaused reports whether a system is registered and was paused with [Scheduler.SetPaused].
func (s *Scheduler) SystemPaused(id SystemID) bool {
	e := s.lookup(id)
	return e != nil && e.paused
}

// SetDisabled changes a system's Disabled flag. Unlike a pause, the flag is kept when the system stops.
func (s *Scheduler) SetDisabled(id SystemID, disabled bool) error {
	e, err := s.lookupForEdit(id)
	if err != nil {
		return err
	}
	e.Disabled = disabled
	return nil
}
