package joint

import (
	"github.com/lsd/lsd/internal/physics/inertia"
	"github.com/lsd/lsd/pkg/geom"
)

// spatial is a spatial vector in the world's axes: a spin with the velocity at some point, or an
// angular impulse about some point with a linear impulse.
type spatial struct{ angular, linear geom.Vec3 }

// spatialInertia is the symmetric 6 × 6 matrix that gives the impulse for a change of velocity:
//
//	⎡ angular    coupling ⎤
//	⎣ couplingᵀ  linear   ⎦
type spatialInertia struct {
	angular, linear inertia.Tensor
	x, y, z         geom.Vec3 // the rows of the coupling
}

// setRigid makes it the inertia of a body about a point. centre is the centre of mass from that point,
// and own is the body's tensor about its centre of mass.
func (m *spatialInertia) setRigid(mass float64, own *inertia.Tensor, centre geom.Vec3) {
	moment := centre.Scale(mass)
	square := moment.Mul(centre)
	a := &m.angular
	a.XX, a.YY, a.ZZ = own.XX+square.Y+square.Z, own.YY+square.X+square.Z, own.ZZ+square.X+square.Y
	a.XY, a.XZ, a.YZ = own.XY-float64(moment.X*centre.Y), own.XZ-float64(moment.X*centre.Z), own.YZ-float64(moment.Y*centre.Z)
	m.linear = inertia.Tensor{XX: mass, YY: mass, ZZ: mass}
	m.x, m.y, m.z = geom.Vec3{Y: -moment.Z, Z: moment.Y}, geom.Vec3{X: moment.Z, Z: -moment.X}, geom.Vec3{X: -moment.Y, Y: moment.X}
}

// apply returns the impulse for a change of spin and velocity.
func (m *spatialInertia) apply(spin, velocity geom.Vec3) (angular, linear geom.Vec3) {
	a, l := &m.angular, &m.linear
	angular.X = geom.Vec3{X: a.XX, Y: a.XY, Z: a.XZ}.Dot(spin) + m.x.Dot(velocity)
	angular.Y = geom.Vec3{X: a.XY, Y: a.YY, Z: a.YZ}.Dot(spin) + m.y.Dot(velocity)
	angular.Z = geom.Vec3{X: a.XZ, Y: a.YZ, Z: a.ZZ}.Dot(spin) + m.z.Dot(velocity)
	linear.X = geom.Vec3{X: l.XX, Y: l.XY, Z: l.XZ}.Dot(velocity) + geom.Vec3{X: m.x.X, Y: m.y.X, Z: m.z.X}.Dot(spin)
	linear.Y = geom.Vec3{X: l.XY, Y: l.YY, Z: l.YZ}.Dot(velocity) + geom.Vec3{X: m.x.Y, Y: m.y.Y, Z: m.z.Y}.Dot(spin)
	linear.Z = geom.Vec3{X: l.XZ, Y: l.YZ, Z: l.ZZ}.Dot(velocity) + geom.Vec3{X: m.x.Z, Y: m.y.Z, Z: m.z.Z}.Dot(spin)
	return angular, linear
}

// applyToSpin is apply for a velocity of zero.
func (m *spatialInertia) applyToSpin(spin geom.Vec3) (angular, linear geom.Vec3) {
	return m.angular.Apply(spin), m.x.Scale(spin.X).AddScaled(m.y, spin.Y).AddScaled(m.z, spin.Z)
}

// subtractOuter subtracts s·u·uᵀ.
func (m *spatialInertia) subtractOuter(u *spatial, s float64) {
	addOuter(&m.angular, u.angular, -s)
	addOuter(&m.linear, u.linear, -s)
	scaled := u.angular.Scale(-s)
	m.x, m.y, m.z = m.x.AddScaled(u.linear, scaled.X), m.y.AddScaled(u.linear, scaled.Y), m.z.AddScaled(u.linear, scaled.Z)
}

// addShifted adds an inertia that is about a point at r from this one's. It is the parallel axis theorem.
func (m *spatialInertia) addShifted(o *spatialInertia, r geom.Vec3) {
	l := &o.linear
	cx, cy, cz := r.Cross(geom.Vec3{X: l.XX, Y: l.XY, Z: l.XZ}), r.Cross(geom.Vec3{X: l.XY, Y: l.YY, Z: l.YZ}), r.Cross(geom.Vec3{X: l.XZ, Y: l.YZ, Z: l.ZZ})
	x, y, z := o.x.Add(geom.Vec3{X: cx.X, Y: cy.X, Z: cz.X}), o.y.Add(geom.Vec3{X: cx.Y, Y: cy.Y, Z: cz.Y}), o.z.Add(geom.Vec3{X: cx.Z, Y: cy.Z, Z: cz.Z})
	m.x, m.y, m.z = m.x.Add(x), m.y.Add(y), m.z.Add(z)
	a := &m.angular
	a.XX += o.angular.XX + r.Cross(o.x).X + r.Cross(x).X
	a.YY += o.angular.YY + r.Cross(o.y).Y + r.Cross(y).Y
	a.ZZ += o.angular.ZZ + r.Cross(o.z).Z + r.Cross(z).Z
	a.XY += o.angular.XY + r.Cross(o.x).Y + r.Cross(y).X
	a.XZ += o.angular.XZ + r.Cross(o.x).Z + r.Cross(z).X
	a.YZ += o.angular.YZ + r.Cross(o.y).Z + r.Cross(z).Y
	t := &m.linear
	t.XX, t.YY, t.ZZ, t.XY, t.XZ, t.YZ = t.XX+l.XX, t.YY+l.YY, t.ZZ+l.ZZ, t.XY+l.XY, t.XZ+l.XZ, t.YZ+l.YZ
}

// invert replaces the matrix by its inverse, which apply then turns an impulse into a change of velocity with.
// It reports false if the matrix is not positive definite.
func (m *spatialInertia) invert() bool {
	var invLinear, invSchur inertia.Tensor
	linearOK := invertTensor(&invLinear, &m.linear)
	x, y, z := invLinear.Apply(m.x), invLinear.Apply(m.y), invLinear.Apply(m.z)
	schur := m.angular.AddScaled(inertia.Tensor{XX: x.Dot(m.x), YY: y.Dot(m.y), ZZ: z.Dot(m.z), XY: x.Dot(m.y), XZ: x.Dot(m.z), YZ: y.Dot(m.z)}, -1)
	schurOK := invertTensor(&invSchur, &schur)
	kx, ky, kz := geom.Vec3{X: x.X, Y: y.X, Z: z.X}, geom.Vec3{X: x.Y, Y: y.Y, Z: z.Y}, geom.Vec3{X: x.Z, Y: y.Z, Z: z.Z}
	sx, sy, sz := invSchur.Apply(kx), invSchur.Apply(ky), invSchur.Apply(kz)
	m.angular = invSchur
	m.linear = invLinear.AddScaled(inertia.Tensor{XX: kx.Dot(sx), YY: ky.Dot(sy), ZZ: kz.Dot(sz), XY: kx.Dot(sy), XZ: kx.Dot(sz), YZ: ky.Dot(sz)}, 1)
	m.x, m.y, m.z = geom.Vec3{X: -sx.X, Y: -sy.X, Z: -sz.X}, geom.Vec3{X: -sx.Y, Y: -sy.Y, Z: -sz.Y}, geom.Vec3{X: -sx.Z, Y: -sy.Z, Z: -sz.Z}
	return linearOK && schurOK
}

// addOuter adds s·v·vᵀ to a tensor.
func addOuter(t *inertia.Tensor, v geom.Vec3, s float64) {
	w := v.Scale(s)
	t.XX, t.YY, t.ZZ = t.XX+float64(w.X*v.X), t.YY+float64(w.Y*v.Y), t.ZZ+float64(w.Z*v.Z)
	t.XY, t.XZ, t.YZ = t.XY+float64(w.X*v.Y), t.XZ+float64(w.X*v.Z), t.YZ+float64(w.Y*v.Z)
}

// invertTensor inverts a tensor, and reports whether it is positive definite. It goes through
// L·D·Lᵀ, since the determinant of a thin rod's tensor is lost in rounding.
func invertTensor(inverse, t *inertia.Tensor) bool {
	dx := 1 / t.XX
	yx, zx := float64(t.XY*dx), float64(t.XZ*dx)
	pivotY, rest := t.YY-float64(yx*t.XY), t.YZ-float64(zx*t.XY)
	dy := 1 / pivotY
	zy := float64(rest * dy)
	pivotZ := t.ZZ - float64(zx*t.XZ) - float64(zy*rest)
	dz, corner := 1/pivotZ, float64(yx*zy)-zx
	inverse.ZZ, inverse.YZ, inverse.XZ = dz, float64(-zy*dz), float64(corner*dz)
	inverse.YY = dy - float64(zy*inverse.YZ)
	inverse.XY = float64(corner*inverse.YZ) - float64(yx*dy)
	inverse.XX = dx + float64(yx*yx*dy) + float64(corner*inverse.XZ)
	return t.XX > 0 && pivotY > 0 && pivotZ > 0
}
