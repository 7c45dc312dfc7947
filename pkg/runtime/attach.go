package runtime

import (
	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/state"
)

// Attached is an ECS world that a system owns, for entities that are created and destroyed during
// play.
type Attached struct {
	owner     *Loader
	name      string
	scheduler *ecs.Scheduler
	fields    []*field
}

// Attach makes a scheduler's world part of the scene's state. Each of its columns becomes a field
// "name.column", which is hashed, captured and checked like any other. Its systems are profiled
// under this system.
//
// The runtime starts the scheduler before tick 0 and stops it when the world closes. Step it with
// [Attached.Update]. The scheduler's own flags and bound data are not captured, so do not change
// them once the world has loaded.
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
	l.attached = append(l.attached, a)
	l.w.attached = append(l.w.attached, a)
	scheduler.SetProfiling(l.w.options.Profile)
	l.OnClose(scheduler.Stop)
	return a
}

// Update runs every system of the attached world once, with the scene's time step.
func (a *Attached) Update(t *Tick) error {
	t.mustBeWritable(a.fields[0])
	t.Count(a.scheduler.World().Len())
	t.w.updating = a
	err := a.scheduler.Update(t.Dt)
	t.w.updating = nil
	return err
}

// Tick returns the owning system's [Tick], through which the attached world's systems read actions
// and emit events.
func (a *Attached) Tick() *Tick { return &a.owner.tick }

// sealAttached fixes the components of each attached world, and declares its columns as fields.
func (w *World) sealAttached() {
	extents := map[ecs.Role]state.Extent{ecs.PerEntity: state.PerEntity, ecs.PerWorld: state.PerWorld, ecs.Bookkeeping: state.Table}
	for _, a := range w.attached {
		a.scheduler.World().Seal()
		for _, c := range a.scheduler.World().Columns() {
			if c.Column.RowSize() > 0 { // a tag component has no data, only a presence column
				f := a.owner.addField(a.name+"."+c.Name, extents[c.Role], c.Column)
				f.World = a.name
				a.fields = append(a.fields, f)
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
