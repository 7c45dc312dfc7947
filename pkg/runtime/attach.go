package runtime

import (
	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/state"
)

// Attached is an entity world of a system's own, for things that come and go.
type Attached struct {
	owner     *Loader
	name      string
	scheduler *ecs.Scheduler
	fields    []*field
}

// Attach makes a scheduler's world part of the scene's state. Each of its
// columns becomes a field "name.column", hashed, captured and checked with the
// rest, and its systems are profiled under this one. The runtime starts the
// scheduler before tick 0 and stops it when the world closes; step it with
// [Attached.Update]. The scheduler's own flags and bound data are no state, so
// leave them as they are once the world has loaded.
func (l *Loader) Attach(name string, scheduler *ecs.Scheduler) *Attached {
	l.beginDeclaration()
	if !validName(name) || name == state.OwnerScene {
		l.misuse("an attached world cannot be named %q", name).hintf("%s; scene is the scene's own", nameRule)
	}
	for _, other := range l.w.attached {
		if other.name == name {
			l.misuse("%s has already attached a world named %s", other.owner.system.Name, name)
		}
	}
	a := &Attached{owner: l, name: name, scheduler: scheduler}
	l.attached, l.w.attached = append(l.attached, a), append(l.w.attached, a)
	scheduler.SetProfiling(l.w.options.Profile)
	l.OnClose(scheduler.Stop)
	return a
}

// Update runs every system of the attached world once, with the scene's step.
func (a *Attached) Update(t *Tick) error {
	t.mustBeWritable(a.fields[0])
	t.Count(a.scheduler.World().Len())
	t.w.updating = a
	err := a.scheduler.Update(t.Dt)
	t.w.updating = nil
	return err
}

// Tick returns the scene's tick, for the attached world's systems to read
// actions and emit events with.
func (a *Attached) Tick() *Tick { return &a.owner.tick }

func (w *World) sealAttached() {
	extents := map[ecs.Role]state.Extent{ecs.PerEntity: state.PerEntity, ecs.PerWorld: state.PerWorld, ecs.Bookkeeping: state.Table}
	for _, a := range w.attached {
		a.scheduler.World().Seal()
		for _, c := range a.scheduler.World().Columns() {
			if c.Column.RowSize() > 0 { // a tag is all in its presence
				f := a.owner.addField(a.name+"."+c.Name, extents[c.Role], c.Column)
				f.World, a.fields = a.name, append(a.fields, f)
			}
		}
	}
}

func (a *Attached) start() error {
	w := a.owner.w
	w.running = a.owner
	if err := a.scheduler.Start(); err != nil {
		return w.systemError(err)
	}
	return w.afterWrite()
}
