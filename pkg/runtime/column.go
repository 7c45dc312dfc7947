package runtime

import (
	"fmt"
	"reflect"
	"strconv"

	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// Property names a per-object field whose rows are values of T.
type Property[T any] struct{ Owner, Name string }

// Position is an object's position, in metres.
func Position() Property[geom.Vec3] { return Property[geom.Vec3]{state.OwnerScene, "position"} }

// Rotation is an object's orientation.
func Rotation() Property[geom.Quat] { return Property[geom.Quat]{state.OwnerScene, "rotation"} }

// Scale is an object's size along its own axes.
func Scale() Property[geom.Vec3] { return Property[geom.Vec3]{state.OwnerScene, "scale"} }

// Enabled is whether an object is switched on.
func Enabled() Property[bool] { return Property[bool]{state.OwnerScene, "enabled"} }

// Color is an object's colour. It is not hashed.
func Color() Property[scene.Color] { return Property[scene.Color]{state.OwnerScene, "color"} }

// Readable is a per-object field that a system reads.
type Readable[T any] struct{ f *field }

// Reads declares that a system reads a per-object field of another owner. The load fails if the
// scene has no such field; use [Loader.Field] to check first.
func Reads[T any](l *Loader, p Property[T]) *Readable[T] {
	r := &Readable[T]{p.lookup(l.w)}
	load := l.beginDeclaration()
	load.deferred = append(load.deferred, func() { r.f = p.find(l) })
	return r
}

// lookup returns the field if it is already declared, so that it can be read during the load, and
// otherwise nil.
func (p Property[T]) lookup(w *World) *field {
	if f := w.field(p.Owner, p.Name); f != nil && layoutMatches[T](f.Layout) {
		return f
	}
	return nil
}

// find returns the field. If that is missing or has another type, it fails the load and returns
// nil.
func (p Property[T]) find(l *Loader) *field {
	f := l.w.field(p.Owner, p.Name)
	switch {
	case f == nil || f.Extent != state.PerObject:
		l.misuse("the scene has no per-object field %s.%s", p.Owner, p.Name)
	case !layoutMatches[T](f.Layout):
		l.misuse("the field %s cannot be read as a %v", f.FullName(), reflect.TypeFor[T]())
	default:
		return f
	}
	return nil
}

// Read returns the values of a span's objects, for reading only.
func (r *Readable[T]) Read(s Spanner) []T {
	at := s.extent()
	return dense[T](r.f).Read()[at.lo:at.hi]
}

// All returns the values of every object by row, for reading only. An object
// that does not have the field has the zero value.
func (r *Readable[T]) All() []T { return dense[T](r.f).Read() }

// Column is a per-object field, with a system's claim on some of its rows.
type Column[T any] struct{ claim }

// PerObject declares a field that each object of a set has, and that only this system writes.
// initial computes each object's starting value; if it is nil, the values start at zero.
func PerObject[T, R any](set *Set[R], name string, initial func(R) T, opts ...Option) *Column[T] {
	l := set.l
	f := newField[T](l, name, state.PerObject, l.w.bundle.Len(), opts...)
	f.Rows, f.listable = set.runs, true
	if initial != nil && !f.invalid {
		values := dense[T](f).Write(0, f.column.Len())
		for i, row := range set.rows {
			values[set.entries[i].object] = initial(row)
		}
	}
	return Claims(set, Property[T]{f.Owner, name})
}

// Claims makes a system the only writer of a property for the objects of a set. If another system
// also claims one of them, the load fails and names both systems.
func Claims[T, R any](set *Set[R], p Property[T]) *Column[T] {
	c := &Column[T]{claim{set: set.rowSet, owner: p.Owner, name: p.Name, find: p.find, f: p.lookup(set.l.w)}}
	load := set.l.beginDeclaration()
	load.claims = append(load.claims, &c.claim)
	return c
}

// Reclaim replaces the set of objects that a column claims, and releases those that are not in the
// new set. Claims cannot change once the world has loaded.
func Reclaim[T, R any](c *Column[T], set *Set[R]) {
	set.l.w.mustBeLoading()
	c.set = set.rowSet
}

// Redirects makes a system the writer of a property for a set. Every other system's claim on those
// objects is redirected to a new field with the given name, which starts with the authored values.
// Parenting works this way: a system that moves a child writes its local pose, and need not know
// about the parent.
func Redirects[T, R any](set *Set[R], p Property[T], name string) (world *Column[T], local *Readable[T]) {
	l := set.l
	to := newField[T](l, name, state.PerObject, l.w.bundle.Len())
	to.Rows = set.runs
	world = Claims(set, p)
	world.direct = true
	switch from := p.find(l); {
	case from == nil:
	case from.local != nil:
		l.misuse("%s is already redirected by %s", from.FullName(), from.local.Owner)
	default:
		from.redirected, from.local = set.runs, to
		l.w.redirected = append(l.w.redirected, from)
		to.Info, to.Class = from.Info, from.Class
		for row := range set.runs.All() {
			*dense[T](to).At(int(row)) = dense[T](from).Read()[row]
		}
	}
	return world, &Readable[T]{to}
}

// Read returns the same values as Write, for reading only.
func (c *Column[T]) Read(s Spanner) []T {
	at := s.extent()
	return dense[T](c.target(scene.Row(at.lo))).Read()[at.lo:at.hi]
}

// Write returns the values of a span's objects for writing. The slice is valid only during the
// current call. Their block will be rehashed, so use Read if nothing will change.
func (c *Column[T]) Write(s Spanner) []T {
	at := s.extent()
	if at.set != c.set {
		c.mustCover(scene.Row(at.lo), scene.Row(at.hi))
	}
	f := c.target(scene.Row(at.lo))
	at.set.l.w.mustBeWritable(f)
	at.set.l.w.hasher.writes.note(f)
	return dense[T](f).Write(at.lo, at.hi)
}

// Get returns the value that At would point to.
func (c *Column[T]) Get(row scene.Row) T { return dense[T](c.target(row)).Read()[row] }

// At returns a writable pointer to one claimed object's value. It is valid only during the current
// call.
func (c *Column[T]) At(t *Tick, row scene.Row) *T {
	c.mustCover(row, row+1)
	f := c.target(row)
	t.mustBeWritable(f)
	t.w.hasher.writes.note(f)
	return dense[T](f).At(int(row))
}

// All returns the field's values for every object by row, for reading only. It ignores redirects,
// so a position is in world space.
func (c *Column[T]) All() []T { return dense[T](c.f).Read() }

// mustCover panics unless the claim includes all of the rows [lo, hi).
func (c *claim) mustCover(lo, hi scene.Row) {
	if rest := c.set.runs.From(lo); len(rest) == 0 || rest[0][0] > lo || rest[0][1] < hi {
		name := fmt.Sprint("row ", lo)
		if b := c.set.l.w.bundle; lo >= 0 && int(lo) < b.Len() {
			name = strconv.Quote(b.Ref(lo))
		}
		panic("lsd: " + c.f.FullName() + " of " + name + " is written without a claim on it")
	}
}
