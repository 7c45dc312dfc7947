package physics

import (
	"slices"

	"github.com/lsd/lsd/internal/physics/inertia"
	"github.com/lsd/lsd/pkg/geom"
)

const (
	defaultDensity = 1000 // kg/m³

	// The masses whose impulses, and the squares of those, a float32 holds with room to spare.
	minMass = 1e-12
	maxMass = 1e13
)

// buildOf works out the mass of the body in the index-th row, and what gravity and damping do to it.
func (a *assembly) buildOf(b *body, index int, pieces []piece, gravity float64) build {
	if b.kind != dynamic {
		return build{}
	}
	if len(pieces) == 0 {
		a.refuse(index, "name a collider such as box, or give it children that are its parts", "is dynamic, and has no mesh to take a shape from and no parts")
		return build{}
	}
	r := &a.rows.Rows()[index]
	pieces = a.weighty(pieces)
	masses := make([]float64, len(pieces))
	var total float64
	var moment geom.Vec3
	for i, p := range pieces {
		masses[i] = a.massOf(p, r)
		total += masses[i]
		moment = moment.AddScaled(p.local.Apply(p.shape.Mass().Center), masses[i])
	}
	mass := total
	if r.Mass.Set && total > 0 {
		mass = r.Mass.Value
	}
	if !(mass >= minMass && mass <= maxMass) {
		a.refuse(index, "give it another mass, density or scale, or make it static",
			"is dynamic and has a mass of %g kg; expected from %g to %g", mass, minMass, maxMass)
		return build{}
	}

	made := build{localCentre: moment.Scale(1 / total), inverseMass: 1 / mass, locked: r.LockRotation}
	made.offCentre = made.localCentre != geom.Vec3{}
	var tensor inertia.Tensor
	for i, p := range pieces {
		own := p.shape.Mass()
		about, arm := inertia.FromRows(own.Inertia), p.local.Apply(own.Center).Sub(made.localCentre)
		share := masses[i] / total * mass
		tensor = tensor.AddScaled(about.Turned(p.local.Rotation), share/own.Volume).AddScaled(inertia.OfPoint(arm), share)
		made.reach = max(made.reach, arm.Len()+p.shape.OuterRadius())
	}
	if !made.locked {
		made.tensor, made.inverse, made.tumbles = tensor, tensor.Inverse(), !tensor.Round()
	}

	h := a.dt / float64(a.l.Bundle().Substeps)
	made.gravity = a.up.Scale(-gravity * r.GravityScale).Add(geom.Vec3{})
	made.drag, made.spinDrag = dragOver(a.dt, r.LinearDamping), dragOver(a.dt, r.AngularDamping)
	substep := dragOver(h, r.LinearDamping)
	made.forcing.Set(substep.keep, dragOver(h, r.AngularDamping).keep, made.gravity.Scale(substep.coast))
	return made
}

// weighty returns the pieces that have mass: the solid colliders, or all where there are none.
func (a *assembly) weighty(pieces []piece) []piece {
	isSolid := func(p piece) bool {
		r := &a.rows.Rows()[p.index]
		return !r.Sensor && r.Collider.Value != "none"
	}
	if len(pieces) == 1 || !slices.ContainsFunc(pieces, isSolid) {
		return pieces
	}
	return slices.DeleteFunc(slices.Clone(pieces), func(p piece) bool { return !isSolid(p) })
}

// massOf returns a piece's mass. A body's own mass is that of the whole, so it
// only scales these; its density goes for the parts that give neither.
func (a *assembly) massOf(p piece, whole *row) float64 {
	r, density := &a.rows.Rows()[p.index], float64(defaultDensity)
	switch {
	case r != whole && r.Mass.Set:
		return r.Mass.Value
	case r.Density.Set:
		density = r.Density.Value
	case whole.Density.Set:
		density = whole.Density.Value
	}
	return float64(density * p.shape.Mass().Volume)
}

// drag is the solution of v′ = g − c·v over a time t:
//
//	v(t) = keep·v + coast·g      keep  = e^(−ct)
//	x(t) = coast·v + fall·g      coast = (1 − keep)/c,  fall = (t − coast)/c
type drag struct{ keep, coast, fall float64 }

func dragOver(t, c float64) drag {
	z := float64(c * t)
	if z > 1e-3 {
		keep := geom.Exp(-z)
		coast := (1 - keep) / c
		return drag{keep, coast, (t - coast) / c}
	}
	// The differences would cancel, so sum their series.
	fall := 0.5 - float64(z*(1.0/6-float64(z*(1.0/24-float64(z/120)))))
	coast := 1 - float64(z*fall)
	return drag{1 - float64(z*coast), coast * t, fall * t * t}
}
