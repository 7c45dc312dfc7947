package ecs_test

import (
	"bytes"
	"flag"
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/lsd/lsd/pkg/ecs"
)

// TestMain fixes the seed of the property tests; -rapid.seed=0 draws a new one.
func TestMain(m *testing.M) {
	check(flag.Set("rapid.seed", "1"))
	check(flag.Set("rapid.nofailfile", "true"))
	os.Exit(m.Run())
}

// slot is one entity of the reference model, which uses no columns and no bitsets.
type slot struct {
	generation      uint32
	alive, reserved bool
	position        *vec
	frozen          bool
}

// machine makes the same changes to a world and to the model.
type machine struct {
	fixture
	slots     []slot
	handles   []ecs.Entity // the dead ones too
	deferring bool
	deferred  []func()
	spare     fixture // an earlier state of the world, to restore over
}

func (m *machine) do(change func()) {
	if m.deferring {
		m.deferred = append(m.deferred, change)
	} else {
		change()
	}
}

func (m *machine) modelCreate() ecs.Entity {
	i := slices.IndexFunc(m.slots, func(s slot) bool { return !s.alive && !s.reserved })
	if i < 0 {
		i = len(m.slots)
		m.slots = append(m.slots, slot{generation: 1})
	}
	m.slots[i].reserved = true
	m.do(func() { m.slots[i].alive, m.slots[i].reserved = true, false })
	e := ecs.Entity{Index: uint32(i), Generation: m.slots[i].generation}
	m.handles = append(m.handles, e)
	return e
}

// modelEdit edits e if it is alive when the change is applied, and reports whether it exists now.
func (m *machine) modelEdit(e ecs.Entity, edit func(*slot)) bool {
	if int(e.Index) >= len(m.slots) {
		return false
	}
	s := m.slots[e.Index]
	m.do(func() {
		if s := &m.slots[e.Index]; s.alive && s.generation == e.Generation {
			edit(s)
		}
	})
	return s.generation == e.Generation && (s.alive || s.reserved)
}

func (m *machine) change(t *rapid.T) {
	e := m.handles[len(m.handles)-1-rapid.IntRange(0, len(m.handles)-1).Draw(t, "age")]
	value := vec{X: float64(rapid.IntRange(1, 99).Draw(t, "x")), Y: -1}
	switch rapid.SampledFrom([]string{"create", "batch", "destroy", "destroy", "add", "remove", "freeze", "write"}).Draw(t, "change") {
	case "create":
		equal(t, "Create", m.Create(), m.modelCreate())
	case "batch":
		var want []ecs.Entity
		for range rapid.IntRange(0, 140).Draw(t, "n") {
			want = append(want, m.modelCreate())
		}
		batch := m.CreateN(len(want))
		if got := slices.Collect(batch); !slices.Equal(got, want) {
			t.Fatalf("CreateN gave %v, want %v", got, want)
		}
		m.position.AddBatch(batch, value)
		for _, e := range want {
			m.modelEdit(e, func(s *slot) { s.position = &value })
		}
	case "destroy":
		equal(t, "Destroy", m.Destroy(e), m.modelEdit(e, func(s *slot) { *s = slot{generation: s.generation + 1} }))
	case "add":
		equal(t, "Add", m.position.Add(e, value), m.modelEdit(e, func(s *slot) { s.position = &value }))
	case "remove":
		equal(t, "Remove", m.position.Remove(e), m.modelEdit(e, func(s *slot) { s.position = nil }))
	case "freeze":
		equal(t, "Add", m.frozen.Add(e, frozen{}), m.modelEdit(e, func(s *slot) { s.frozen = true }))
	case "write":
		if p := m.position.Write(e); p != nil {
			*p, m.slots[e.Index].position = value, &value
		}
	}
}

func (m *machine) deferredChanges(t *rapid.T, within func(body func())) {
	within(func() {
		m.deferring = true
		for range rapid.IntRange(0, 12).Draw(t, "changes") {
			m.change(t)
		}
		m.compare(t)
	})
	for _, change := range m.deferred {
		change()
	}
	m.deferring, m.deferred = false, nil
}

func (m *machine) compare(t *rapid.T) {
	for _, e := range m.handles {
		var s slot
		if int(e.Index) < len(m.slots) && m.slots[e.Index].generation == e.Generation {
			s = m.slots[e.Index]
		}
		value, has := m.position.Get(e)
		if m.Alive(e) != s.alive || m.frozen.Has(e) != s.frozen || has != (s.position != nil) || has && value != *s.position {
			t.Fatalf("%v: alive %v, position %v %v, frozen %v; want %+v", e, m.Alive(e), value, has, m.frozen.Has(e), s)
		}
	}
	for i, value := range m.position.Dense().Read() {
		if m.slots[i].position == nil && value != (vec{}) {
			t.Fatalf("the absent row %d holds %v", i, value)
		}
	}
	equal(t, "Len", m.Len(), m.compareQuery(t, func(slot) bool { return true }))
	equal(t, "component's Len", m.position.Len(), m.compareQuery(t, func(s slot) bool { return s.position != nil }, m.position))
	m.compareQuery(t, func(s slot) bool { return s.position != nil && s.frozen }, m.position, m.frozen)
	m.compareQuery(t, func(s slot) bool { return s.position != nil && !s.frozen }, m.position, ecs.Without(m.frozen))
	m.compareQuery(t, func(s slot) bool { return s.position == nil }, ecs.Without(m.position))
	n := m.Describe().Counters
	equal(t, "added less removed", int(n.Added-n.Removed), m.position.Len()+m.frozen.Len())
}

func (m *machine) compareQuery(t *rapid.T, match func(slot) bool, terms ...ecs.Term) int {
	var entities []ecs.Entity
	var runs []ecs.Run
	for i, s := range m.slots {
		if !s.alive || !match(s) {
			continue
		}
		entities = append(entities, ecs.Entity{Index: uint32(i), Generation: s.generation})
		if len(runs) == 0 || runs[len(runs)-1].Hi != i {
			runs = append(runs, ecs.Run{Lo: i})
		}
		runs[len(runs)-1].Hi = i + 1
	}
	q := must(m.Query(terms...))
	if got := slices.Collect(q.Runs()); !slices.Equal(got, runs) {
		t.Fatalf("query %d has the runs %v, want %v", q.ID(), got, runs)
	}
	if got := slices.Collect(q.Entities()); !slices.Equal(got, entities) || q.Len() != len(entities) {
		t.Fatalf("query %d has %d entities %v, want %v", q.ID(), q.Len(), got, entities)
	}
	return len(entities)
}

// stamped fails if a step changes a block of a column without stamping it.
func (m *machine) stamped(step func(*rapid.T)) func(*rapid.T) {
	return func(t *rapid.T) {
		columns, before := m.Columns(), capture(m.World)
		marks := make([]uint64, len(columns))
		for i, c := range columns {
			marks[i] = c.Column.Mark()
		}
		step(t)
		for i, c := range columns {
			old, size := before[c.Name], ecs.BlockRows*c.Column.RowSize()
			for b, stamp := range c.Column.Stamps() {
				if stamp <= marks[i] && !bytes.Equal(c.Column.Block(b), old[min(b*size, len(old)):min((b+1)*size, len(old))]) {
					t.Fatalf("block %d of %s changed with no stamp", b, c.Name)
				}
			}
		}
	}
}

func TestWorldAgainstModel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := &machine{fixture: newFixture(), spare: newFixture(), handles: []ecs.Entity{{}, {Index: 1 << 31, Generation: 1}}}
		t.Repeat(map[string]func(*rapid.T){
			"":       m.compare,
			"change": m.stamped(m.change),
			"system": m.stamped(func(t *rapid.T) {
				m.deferredChanges(t, func(body func()) { inSystem(m.World, body) })
			}),
			"iteration": m.stamped(func(t *rapid.T) {
				m.deferredChanges(t, func(body func()) {
					for range must(m.Query()).Runs() {
						body()
						break
					}
				})
			}),
			"restore": func(t *rapid.T) {
				m.spare.DestroyBatch(m.spare.CreateN(rapid.IntRange(0, 300).Draw(t, "future")))
				m.spare.CreateN(rapid.IntRange(0, 300).Draw(t, "future"))
				state := capture(m.World)
				check(restore(m.spare.World, state))
				sameState(t, capture(m.spare.World), state)
				equal(t, "rows of a tag", m.spare.frozen.Dense().Len(), m.Slots())
				m.fixture, m.spare = m.spare, m.fixture
			},
		})
	})
}
