package joint

import (
	"math"

	"github.com/lsd/lsd/pkg/geom"
)

// updateHingeJacobian is [constraint.updateJacobian] for a hinge, in a fraction of the time. Of the locked
// rows it finds only the errors and the angular directions, which is all that an articulation needs.
// It rounds differently, so version 1 does not use it.
func (j *constraint) updateHingeJacobian(a, b *Body) {
	qa, qb := a.Turned.Mul(a.Rotation), b.Turned.Mul(b.Rotation)
	la, lb := qa.Rotate(j.a.anchor), qb.Rotate(j.b.anchor)
	j.a.lever, j.b.lever = la, lb
	offset := a.Center.Sub(b.Center).Add(a.Moved.Sub(b.Moved)).Add(la.Sub(lb))
	axes := qb.Mul(j.b.axes)
	relative := axes.Conj().Mul(qa.Mul(j.a.axes))
	if relative.W < 0 {
		relative = relative.Neg()
	}
	angle := float64(2 * quickAtan2(relative.Z, relative.W))
	if math.Abs(j.reading.Position-angle) < math.Pi {
		j.reading.Position = angle
	} else {
		j.reading.Position = nearestTurn(angle, j.reading.Position)
	}
	j.rows[0].positionError, j.rows[1].positionError, j.rows[2].positionError = offset.X, offset.Y, offset.Z

	// The angular rows are the columns of the matrix of b's axes.
	v := geom.Vec3{X: axes.X, Y: axes.Y, Z: axes.Z}
	twice := v.Add(v)
	square, w, mixed := twice.Mul(v), twice.Scale(axes.W), twice.Mul(geom.Vec3{X: v.Y, Y: v.Z, Z: v.X})
	x, y, z := &j.rows[firstAngularRow], &j.rows[firstAngularRow+1], &j.rows[twistRow]
	x.angularA = geom.Vec3{X: 1 - square.Y - square.Z, Y: mixed.X + w.Z, Z: mixed.Z - w.Y}
	y.angularA = geom.Vec3{X: mixed.X - w.Z, Y: 1 - square.X - square.Z, Z: mixed.Y + w.X}
	z.angularA = geom.Vec3{X: mixed.Z + w.Y, Y: mixed.Y - w.X, Z: 1 - square.X - square.Y}
	x.positionError = 2 * (float64(relative.W*relative.X) - float64(relative.Y*relative.Z))
	y.positionError = 2 * (float64(relative.W*relative.Y) + float64(relative.X*relative.Z))
	z.completeAngular(a, b)
}

// completeHingeJacobian finds the rest of the locked rows. The linear ones lie along the world's axes, so most terms are zero.
func (j *constraint) completeHingeJacobian(a, b *Body) {
	la, lb := j.a.lever, j.b.lever
	ia, ib, invMass := &a.InvInertia, &b.InvInertia, a.InvMass+b.InvMass
	ax, ay, az := geom.Vec3{X: ia.XX, Y: ia.XY, Z: ia.XZ}, geom.Vec3{X: ia.XY, Y: ia.YY, Z: ia.YZ}, geom.Vec3{X: ia.XZ, Y: ia.YZ, Z: ia.ZZ}
	bx, by, bz := geom.Vec3{X: ib.XX, Y: ib.XY, Z: ib.XZ}, geom.Vec3{X: ib.XY, Y: ib.YY, Z: ib.YZ}, geom.Vec3{X: ib.XZ, Y: ib.YZ, Z: ib.ZZ}
	x, y, z := &j.rows[0], &j.rows[1], &j.rows[2]
	x.linear, x.angularA, x.angularB = geom.Vec3{X: 1}, geom.Vec3{Y: la.Z, Z: -la.Y}, geom.Vec3{Y: lb.Z, Z: -lb.Y}
	y.linear, y.angularA, y.angularB = geom.Vec3{Y: 1}, geom.Vec3{X: -la.Z, Z: la.X}, geom.Vec3{X: -lb.Z, Z: lb.X}
	z.linear, z.angularA, z.angularB = geom.Vec3{Z: 1}, geom.Vec3{X: la.Y, Y: -la.X}, geom.Vec3{X: lb.Y, Y: -lb.X}
	x.responseA, x.responseB = ay.Scale(la.Z).AddScaled(az, -la.Y), by.Scale(lb.Z).AddScaled(bz, -lb.Y)
	y.responseA, y.responseB = az.Scale(la.X).AddScaled(ax, -la.Z), bz.Scale(lb.X).AddScaled(bx, -lb.Z)
	z.responseA, z.responseB = ax.Scale(la.Y).AddScaled(ay, -la.X), bx.Scale(lb.Y).AddScaled(by, -lb.X)
	x.invEffectiveMass = invMass + x.responseA.Cross(la).X + x.responseB.Cross(lb).X
	y.invEffectiveMass = invMass + y.responseA.Cross(la).Y + y.responseB.Cross(lb).Y
	z.invEffectiveMass = invMass + z.responseA.Cross(la).Z + z.responseB.Cross(lb).Z
	j.rows[firstAngularRow].completeAngular(a, b)
	j.rows[firstAngularRow+1].completeAngular(a, b)
}

// completeAngular finds the rest of a row that has no linear part from its angularA.
func (r *constraintRow) completeAngular(a, b *Body) {
	n := r.angularA
	responseA, responseB := a.InvInertia.Apply(n), b.InvInertia.Apply(n)
	r.angularB, r.responseA, r.responseB, r.invEffectiveMass = n, responseA, responseB, n.Dot(responseA.Add(responseB))
}

// isLightlyLoadedHinge reports whether a hinge is sure to need no damping for geometric stiffness, which
// starts at u = 1/2; see [constraint.updateDamping]. It takes no square root.
func (j *constraint) isLightlyLoadedHinge(h float64) bool {
	rows := &j.rows
	forceSq := geom.Vec3{X: rows[0].impulse, Y: rows[1].impulse, Z: rows[2].impulse}.LenSq()
	torqueSq := float64(rows[3].impulse*rows[3].impulse) + float64(rows[4].impulse*rows[4].impulse)
	scale := h * rows[twistRow].invEffectiveMass
	return (float64(forceSq*(j.a.lever.LenSq()+j.b.lever.LenSq()))+torqueSq)*scale*scale < 0.25
}

// warmStartHinge applies the impulses of all a hinge's rows at once.
func (j *constraint) warmStartHinge(a, b *Body) {
	rows := &j.rows
	linear := geom.Vec3{X: rows[0].impulse, Y: rows[1].impulse, Z: rows[2].impulse}
	angular := rows[3].angularA.Scale(rows[3].impulse).AddScaled(rows[4].angularA, rows[4].impulse).AddScaled(rows[5].angularA, rows[5].impulse)
	a.Velocity, a.Spin = a.Velocity.AddScaled(linear, a.InvMass), a.Spin.Add(a.InvInertia.Apply(angular.Add(j.a.lever.Cross(linear))))
	b.Velocity, b.Spin = b.Velocity.AddScaled(linear, -b.InvMass), b.Spin.Sub(b.InvInertia.Apply(angular.Add(j.b.lever.Cross(linear))))
}
