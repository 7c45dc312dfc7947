package runtime

import (
	"context"
	"iter"

	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// View gives a system read access to the world during one call. Do not modify its fields.
type View struct {
	// Tick is the tick that the step is computing. It keeps counting across a reset, so state
	// should not depend on it.
	Tick int64
	// Play is the play time at the end of the step, in ticks.
	Play int64
	// From is the play time at the start of the step. It is normally Play − 1. It may be earlier in
	// a pure seek, and equals Play at tick 0 and during a pause.
	From     int64
	Dt       float64 // the length of a tick in seconds
	Substeps int

	w *World
}

// Reader is anything that can read the world: a [View], a [Tick] or a [Span].
type Reader interface{ reader() *View }

func (v *View) reader() *View { return v }

// Bundle returns the scene, which names objects and members.
func (v *View) Bundle() *scene.Bundle { return v.w.bundle }

// Context is cancelled when the run is. A long step may return its error.
func (v *View) Context() context.Context { return v.w.ctx }

// Time returns the play time at the end of the step, in seconds.
func (v *View) Time() float64 { return v.w.bundle.Rate.Seconds(v.Play) }

// Micros returns [View.Time] in whole microseconds.
func (v *View) Micros() int64 { return v.w.bundle.Rate.Micros(v.Play) }

// Nanos returns [View.Time] in whole nanoseconds. It saturates after 292 years.
func (v *View) Nanos() int64 { return v.w.bundle.Rate.Nanos(v.Play) }

// Positions returns every object's position in the world, for reading only.
func (v *View) Positions() []geom.Vec3 { return v.w.core.position.Read() }

// Rotations returns every object's rotation in the world, for reading only.
func (v *View) Rotations() []geom.Quat { return v.w.core.rotation.Read() }

// Enabled reports whether an object is switched on, inside its window or not.
func (v *View) Enabled(row scene.Row) bool { return v.w.core.enabled.Read()[row] }

// Alive reports whether an object is enabled and inside its member's window.
func (v *View) Alive(row scene.Row) bool { return v.w.core.alive.Read()[row] }

// Active reports whether a member is inside its window, at the tick that [Phase] describes. A nil
// member, as in a set from [Select], is always active.
func (v *View) Active(m *scene.Member) bool {
	return m == nil || !m.Window.Start.IsSet() && !m.Window.End.IsSet() || m.Window.Ticks(v.w.bundle.Rate).Contains(v.w.windows.at)
}

// Paused reports whether the whole world is paused.
func (v *View) Paused() bool { return v.w.pausedAll }

// Samples returns this step's samples, in order. Reading does not consume them: every system sees
// the same ones.
func (v *View) Samples() []state.Sample { return v.w.seats.samples }

// Seat yields each of a seat's actions as it was latched for this step.
func (v *View) Seat(seat int) iter.Seq[ActionState] {
	return func(yield func(ActionState) bool) {
		for _, a := range v.w.seats.all {
			if a.Seat == seat && !yield(a.ActionState) {
				return
			}
		}
	}
}

// Tick gives a system write access to the world during one call. It cannot write from inside
// parallel jobs.
type Tick struct {
	*View
	owner   *Loader
	counted int
}

// mustBeWritable panics unless the field may be written now.
func (t *Tick) mustBeWritable(f *field) {
	if t.w.parallel {
		panic("lsd: " + f.FullName() + " is written through a Tick inside the parallel part; write through the span, or take the slice before")
	}
	t.w.mustBeWritable(f)
}

func (w *World) mustBeWritable(f *field) {
	if w.running == nil {
		panic("lsd: " + f.FullName() + " is written outside a step; send a command, so that the change is recorded")
	}
	if w.derivedOnly && f.Saved() {
		panic("lsd: " + f.FullName() + " is state, and only derived fields may be written here")
	}
}

// Count adds to the entities that the profile shows for this call.
func (t *Tick) Count(entities int) { t.counted += entities }

// Parallel calls job(i) for each i in [0, jobs), on all workers, and waits for them. To stay
// deterministic, split work by data and never by worker count, and let no two jobs touch the same
// memory. Get writable slices before the call.
func (t *Tick) Parallel(jobs int, job func(int)) { t.w.inParallel(jobs, job) }

func (w *World) inParallel(jobs int, job func(int)) {
	if w.parallel {
		panic("lsd: Parallel is called inside the parallel part")
	}
	w.parallel = true
	defer func() { w.parallel = false }()
	if jobs > 1 {
		w.seen.Jobs.Store(true)
	}
	if !w.options.Backwards {
		w.pool.Run(jobs, job)
		return
	}
	for i := jobs - 1; i >= 0; i-- {
		job(i)
	}
}

// Enable switches an object on. It needs no claim. An object of a free copy stays off: only [Tick.Spawn] starts it.
func (t *Tick) Enable(row scene.Row) { t.setEnabled(row, !t.w.prefabs.isFree(row)) }

// Disable switches an object off. It needs no claim.
func (t *Tick) Disable(row scene.Row) { t.setEnabled(row, false) }

func (t *Tick) setEnabled(row scene.Row, on bool) {
	t.mustBeWritable(t.w.core.enabledField)
	enabled := redirectedAt[bool](t.w.core.enabledField, row)
	wasOn := *enabled
	*enabled = on
	t.w.observed.toggledEnabled = true
	t.w.refreshAlive(int(row), int(row)+1)
	if on && !wasOn {
		for _, hook := range t.w.enableHooks {
			hook(row)
		}
	}
}

// OnEnable registers fn to run whenever a [Tick] or a command has switched on an object that was off.
// It is how a system learns of one that was disabled and enabled again between two of its steps.
// The rules of [Loader.OnTeleport] apply.
func (l *Loader) OnEnable(fn func(t *Tick, row scene.Row)) {
	l.beginDeclaration()
	l.w.enableHooks = append(l.w.enableHooks, func(row scene.Row) { fn(&l.tick, row) })
}

// Teleport sets an object's pose, and needs no claim. If the object has a parent, the pose is
// local, as an authored one is. A zero quaternion keeps the current rotation.
func (t *Tick) Teleport(row scene.Row, to geom.Pose) {
	c := &t.w.core
	t.mustBeWritable(c.positionField)
	turns := to.Rotation != geom.Quat{}
	if turns {
		to.Rotation = to.Rotation.Canonical()
	} else {
		to.Rotation = dense[geom.Quat](c.rotationField.target(row)).Read()[row]
	}
	for _, hook := range t.w.beforeTeleportHooks {
		hook(row, to)
	}
	*redirectedAt[geom.Vec3](c.positionField, row) = to.Position
	if turns {
		*redirectedAt[geom.Quat](c.rotationField, row) = to.Rotation
	}
	for _, hook := range t.w.teleportHooks {
		hook(row)
	}
}

// OnTeleport registers fn to run at the end of every [Tick.Teleport], by any system or command. It
// also runs while this system is paused or outside its window. A capture may be taken before the
// system next runs, so fn must store what it learns in a declared field.
func (l *Loader) OnTeleport(fn func(t *Tick, row scene.Row)) {
	l.beginDeclaration()
	l.w.teleportHooks = append(l.w.teleportHooks, func(row scene.Row) { fn(&l.tick, row) })
}

// BeforeTeleport is like [Loader.OnTeleport], but fn runs while the object still has its old pose,
// and is given the new one. It may teleport other objects, and then runs for those too.
func (l *Loader) BeforeTeleport(fn func(t *Tick, row scene.Row, to geom.Pose)) {
	l.beginDeclaration()
	l.w.beforeTeleportHooks = append(l.w.beforeTeleportHooks, func(row scene.Row, to geom.Pose) { fn(&l.tick, row, to) })
}

// RestoreAuthored resets an object's pose, scale, colour and enabled flag to the values in its
// table. Systems' own fields are not changed.
func (t *Tick) RestoreAuthored(row scene.Row) {
	o := t.w.bundle.Object(row)
	t.Teleport(row, geom.Pose{Position: o.Position, Rotation: o.Rotation})
	*redirectedAt[geom.Vec3](t.w.core.scaleField, row) = o.Scale
	*redirectedAt[scene.Color](t.w.core.colorField, row) = o.Color
	t.setEnabled(row, o.Enabled)
}

// RequestReset restarts play at the end of this step. The seats keep their values and edges, pauses
// stay in effect, and the tick number keeps counting.
func (t *Tick) RequestReset() {
	t.mustBeWritable(t.w.core.clockField)
	t.w.resetRequested = true
}

// FailCheck ends the run with a failed check, rather than an error, once this tick is complete. row
// is the object at fault, or [scene.NoRow]. Only the first check to fail in a tick is reported.
func (t *Tick) FailCheck(name string, row scene.Row) { t.FailCheckWith(name, row, "") }

// FailCheckWith is like [Tick.FailCheck], with a message for the report.
func (t *Tick) FailCheckWith(name string, row scene.Row, message string) {
	w := t.w
	t.mustBeWritable(w.core.clockField)
	if w.failedCheck == nil {
		w.failedCheck = w.checkFailure(t.owner, name, row)
		w.failedCheck.Message = message
	}
}
