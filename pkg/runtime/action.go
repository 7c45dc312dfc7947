package runtime

import (
	"slices"

	"github.com/lsd/lsd/pkg/state"
)

// Action is an axis or a button, for code that learns its name from the scene.
type Action struct{ a *action }

// State returns the action as it was latched for this step.
func (a *Action) State(Reader) ActionState { return a.a.ActionState }

// Actions returns the actions that have been declared so far, by seat and then name.
func (l *Loader) Actions() []state.Action { return l.w.seats.actions() }

// Action declares an action without a kind. It takes the kind that any other declaration gives it,
// whether earlier or later in the load. If there is none, it is an axis.
func (l *Loader) Action(seat int, name string) *Action {
	handle, load := &Action{}, l.beginDeclaration()
	load.deferred = slices.Insert(load.deferred, 0, func() { // must run before the lookups of Overhear
		handle.a = l.w.seats.find(seat, name)
		if handle.a == nil {
			handle.a = l.action(seat, name, state.Axis)
		}
	})
	return handle
}

// Overhear reads an action without declaring it, so it does not change which samples the world
// accepts. After all declarations, check is called with the action's kind. The kind is "" if no
// system declares the action, whose value then stays 0. An error from check fails the load.
func (l *Loader) Overhear(seat int, name string, check func(state.ActionKind) error) *Action {
	handle, load := &Action{}, l.beginDeclaration()
	load.deferred = append(load.deferred, func() {
		handle.a = l.w.seats.find(seat, name)
		if handle.a == nil {
			handle.a = &action{}
		}
		l.Fail(check(handle.a.Kind))
	})
	return handle
}

func (s *seats) find(seat int, name string) *action {
	if i, found := s.search(seat, name); found {
		return s.all[i]
	}
	return nil
}
