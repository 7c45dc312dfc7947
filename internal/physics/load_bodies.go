package physics

import (
	"cmp"
	"math"
	"slices"

	"github.com/lsd/lsd/internal/physics/collide"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/mesh"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// Within these bounds, the impulses and torques that follow from them fit a float32.
const (
	maxSurfaceSpeed = 1e6 // m/s
	maxCentreOffset = 1e6 // m
)

// bodyLoader turns the rows of the bodies port into bodies and colliders.
type bodyLoader struct {
	l      *runtime.Loader
	rows   *runtime.Set[bodyRow]
	bodies *bodySet // being built
	shapes shapeCache
	failed bool

	linksOf map[int][]int // see listLinks; both are indices of rows
}

// placedShape is one row's shape, and its pose on its body.
type placedShape struct {
	index int // in the set of rows
	shape *collide.Shape
	local geom.Pose
}

// loadBodies builds a scene's bodies and declares their fields. It returns nil if it has reported errors to the loader.
func loadBodies(l *runtime.Loader, rows *runtime.Set[bodyRow], paramsOf memberParams, levelsPerProduct int) *bodySet {
	bundle := l.Bundle()
	s := &bodySet{
		dt:         bundle.Rate.Seconds(1),
		substeps:   bundle.Substeps,
		up:         bundle.Up.Vector(),
		bodyAt:     slices.Repeat([]int32{none}, bundle.Len()),
		colliderAt: slices.Repeat([]int32{none}, bundle.Len()),
		memberAt:   make([]*scene.Member, bundle.Len()),
		rows:       rows,
		hierarchy:  newHierarchy(bundle, levelsPerProduct),
	}

	ld := bodyLoader{l: l, rows: rows, bodies: s, shapes: newShapeCache(bundle), linksOf: map[int][]int{}}
	ld.numberBodies()
	if slices.ContainsFunc(rows.Rows(), func(r bodyRow) bool { return r.Link.Set }) {
		ld.listLinks()
	}
	shapesOf := make([][]placedShape, len(s.all))
	for i, r := range rows.Rows() {
		if shape, ok := ld.loadShape(i); ok {
			shapesOf[s.bodyAt[r.Object]] = append(shapesOf[s.bodyAt[r.Object]], shape)
		}
	}
	if ld.failed {
		return nil
	}
	ld.setProps(shapesOf, paramsOf)
	if ld.failed {
		return nil
	}
	s.declareFields(l)
	return s
}

// refuse fails the load at the i-th row. The message starts with the name of the row's object.
func (ld *bodyLoader) refuse(i int, hint, format string, args ...any) {
	args = append([]any{ld.l.Bundle().Ref(ld.rows.Object(i))}, args...)
	ld.l.Fail(ld.rows.Errorf(i, "%q "+format, args...).Hintf("%s", hint))
	ld.failed = true
}

// numberBodies lists the bodies and colliders. A row with no body is a part of
// its nearest ancestor that has one. If no ancestor has, it is a static body.
func (ld *bodyLoader) numberBodies() {
	s, rows, parentAt := ld.bodies, ld.rows.Rows(), ld.bodies.hierarchy.parentAt
	isBody := make([]bool, len(s.bodyAt))
	for _, r := range rows {
		isBody[r.Object] = r.Body.Set
	}
	roots := make([]scene.Row, len(rows)) // for each row, the object of its body
	s.all, s.colliders = make([]body, 0, len(rows)), make([]collider, 0, len(rows))
	nearestBody := s.hierarchy.nearestMarked(func(row scene.Row) bool { return isBody[row] })
	for i, r := range rows {
		root := nearestBody(r.Object)
		if root != scene.NoRow && root != r.Object {
			roots[i] = root
			continue
		}
		b := body{row: r.Object}
		switch r.Body.Value {
		case "dynamic":
			b.kind = dynamic
			if parentAt[b.row] != scene.NoRow {
				ld.refuse(i, "tie the two with a joint, or leave its body empty to make it a part of its parent's",
					"is a dynamic body and has the parent %q", ld.l.Bundle().Ref(parentAt[b.row]))
			}
		case "kinematic":
			b.kind = kinematic
			s.kinematics = append(s.kinematics, int32(len(s.all)))
		}
		roots[i] = b.row
		s.bodyAt[b.row] = int32(len(s.all))
		s.all = append(s.all, b)
	}
	for i, r := range rows {
		s.bodyAt[r.Object] = s.bodyAt[roots[i]]
		s.memberAt[r.Object] = ld.rows.Member(i)
		if r.Collider.Value != "none" {
			s.colliderAt[r.Object] = int32(len(s.colliders))
			s.colliders = append(s.colliders, collider{body: s.bodyAt[r.Object], row: r.Object})
		}
	}
}

// loadShape checks the i-th row, and returns its shape if it needs one. A dynamic
// body with no collider does need one, because it takes its inertia from its mesh.
func (ld *bodyLoader) loadShape(i int) (placedShape, bool) {
	r := &ld.rows.Rows()[i]
	b := ld.bodies.of(r.Object)
	if r.Mass.Set && r.Density.Set {
		ld.refuse(i, "give one, and the other follows from the collider's volume", "has both a mass and a density")
	}
	ld.checkInertia(i)
	var zero geom.Vec3
	switch {
	case b.kind == static && (r.Velocity != zero || r.Spin != zero) && b.row == r.Object:
		ld.refuse(i, "give it `body: kinematic` to have it move", "is static and has a velocity or an angular_velocity")
	case r.SurfaceVelocity != zero && (r.Sensor || r.Collider.Value == "none"):
		ld.refuse(i, "give it to the solid collider that things rest on", "has a surface_velocity and no solid surface")
	case r.SurfaceVelocity.Len() > maxSurfaceSpeed:
		ld.refuse(i, "check the value; its unit is m/s", "has a surface_velocity of %v; expected a speed of at most %g", r.SurfaceVelocity, maxSurfaceSpeed)
	case r.CentreOfMass.Value.Len() > maxCentreOffset:
		ld.refuse(i, "check the value; it is in metres from the object's origin", "has its center_of_mass at %v; expected it within %g m", r.CentreOfMass.Value, maxCentreOffset)
	case r.LockRotation && r.Spin != zero:
		ld.refuse(i, "leave one of them out", "has both lock_rotation and an angular_velocity")
	}
	object := ld.l.Bundle().Object(r.Object)
	if r.Collider.Value == "none" && (b.row != r.Object || b.kind != dynamic || object.Mesh == mesh.None) {
		return placedShape{}, false
	}
	if r.ColliderScale.Set {
		object.Mesh, object.Scale = cmp.Or(r.ColliderMesh, mesh.None), r.ColliderScale.Value
	}
	shape, problem := ld.shapes.of(object, r.Collider.Value, b.kind == dynamic)
	if problem != nil {
		ld.refuse(i, problem.hint, "%s", problem.reason)
		return placedShape{}, false
	}
	placed := placedShape{index: i, shape: shape, local: geom.Pose{Rotation: geom.Identity()}}
	if b.row != r.Object {
		placed.local = ld.bodies.hierarchy.partPose(b.row, r.Object)
	}
	placed.local = r.colliderPose(placed.local)
	return placed, true
}

// setProps gives each body its mass properties and its list of colliders, and each collider its properties.
func (ld *bodyLoader) setProps(shapesOf [][]placedShape, paramsOf memberParams) {
	s := ld.bodies
	knownBodies, knownColliders := map[bodyProps]*bodyProps{}, map[colliderProps]*colliderProps{}
	lists := make([]int32, 0, len(s.colliders)) // the bodies' lists of colliders, end to end
	for i := range s.all {
		b := &s.all[i]
		index, _ := ld.rows.Index(b.row)
		p := paramsOf[ld.rows.Member(index)]
		b.canSleep = p.Sleep && b.kind == dynamic
		s.anyCanSleep = s.anyCanSleep || b.canSleep
		b.bodyProps = intern(knownBodies, ld.bodyPropsOf(b, index, shapesOf[i], p))
		first := len(lists)
		for _, shape := range shapesOf[i] {
			c := s.colliderAt[ld.rows.Object(shape.index)]
			if c == none {
				continue
			}
			props := intern(knownColliders, ld.colliderPropsOf(b, shape))
			s.colliders[c].colliderProps = props
			s.anySensor = s.anySensor || props.sensor
			s.anyRollingResistance = s.anyRollingResistance || props.rollingResistance > 0
			lists = append(lists, c)
		}
		b.colliders = lists[first:len(lists):len(lists)]
	}
}

func (ld *bodyLoader) colliderPropsOf(b *body, s placedShape) colliderProps {
	r := &ld.rows.Rows()[s.index]
	p := colliderProps{
		shape: s.shape, kind: s.shape.Kind(), isPart: r.Object != b.row || r.ColliderScale.Set, group: r.group(), local: s.local,
		localCentroid: s.shape.Mass().Center, innerRadius: s.shape.InnerRadius(), outerRadius: s.shape.OuterRadius(),
		friction: r.Friction, restitution: r.Restitution, rollingResistance: r.Rolling, layer: r.Layer, mask: r.Mask, sensor: r.Sensor,
	}
	p.surfaceVelocity, p.isConveyor = r.SurfaceVelocity, r.SurfaceVelocity != geom.Vec3{}
	p.leverArm = p.leverArmOn(b)
	if p.kind == collide.KindPlane {
		p.innerRadius, p.outerRadius = math.Inf(1), math.Inf(1)
	}
	return p
}

// intern returns a pointer to a copy of value, the same pointer for all equal values.
func intern[T comparable](known map[T]*T, value T) *T {
	kept := known[value]
	if kept == nil {
		kept = new(value)
		known[value] = kept
	}
	return kept
}
