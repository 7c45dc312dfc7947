package ecs

import (
	"fmt"
	"slices"

	"github.com/lsd/lsd/pkg/fault"
)

// Scheduler starts, updates and stops the systems of one world.
//
// While one of its callbacks runs, it is busy: every method that returns an
// error returns [ErrBusy]. A panic in a callback passes to the caller, and
// leaves the scheduler idle and the world's deferred changes applied.
type Scheduler struct {
	world   *World
	entries []*entry // in the order of registration
	byID    map[SystemID]*entry
	buckets [bucketCount][]*entry // in the order of running
	empty   *Query
	sync    func() error

	updating  string // a system's name
	started   bool
	paused    bool
	busy      bool
	profiling bool
}

type entry struct {
	System
	context Context
	started bool
	paused  bool
	profile SystemProfile
}

func (e *entry) wrap(err error) error {
	return fmt.Errorf("system %q: %w", e.Name, err)
}

// NewScheduler returns a scheduler with no systems.
func NewScheduler(w *World) *Scheduler {
	return &Scheduler{world: w, empty: &Query{world: w}, byID: map[SystemID]*entry{}}
}

// World returns the world that the systems work on.
func (s *Scheduler) World() *World { return s.world }

// Busy reports whether a callback is running.
func (s *Scheduler) Busy() bool { return s.busy }

// Register adds a system and returns its id. It does not start the system, even
// if the scheduler has started.
func (s *Scheduler) Register(sys System) (SystemID, error) {
	if s.busy {
		return 0, ErrBusy
	}
	if sys.ID == 0 {
		sys.ID = SystemIDOf(sys.Name)
	}
	if err := sys.validate(); err != nil {
		return 0, err
	}
	if other := s.lookup(sys.ID); other != nil {
		return 0, fault.New(fault.Usage, "system %q has the id %#x, as system %q already does", sys.Name, sys.ID, other.Name).
			Hintf("give it another name or id, or unregister the first")
	}
	sys.Requires = slices.Clone(sys.Requires)
	e := &entry{System: sys, context: Context{world: s.world, group: s.empty}}
	if len(sys.Requires) > 0 {
		group, err := s.world.Query(sys.Requires...)
		if err != nil {
			return 0, e.wrap(err)
		}
		e.context.group = group
	}
	s.entries = append(s.entries, e)
	s.byID[sys.ID] = e
	bucket := s.buckets[sys.Bucket]
	at := len(bucket)
	for at > 0 && bucket[at-1].Order > sys.Order {
		at--
	}
	s.buckets[sys.Bucket] = slices.Insert(bucket, at, e)
	return sys.ID, nil
}

// Unregister stops a system and removes it, even if its Finalize fails.
func (s *Scheduler) Unregister(id SystemID) error {
	e, err := s.lookupForEdit(id)
	if err != nil {
		return err
	}
	err = s.stop(e)
	delete(s.byID, id)
	isRemoved := func(other *entry) bool { return other == e }
	s.entries = slices.DeleteFunc(s.entries, isRemoved)
	s.buckets[e.Bucket] = slices.DeleteFunc(s.buckets[e.Bucket], isRemoved)
	return err
}

// Clear stops the scheduler and removes every system, even if a Finalize fails.
func (s *Scheduler) Clear() error {
	if s.busy {
		return ErrBusy
	}
	err := s.Stop()
	s.entries, s.buckets = nil, [bucketCount][]*entry{}
	clear(s.byID)
	return err
}

// Len returns the number of systems.
func (s *Scheduler) Len() int { return len(s.entries) }

// Has reports whether a system is registered.
func (s *Scheduler) Has(id SystemID) bool { return s.lookup(id) != nil }

// Find returns a copy of a system's declaration, and whether it is registered.
func (s *Scheduler) Find(id SystemID) (System, bool) {
	e := s.lookup(id)
	if e == nil {
		return System{}, false
	}
	return e.declaration(), true
}

// Systems returns a copy of every declaration, in the order of registration.
func (s *Scheduler) Systems() []System {
	systems := make([]System, len(s.entries))
	for i, e := range s.entries {
		systems[i] = e.declaration()
	}
	return systems
}

func (e *entry) declaration() System {
	sys := e.System
	sys.Requires = slices.Clone(sys.Requires)
	return sys
}

func (s *Scheduler) lookup(id SystemID) *entry { return s.byID[id] }

// lookupForEdit returns a system's entry, or an error if it does not exist or the scheduler is busy.
func (s *Scheduler) lookupForEdit(id SystemID) (*entry, error) {
	if s.busy {
		return nil, ErrBusy
	}
	e := s.lookup(id)
	if e == nil {
		return nil, fault.New(fault.Usage, "system %#x is %w", id, ErrNotFound)
	}
	return e, nil
}

func (s *Scheduler) inRunOrder() []*entry {
	entries := make([]*entry, 0, len(s.entries))
	for _, b := range Buckets() {
		entries = append(entries, s.buckets[b]...)
	}
	return entries
}

// enter makes the scheduler busy, and starts deferring the world's structural changes. Pair it with
// defer s.leave().
func (s *Scheduler) enter() {
	s.busy = true
	s.world.callbacks++
}

func (s *Scheduler) leave() {
	s.busy = false
	s.world.callbacks--
	s.world.Flush()
}
