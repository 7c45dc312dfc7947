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

// Position is where an object is, in metres.
func Position() Property[geom.Vec3] { return Property[geom.Vec3]{state.OwnerScene, "position"} }

// Rotation is how an object is turned.
func Rotation() Property[geom.Quat] { return Property[geom.Quat]{state.OwnerScene, "rotation"} }

// Scale is an object's size along its own axes.
func Scale() Property[geom.Vec3] { return Property[geom.Vec3]{state.OwnerScene, "scale"} }

// Enabled is whether an object is switched on.
func Enabled() Property[bool] { return Property[bool]{state.OwnerScene, "enabled"} }

// Color is an object's colour, which no hash covers.
func Color() Property[scene.Color] { return Property[scene.Color]{state.OwnerScene, "color"} }

// Readable is a per-object field that a system reads.
type Readable[T any] struct{ f *field }

// Reads gives a system another's per-object field to read. The load fails if
// the scene has no such field; [Loader.Field] tells beforehand.
func Reads[T any](l *Loader, p Property[T]) *Readable[T] {
	r := &Readable[T]{p.lookup(l.w)}
	load := l.beginDeclaration()
	load.deferred = append(load.deferred, func() { r.f = p.find(l) })
	return r
}

// soFar returns the field if it has been declared yet, so that it can be read during the load.
func (p Property[T]) lookup(w *World) *field {
	if f := w.field(p.Owner, p.Name); f != nil && layoutMatches[T](f.Layout) {
		return f
	}
	return nil
}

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

// PerObject declares a field that each object of a set has, and that only this
// system writes. initial gives its value at the start; nil means zero.
func PerObject[T, R any](set *Set[R], name string, initial func(R) T, opts ...Option) *Column[T] {
	l := set.l
	f := newField[T](l, name, state.PerObject, l.w.bundle.Len(), opts...)
	if f.Rows = set.runs; initial != nil && !f.invalid {
		values := dense[T](f).Write(0, f.column.Len())
		for i, row := range set.rows {
			values[set.entries[i].object] = initial(row)
		}
	}
	return Claims(set, Property[T]{f.Owner, name})
}

// Claims makes a system the one writer of a property for the objects of a set.
// If another system claims one of them too, the load fails and names both.
func Claims[T, R any](set *Set[R], p Property[T]) *Column[T] {
	c := &Column[T]{claim{set: set.rowSet, owner: p.Owner, name: p.Name, find: p.find, f: p.lookup(set.l.w)}}
	load := set.l.beginDeclaration()
	load.claims = append(load.claims, &c.claim)
	return c
}

// Reclaim makes a set exactly what a column claims, and so gives up the other
// objects. Claims are fixed once the world has loaded.
func Reclaim[T, R any](c *Column[T], set *Set[R]) {
	set.l.w.mustBeLoading()
	c.set = set.rowSet
}

// Redirects makes a system the writer of a property for a set, and sends every
// other claim on those objects to a new field of its own, which starts with the
// authored values. This is how parents work: whoever moves a child moves its
// local pose, without knowing.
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
		from.redirected, from.local, to.Info, to.Class = set.runs, to, from.Info, from.Class
		for row := range set.runs.All() {
			*dense[T](to).At(int(row)) = dense[T](from).Read()[row]
		}
	}
	return world, &Readable[T]{to}
}

// Read returns the values that Write would, for reading only.
func (c *Column[T]) Read(s Spanner) []T {
	at := s.extent()
	return dense[T](c.target(scene.Row(at.lo))).Read()[at.lo:at.hi]
}

// Write returns the values of a span's objects for changing, during this call.
// Their block is hashed again, so do not ask where nothing will change.
func (c *Column[T]) Write(s Spanner) []T {
	at := s.extent()
	if at.set != c.set {
		c.mustCover(scene.Row(at.lo), scene.Row(at.hi))
	}
	f := c.target(scene.Row(at.lo))
	at.set.l.w.mustBeWritable(f)
	return dense[T](f).Write(at.lo, at.hi)
}

// Get returns the value that At would point to.
func (c *Column[T]) Get(row scene.Row) T { return dense[T](c.target(row)).Read()[row] }

// At returns one claimed object's value for changing, during this call.
func (c *Column[T]) At(t *Tick, row scene.Row) *T {
	c.mustCover(row, row+1)
	f := c.target(row)
	t.mustBeWritable(f)
	return dense[T](f).At(int(row))
}

// All returns the field's values for every object by row, for reading only. It
// follows no redirect: a position is in the world.
func (c *Column[T]) All() []T { return dense[T](c.f).Read() }

func (c *claim) mustCover(lo, hi scene.Row) {
	if rest := c.set.runs.From(lo); len(rest) == 0 || rest[0][0] > lo || rest[0][1] < hi {
		name := fmt.Sprint("row ", lo)
		if b := c.set.l.w.bundle; lo >= 0 && int(lo) < b.Len() {
			name = strconv.Quote(b.Ref(lo))
		}
		panic("lsd: " + c.f.FullName() + " of " + name + " is written without a claim on it")
	}
}
