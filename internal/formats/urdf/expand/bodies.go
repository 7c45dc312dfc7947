package expand

import (
	"slices"
	"strconv"

	"github.com/lsd/lsd/internal/formats/urdf"
	"github.com/lsd/lsd/pkg/geom"
)

const (
	// A body must have some mass. One that the file gives none, such as the cross of a universal
	// joint, gets this share of the mass that hangs on it, or idleMass if nothing does.
	masslessShare = 1e-5
	idleMass      = 1e-6 // kg
	// masslessGyration is the square of such a body's radius of gyration, in m².
	masslessGyration = 0.01
)

// weighBodies sums what each body's links have.
func (x *expander) weighBodies() {
	for _, l := range slices.Backward(x.links) {
		l.body.bodyMass += l.Mass
		l.body.solid = l.body.solid || slices.ContainsFunc(l.Collisions, hasSize)
		if l.body == l && l.parent != nil {
			l.parent.body.load += l.bodyMass + l.load
		}
	}
}

func hasSize(s urdf.Shape) bool { return s.Size.X != 0 && s.Size.Y != 0 && s.Size.Z != 0 }

// addBodyRows adds a link's row of the bodies table, which holds its first collision shape. Each further
// shape is a part, in an object of its own.
func (x *expander) addBodyRows(l *link) {
	r := x.addLinkRow(l, l.Name, l.Line)
	switch {
	case l.body != l:
	case l.static:
		r.text("body", "static")
	default:
		r.text("body", "dynamic")
	}
	count := 0
	for _, shape := range l.Collisions {
		if !hasSize(shape) {
			x.warnOnce("no size", x.robot.Errorf(shape.Line, "link %q: a collision shape with a size of 0 is left out", l.Name).Hintf("give it a size, or remove it"))
			continue
		}
		count++
		holder := r
		if count > 1 {
			oid := x.newOID(l.Name + ":" + strconv.Itoa(count))
			x.addObject(oid, shape.Line, geom.Pose{Rotation: geom.Identity()}, l)
			holder = x.addLinkRow(l, oid, shape.Line)
		}
		x.putCollider(holder, l, shape)
	}
	if count == 0 {
		r.text("collider", "none")
	}
	x.putMass(r, l, count > 0)
}

// addLinkRow adds a row with what all the rows of a link have in common.
func (x *expander) addLinkRow(l *link, oid string, line int) row {
	r := addRow(x.Bodies, line)
	r.text("oid", x.ref(oid))
	r.text("link", x.ref(l.Name))
	if !x.SelfCollision {
		r.text("collision_group", x.ref(x.links[0].Name))
	}
	if l.Friction != nil {
		r.number("friction", *l.Friction)
	}
	if l.Restitution != nil {
		r.number("restitution", *l.Restitution)
	}
	return r
}

func (x *expander) putCollider(r row, l *link, shape urdf.Shape) {
	collider := shape.Kind
	if shape.Kind == urdf.Mesh {
		r.text("collider_mesh", x.meshOf(l, shape))
		if !l.static {
			collider = "hull"
		}
		if !l.static && shape.Concave {
			x.warnOnce("concave", x.robot.Errorf(shape.Line, "link %q moves, so its concave mesh collides as its convex hull", l.Name).Hintf("split it into convex meshes, each a <collision>"))
		}
	}
	r.text("collider", collider)
	x.putPlacement(r, "collider_", shape)
}

// putMass fills in a link's own mass properties. Physics takes those that stay empty from its collision shapes.
func (x *expander) putMass(r row, l *link, hasShapes bool) {
	switch body := l.body; {
	case l.Mass > 0:
		r.number("mass", l.Mass)
		r.vector("center_of_mass", l.Inertial.Position)
		x.putInertia(r, l, hasShapes)
	case l.static || body.bodyMass > 0:
		r.number("mass", 0)
		if l.Inertial.Position != (geom.Vec3{}) { // for a mass that an override gives it
			r.vector("center_of_mass", l.Inertial.Position)
		}
	case hasShapes:
		x.warnOnce("no mass", x.robot.Errorf(l.Line, "link %q moves and has no mass, so it gets that of its collision shapes at 1000 kg/m³", l.Name).
			Hintf("give it an <inertial> with a mass above 0"))
	case body == l && !body.solid:
		mass := max(masslessShare*body.load, idleMass)
		moment := mass * masslessGyration
		r.number("mass", mass)
		r.numbers("inertia", moment, moment, moment)
	}
}

// putInertia fills in a link's inertia, in the link's axes, unless it is a placeholder: one with a moment of 0.
func (x *expander) putInertia(r row, l *link, hasShapes bool) {
	i := l.Inertia
	switch {
	case x.InertiaFromShapes && hasShapes:
		return
	case min(i[0], i[1], i[2]) != 0:
	case hasShapes && !l.static:
		x.warnOnce("no inertia", x.robot.Errorf(l.Line, "link %q has a moment of inertia of 0, so it gets the inertia of its collision shapes", l.Name).
			Hintf("give it its real <inertia>, or write params: {inertia: shapes}"))
		return
	case hasShapes || i == [6]float64{}: // a point mass
		return
	default: // a thin rod, which physics takes only with some thickness
		const thinness = 1e-6
		thickness := float64(thinness * max(i[0], i[1], i[2]))
		i[0], i[1], i[2] = i[0]+thickness, i[1]+thickness, i[2]+thickness
	}
	// The tensor in the link's axes is R·I·Rᵀ.
	turn := l.Inertial.Rotation
	column := func(axis geom.Vec3) geom.Vec3 {
		v := turn.Conj().Rotate(axis)
		return turn.Rotate(geom.Vec3{X: i[0], Y: i[3], Z: i[4]}.Scale(v.X).AddScaled(geom.Vec3{X: i[3], Y: i[1], Z: i[5]}, v.Y).AddScaled(geom.Vec3{X: i[4], Y: i[5], Z: i[2]}, v.Z))
	}
	cx, cy, cz := column(geom.Vec3{X: 1}), column(geom.Vec3{Y: 1}), column(geom.Vec3{Z: 1})
	r.numbers("inertia", cx.X, cy.Y, cz.Z, cx.Y, cx.Z, cy.Z)
}
