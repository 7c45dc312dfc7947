package ecs

import (
	"fmt"
	"iter"
	"math"
)

// MaxEntities is how many entities a world can hold at once. It is chosen so that an index fits an int
// on every platform. Creating more panics.
const MaxEntities = math.MaxInt32 - BlockRows

// Entity names one entity. It is plain data, so components may hold it. The
// zero Entity is never alive.
type Entity struct {
	// Index is the entity's row in every component. It is used again after the
	// entity is destroyed.
	Index uint32 `json:"index"`
	// Generation distinguishes the entities that have had the same index. It starts
	// at 1, and wraps around to 1 after 2³²−1.
	Generation uint32 `json:"generation"`
}

// Alive reports whether e exists. A deferred change does not show until it is applied.
func (w *World) Alive(e Entity) bool {
	return w.isCurrent(e) && w.alive.has(int(e.Index))
}

// At returns the entity that lives at an index, or the zero Entity.
func (w *World) At(index int) Entity {
	if index < 0 || index >= w.slots || !w.alive.has(index) {
		return Entity{}
	}
	return w.entity(index)
}

// Create returns a new entity, at the lowest free index. If the creation is
// deferred, the entity can already be stored, given components and destroyed.
func (w *World) Create() Entity {
	var e Entity
	if w.hasFreeSlot() {
		e = w.reserveFree()
	} else {
		e = Entity{Index: uint32(w.reserveNew(1).Lo), Generation: 1}
	}
	w.flushUnlessDeferring()
	return e
}

// CreateN creates the same n entities as n calls of [World.Create], and panics if n is negative. The
// entities are created at once. The returned iterator only lists them, and can be used any number of
// times.
func (w *World) CreateN(n int) iter.Seq[Entity] {
	w.checkCapacity(n)
	var reused []Entity
	for len(reused) < n && w.hasFreeSlot() {
		reused = append(reused, w.reserveFree())
	}
	fresh := w.reserveNew(n - len(reused))
	w.flushUnlessDeferring()
	return func(yield func(Entity) bool) {
		for _, e := range reused {
			if !yield(e) {
				return
			}
		}
		for i := fresh.Lo; i < fresh.Hi; i++ {
			if !yield(Entity{Index: uint32(i), Generation: 1}) {
				return
			}
		}
	}
}

// Destroy removes e and its components. It reports false, and does nothing, if
// e is neither alive nor about to be created.
func (w *World) Destroy(e Entity) bool {
	return w.submit(change{op: destroy, entity: e}, nil)
}

// DestroyBatch destroys each of the entities.
func (w *World) DestroyBatch(entities iter.Seq[Entity]) {
	for e := range entities {
		w.Destroy(e)
	}
}

func (w *World) entity(index int) Entity {
	return Entity{Index: uint32(index), Generation: w.reuses.Read()[index] + 1}
}

func (w *World) isCurrent(e Entity) bool {
	return uint(e.Index) < uint(w.slots) && w.entity(int(e.Index)) == e
}

// exists reports whether e is alive, or is reserved by a deferred creation.
func (w *World) exists(e Entity) bool {
	if uint(e.Index) >= uint(w.slots) {
		return e.Generation == 1 && uint(e.Index) < uint(w.usedSlots())
	}
	return w.isCurrent(e) && (int(e.Index) < w.nextFree || w.alive.has(int(e.Index)))
}

func (w *World) usedSlots() int { return w.alive.count + w.deferred.reserved }

func (w *World) hasFreeSlot() bool { return w.usedSlots() < w.slots }

func (w *World) checkCapacity(n int) {
	if n < 0 || n > MaxEntities-w.usedSlots() {
		panic(fmt.Sprintf("ecs: cannot create %d entities beside %d; a world holds 0 to %d", n, w.usedSlots(), MaxEntities))
	}
}

func (w *World) reserveFree() Entity {
	i := w.alive.nextAbsent(w.nextFree)
	w.nextFree = i + 1
	w.deferred.reserve(Run{i, i + 1})
	return w.entity(i)
}

// reserveNew reserves n new slots at the end. Unless n is 0, there must be no free slot.
func (w *World) reserveNew(n int) Run {
	if n == 0 {
		return Run{}
	}
	w.checkCapacity(n)
	run := Run{w.usedSlots(), w.usedSlots() + n}
	w.deferred.reserve(run)
	return run
}

func (w *World) destroy(index int) {
	for _, c := range w.components {
		c.remove(index)
	}
	if index < w.nextFree || w.alive.count == w.slots {
		w.nextFree = index
	}
	w.alive.remove(index)
	reuses := w.reuses.At(index)
	*reuses = (*reuses + 1) % math.MaxUint32
	w.counters.At(0).Destroyed++
}
