package expand

import (
	"math"
	"slices"

	"github.com/lsd/lsd/pkg/geom"
)

const (
	// A body must have some mass. One that the file gives none, such as the cross of a universal
	// joint, gets this share of the mass that hangs on it, or idleMass if nothing does.
	masslessShare = 1e-5
	idleMass      = 1e-6 // kg
	// nominalMass, in kg, stands in that sum for a mass that physics will take from collision shapes.
	nominalMass = 1
	// masslessGyration is the square of such a body's radius of gyration, in m².
	masslessGyration = 0.01

	// An inertia whose least principal moment is under this share of the others' is a rod's, or a placeholder.
	rodShare = 1e-8
	// rodThickness is the share of its other moments that a rod gets about its axis, since physics needs some.
	rodThickness = 1e-6
	// An inertia under this share of what its link's shape would have is too small for contacts to be solved well.
	tinyShare = 1e-3
	// smallMesh is the size, in m, that a mesh is taken to have at least, when its inertia is judged.
	smallMesh = 0.02
)

// weighBodies sums what each body's links have.
func (x *expander) weighBodies() {
	for _, l := range slices.Backward(x.links) {
		l.body.bodyMass += l.Mass
		l.body.solid = l.body.solid || slices.ContainsFunc(l.Collisions, hasSize)
		if l.body == l && l.parent != nil {
			l.parent.body.load += l.bodyMass + l.load
			if l.bodyMass == 0 && l.solid {
				l.parent.body.load += nominalMass
			}
		}
	}
}

// putMass fills in a link's own mass properties. Physics takes those that stay empty from its collision shapes.
func (x *expander) putMass(r row, l *link, hasShapes bool) {
	x.warnOfLostInertia(l, hasShapes)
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
		if !l.static && !x.InertiaFromShapes && !l.tensor().hasZeroMoment() { // it counts even with no mass, as in MuJoCo
			x.putInertia(r, l, false)
		}
	case hasShapes:
		x.Warnings.Once("no mass", x.robot.Errorf(l.Line, "link %q moves and has no mass, so it gets that of its collision shapes at 1000 kg/m³", l.Name).
			Hintf("give it an <inertial> with a mass above 0"))
	case body == l && !body.solid:
		if body.load == 0 {
			x.Warnings.Once("idle", x.robot.Errorf(l.Line, "link %q moves, and neither it nor what hangs on it has any mass, so it gets a milligram", l.Name).
				Hintf("give it an <inertial> with a mass above 0"))
		}
		mass := max(masslessShare*body.load, idleMass)
		moment := mass * masslessGyration
		r.number("mass", mass)
		r.numbers("inertia", moment, moment, moment)
	}
}

// warnOfLostInertia warns of a massless link whose inertia putMass leaves out, as that of a rotor may be.
func (x *expander) warnOfLostInertia(l *link, hasShapes bool) {
	if l.Mass > 0 || l.static || x.InertiaFromShapes || l.tensor() == (tensor{}) {
		return
	}
	if l.body.bodyMass > 0 && l.tensor().hasZeroMoment() || l.body.bodyMass == 0 && !hasShapes {
		x.Warnings.Once("lost inertia", x.robot.Errorf(l.Line, "link %q has no mass, and its inertia is left out", l.Name).
			Hintf("give it a mass; a rotor's inertia is the armature of its joint"))
	}
}

// tensor is an inertia tensor, by its rows.
type tensor [3]geom.Vec3

// tensor returns a link's inertia in its inertial frame.
func (l *link) tensor() tensor {
	i := l.Inertia
	return tensor{{X: i[0], Y: i[3], Z: i[4]}, {X: i[3], Y: i[1], Z: i[5]}, {X: i[4], Y: i[5], Z: i[2]}}
}

func (t tensor) apply(v geom.Vec3) geom.Vec3 {
	return geom.Vec3{X: t[0].Dot(v), Y: t[1].Dot(v), Z: t[2].Dot(v)}
}

func (t tensor) trace() float64 { return t[0].X + t[1].Y + t[2].Z }

// hasZeroMoment reports whether a principal moment is 0, and no entry of the diagonal is negative.
func (t tensor) hasZeroMoment() bool {
	determinant, half := t[0].Dot(t[1].Cross(t[2])), t.trace()/2
	return min(t[0].X, t[1].Y, t[2].Z) >= 0 && math.Abs(determinant) <= rodShare*half*half*half
}

// putInertia fills in a link's inertia, in the link's axes, unless it is a placeholder. Physics refuses one that no body can have.
func (x *expander) putInertia(r row, l *link, hasShapes bool) {
	t := l.tensor()
	const hint = "give it its real <inertia>, or take each link's from its collision shapes with the parameter inertia: shapes"
	switch {
	case hasShapes && x.InertiaFromShapes:
		return
	case hasShapes && t.hasZeroMoment():
		if !l.static {
			x.Warnings.Once("no inertia", x.robot.Errorf(l.Line, "link %q has a moment of inertia of 0, so it gets the inertia of its collision shapes", l.Name).Hintf(hint))
		}
		return
	case t == tensor{}: // a point mass
		return
	case t.hasZeroMoment():
		thickness := float64(rodThickness * t.trace())
		t[0].X, t[1].Y, t[2].Z = t[0].X+thickness, t[1].Y+thickness, t[2].Z+thickness
	case hasShapes && !l.static && l.Mass > l.body.bodyMass/2 && t.trace() < tinyShare*l.Mass*l.extent()*l.extent()/2:
		x.Warnings.Once("tiny inertia", x.robot.Errorf(l.Line, "link %q has far less inertia than its collision shapes would have, so it may sink into what it touches", l.Name).Hintf(hint))
	}
	// The tensor in the link's axes is R·I·Rᵀ.
	turn := l.Inertial.Rotation
	column := func(axis geom.Vec3) geom.Vec3 { return turn.Rotate(t.apply(turn.Conj().Rotate(axis))) }
	cx, cy, cz := column(geom.Vec3{X: 1}), column(geom.Vec3{Y: 1}), column(geom.Vec3{Z: 1})
	r.numbers("inertia", cx.X, cy.Y, cz.Z, cx.Y, cx.Z, cy.Z)
}

// extent returns the greatest length of any of a link's collision shapes.
func (l *link) extent() (extent float64) {
	for _, shape := range l.Collisions {
		if shape.File != "" {
			extent = max(extent, smallMesh)
		} else {
			extent = max(extent, shape.Size.X, shape.Size.Y, shape.Size.Z)
		}
	}
	return extent
}
