package physics

import (
	"math"

	"github.com/lsd/lsd/internal/physics/inertia"
	"github.com/lsd/lsd/pkg/geom"
)

const (
	// Within this range of principal moments, in kg·m², their inverses and the angular impulses fit a float32.
	minMoment = 1e-18
	maxMoment = 1e21
	// maxMomentRatio keeps the least moment clear of the rounding error of the greatest.
	maxMomentRatio = 1e9
	// momentRounding is how far one moment may exceed the sum of the others, as a flat plate's does when it is rounded to three digits.
	momentRounding = 0.01
)

// tensor returns the inertia that a row gives.
func (r *bodyRow) tensor() inertia.Tensor {
	m, p := r.Moments.Value, r.Products
	return inertia.Tensor{XX: m.X, YY: m.Y, ZZ: m.Z, XY: p.X, XZ: p.Y, YZ: p.Z}
}

// checkInertia refuses the i-th row if no body can have the inertia that it gives.
func (ld *bodyLoader) checkInertia(i int) {
	r := &ld.rows.Rows()[i]
	if !r.Moments.Set {
		if r.Products != (geom.Vec3{}) {
			ld.refuse(i, "write inertia as [xx, yy, zz, xy, xz, yz]", "has inertia_products and no inertia")
		}
		return
	}
	tensor := r.tensor()
	m := tensor.Principal().Moments
	least, greatest := min(m.X, m.Y, m.Z), max(m.X, m.Y, m.Z)
	const found = "has an inertia with the principal moments %.4g, %.4g and %.4g kg·m²; "
	hint := func(forTable string) string {
		if r.Link.Set {
			return "correct the link's <inertia>, or take each link's from its collision shapes with the parameter inertia: shapes"
		}
		return forTable
	}
	switch {
	case !(least > 0):
		ld.refuse(i, hint("write [xx, yy, zz] or [xx, yy, zz, xy, xz, yz]; for a body that must not turn, use lock_rotation"),
			found+"expected each to be above 0", m.X, m.Y, m.Z)
	case greatest > (m.X+m.Y+m.Z-greatest)*(1+momentRounding):
		ld.refuse(i, hint("check the order, [xx, yy, zz, xy, xz, yz], or leave inertia empty to take it from the collider"),
			found+"no body has one that is greater than the sum of the other two", m.X, m.Y, m.Z)
	case least < minMoment || greatest > maxMoment || greatest > least*maxMomentRatio:
		ld.refuse(i, hint("check the unit, or give the body some thickness"),
			found+"expected them from %g to %g, and within a factor of %g of each other", m.X, m.Y, m.Z, minMoment, maxMoment, maxMomentRatio)
	}
}

// partRow returns the row of a shape if it is a part of its body, and nil if it is the body's own.
// The center_of_mass and the inertia in a part's row describe that part, and those in the body's row the whole.
func (ld *bodyLoader) partRow(s placedShape, root *bodyRow) *bodyRow {
	if r := &ld.rows.Rows()[s.index]; r != root {
		return r
	}
	return nil
}

// centreOf returns the centre of mass of one of a body's shapes, in the body's frame.
func (ld *bodyLoader) centreOf(s placedShape, root *bodyRow) geom.Vec3 {
	if part := ld.partRow(s, root); part != nil && part.CentreOfMass.Set {
		return s.local.Apply(part.CentreOfMass.Value)
	}
	return s.local.Apply(s.shape.Mass().Center)
}

// inertiaOf returns the inertia of one of a body's shapes about its centre of mass, in the body's
// axes. It also returns the mass that has this inertia, given the shape's mass as authored.
func (ld *bodyLoader) inertiaOf(s placedShape, root *bodyRow, authored float64) (inertia.Tensor, float64) {
	own := s.shape.Mass()
	tensor, mass := inertia.FromRows(own.Inertia), own.Volume
	if part := ld.partRow(s, root); part != nil && part.Moments.Set && authored > 0 {
		tensor, mass = part.tensor(), authored
	}
	return tensor.Turned(s.local.Rotation), mass
}

// gyrationRadius returns the root mean square distance of a body's mass from its centre.
func gyrationRadius(t inertia.Tensor, mass float64) float64 {
	return math.Sqrt((t.XX + t.YY + t.ZZ) / (2 * mass))
}
