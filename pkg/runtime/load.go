package runtime

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/lsd/lsd/internal/base/workers"
	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// Options say how a world is played. None but Recorded changes a hash.
type Options struct {
	// Workers is how many goroutines share a tick; 0 for one a processor.
	Workers int
	// Profile makes the world time its systems; see [World.Profile].
	Profile bool
	// Plain asks systems to use no vector code; see [Loader.Plain].
	Plain bool
	// Backwards runs jobs last to first on one goroutine, and gives each object a
	// span of its own, last to first. It is slow, and shows up any work that
	// depends on how it is shared out.
	Backwards bool
	// Name tells this world from others in the messages of its bus.
	Name string
	// Recorded, unless nil, lists the systems to play and their versions, as a
	// trace does, in place of those that the members ask for.
	Recorded []state.System
}

// loadState is what a world needs only while systems declare themselves.
type loadState struct {
	faults fault.List
	claims []*claim
	binds  []func() // to run once every declaration is in
}

// Load returns a world at tick 0. Cancelling ctx stops its wakes and seeks. A
// check that is false from the start shows in [World.Failure], not as an error.
func Load(ctx context.Context, bundle *scene.Bundle, registry Registry, opts Options) (*World, error) {
	cast, err := registry.cast(bundle, opts.Recorded)
	if err != nil {
		return nil, err
	}
	w := &World{
		ctx: ctx, bundle: bundle, options: opts, pool: workers.New(opts.Workers),
		load: &loadState{}, capabilities: map[string]any{}, commands: map[string]*command{},
	}
	w.view = View{Dt: 1 / float64(bundle.Rate), Substeps: bundle.Substeps, w: w}
	w.own = w.newLoader(System{Name: state.OwnerRuntime, Version: Version})
	w.declareCore()
	w.declareCommands()
	if err := w.guarded(func() error { return w.declare(cast) }); err != nil {
		return nil, errors.Join(asFault(err), w.Close())
	}
	return w, nil
}

func (w *World) declare(cast []System) error {
	load := w.load
	for _, s := range cast {
		l := w.newLoader(s)
		w.systems, w.running = append(w.systems, l), l
		if s.Load != nil {
			l.Fail(s.Load(l))
		} else {
			l.Pure()
		}
		if l.declined && l.mayDecline() {
			w.systems = w.systems[:len(w.systems)-1]
		}
	}
	for _, l := range w.systems {
		for i := 0; i < len(l.prepares) && load.faults.Err() == nil; i++ {
			w.running = l
			l.Fail(l.prepares[i]())
		}
		if l.declined {
			l.misuse("only a system with no ports can decline a scene, and it may then declare nothing")
		}
	}
	w.running = w.own
	for _, stage := range []func(){w.sealAttached, w.settleClaims, w.bindAll, w.sealSchema, w.schedule} {
		if err := load.faults.Err(); err != nil {
			return err
		}
		stage()
	}
	if w.load = nil; load.faults.Err() != nil {
		return load.faults.Err()
	}
	return w.start()
}

func (l *Loader) mayDecline() bool { return len(l.system.Ports) == 0 && !l.declared }

func (w *World) newLoader(s System) *Loader {
	l := &Loader{w: w, system: s}
	l.tick = Tick{View: &w.view, owner: l}
	for i, m := range w.bundle.Members {
		if m.Role == s.Name {
			l.members, l.indices = append(l.members, m), append(l.indices, i)
		}
	}
	return l
}

// loading returns the state of the load, which must not be over.
func (w *World) loading() *loadState {
	if w.load == nil {
		panic("lsd: a system can declare only in its Load and Prepare functions")
	}
	return w.load
}

func (w *World) bindAll() {
	for _, bind := range w.load.binds {
		bind()
	}
}

// sealSchema fixes the order of the fields.
func (w *World) sealSchema() {
	slices.SortFunc(w.fields, func(a, b *field) int { return state.CompareFields(a.Field, b.Field) })
	w.schema = &state.Schema{Version: Version, Systems: w.own.Systems(), Actions: w.seats.actions(), Commands: slices.Sorted(maps.Keys(w.commands))}
	w.frame = state.Frame{Bundle: w.bundle, Schema: w.schema}
	for _, f := range w.fields {
		w.schema.Fields = append(w.schema.Fields, f.Field)
		w.frame.Columns = append(w.frame.Columns, f.column)
	}
	w.digest.watch(w.fields, w.pool)
}

// start brings the world to tick 0, and keeps that for resets.
func (w *World) start() error {
	w.running = w.own
	if err := w.settle(); err != nil {
		return err
	}
	for _, l := range w.systems {
		for _, a := range l.attached {
			if err := a.start(); err != nil {
				return err
			}
		}
	}
	if err := w.runPhase(Start); err != nil {
		return err
	}
	w.initial, w.initialCheck, w.failure = w.Capture(), w.failedCheck, w.failedCheck
	w.mailbox.shut(w.failure != nil)
	return w.rebuild()
}

// asFault gives a failure the code and hint by which it reaches a user.
func asFault(err error) error {
	var failure *state.Failure
	if errors.As(err, &failure) {
		return failure.Fault()
	}
	return err
}

// schedule hands the tasks to the scheduler, in run order.
func (w *World) schedule() {
	w.entities = ecs.NewWorld()
	w.entities.CreateN(w.bundle.Len())
	for _, f := range w.fields {
		if f.Extent == state.PerObject {
			_, err := w.entities.Adopt(f.FullName(), f.column, inRuns(f.Rows))
			w.own.Fail(err)
		}
	}
	w.scheduler = ecs.NewScheduler(w.entities)
	w.scheduler.SetProfiling(w.options.Profile)
	order := func(t *task) int { return (t.stage()*len(w.systems)+slices.Index(w.systems, t.owner))*2 + t.lane() }
	slices.SortStableFunc(w.tasks, func(a, b *task) int { return order(a) - order(b) })
	for i, t := range w.tasks {
		w.running = t.owner
		t.owner.Fail(t.register(i))
	}
	w.schema.RunOrder = w.runOrder()
	w.entities.Seal()
	if w.running, w.structure = w.own, w.entities.Counters(); w.load.faults.Err() == nil {
		w.own.Fail(cmp.Or(w.scheduler.Start(), w.restructured()))
	}
}

// inRuns returns a test for rows that is quick when they are asked for in rising order.
func inRuns(runs state.Runs) func(row int) bool {
	rest := runs
	return func(row int) bool {
		for len(rest) > 0 && int(rest[0][1]) <= row {
			rest = rest[1:]
		}
		return len(rest) > 0 && int(rest[0][0]) <= row
	}
}
