package view

import (
	"slices"

	"github.com/lsd/lsd/internal/base/fieldview"
	"github.com/lsd/lsd/internal/outputs/report"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/state"
)

// maxLiveRows is how many rows of a keyed table a live page shows at once. A table that starts
// with more than half of that gets twice its rows, up to maxLiveObjects.
const maxLiveRows = 1024

// entityPool shows the rows of keyed tables and the entities of attached worlds in a live run, where
// they are not known in advance. Each table or world has a fixed number of slots. A new row takes the next slot whose row has gone, so a
// slot is used again only after all the others have been.
type entityPool struct {
	tables     []*pooledTable
	overflowed bool // a row found no slot
}

type pooledTable struct {
	name   string
	keys   func(*state.Frame) []fieldview.Key
	places map[fieldview.Key]int // the layout's, which this keeps up to date
	slots  []pooledSlot
	next   int   // where the search for a free slot starts
	round  int64 // counts the calls of assign
}

type pooledSlot struct {
	key  fieldview.Key
	seen int64 // the last round in which the table had the key, or 0 if the slot has never been used
}

// newEntityPool adds a placeholder for each slot to a set of objects.
func newEntityPool(first *state.Frame, set *objectSet) *entityPool {
	pool := &entityPool{}
	for _, index := range fieldview.Tables(first.Schema) {
		info := &first.Schema.Fields[index]
		keyOf := fieldview.Keys(info)
		pool.tables = append(pool.tables, &pooledTable{name: fieldview.TableName(first.Schema, info), keys: func(f *state.Frame) (keys []fieldview.Key) {
			for row := range fieldview.Rows(f, index) {
				keys = append(keys, keyOf(f.Value(index, row)))
			}
			return keys
		}})
	}
	for _, world := range attachedWorlds(first.Schema) {
		pool.tables = append(pool.tables, &pooledTable{name: world.name, keys: func(f *state.Frame) (keys []fieldview.Key) {
			for _, index := range f.Entities(world.name) {
				keys = append(keys, fieldview.EntityKey(index))
			}
			return keys
		}})
	}
	set.known = &entityIndex{found: map[entity]entityInfo{}}
	for _, t := range pool.tables {
		t.slots = make([]pooledSlot, min(max(2*len(t.keys(first)), maxLiveRows), maxLiveObjects))
		placeholder := entity{table: t.name}
		set.known.found[placeholder] = entityInfo{runs: [2]bool{true}, firstPose: geom.Pose{Rotation: geom.Identity()}}
		set.entities = append(set.entities, slices.Repeat([]entity{placeholder}, len(t.slots))...)
	}
	return pool
}

// attach takes over the places of a layout's tables and worlds, which are in the pool's order.
func (p *entityPool) attach(l *layout) {
	for i, t := range p.tables {
		if i < len(l.tables) {
			t.places = l.tables[i].places
		} else {
			t.places = l.worlds[i-len(l.tables)].places
		}
		clear(t.places)
	}
}

// assign gives slots to a frame's new rows, and reports whether there were any.
func (p *entityPool) assign(f *state.Frame) (changed bool) {
	for _, t := range p.tables {
		t.round++
		var added []fieldview.Key
		for _, key := range t.keys(f) {
			if place, known := t.places[key]; known {
				t.slots[place].seen = t.round
			} else {
				added = append(added, key)
			}
		}
		for tried := 0; len(added) > 0 && tried < len(t.slots); tried++ {
			if t.slots[t.next].seen != t.round {
				t.give(t.next, added[0])
				added, changed = added[1:], true
			}
			t.next = (t.next + 1) % len(t.slots)
		}
		p.overflowed = p.overflowed || len(added) > 0
	}
	return changed
}

func (t *pooledTable) give(place int, key fieldview.Key) {
	if old := t.slots[place]; old.seen > 0 {
		delete(t.places, old.key)
	}
	t.slots[place] = pooledSlot{key, t.round}
	t.places[key] = place
}

// names returns the name of each slot's row, or "" for a slot that has never been used.
func (p *entityPool) names() (names []string) {
	for _, t := range p.tables {
		for _, s := range t.slots {
			name := ""
			if s.seen > 0 {
				name = report.EscapeControls(t.name + "/" + s.key.OID())
			}
			names = append(names, name)
		}
	}
	return names
}
