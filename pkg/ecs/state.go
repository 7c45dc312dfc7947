package ecs

import (
	"fmt"
	"math"
	"slices"

	"github.com/lsd/lsd/pkg/fault"
)

// Role says what the rows of a world's column stand for.
type Role string

// The roles of a column.
const (
	PerEntity   Role = "per_entity"  // a component's values, a row for each entity slot
	PerWorld    Role = "per_world"   // a resource, in one row
	Bookkeeping Role = "bookkeeping" // which entities exist and what they have
)

const (
	reusesColumn   = "entity:reuses"
	aliveColumn    = "entity:alive"
	countersColumn = "entity:counters"
	presentSuffix  = ":present"
)

// NamedColumn is one part of a world's state.
type NamedColumn struct {
	// Name is unique in the world. The values of a component or a resource have
	// its name.
	Name   string
	Column *Column
	Role   Role
}

// Columns returns all the state of the world, apart from deferred changes:
// three columns about entities, and then those of each component and resource
// in the order of registration. A column is the same object for the world's life.
func (w *World) Columns() []NamedColumn { return slices.Clone(w.columns) }

// Reindex must be called after the world's columns have been overwritten through [Column.Load]. It
// drops deferred changes, validates the bytes and rebuilds the caches. The world then behaves exactly
// like the one that the bytes came from.
//
// If the bytes are not a valid world, it returns a [fault.Trace] error and zeroes every column, at the
// length that it had before. The world is then empty, safe to use, and can be loaded again.
func (w *World) Reindex() error {
	if w.iterations > 0 {
		return fault.New(fault.Usage, "cannot reindex the world: %w", ErrBusy)
	}
	w.deferred.reset()
	w.nextFree = 0
	err := w.validate()
	if err == nil {
		w.resize(w.reuses.Len()) // a tag's column has no bytes, so Load cannot set its length
	} else {
		w.zeroAll()
	}
	w.alive.recount()
	for _, c := range w.components {
		c.present.recount()
	}
	return err
}

func (w *World) zeroAll() {
	slots := w.slots
	for _, c := range w.columns {
		c.Column.Resize(0)
	}
	w.resize(slots)
	w.counters.Resize(1)
	for _, r := range w.resources {
		r.Column.Resize(1)
	}
}

func (w *World) validate() error {
	if err := w.validateEntities(); err != nil {
		return err
	}
	for _, c := range w.components {
		if err := w.validateComponent(c); err != nil {
			return err
		}
	}
	for _, r := range w.resources {
		if err := validateRows(r.Name, r.Column, 1); err != nil {
			return err
		}
	}
	return nil
}

func (w *World) validateEntities() error {
	slots := w.reuses.Len()
	if slots > MaxEntities {
		return corruptionError(reusesColumn, "%d rows, and a world holds at most %d", slots, MaxEntities)
	}
	if i := slices.Index(w.reuses.Read(), math.MaxUint32); i >= 0 {
		return corruptionError(reusesColumn, "slot %d has generation 0", i)
	}
	if err := validateRows(aliveColumn, w.alive.words.Column, wordsFor(slots)); err != nil {
		return err
	}
	if tail := slots % wordBits; tail != 0 && w.alive.words.Read()[slots/wordBits]>>tail != 0 {
		return corruptionError(aliveColumn, "an entity is alive beyond the %d slots", slots)
	}
	if err := validateRows(countersColumn, w.counters.Column, 1); err != nil {
		return err
	}
	w.alive.recount()
	if n := w.counters.Read()[0]; n.Created-n.Destroyed != int64(w.alive.count) {
		return corruptionError(countersColumn, "%d entities created and %d destroyed, but %d alive", n.Created, n.Destroyed, w.alive.count)
	}
	return nil
}

func (w *World) validateComponent(c *component) error {
	slots := w.reuses.Len()
	if err := validateRows(c.name+presentSuffix, c.present.words.Column, wordsFor(slots)); err != nil {
		return err
	}
	alive := w.alive.words.Read()
	for i, word := range c.present.words.Read() {
		if word&^alive[i] != 0 {
			return corruptionError(c.name+presentSuffix, "an entity that is not alive has the component")
		}
	}
	if err := validateRows(c.name, c.column, slots); err != nil {
		return err
	}
	size := c.column.size
	if c.adopted || size == 0 {
		return nil
	}
	for i := range slots {
		if !c.present.has(i) && slices.Max(c.column.data[i*size:(i+1)*size]) != 0 {
			return corruptionError(c.name, "row %d is not zero, but its entity lacks the component", i)
		}
	}
	return nil
}

// validateRows checks a column's length, and its booleans: compiled code
// assumes that they are 0 or 1.
func validateRows(name string, c *Column, rows int) error {
	if c.size > 0 && c.rows != rows {
		return corruptionError(name, "%d rows, expected %d", c.rows, rows)
	}
	offset := 0
	for _, part := range c.layout {
		if part.Kind == Bool {
			for at := offset; at < len(c.data); at += c.size {
				if c.data[at] > 1 {
					return corruptionError(name, "row %d has the boolean %d, expected 0 or 1", at/c.size, c.data[at])
				}
			}
		}
		offset += part.Kind.Size()
	}
	return nil
}

func corruptionError(column, format string, args ...any) error {
	return fault.New(fault.Trace, "column %q of the world is damaged: %s", column, fmt.Sprintf(format, args...))
}
