package ecs

import (
	"errors"
	"fmt"

	"github.com/lsd/lsd/pkg/fault"
)

// Run starts the scheduler, updates it n times with a step of dt seconds, and
// stops it. An error ends the run early, and the scheduler still stops.
func (s *Scheduler) Run(n int, dt float64) error {
	if s.busy {
		return ErrBusy
	}
	err := s.Start()
	for i := 0; i < n && err == nil; i++ {
		err = s.Update(dt)
	}
	return errors.Join(err, s.Stop())
}

// Update runs every bucket once, and returns at the first error.
func (s *Scheduler) Update(dt float64) error {
	for _, b := range Buckets() {
		if err := s.RunBucket(b, dt); err != nil {
			return err
		}
	}
	return nil
}

// RunBucket updates the systems of one bucket that are started, enabled and not
// paused. The structural changes of each are applied before the next one runs.
// An error ends the bucket, and is returned wrapped with the system's name.
func (s *Scheduler) RunBucket(b Bucket, dt float64) error {
	switch {
	case s.busy:
		return ErrBusy
	case !s.started:
		return ErrNotStarted
	case b >= bucketCount:
		return fault.New(fault.Usage, "%v does not exist", b)
	case len(s.buckets[b]) == 0:
		return nil
	}
	return s.runBucket(b, dt)
}

func (s *Scheduler) runBucket(b Bucket, dt float64) error {
	s.enter()
	defer s.leave()
	for _, e := range s.buckets[b] {
		if !e.started || e.Update == nil || e.Disabled || e.paused || s.paused && !e.RunWhenPaused {
			continue
		}
		e.context.dt = dt
		var err error
		s.updating = e.Name
		if s.profiling {
			err = e.profiledUpdate()
		} else {
			err = e.Update(&e.context)
		}
		s.updating = ""
		if err != nil {
			return e.wrap(err)
		}
		s.world.Flush()
		if s.sync != nil {
			if err := s.sync(); err != nil {
				return fmt.Errorf("after system %q: %w", e.Name, err)
			}
			s.world.Flush()
		}
	}
	return nil
}

// Updating returns the name of the system whose update is running, or "". After a panic in an update,
// it names the system that panicked.
func (s *Scheduler) Updating() string { return s.updating }

// SetSync sets a function to call after each update that succeeds, once its
// structural changes are applied; nil removes it. It counts as a callback, and
// an error from it ends the bucket.
func (s *Scheduler) SetSync(sync func() error) error {
	if s.busy {
		return ErrBusy
	}
	s.sync = sync
	return nil
}
