package physics

import (
	"slices"

	"github.com/lsd/lsd/internal/physics/inertia"
	"github.com/lsd/lsd/pkg/geom"
)

const (
	defaultDensity = 1000 // kg/m³

	// Within this range of masses, in kg, impulses and their squares fit a float32 with room to spare.
	minMass = 1e-12
	maxMass = 1e13

	// lowInertiaRatio is a body's radius over its radius of gyration, above which its contacts need shorter substeps. A cube has 1.7.
	lowInertiaRatio = 6
)

// bodyPropsOf computes the mass properties of the body in the index-th row, and the effect of gravity and damping on it.
func (ld *bodyLoader) bodyPropsOf(b *body, index int, shapes []placedShape, settings params) bodyProps {
	if b.kind != dynamic {
		return bodyProps{}
	}
	r := &ld.rows.Rows()[index]
	if r.Link.Set {
		return ld.linkedBodyProps(b, index, shapes, settings)
	}
	if len(shapes) == 0 && (!r.Mass.Set || !r.Moments.Set) {
		ld.refuse(index, "name a collider such as box, or give it children that are its parts",
			"is dynamic, and has no mesh to take a shape from and no parts")
		return bodyProps{}
	}
	shapes = ld.withMass(shapes)
	masses := make([]float64, len(shapes))
	var total float64
	var moment geom.Vec3
	for i, s := range shapes {
		masses[i] = ld.massOf(s, r)
		total += masses[i]
		moment = moment.AddScaled(ld.centreOf(s, r), masses[i])
	}
	mass := total
	if r.Mass.Set && (total > 0 || len(shapes) == 0) {
		mass = r.Mass.Value
	}
	if !ld.checkMass(index, mass) {
		return bodyProps{}
	}

	var centroid geom.Vec3 // of the shapes' masses
	if total > 0 {
		centroid = moment.Scale(1 / total)
	}
	p := bodyProps{localCentre: centroid, inverseMass: 1 / mass, rotationLocked: r.LockRotation}
	if r.CentreOfMass.Set {
		p.localCentre = r.CentreOfMass.Value
	}
	p.offCentre = p.localCentre != geom.Vec3{}
	var tensor inertia.Tensor // about the centroid, summed by the parallel axis theorem
	if r.Moments.Set {
		tensor = r.tensor()
		p.radius = gyrationRadius(tensor, mass)
	}
	for i, s := range shapes {
		own, ownMass := ld.inertiaOf(s, r, masses[i])
		partMass := masses[i] / total * mass
		if !r.Moments.Set {
			tensor = tensor.AddScaled(own, partMass/ownMass).AddScaled(inertia.OfPoint(ld.centreOf(s, r).Sub(centroid)), partMass)
		}
		arm := s.local.Apply(s.shape.Mass().Center).Sub(p.localCentre)
		p.radius = max(p.radius, arm.Len()+s.shape.OuterRadius())
	}
	ld.finishProps(&p, r, tensor, settings)
	return p
}

// checkMass reports whether a dynamic body can have a mass, and refuses the index-th row if not.
func (ld *bodyLoader) checkMass(index int, mass float64) bool {
	valid := mass >= minMass && mass <= maxMass
	if !valid {
		ld.refuse(index, "give it another mass, density or scale, or make it static",
			"is dynamic and has a mass of %g kg; expected from %g to %g", mass, minMass, maxMass)
	}
	return valid
}

// finishProps sets a body's inertia, and all that follows from its row but its mass.
func (ld *bodyLoader) finishProps(p *bodyProps, r *bodyRow, tensor inertia.Tensor, settings params) {
	if !p.rotationLocked {
		p.setInertia(tensor)
		p.lowInertia = p.radius > lowInertiaRatio*gyrationRadius(tensor, 1/p.inverseMass)
	}

	p.gravity = settings.gravityOn(ld.bodies.up, r.GravityScale)
	p.setDamping(r.LinearDamping, r.AngularDamping, ld.bodies.dt, ld.l.Bundle().Substeps)
	p.setSleepSpeed(r.SleepSpeed)
}

// setInertia sets the inertia tensor, in the body's axes, and all that follows from it.
func (p *bodyProps) setInertia(tensor inertia.Tensor) {
	const thinRatio = 10
	p.inertia, p.inverseInertia, p.anisotropic = tensor, tensor.Inverse(), !tensor.Isotropic()
	p.principal, p.thin = inertia.Principal{}, false
	if p.anisotropic {
		p.principal = tensor.Principal()
		p.thin = p.principal.Moments.Y > thinRatio*p.principal.Moments.Z
	}
}

// withMass returns the shapes that have mass: the solid colliders, or all of them if none is solid.
func (ld *bodyLoader) withMass(shapes []placedShape) []placedShape {
	isSolid := func(s placedShape) bool {
		r := &ld.rows.Rows()[s.index]
		return !r.Sensor && r.Collider.Value != "none"
	}
	if len(shapes) == 1 || !slices.ContainsFunc(shapes, isSolid) {
		return shapes
	}
	return slices.DeleteFunc(slices.Clone(shapes), func(s placedShape) bool { return !isSolid(s) })
}

// massOf returns the mass of one of a body's shapes. A mass in the body's own row
// is the total, so the caller scales these to match it. A density in the body's
// row applies to the parts that give neither a mass nor a density.
func (ld *bodyLoader) massOf(s placedShape, root *bodyRow) float64 {
	r, density := &ld.rows.Rows()[s.index], float64(defaultDensity)
	switch {
	case r != root && r.Mass.Set:
		return r.Mass.Value
	case r.Density.Set:
		density = r.Density.Value
	case root.Density.Set:
		density = root.Density.Value
	}
	return float64(density * s.shape.Mass().Volume)
}
