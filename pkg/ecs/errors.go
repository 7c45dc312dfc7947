package ecs

type sentinel string

func (s sentinel) Error() string { return string(s) }

// The errors that a caller may want to tell apart with [errors.Is].
const (
	// ErrBusy refuses a change to a scheduler from one of its own callbacks,
	// and [World.Reindex] during a query iteration.
	ErrBusy = sentinel("not allowed while a callback or an iteration is running")
	// ErrNotStarted refuses to update a scheduler before it starts or after it stops.
	ErrNotStarted = sentinel("the scheduler is not started")
	// ErrNotFound means that no system, component or resource has the id or name.
	ErrNotFound = sentinel("not registered")
	// ErrSealed refuses a component or a resource after [World.Seal].
	ErrSealed = sentinel("the world is sealed")
)
