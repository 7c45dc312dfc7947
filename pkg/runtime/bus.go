package runtime

import (
	"errors"
	"slices"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// outlets are the ways in which a world deals with its host between ticks.
type hostIO struct {
	workQueue   workQueue
	subscribers []*func(Message)
	publication *Publication
}

// Message is what a world's bus carries: an event of a tick, or a trip that a
// system published. Its data holds until the subscriber returns.
type Message struct {
	World string // [Options.Name]
	Scene string // the bundle's name
	Tick  int64
	state.Event
	Trip scene.Trip // nil for an event
}

// Subscribe has fn called with each message, on the goroutine that steps the
// world, once the tick is whole. It returns the function that ends that.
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

// deliver puts the tick's events on the bus.
func (w *World) deliverEvents() error {
	w.derivedOnly = true
	for event := range w.frame.Events() {
		w.send(event, nil)
	}
	return nil
}

// Publishing is a system's turn to tell the host what it has.
type Publishing struct {
	*View
	Final bool // the world is closing

	system string
}

// OnPublish has fn called at the end of each wake that changed something, and
// when the world closes, as long as anybody subscribes to the bus.
func (l *Loader) OnPublish(fn func(*Publishing)) {
	l.beginDeclaration()
	l.publishHooks = append(l.publishHooks, fn)
}

// Send puts a trip on the bus.
func (p *Publishing) Send(name string, trip scene.Trip) {
	p.w.send(state.Event{System: p.system, Name: name, A: scene.NoRow, B: scene.NoRow}, trip)
}

// announce gives each system its turn to publish.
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

// aside turns a panic outside a step into an error that is no [state.Failure]:
// the state is whole, and a replay would not meet it.
func outsideStepError(err error) error {
	if err == nil { // before the variable below, which is allocated
		return nil
	}
	var failure *state.Failure
	if errors.As(err, &failure) {
		return fault.New(fault.Run, "outside the step: %s\n%s", failure.Error(), failure.Stack)
	}
	return err
}
