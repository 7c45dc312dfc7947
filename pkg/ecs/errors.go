package ecs

type sentinel string

func (s sentinel) Error() string { return string(s) }

// The errors that a caller may want to tell apart with [errors.Is].
const (
	// ErrBusy is returned when a callback tries to change its own scheduler, and by [World.Reindex] during
	// a query iteration.
	ErrBusy = sentinel("not allowed while a callback or an iteration is running")
	// ErrNotStarted is returned when a scheduler is updated before it starts or after it stops.
	ErrNotStarted = sentinel("the scheduler is not started")
	// ErrNotFound means that no system, component or resource has the id or name.
	ErrNotFound = sentinel("not registered")
	// ErrSealed is returned when a component or a resource is registered after [World.Seal].
	ErrSealed = sentinel("the world is sealed")
)
