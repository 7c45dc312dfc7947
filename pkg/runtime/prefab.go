package runtime

import (
	"slices"

	"github.com/lsd/lsd/internal/base/flags"
	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// FreeCopy is whether an object belongs to a prefab's copy that is free: it has not been spawned,
// or has been despawned. Such an object is never alive. Only a scene with a prefab has the field,
// and nothing may claim it.
func FreeCopy() Property[bool] { return Property[bool]{state.OwnerScene, "free_copy"} }

// prefabs is what a world needs to spawn copies. It is empty in a scene that has no prefab.
// Which copies are free is in a field, and nothing here changes after tick 0.
type prefabs struct {
	all     []prefab
	copyAt  []*scene.Copy // by row; nil for an object of no prefab
	free    ecs.Dense[bool]
	spawned *Event[struct{}]

	fields     []*field // the per-object fields that a spawn gives their authored values
	velocities []*field // those of them that are named velocity
	spins      []*field // and angular_velocity

	// spawnedAtStart has the authored rows of the copies that were spawned in Start, by their roots.
	// Those of any other copy are in the capture of tick 0.
	spawnedAtStart map[scene.Row][]byte

	beforeHooks, afterHooks, despawnHooks []func(objects []scene.Row)
}

type prefab struct {
	member *scene.Member
	roots  state.Runs // a copy with a higher number has a later root
}

type spawnPayload struct {
	Prefab   string               `lsd:"prefab,required" label:"The id of a member that has copies"`
	Position scene.Opt[geom.Vec3] `lsd:"position" unit:"m"`
	Rotation scene.Opt[geom.Quat] `lsd:"rotation"`
	Velocity scene.Opt[geom.Vec3] `lsd:"velocity" unit:"m/s"`
}

// declarePrefabs declares the field and the event of a scene that has prefabs. objects is their owner.
func (w *World) declarePrefabs(objects *Loader) {
	p := &w.prefabs
	var rows state.Runs
	for _, m := range w.bundle.Members {
		copies := m.Copies()
		if copies == nil {
			continue
		}
		if p.copyAt == nil {
			p.copyAt = make([]*scene.Copy, w.bundle.Len())
		}
		var roots state.Runs
		for k := range copies {
			roots = roots.With(copies[k].Root)
			for _, row := range copies[k].Objects {
				p.copyAt[row] = &copies[k]
			}
		}
		for row, end := m.Rows(); row < end; row++ {
			rows = rows.With(row)
		}
		p.all = append(p.all, prefab{m, roots})
	}
	if p.all == nil {
		return
	}
	free := newField[bool](objects, FreeCopy().Name, state.PerObject, w.bundle.Len())
	free.Rows, p.free = rows, dense[bool](free)
	for row := range rows.All() {
		*p.free.At(int(row)) = true
	}
	p.spawned = NewEvent[struct{}](objects, "spawned")
	p.spawnedAtStart = map[scene.Row][]byte{}
}

// listFields finds the fields that a spawn writes, once all are declared.
func (p *prefabs) listFields(w *World) {
	for _, f := range w.fields {
		if f.Extent != state.PerObject || !f.Saved() || f.column == w.core.alive.Column || f.column == p.free.Column {
			continue
		}
		p.fields = append(p.fields, f)
		switch {
		case !layoutMatches[geom.Vec3](f.Layout):
		case f.Name == "velocity":
			p.velocities = append(p.velocities, f)
		case f.Name == "angular_velocity":
			p.spins = append(p.spins, f)
		}
	}
}

// declareSpawnCommands declares spawn and despawn, in a scene that has prefabs.
func (w *World) declareSpawnCommands() {
	if w.prefabs.all == nil {
		return
	}
	Command(w.runtimeLoader, "spawn", func(_ *View, payload spawnPayload) (Commit, error) {
		from, err := w.prefabs.find(payload.Prefab)
		if err != nil {
			return nil, err
		}
		if w.prefabs.lowestFree(from) == nil {
			return nil, fault.New(fault.Run, "all %d copies of %s are in play", len(from.member.Copies()), payload.Prefab).
				Hintf("despawn one first, or give the member more copies")
		}
		return func(t *Tick) error {
			t.Spawn(payload.Prefab, Placement{ifSet(payload.Position), ifSet(payload.Rotation), ifSet(payload.Velocity)})
			return nil
		}, nil
	})
	Command(w.runtimeLoader, "despawn", func(_ *View, payload objectPayload) (Commit, error) {
		switch name := w.bundle.Ref(payload.Object); {
		case w.prefabs.copyAt[payload.Object] == nil:
			return nil, fault.New(fault.Usage, "%q is no copy of a prefab", name).Hintf("disable switches any object off")
		case w.prefabs.isFree(payload.Object):
			return nil, fault.New(fault.Run, "%q is free already", name).Hintf("one despawn frees all the objects of a copy")
		}
		return func(t *Tick) error {
			t.Despawn(payload.Object)
			return nil
		}, nil
	})
}

func ifSet[T any](cell scene.Opt[T]) *T {
	if !cell.Set {
		return nil
	}
	return &cell.Value
}

// find returns the prefab whose member has an id.
func (p *prefabs) find(id string) (*prefab, error) {
	if i := slices.IndexFunc(p.all, func(one prefab) bool { return one.member.ID == id }); i >= 0 {
		return &p.all[i], nil
	}
	var ids []string
	for _, one := range p.all {
		ids = append(ids, one.member.ID)
	}
	return nil, fault.New(fault.Usage, "there is no prefab %q", id).Hintf("a prefab is named by the id of a scene member that has params: {copies: N}").Suggest(id, ids)
}

// lowestFree returns the free copy with the lowest number, or nil.
func (p *prefabs) lowestFree(from *prefab) *scene.Copy {
	for _, run := range from.roots {
		if row := run[0] + scene.Row(flags.Index(p.free.Read()[run[0]:run[1]], true)); row < run[1] {
			return p.copyAt[row]
		}
	}
	return nil
}

func (p *prefabs) isFree(row scene.Row) bool { return p.all != nil && p.free.Read()[row] }
