package runtime

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// Set is a subset of the scene's objects, sorted by row, each with an immutable value of type T.
type Set[T any] struct {
	*rowSet
	rows   []T
	serial *job[T] // the segments and the reusable span of Spans
}

// rowSet is the part of a Set that does not depend on the type of its values.
type rowSet struct {
	l         *Loader
	port      string
	entries   []entry
	runs      state.Runs
	ungated   bool
	skipsFree bool // though it is ungated, its spans leave out free copies after Start
	tagged    ecs.ComponentID
}

// entry is one object of a set.
type entry struct {
	object scene.Row
	member int32 // the bundle's index of the member whose table lists it, or −1
	row    int32 // in that table
}

// Objects returns the objects that the system's members list at a port, each
// with its row of that table. No object may be listed twice.
func Objects[T any](l *Loader, port scene.TablePort[T]) *Set[T] {
	var rows []T
	var entries []entry
	for i, m := range l.members {
		values, err := port.Rows(m)
		l.Fail(err)
		objects, err := port.Objects(m)
		l.Fail(err)
		if len(values) != len(objects) {
			continue
		}
		entries = slices.Grow(entries, len(objects))
		if rows == nil {
			rows = values
		} else {
			rows = append(rows, values...)
		}
		for row, object := range objects {
			entries = append(entries, entry{object, int32(l.memberIndices[i]), int32(row)})
		}
	}
	return newSet(&rowSet{l: l, port: port.Name(), entries: entries}, rows)
}

// Select builds a set from the system's own values; object gives the object of each. The set has no
// member, so only the windows of the objects' own members apply to it.
func Select[T any](l *Loader, values []T, object func(T) scene.Row) *Set[T] {
	entries := make([]entry, len(values))
	for i, value := range values {
		entries[i] = entry{object: object(value), member: -1}
	}
	return newSet(&rowSet{l: l, entries: entries}, slices.Clone(values))
}

func newSet[T any](set *rowSet, rows []T) *Set[T] {
	byObject := func(a, b entry) int { return cmp.Compare(a.object, b.object) }
	if !slices.IsSortedFunc(set.entries, byObject) {
		order := make([]int, len(rows))
		for i := range order {
			order[i] = i
		}
		slices.SortStableFunc(order, func(a, b int) int { return byObject(set.entries[a], set.entries[b]) })
		entries, sorted := make([]entry, len(order)), make([]T, len(order))
		for to, from := range order {
			entries[to], sorted[to] = set.entries[from], rows[from]
		}
		set.entries, rows = entries, sorted
	}
	bundle := set.l.w.bundle
	for i, e := range set.entries {
		switch {
		case e.object < 0 || int(e.object) >= bundle.Len():
			set.l.misuse("a set holds row %d, and the scene has %d objects", e.object, bundle.Len())
		case i > 0 && set.entries[i-1].object == e.object:
			set.l.Fail(set.errorf(i, "%q is given to %s twice; it is first at %s", bundle.Ref(e.object), set.l.system.Name, set.errorf(i-1, "").Place).
				Hintf("list each object once"))
		default:
			set.runs = set.runs.With(e.object)
			continue
		}
		return &Set[T]{rowSet: &rowSet{l: set.l}}
	}
	return &Set[T]{rowSet: set, rows: rows}
}

// Where returns the subset whose values satisfy keep.
func (s *Set[T]) Where(keep func(T) bool) *Set[T] {
	if !slices.ContainsFunc(s.rows, func(row T) bool { return !keep(row) }) {
		return s
	}
	part := &rowSet{l: s.l, port: s.port, ungated: s.ungated, skipsFree: s.skipsFree}
	var rows []T
	for i, row := range s.rows {
		if keep(row) {
			rows = append(rows, row)
			part.entries = append(part.entries, s.entries[i])
		}
	}
	return newSet(part, rows)
}

// Map returns a set of the same objects with converted values, such as table rows with their
// actions looked up.
func Map[T, R any](s *Set[R], convert func(R) T) *Set[T] {
	rows := make([]T, len(s.rows))
	for i, row := range s.rows {
		rows[i] = convert(row)
	}
	return &Set[T]{rowSet: s.rowSet, rows: rows}
}

// Ungated returns the same set, but with spans that also cover objects that
// are not alive and members that are outside their windows.
func (s *Set[T]) Ungated() *Set[T] {
	all := *s.rowSet
	all.ungated, all.skipsFree = true, false
	return &Set[T]{rowSet: &all, rows: s.rows}
}

// InPlay is like [Set.Ungated], but after Start its spans leave out the free copies of prefabs, so that those cost nothing.
func (s *Set[T]) InPlay() *Set[T] {
	all := s.Ungated()
	all.skipsFree = s.l.w.prefabs.all != nil
	return all
}

// Rows returns the values, for reading only.
func (s *Set[T]) Rows() []T { return s.rows }

// Len returns the number of objects.
func (s *Set[T]) Len() int { return len(s.entries) }

// Object returns the object of the i-th value.
func (s *Set[T]) Object(i int) scene.Row { return s.entries[i].object }

// Member returns the member whose table has the i-th value, or nil.
func (s *Set[T]) Member(i int) *scene.Member { return s.member(i) }

// Index returns an object's index in the set, and whether the set contains it.
func (s *Set[T]) Index(object scene.Row) (int, bool) { return s.index(object) }

// Errorf returns an error at the place where the i-th value was authored.
func (s *Set[T]) Errorf(i int, format string, args ...any) *fault.Error {
	return s.errorf(i, format, args...)
}

func (s *rowSet) index(object scene.Row) (int, bool) {
	return slices.BinarySearchFunc(s.entries, object, func(e entry, object scene.Row) int { return cmp.Compare(e.object, object) })
}

func (s *rowSet) member(i int) *scene.Member {
	if s.entries[i].member < 0 {
		return nil
	}
	return s.l.w.bundle.Members[s.entries[i].member]
}

func (s *rowSet) errorf(i int, format string, args ...any) *fault.Error {
	if m := s.member(i); m != nil {
		return m.Errorf(s.port, int(s.entries[i].row), format, args...)
	}
	return fault.New(fault.Scene, format, args...).At("system " + s.l.system.Name)
}

// tag returns a tag component that exactly the set's objects have, so that the scheduler knows
// which entities a task visits.
func (s *rowSet) tag() (id ecs.ComponentID, err error) {
	if w := s.l.w; s.tagged == 0 {
		w.tagCount++
		name := fmt.Sprintf("%s#%d", s.l.system.Name, w.tagCount)
		s.tagged, err = w.entities.Adopt(name, ecs.NewColumn(ecs.Layout{}, w.bundle.Len()), runsContain(s.runs))
	}
	return s.tagged, err
}
