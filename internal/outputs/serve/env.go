package serve

import (
	"cmp"
	"errors"
	"slices"

	"github.com/lsd/lsd/internal/outputs/describe"
	"github.com/lsd/lsd/internal/pictures/channels"
	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// env is one world of a session.
type env struct {
	session   *Session
	number    int
	variant   *variant
	seed      string // of the last reset that gave one
	world     *runtime.World
	columns   []*ecs.Column    // the world's own, to read without hashing
	initial   *state.Frame     // tick 0, where a new run can start from it instead of loading a world
	recorder  *replay.Recorder // nil where nothing is recorded
	traces    []string
	queued    []state.Command // for the next step
	observers map[string]*observer
	calls     []*call
	closed    bool  // a program has ended the run
	fatal     error // an error that ends the session
	restarted bool  // a reset has given overrides or a seed; more such resets are likely, so initial is worth keeping

	// For binary requests.
	layout  *layout
	samples []state.Sample
	note    []byte
}

// workers returns the world's share of the session's workers.
func (e *env) workers() int { return max(e.session.pool.Size()/e.session.config.Envs, 1) }

func (e *env) loadWorld(v *variant) (*runtime.World, error) {
	return runtime.Load(e.session.ctx, v.bundle, e.session.config.Registry, runtime.Options{Workers: e.workers()})
}

// load starts a run of the world's variant.
func (e *env) load() error {
	w, err := e.loadWorld(e.variant)
	if err != nil {
		return err
	}
	return e.start(w)
}

// start starts a run in a world that has just been loaded, with a trace of its own.
func (e *env) start(w *runtime.World) error {
	e.initial = nil
	if e.session.config.Trace != "" {
		if err := e.startTrace(w); err != nil {
			return errors.Join(err, w.Close())
		}
	} else if e.restarted && w.Failure() == nil && w.Restorable() {
		e.initial = w.Capture()
	}
	e.world, e.columns, e.closed = w, w.Frame().Columns, false
	return nil
}

func (e *env) close(complete bool) (err error) {
	switch {
	case e.recorder == nil && complete:
		_ = e.world.End() // the world keeps its failure
	case e.recorder == nil:
	case complete:
		err = e.recorder.Close()
	default:
		err = e.recorder.Interrupt()
	}
	if e.recorder != nil {
		e.traces[len(e.traces)-1] = e.recorder.Path()
	}
	return cmp.Or(err, e.world.Close())
}

// serve returns the reply to a request. It validates the whole request before it changes anything.
func (e *env) serve(r *request) []byte {
	if e.fatal != nil {
		return errorReply(e.fatal)
	}
	v, err := e.observerFor(r.Observe)
	if err != nil {
		return errorReply(err)
	}
	if !e.world.Whole() && (r.Op == "observe" || r.Op == "describe" || r.Op == "render" || r.Op == "layout") {
		return errorReply(e.checkRunning())
	}
	rep := &reply{observer: v}
	switch r.Op {
	case "step":
		err = e.step(r, rep)
	case "command":
		err = e.queue(state.Command{Name: r.Name, Payload: r.Payload})
	case "reset":
		err = e.reset(r, rep)
	case "layout":
		err = e.session.setLayout(e, r, rep)
	case "capture":
		rep.Capture, err = e.capture()
	case "restore", "release":
		err = e.restoreOrRelease(r, rep)
	case "render":
		err = e.render(&r.renderKeys, rep)
	case "describe":
		rep.Traces, rep.Objects = e.traces, channels.Objects(e.world.Bundle())
		rep.Description, err = describe.OfWorld(e.world, e.session.config.Registry, describe.Query{})
	}
	if err != nil {
		return errorReply(err)
	}
	return rep.encode(e)
}

func (e *env) checkRunning() error {
	if e.closed {
		return fault.New(fault.Run, "the run is over: its program closed at tick %d", e.world.Tick()).Hintf("reset or restore starts another")
	}
	if failure := e.world.Failure(); failure != nil {
		return fault.New(fault.Run, "the run is over: %s", failure.Error()).Hintf("reset or restore starts another")
	}
	return nil
}

func (e *env) step(r *request, rep *reply) error {
	ticks := r.tickCount()
	if most := scene.MaxTicks - e.world.Tick(); ticks < 1 || ticks > most {
		return fault.New(fault.Usage, "ticks: expected a number from 1 to %d, found %d", most, ticks).Hintf("the op observe takes no step")
	}
	samples, err := r.samples()
	for _, sample := range samples {
		err = cmp.Or(err, e.world.CheckSample(sample))
	}
	err = cmp.Or(err, e.checkRunning())
	if err != nil {
		return err
	}
	in := state.Input{Samples: samples, Commands: e.queued}
	e.queued = nil
	for ; ticks > 0 && err == nil && rep.Failure == nil && !e.closed; ticks-- {
		err = e.advance(in, rep)
		in = state.Input{} // only the first tick gets the samples and commands
	}
	return err
}

// advance takes one step. A failure of the run goes in the reply; any other error ends the session.
func (e *env) advance(in state.Input, rep *reply) (err error) {
	if e.recorder != nil {
		err = e.recorder.Step(in)
	} else {
		err = e.world.Step(in)
	}
	rep.Failure = e.world.Failure()
	if errors.Is(err, runtime.ErrEnded) {
		e.closed, rep.Closed = true, true
		return nil
	}
	if err != nil && !errors.Is(err, rep.Failure) {
		e.fatal = err
		return err
	}
	for _, refused := range e.world.Refusals() {
		rep.Refused = append(rep.Refused, in.Commands[refused.Index].Name+": "+refused.Err.Error())
	}
	rep.addEvents(e.world)
	return nil
}

func (e *env) queue(c state.Command) error {
	if string(c.Payload) == "null" {
		c.Payload = nil
	}
	if len(e.queued) >= replay.MaxWaitingCommands {
		return fault.New(fault.Limit, "%d commands are waiting for the next step", len(e.queued)).Hintf("take a step")
	}
	if err := e.checkRunning(); err != nil {
		return err
	}
	// Commands queued earlier may change the state that this one meets, so only the first can be tried against the current state.
	try := e.world.CheckCommand
	if len(e.queued) == 0 {
		try = e.world.TryCommand
	}
	if err := try(c); err != nil {
		return err
	}
	e.queued = append(e.queued, state.Command{Name: c.Name, Payload: slices.Clone(c.Payload)})
	return nil
}
