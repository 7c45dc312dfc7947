package ecs

import (
	"hash/fnv"
	"reflect"

	"github.com/lsd/lsd/pkg/fault"
)

// SystemID identifies a system, the same in every run and release.
type SystemID uint64

// FirstUserID is the lowest id that any system may have. Those from 1 up to it
// are reserved for native systems.
const FirstUserID SystemID = 0x100

// SystemIDOf returns the id of a system that is registered with this name and
// no id: the name's 64-bit FNV-1a hash, moved out of the reserved range.
func SystemIDOf(name string) SystemID {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(name)) // a hash never fails
	id := SystemID(hash.Sum64())
	if id < FirstUserID {
		id += FirstUserID
	}
	return id
}

// System declares a system. It needs a name and at least one callback.
type System struct {
	// ID must be unique in a scheduler. Zero stands for SystemIDOf(Name).
	ID SystemID
	// Name appears in errors and profiles. Systems with different ids may share it.
	Name string

	Bucket Bucket
	// Order places the system in its bucket: lower first, ties by registration.
	Order int

	// Native marks a system as part of the engine, and lets it take a reserved id.
	Native bool
	// Disabled keeps Update from being called. The system still starts and stops.
	Disabled bool
	// RunWhenPaused exempts the system from [Scheduler.Pause].
	RunWhenPaused bool

	// Requires selects the entities of [Context.Group]. With no term, the group is empty.
	Requires []Term
	// Data makes the system stateful: it cannot start until [Bind] has given it a
	// pointer to a value of this type.
	Data reflect.Type

	// Initialize is called when the system starts.
	Initialize func(*Context) error
	// Update is called each time that the system's bucket runs.
	Update func(*Context) error
	// Finalize is called when the system stops, and after Initialize returns an error.
	Finalize func(*Context) error
}

func (sys *System) validate() error {
	switch {
	case sys.Name == "":
		return fault.New(fault.Usage, "a system needs a name")
	case sys.Initialize == nil && sys.Update == nil && sys.Finalize == nil:
		return fault.New(fault.Usage, "system %q has no callback", sys.Name).Hintf("set Initialize, Update or Finalize")
	case sys.Bucket >= bucketCount:
		return fault.New(fault.Usage, "system %q is in %v, which does not exist", sys.Name, sys.Bucket)
	case sys.ID < FirstUserID && !sys.Native:
		return fault.New(fault.Usage, "system %q has the id %#x, which is reserved for native systems", sys.Name, sys.ID).
			Hintf("leave ID zero, or take one from %#x up", FirstUserID)
	}
	return nil
}
