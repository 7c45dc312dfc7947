package runtime

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/lsd/lsd/internal/base/codepaths"
	"github.com/lsd/lsd/internal/base/workers"
	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// Options control how a world is played. Only Recorded can change a hash.
type Options struct {
	// Workers is the number of goroutines that share a tick's work; 0 means one for each processor.
	Workers int
	// Profile makes the world time its systems; see [World.Profile].
	Profile bool
	// Plain asks systems not to use SIMD code; see [Loader.Plain].
	Plain bool
	// Backwards runs jobs in reverse order on one goroutine, and gives each object its own span,
	// also in reverse order. It is slow, but exposes code whose result depends on how the work is
	// split.
	Backwards bool
	// Verbatim is for systems that only copy values from elsewhere, as from a log. Their fields may
	// have any names, and a NaN or an infinity is a value like any other.
	Verbatim bool
	// Name identifies this world in the messages of its bus.
	Name string
	// Recorded, if not nil, lists the systems to play and their versions, as a trace stores them.
	// It overrides what the members ask for.
	Recorded []state.System
	// AfterCall, if not nil, is called after each function of a system and each
	// commit of a command, with the name of the system. It may read the world's
	// columns, to learn who changed a value, and must call no method of the world.
	AfterCall func(system string)
}

// loadState is what a world needs only while systems declare themselves.
type loadState struct {
	faults     fault.List
	claims     []*claim
	subsystems []string // as in [state.Schema]
	deferred   []func() // run after every system has finished declaring
}

// Load returns a world at tick 0. Cancelling ctx stops its steps and seeks. A check that already
// fails at tick 0 is reported by [World.Failure], not as an error from Load.
func Load(ctx context.Context, bundle *scene.Bundle, registry Registry, opts Options) (*World, error) {
	systems, err := registry.selectSystems(bundle, opts.Recorded)
	if err != nil {
		return nil, err
	}
	w := &World{
		ctx: ctx, bundle: bundle, options: opts, pool: workers.New(opts.Workers), seen: codepaths.From(ctx),
		load: &loadState{}, capabilities: map[string]any{}, commands: map[string]*command{}, fieldsByName: map[fieldName]*field{},
	}
	w.view = View{Dt: bundle.Rate.Seconds(1), Substeps: bundle.Substeps, w: w}
	w.runtimeLoader = w.newLoader(System{Name: state.OwnerRuntime, Version: Version})
	w.declareCore()
	w.declareCommands()
	w.declareSpawnCommands()
	if err := w.runGuarded(func() error { return w.declare(systems) }); err != nil {
		return nil, errors.Join(asFault(err), w.Close())
	}
	return w, nil
}

// declare runs each system's Load and Prepare functions, resolves what they declared, and starts
// the world.
func (w *World) declare(systems []System) error {
	load := w.load
	for _, s := range systems {
		l := w.newLoader(s)
		w.systems = append(w.systems, l)
		w.running = l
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
	w.running = w.runtimeLoader
	for _, stage := range []func(){w.sealAttached, w.resolveClaims, w.runDeferred, w.sealSchema, w.registerTasks} {
		if err := load.faults.Err(); err != nil {
			return err
		}
		stage()
	}
	w.load = nil
	if load.faults.Err() != nil {
		return load.faults.Err()
	}
	return w.start()
}

func (l *Loader) mayDecline() bool { return len(l.system.Ports) == 0 && !l.declared }

func (w *World) newLoader(s System) *Loader {
	l := &Loader{w: w, system: s}
	l.tick = Tick{View: &w.view, owner: l}
	for i, m := range w.bundle.Members {
		if s.member == m || s.member == nil && m.Program == nil && m.Role == s.Name {
			l.members = append(l.members, m)
			l.memberIndices = append(l.memberIndices, i)
		}
	}
	return l
}

// mustBeLoading returns the state of the load, and panics if the load is over.
func (w *World) mustBeLoading() *loadState {
	if w.load == nil {
		panic("lsd: a system can declare only in its Load and Prepare functions")
	}
	return w.load
}

func (w *World) runDeferred() {
	for _, bind := range w.load.deferred {
		bind()
	}
}

// sealSchema sorts the fields into their final order, and builds the schema.
func (w *World) sealSchema() {
	slices.SortFunc(w.fields, func(a, b *field) int { return state.CompareFields(a.Field, b.Field) })
	w.schema = &state.Schema{Version: Version, Systems: w.runtimeLoader.Systems(), Actions: w.seats.actions(), Commands: slices.Sorted(maps.Keys(w.commands))}
	w.schema.Subsystems = w.load.subsystems
	w.frame = state.Frame{Bundle: w.bundle, Schema: w.schema}
	for _, f := range w.fields {
		w.schema.Fields = append(w.schema.Fields, f.Field)
		w.frame.Columns = append(w.frame.Columns, f.column)
	}
	w.prefabs.listFields(w)
	w.hasher.init(w.fields, w.pool, !w.options.Verbatim)
}

// start brings the world to tick 0, and captures that state for resets.
func (w *World) start() error {
	w.running = w.runtimeLoader
	if err := w.afterWrite(); err != nil {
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
	if err := w.savePrograms(); err != nil {
		return err
	}
	w.initial = w.Frame().Clone()
	w.initialCheck, w.failure = w.failedCheck, w.failedCheck
	w.workQueue.setClosed(w.failure != nil)
	return w.rebuildDerived()
}

// asFault wraps a failure in a fault.Error, which has the code and hint that a user sees.
func asFault(err error) error {
	var failure *state.Failure
	if errors.As(err, &failure) {
		return failure.Fault()
	}
	return err
}

// registerTasks builds the scene's entity world and scheduler, and registers the tasks in run
// order.
func (w *World) registerTasks() {
	w.entities = ecs.NewWorld()
	w.entities.CreateN(w.bundle.Len())
	for _, f := range w.fields {
		if f.Extent == state.PerObject {
			_, err := w.entities.Adopt(f.FullName(), f.column, runsContain(f.Rows))
			w.runtimeLoader.Fail(err)
		}
	}
	w.scheduler = ecs.NewScheduler(w.entities)
	w.scheduler.SetProfiling(w.options.Profile)
	order := func(t *task) int {
		return (t.roundOrder()*len(w.systems)+slices.Index(w.systems, t.owner))*2 + t.nativeOrder()
	}
	slices.SortStableFunc(w.tasks, func(a, b *task) int { return order(a) - order(b) })
	for i, t := range w.tasks {
		w.running = t.owner
		t.owner.Fail(t.register(i))
	}
	w.schema.RunOrder = w.runOrder()
	w.entities.Seal()
	w.running = w.runtimeLoader
	w.loadedCounters = w.entities.Counters()
	if w.load.faults.Err() == nil {
		w.runtimeLoader.Fail(cmp.Or(w.scheduler.Start(), w.checkStructure()))
	}
}

// runsContain returns a membership test for runs. It must be called with rows in ascending order.
func runsContain(runs state.Runs) func(row int) bool {
	rest := runs
	return func(row int) bool {
		for len(rest) > 0 && int(rest[0][1]) <= row {
			rest = rest[1:]
		}
		return len(rest) > 0 && int(rest[0][0]) <= row
	}
}
