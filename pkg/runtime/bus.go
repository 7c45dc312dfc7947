package runtime

import (
	"errors"
	"slices"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// hostIO holds the channels between a world and the program that hosts it. They are used between
// ticks.
type hostIO struct {
	workQueue   workQueue
	subscribers []*func(Message)
	publication *Publication
}

// Message is an item on a world's message bus: an event of a tick, or a trip that a system
// published. Its data is valid only until the subscriber returns.
type Message struct {
	World string // [Options.Name]
	Scene string // the bundle's name
	Tick  int64
	state.Event
	Trip scene.Trip // nil for an event
}

// Subscribe registers fn to receive every message, after the tick is complete. fn runs on the
// goroutine that steps the world. Call cancel to unsubscribe.
func (w *World) Subscribe(fn func(Message)) (cancel func()) {
	w.subscribers = append(slices.Clip(w.subscribers), &fn)
	return func() {
		w.subscribers = slices.DeleteFunc(slices.Clone(w.subscribers), func(other *func(Message)) bool { return other == &fn })
	}
}

func (w *World) hasListeners() bool { return w.publication != nil || len(w.subscribers) > 0 }

func (w *World) send(event state.Event, trip scene.Trip) {
	for _, fn := range w.subscribers {
		(*fn)(Message{World: w.options.Name, Scene: w.bundle.Name, Tick: w.tick, Event: event, Trip: trip})
	}
}

// deliverEvents sends the tick's events to the subscribers.
func (w *World) deliverEvents() error {
	w.derivedOnly = true
	for event := range w.frame.Events() {
		w.send(event, nil)
	}
	return nil
}

// Publishing is passed to a [Loader.OnPublish] function, which sends trips to the host through it.
type Publishing struct {
	*View
	Final bool // the world is closing

	system string
}

// OnPublish registers fn to run at the end of each [World.Wake] that changed something, and when
// the world closes. It runs only while the bus has a subscriber.
func (l *Loader) OnPublish(fn func(*Publishing)) {
	l.beginDeclaration()
	l.publishHooks = append(l.publishHooks, fn)
}

// Send sends a trip to the bus's subscribers.
func (p *Publishing) Send(name string, trip scene.Trip) {
	p.w.send(state.Event{System: p.system, Name: name, A: scene.NoRow, B: scene.NoRow}, trip)
}

// runPublishHooks calls every system's OnPublish functions.
func (w *World) runPublishHooks(final bool) error {
	if len(w.subscribers) == 0 || w.abortErr != nil {
		return nil
	}
	for _, l := range w.systems {
		for _, fn := range l.publishHooks {
			w.running, w.derivedOnly = l, true
			fn(&Publishing{View: &w.view, Final: final, system: l.system.Name})
		}
	}
	return nil
}

func (w *World) publish() error {
	if w.publication != nil {
		w.publication.publish(w.Frame())
	}
	return w.runPublishHooks(false)
}

// outsideStepError converts a failure that occurred outside a step, such as a subscriber's panic,
// to an ordinary error. It must not count as a [state.Failure]: the state is intact, and a replay
// would not reproduce it.
func outsideStepError(err error) error {
	if err == nil { // return early, because the variable below escapes to the heap
		return nil
	}
	var failure *state.Failure
	if errors.As(err, &failure) {
		return fault.New(fault.Run, "outside the step: %s\n%s", failure.Error(), failure.Stack)
	}
	return err
}
