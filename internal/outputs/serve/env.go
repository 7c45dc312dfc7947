package serve

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/lsd/lsd/internal/base/outfile"
	"github.com/lsd/lsd/internal/outputs/describe"
	"github.com/lsd/lsd/internal/pictures/channels"
	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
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
	restarted bool  // a reset has given overrides or a seed, so more are likely to

	// For binary requests.
	layout  *layout
	samples []state.Sample
	note    []byte
}

// TracePath returns the file in which world number env, out of envs, records a run. Runs are counted from 1.
func TracePath(path string, env, envs, run int) string {
	ext := filepath.Ext(path)
	path = strings.TrimSuffix(path, ext)
	if envs > 1 {
		path += "-" + strconv.Itoa(env)
	}
	if run > 1 {
		path += "." + strconv.Itoa(run)
	}
	return path + ext
}

func (e *env) tracePath(run int) string {
	if outfile.IsDevice(e.session.config.Trace) {
		return e.session.config.Trace
	}
	return TracePath(e.session.config.Trace, e.number, e.session.config.Envs, run)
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
	if config := e.session.config; config.Trace != "" {
		path, h := e.tracePath(len(e.traces)+1), config.Header
		h.Settings.Live, h.Settings.OwnInputs, h.Settings.Sets = true, true, e.variant.sets
		if e.seed != "" {
			h.Labels = slices.DeleteFunc(slices.Clone(h.Labels), func(l trace.Label) bool { return l.Key == seedName })
			h.Labels = append(h.Labels, trace.Label{Key: seedName, Value: e.seed})
		}
		recorder, err := e.createRecorder(w, path, h)
		if err != nil {
			e.recorder = nil
			return errors.Join(err, w.Close())
		}
		e.recorder, e.traces = recorder, append(e.traces, path)
	} else if e.restarted && w.Failure() == nil && w.Restorable() {
		e.initial = w.Capture()
	}
	e.world, e.columns, e.closed = w, w.Frame().Columns, false
	return nil
}

// createRecorder refuses a numbered name beside a stream, such as /dev/fd/3.2.
func (e *env) createRecorder(w *runtime.World, path string, h trace.Header) (*replay.Recorder, error) {
	if output := e.session.config.Trace; path != output && outfile.IsStream(output) {
		return nil, fault.New(fault.Usage, "a pipe or a descriptor takes one trace, and this session has several").At(output).
			Hintf("name a file; each world and each run then gets its own")
	}
	return replay.Create(w, path, h)
}

// removeUnusedTrace removes the closed trace of a run that a reset with overrides or a seed began, if it
// took no step. It would only make a gate of its folder fail.
func (e *env) removeUnusedTrace() {
	last := len(e.traces) - 1
	if last < 1 || e.recorder == nil || e.world.Tick() > 0 || e.world.Failure() != nil || outfile.IsStream(e.traces[last]) {
		return
	}
	if err := os.Remove(e.traces[last]); err == nil {
		e.traces = e.traces[:last]
	}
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
	ticks := int64(1)
	if r.Ticks != nil {
		ticks = *r.Ticks
	}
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

// restore returns the world to a state. If its run is over, it starts a new run first. Queued commands are dropped.
func (e *env) restore(c state.Command, rep *reply) error {
	e.queued = nil
	if e.world.Failure() != nil || e.closed {
		e.fatal = e.close(true)
		if e.fatal == nil {
			e.fatal = e.load()
		}
		if e.fatal != nil {
			return e.fatal
		}
	}
	return e.advance(state.Input{Commands: []state.Command{c}}, rep)
}

func (e *env) capture() (int64, error) {
	if err := e.checkRunning(); err != nil {
		return 0, err
	}
	if !e.world.Restorable() {
		return 0, fault.New(fault.Usage, "a program of this scene can only be started again, so a capture could not be restored").
			Hintf("have it declare that it is restorable, or give it a savestate; reset works without")
	}
	e.world.Save()
	s, c := e.session, runtime.RestoreCommand(e.world.Frame())
	if s.captureBytes+int64(len(c.Payload)) > MaxCaptureBytes {
		return 0, fault.New(fault.Limit, "the %d captures take all of the %d bytes that they may", len(s.captures), int64(MaxCaptureBytes)).Hintf("release some")
	}
	s.lastCapture++
	s.captures[s.lastCapture] = c
	s.captureBytes += int64(len(c.Payload))
	return s.lastCapture, nil
}

// restoreOrRelease restores or releases a capture, which any world may have taken.
func (e *env) restoreOrRelease(r *request, rep *reply) error {
	s := e.session
	c, found := s.captures[*r.Capture]
	switch {
	case !found:
		return fault.New(fault.Usage, "there is no capture %d", *r.Capture).Hintf("use a number that the op capture gave and release has not taken back")
	case r.Op == "restore":
		return e.restore(c, rep)
	}
	delete(s.captures, *r.Capture)
	s.captureBytes -= int64(len(c.Payload))
	return nil
}
