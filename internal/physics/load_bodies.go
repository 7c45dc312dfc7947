package physics

import (
	"math"
	"slices"

	"github.com/lsd/lsd/internal/physics/broadphase"
	"github.com/lsd/lsd/internal/physics/collide"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/mesh"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// assembly turns the rows of the bodies port into bodies and colliders.
type assembly struct {
	*world
	l      *runtime.Loader
	rows   *runtime.Set[row]
	shapes shapes
	builds map[build]*build
	forms  map[form]*form
	failed bool
}

// piece is one row's shape, on its body.
type piece struct {
	index int // in the set of rows
	shape *collide.Shape
	local geom.Pose
}

// assemble reports false if it has given the loader a reason to fail.
func (w *world) assemble(l *runtime.Loader, rows *runtime.Set[row], settings scene.Parameters[params]) bool {
	bundle := l.Bundle()
	a := assembly{world: w, l: l, rows: rows, shapes: newShapes(bundle), builds: map[build]*build{}, forms: map[form]*form{}}
	w.authored.bundle, w.parentAt = bundle, readParents(bundle)
	w.memberAt = make([]*scene.Member, bundle.Len())
	w.bodyAt, w.colliderAt = slices.Repeat([]int32{none}, bundle.Len()), slices.Repeat([]int32{none}, bundle.Len())
	given := map[*scene.Member]params{}
	for _, m := range l.Members() {
		p, err := settings.Of(m)
		l.Fail(err)
		if given[m] = p; m.Window != (scene.Window{}) {
			w.windowed = append(w.windowed, window{member: m})
		}
	}

	a.listBodies()
	pieces := make([][]piece, len(w.bodies))
	for i, r := range rows.Rows() {
		if p, ok := a.pieceOf(i); ok {
			pieces[w.bodyAt[r.Object]] = append(pieces[w.bodyAt[r.Object]], p)
		}
	}
	if a.failed {
		return false
	}
	order := make([]int32, 0, len(w.colliders))
	for i := range w.bodies {
		b := &w.bodies[i]
		index, _ := rows.Index(b.row)
		p := given[rows.Member(index)]
		b.mayRest = p.Sleep && b.kind == dynamic
		w.sleeps = w.sleeps || b.mayRest
		b.build = shared(a.builds, a.buildOf(b, index, pieces[i], p.Gravity))
		first := len(order)
		for _, p := range pieces[i] {
			if c := w.colliderAt[rows.Object(p.index)]; c != none {
				w.colliders[c].form, order = shared(a.forms, a.formOf(b, p)), append(order, c)
			}
		}
		b.colliders = order[first:len(order):len(order)]
	}
	a.plantTrees()
	return !a.failed
}

// shared returns the one copy of a value that all who have it point to.
func shared[T comparable](all map[T]*T, value T) *T {
	kept := all[value]
	if kept == nil {
		kept = new(value)
		all[value] = kept
	}
	return kept
}

// refuse fails the load at the i-th row, whose object's name starts the message.
func (a *assembly) refuse(i int, hint, format string, args ...any) {
	args = append([]any{a.l.Bundle().Ref(a.rows.Object(i))}, args...)
	a.fail(a.rows.Errorf(i, "%q "+format, args...).Hintf("%s", hint))
}

func (a *assembly) fail(err *fault.Error) {
	a.l.Fail(err)
	a.failed = true
}

// listBodies numbers the bodies and colliders. A row with no body is a part of
// its nearest ancestor that has one, and is static if none has.
func (a *assembly) listBodies() {
	rows := a.rows.Rows()
	isBody := make([]bool, len(a.bodyAt))
	for _, r := range rows {
		isBody[r.Object] = r.Body.Set
	}
	wholes := make([]scene.Row, len(rows))
	a.bodies, a.colliders = make([]body, 0, len(rows)), make([]collider, 0, len(rows))
	for i, r := range rows {
		whole := r.Object
		for whole != scene.NoRow && !isBody[whole] {
			whole = a.parentAt[whole]
		}
		if wholes[i] = whole; whole != scene.NoRow && whole != r.Object {
			continue
		}
		b := body{row: r.Object}
		switch r.Body.Value {
		case "dynamic":
			if b.kind = dynamic; a.parentAt[b.row] != scene.NoRow {
				a.refuse(i, "tie the two with a joint, or leave its body empty to make it a part of its parent's",
					"is a dynamic body and has the parent %q", a.l.Bundle().Ref(a.parentAt[b.row]))
			}
		case "kinematic":
			b.kind = kinematic
		}
		wholes[i], a.bodyAt[b.row], a.bodies = b.row, int32(len(a.bodies)), append(a.bodies, b)
	}
	for i, r := range rows {
		a.bodyAt[r.Object], a.memberAt[r.Object] = a.bodyAt[wholes[i]], a.rows.Member(i)
		if r.Collider.Value != "none" {
			a.colliderAt[r.Object] = int32(len(a.colliders))
			a.colliders = append(a.colliders, collider{body: a.bodyAt[r.Object], row: r.Object})
		}
	}
}

// pieceOf checks the i-th row and returns its shape, if it has one that counts.
// A dynamic body with no collider still takes its inertia from its mesh.
func (a *assembly) pieceOf(i int) (piece, bool) {
	r := &a.rows.Rows()[i]
	b := &a.bodies[a.bodyAt[r.Object]]
	if r.Mass.Set && r.Density.Set {
		a.refuse(i, "give one, and the other follows from the collider's volume", "has both a mass and a density")
	}
	switch still := (geom.Vec3{}); {
	case b.kind == static && (r.Velocity != still || r.Spin != still) && b.row == r.Object:
		a.refuse(i, "give it `body: kinematic` to have it move", "is static and has a velocity or an angular_velocity")
	case r.LockRotation && r.Spin != still:
		a.refuse(i, "leave one of them out", "has both lock_rotation and an angular_velocity")
	}
	object := a.l.Bundle().Object(r.Object)
	if r.Collider.Value == "none" && (b.row != r.Object || b.kind != dynamic || object.Mesh == mesh.None) {
		return piece{}, false
	}
	shape, why := a.shapes.of(object, r.Collider.Value, b.kind == dynamic)
	if why != nil {
		a.refuse(i, why.hint, "%s", why.reason)
		return piece{}, false
	}
	p := piece{index: i, shape: shape, local: geom.Pose{Rotation: geom.Identity()}}
	if b.row != r.Object {
		p.local = a.authoredIn(b.row, r.Object)
	}
	return p, true
}

func (a *assembly) formOf(b *body, p piece) form {
	r := &a.rows.Rows()[p.index]
	a.senses, a.resists = a.senses || r.Sensor, a.resists || r.Rolling > 0
	f := form{
		shape: p.shape, kind: p.shape.Kind(), isPart: r.Object != b.row, local: p.local,
		localMiddle: p.shape.Mass().Center, inner: p.shape.InnerRadius(), outer: p.shape.OuterRadius(),
		friction: r.Friction, restitution: r.Restitution, rolling: r.Rolling, layer: r.Layer, mask: r.Mask, sensor: r.Sensor,
	}
	if f.lever = f.leverOn(b); f.kind == collide.KindPlane {
		f.inner, f.outer = math.Inf(1), math.Inf(1)
	}
	return f
}

func (f *form) leverOn(b *body) float64 {
	lever := f.local.Apply(f.localMiddle).Sub(b.localCentre).Len()
	if f.kind == collide.KindSphere || f.kind == collide.KindPlane { // a ball's own turning moves no surface, and a plane has no radius
		return lever
	}
	return lever + f.outer
}

func (a *assembly) plantTrees() {
	var fixed, moving []int32
	for i := range a.colliders {
		if a.bodies[a.colliders[i].body].kind == static {
			fixed = append(fixed, int32(i))
		} else {
			moving = append(moving, int32(i))
		}
	}
	a.fixed, a.moving = broadphase.NewTree(fixed, plainOnly(a.l)), broadphase.NewTree(moving, plainOnly(a.l))
	n := len(a.colliders)
	a.rooms, a.cramped, a.sectionOf = slices.Repeat([]broadphase.AABB{broadphase.Empty()}, n), make([]bool, n), slices.Repeat([]int32{none}, n)
}
