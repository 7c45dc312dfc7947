package runtime

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/lsd/lsd/internal/base/codepaths"
	"github.com/lsd/lsd/internal/base/workers"
	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// World is a loaded scene at one tick.
type World struct {
	ctx     context.Context
	bundle  *scene.Bundle
	options Options
	pool    *workers.Pool
	seen    *codepaths.Seen

	// What the systems declared.
	load          *loadState // nil once loaded
	runtimeLoader *Loader    // the runtime, as the owner of its fields and commands
	systems       []*Loader  // in run order
	tasks         []*task    // in run order
	fields        []*field   // in the schema's order
	fieldsByName  map[fieldName]*field
	redirected    []*field // those with a local field
	events        []*field
	attached      []*Attached
	programs      []*Loader
	commands      map[string]*command
	capabilities  map[string]any
	schema        *state.Schema
	lasts         int64
	tagCount      int

	enableHooks         []func(scene.Row)
	teleportHooks       []func(scene.Row)
	beforeTeleportHooks []func(scene.Row, geom.Pose)

	entities       *ecs.World
	loadedCounters ecs.Counters // the counters of entities at the end of the load
	scheduler      *ecs.Scheduler
	core           core
	prefabs        prefabs
	seats          seats
	windows        windows
	hasher         hasher
	restores       int64
	pausedAll      bool
	frame          state.Frame // refers to the live columns

	initial      *state.Frame
	initialCheck *state.Failure // the check that failed at tick 0, if any

	tick              int64
	play              int64 // the play time at that tick
	failure           *state.Failure
	abortErr          error // the error that aborted a step and left the state invalid
	endedErr          error // set from a step in which a program closed until the next restore
	changedExternally bool  // an input or a restore has been applied since tick 0
	closed            bool

	// The call in progress.
	view           View
	updating       *Attached // the attached world that is being updated
	running        *Loader   // nil between calls
	derivedOnly    bool      // only derived fields may be written
	parallel       bool
	restored       bool // a command of this step restored a capture
	resetRequested bool
	failedCheck    *state.Failure
	refusals       []Refusal
	observed       observations
	undo           undoLog

	hostIO
	hashing   Timing
	wakeStart Profile
}

// Bundle returns the scene.
func (w *World) Bundle() *scene.Bundle { return w.bundle }

// Schema returns the world's systems, fields, actions and commands, for reading only.
func (w *World) Schema() *state.Schema { return w.schema }

// Tick returns the number of the last complete tick.
func (w *World) Tick() int64 { return w.tick }

// Micros returns the play time of the last complete tick, in microseconds.
func (w *World) Micros() int64 { return w.bundle.Rate.Micros(w.play) }

// Lasts returns the latest tick that any system gave to [Loader.Lasts].
func (w *World) Lasts() int64 { return w.lasts }

// Failure returns what ended the run, or nil.
func (w *World) Failure() *state.Failure { return w.failure }

// Whole reports whether the state is that of a complete tick. It is false from an aborted step
// until the next restore.
func (w *World) Whole() bool { return w.abortErr == nil }

// Hashes returns the hashes of the current state.
func (w *World) Hashes() state.Hashes {
	if w.options.Profile {
		defer w.hashing.since(time.Now())
	}
	w.hasher.update(w.core.positionField, w.core.rotationField)
	return w.hasher.hashes
}

// Marks returns the 2-byte hashes that [state.Schema.Marks] lists, as of the last call of Hashes or
// Frame. The next such call overwrites them.
func (w *World) Marks() []uint16 { return w.hasher.marks }

// SystemHash returns one hash over all the hashed fields that a system owns.
func (w *World) SystemHash(system string) state.Hash {
	w.Hashes()
	var hashes []uint64
	for _, f := range w.hasher.hashed {
		if f.Owner == system {
			hashes = append(hashes, w.hasher.fieldHashes[f.hashIndex])
		}
	}
	return state.Hash(hashWords(hashes))
}

// HashOf returns what state_hash would be if the world had only the hashed
// fields at these indices of its schema, in this order.
func (w *World) HashOf(fields []int) state.Hash {
	w.Hashes()
	words := w.hasher.chosenHashes[:0]
	for _, i := range fields {
		if f := w.fields[i]; f.Class == state.Hashed {
			words = append(words, w.hasher.fieldHashes[f.hashIndex])
		}
	}
	w.hasher.chosenHashes = words
	return state.Hash(hashWords(words))
}

// Restores counts the calls of [World.Restore] and [World.SeekTo] that the world has
// taken. No recording can follow one, so a recorder watches this number.
func (w *World) Restores() int64 { return w.restores }

// Frame returns the current state without copying it. It is for reading only, and is valid until
// the world next changes.
func (w *World) Frame() *state.Frame {
	w.frame.Tick, w.frame.Hashes = w.tick, w.Hashes()
	return &w.frame
}

// Close publishes for the last time, and closes the systems in reverse load order. Calling it again
// does nothing.
func (w *World) Close() error {
	if w.closed {
		return nil
	}
	var errs []error
	if w.initial != nil {
		if err := w.checkIdle(); err != nil {
			return err
		}
		errs = append(errs, w.runGuarded(func() error { return w.runPublishHooks(true) }))
	}
	w.closed = true
	w.workQueue.setClosed(true)
	if w.scheduler != nil {
		errs = append(errs, w.runGuarded(w.scheduler.Stop))
	}
	for _, l := range slices.Backward(w.systems) {
		for _, closer := range slices.Backward(l.closers) {
			errs = append(errs, w.runGuarded(func() error {
				w.running, w.derivedOnly = l, true
				return closer()
			}))
		}
	}
	for i, err := range errs {
		errs[i] = outsideStepError(err)
	}
	return errors.Join(errs...)
}

// checkIdle returns an error if the world is closed or in the middle of a call.
func (w *World) checkIdle() error {
	switch {
	case w.closed:
		return fault.New(fault.Usage, "the world is closed")
	case w.running != nil:
		return fault.New(fault.Usage, "the world cannot be changed from one of its own callbacks: %w", ecs.ErrBusy)
	}
	return nil
}

// runGuarded runs code that calls systems, and turns a panic into a failure.
func (w *World) runGuarded(fn func() error) (err error) {
	w.running = w.runtimeLoader
	defer w.endCall(&err)
	return fn()
}

// endCall clears the state of the call in progress, and turns a panic into a failure in *err. It
// must be deferred.
func (w *World) endCall(err *error) {
	if value := recover(); value != nil {
		stack := debug.Stack()
		if p, ok := value.(*workers.Panic); ok {
			value, stack = p.Value, p.Stack
		}
		failure := w.newFailure(state.Panicked, fmt.Sprint(value))
		failure.Stack = string(stack)
		if a := w.updating; a != nil && a.scheduler.Updating() != "" {
			failure.Nested = a.name + "." + a.scheduler.Updating()
		}
		*err = failure
	}
	w.running, w.updating, w.derivedOnly, w.parallel = nil, nil, false, false
}

func (w *World) newFailure(kind state.FailureKind, message string) *state.Failure {
	return &state.Failure{Kind: kind, Tick: w.view.Tick, System: w.running.system.Name, Message: message}
}

// systemError turns an error of the running system into a failure. A cancellation is returned
// unchanged.
func (w *World) systemError(err error) error {
	if w.cancelled(err) {
		return err
	}
	return w.newFailure(state.Errored, err.Error())
}

func (w *World) cancelled(err error) bool {
	return err != nil && w.ctx.Err() != nil && errors.Is(err, w.ctx.Err())
}

// afterWrite runs after each task and commit. It leaves a consistent world for the next one, and
// checks for NaNs and infinities right away, so that they are blamed on the system that wrote them.
func (w *World) afterWrite() error {
	for _, a := range w.running.attached {
		a.scheduler.World().Flush()
	}
	w.syncAlive()
	if w.options.AfterCall != nil {
		w.options.AfterCall(w.running.system.Name)
	}
	f := w.hasher.check()
	if f == nil {
		return nil
	}
	row, part, _ := f.scanner.Find(f.column.Bytes())
	failure := w.newFailure(state.NotFinite, "infinite")
	if value := (RawField{f}).Value(row).Float(part); math.IsNaN(value) {
		failure.Message = "NaN"
	}
	failure.Name = f.Name
	if w.running == w.runtimeLoader && f.Owner != state.OwnerScene {
		failure.System = f.Owner // the bad value is the field's initial value
	}
	switch f.Extent {
	case state.PerObject:
		failure.Member, failure.OID = w.bundle.MemberOf(scene.Row(row)).ID, w.bundle.OID(scene.Row(row))
	case state.PerEntity:
		failure.Member, failure.OID = f.World, "#"+strconv.Itoa(row)
	case state.Table:
		if key := slices.IndexFunc(f.Layout, func(p ecs.Part) bool { return p.Name == f.Key }); f.Key != "" && key >= 0 {
			id := RawField{f}.Value(row).Slice(key, key+1)
			id.Layout = ecs.Layout{{Kind: id.Layout[0].Kind}}
			failure.Member, failure.OID = f.Name, "#"+strings.Trim(id.String(), `"`)
			failure.Name, _, _ = strings.Cut(f.Layout[part].Name, ".")
		}
	default:
	}
	return failure
}
