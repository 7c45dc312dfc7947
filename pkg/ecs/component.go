package ecs

import (
	"fmt"
	"iter"
	"unsafe"
)

// ComponentID identifies a component within its world. Ids count from 1, in
// the order of registration.
type ComponentID uint32

type component struct {
	world   *World
	id      ComponentID
	name    string
	column  *Column
	present bitset
	adopted bool
}

func (c *component) add(index int, value []byte) {
	copy(c.column.WriteBytes(index, index+1), value)
	if !c.present.has(index) {
		c.present.insert(index, index+1)
		c.world.counters.At(0).Added++
	}
}

func (c *component) remove(index int) {
	if c.present.has(index) {
		clear(c.column.WriteBytes(index, index+1))
		c.present.remove(index)
		c.world.counters.At(0).Removed++
	}
}

// Component is a handle on one component of one world, cheap to copy. The slices and pointers that it
// returns are valid until the next structural change is applied. Request them again in each update,
// because the request is what stamps the rows as changed.
type Component[T any] struct{ c *component }

// ID returns the component's id.
func (c Component[T]) ID() ComponentID { return c.c.id }

// Name returns the name that the component was registered under.
func (c Component[T]) Name() string { return c.c.name }

// Len returns the number of entities that have the component.
func (c Component[T]) Len() int { return c.c.present.count }

// Dense returns the column, with a row for each entity slot. The caller must
// neither resize it nor write a row whose entity lacks the component.
func (c Component[T]) Dense() Dense[T] { return Dense[T]{c.c.column} }

// Add gives e the component, or replaces its value. It reports false, and does
// nothing, if e is neither alive nor about to be created.
func (c Component[T]) Add(e Entity, value T) bool {
	row := unsafe.Slice((*byte)(unsafe.Pointer(&value)), unsafe.Sizeof(value))
	return c.c.world.submit(change{op: add, entity: e, component: c.c}, row)
}

// AddBatch adds the same value to each of the entities.
func (c Component[T]) AddBatch(entities iter.Seq[Entity], value T) {
	for e := range entities {
		c.Add(e, value)
	}
}

// Remove takes the component from e, if it has it. It reports false if e is
// neither alive nor about to be created.
func (c Component[T]) Remove(e Entity) bool {
	return c.c.world.submit(change{op: remove, entity: e, component: c.c}, nil)
}

// RemoveBatch removes the component from each of the entities.
func (c Component[T]) RemoveBatch(entities iter.Seq[Entity]) {
	for e := range entities {
		c.Remove(e)
	}
}

// Has reports whether e is alive and has the component.
func (c Component[T]) Has(e Entity) bool {
	return c.c.world.isCurrent(e) && c.c.present.has(int(e.Index))
}

// Get returns e's value, and whether it has one.
func (c Component[T]) Get(e Entity) (value T, ok bool) {
	if !c.Has(e) {
		return value, false
	}
	return c.Dense().Read()[e.Index], true
}

// Write stamps e's value and returns it for writing, or nil if it has none.
func (c Component[T]) Write(e Entity) *T {
	if !c.Has(e) {
		return nil
	}
	return c.Dense().At(int(e.Index))
}

// ReadRun returns the values of a run, without a copy, for reading only. An
// entity that lacks the component reads as zero.
func (c Component[T]) ReadRun(run Run) []T {
	return c.Dense().Read()[run.Lo:run.Hi:run.Hi]
}

// WriteRun stamps the values of a run and returns them for writing. It panics
// unless every entity of the run has the component.
func (c Component[T]) WriteRun(run Run) []T {
	if !c.c.present.hasAll(run.Lo, run.Hi) {
		panic(fmt.Sprintf("ecs: not every entity in [%d, %d) has %q; require it in the query", run.Lo, run.Hi, c.c.name))
	}
	return c.Dense().Write(run.Lo, run.Hi)
}
