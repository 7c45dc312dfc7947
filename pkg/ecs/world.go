package ecs

// World holds entities, their components, and resources.
type World struct {
	// reuses holds each slot's generation minus one. So a new, zeroed slot has generation 1, and the zero
	// Entity matches no slot.
	reuses   Dense[uint32]
	alive    bitset
	counters Dense[Counters]

	columns    []NamedColumn
	components []*component
	resources  []NamedColumn
	queries    []*Query
	sealed     bool

	// These index the columns and the queries, of which a scene may have tens of thousands.
	takenNames     map[string]bool
	columnNames    map[*Column]string
	queriesByFirst map[*component][]*Query // by the first component that they require, or nil

	slots    int
	nextFree int // every slot below it is alive or reserved

	callbacks  int // how many scheduler calls are under way
	iterations int // how many query iterations are under way
	deferred   changeQueue
}

// Counters counts the structural changes that a world has applied. They are
// part of its state. Destroying an entity also removes each of its components.
type Counters struct {
	Created   int64 `json:"created"`
	Destroyed int64 `json:"destroyed"`
	Added     int64 `json:"added"`
	Removed   int64 `json:"removed"`
}

// NewWorld returns a world with nothing in it.
func NewWorld() *World {
	counters, err := NewDense[Counters](1)
	if err != nil {
		panic(err) // Counters is plain data
	}
	w := &World{reuses: newScalarColumn[uint32](Uint32, 0), alive: newBitset(0), counters: counters}
	w.takenNames, w.columnNames = map[string]bool{}, map[*Column]string{}
	w.queriesByFirst = map[*component][]*Query{}
	w.addColumns([]NamedColumn{
		{Name: reusesColumn, Column: w.reuses.Column, Role: Bookkeeping},
		{Name: aliveColumn, Column: w.alive.words.Column, Role: Bookkeeping},
		{Name: countersColumn, Column: w.counters.Column, Role: Bookkeeping},
	}...)
	return w
}

// Len returns the number of living entities.
func (w *World) Len() int { return w.alive.count }

// Slots returns the number of rows of every component: the most entities that
// have been alive at once.
func (w *World) Slots() int { return w.slots }

// Seal forbids registering more components and resources, so that [World.Columns] no longer changes.
// Entities and queries can still be created.
func (w *World) Seal() { w.sealed = true }

func (w *World) resize(slots int) {
	w.slots = slots
	w.reuses.Resize(slots)
	w.alive.words.Resize(wordsFor(slots))
	for _, c := range w.components {
		c.column.Resize(slots)
		c.present.words.Resize(wordsFor(slots))
	}
}

// Counters returns how many structural changes the world has applied.
func (w *World) Counters() Counters { return w.counters.Read()[0] }
