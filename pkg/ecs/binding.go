package ecs

import (
	"reflect"

	"github.com/lsd/lsd/pkg/fault"
)

// Bind attaches data to a stateful system, or detaches it if data is nil. The system must not be
// started. The caller still owns the data, and it is not part of the world's state. Anything that must
// be captured belongs in a [Resource].
func Bind[T any](s *Scheduler, id SystemID, data *T) error {
	e, err := s.lookupForEdit(id)
	if err != nil {
		return err
	}
	switch given := reflect.TypeFor[T](); {
	case e.Data == nil:
		return fault.New(fault.Usage, "system %q is stateless", e.Name).Hintf("declare it with Data: reflect.TypeFor[%v]()", given)
	case e.Data != given:
		return fault.New(fault.Usage, "system %q takes data of type %v, not %v", e.Name, e.Data, given)
	case e.started:
		return fault.New(fault.Usage, "system %q is started, so its data cannot be replaced", e.Name).Hintf("stop it first")
	case data == nil:
		e.context.data = nil
	default:
		e.context.data = data
	}
	return nil
}

// Bound returns the data bound to a system, or nil if it has none of type T.
func Bound[T any](s *Scheduler, id SystemID) *T {
	e := s.lookup(id)
	if e == nil {
		return nil
	}
	return Data[T](&e.context)
}

// SetGroup replaces the query that a system got from its Requires. A nil group stands for the empty
// group. The binding survives stopping and starting.
func (s *Scheduler) SetGroup(id SystemID, group *Query) error {
	e, err := s.lookupForEdit(id)
	if err != nil {
		return err
	}
	if group == nil {
		group = s.empty
	}
	if group.world != s.world {
		return fault.New(fault.Usage, "system %q cannot be bound to a query of another world", e.Name)
	}
	e.context.group = group
	return nil
}

// Group returns the query that a system is bound to, or nil if the system is
// not registered.
func (s *Scheduler) Group(id SystemID) *Query {
	e := s.lookup(id)
	if e == nil {
		return nil
	}
	return e.context.group
}
