package joint

import (
	"math"

	"github.com/lsd/lsd/pkg/geom"
)

// constraint is a joint in the direct solver. Its own fields are recomputed in each tick.
type constraint struct {
	*joint
	target        float64
	inertia       float64 // the mass or moment of inertia that a position motor must brake
	externalLoad  float64 // the force that accelerated it in the last tick, apart from its own
	rows          [dofs]constraintRow
	curve         impulseCurve
	rotationError geom.Vec3 // of a ball joint: the rotation vector from b's joint axes to a's
	springImpulse geom.Vec3 // of a ball joint: its spring's impulse in this substep
	reading       Reading
	tickImpulse   [dofs]float64 // the impulses of the tick so far

	// These stay zero unless [Group.useLinearTimeSolver] has laid the group out.
	hasExtras      bool // it has something to keep in the [extraFields]
	sparseHinge    bool // it is a hinge, and uses the shortcuts of hinge.go
	lazyLockedRows bool // it is a hinge of an articulation, and its locked rows are completed only on demand
	ball           *drivenBall
	gear           *gearing    // set if the constraint is no joint, but ties a follower to its leader
	mimicGear      *constraint // the one that ties this joint to its leader
	rotor          geom.Vec3   // the armature's speed at the end of the last substep; see motor.go
	tickMotor      geom.Vec3   // the motor's impulse in the tick so far, likewise
	relative       geom.Quat   // of a ball joint: the rotation from b's joint axes to a's, in b's
	arcSpeed       geom.Vec3   // of a's anchor relative to b's, at which they stay together; see [Group.predictArcs]
	breakingForce  float64     // above 0 if the joint broke in this tick
}

// constraintRow is one row of the Jacobian J, with its equation and its accumulated impulse. The
// speed along it is linear·(va − vb) + angularA·ωa − angularB·ωb.
type constraintRow struct {
	// An articulation reads only these three of a hinge's locked rows, so they are together.
	impulse       float64 // accumulated in this substep
	positionError float64 // of a locked row, in metres or radians
	angularA      geom.Vec3

	linear, angularB     geom.Vec3
	responseA, responseB geom.Vec3 // I⁻¹·angular: each body's change of angular velocity for a unit impulse
	invEffectiveMass     float64   // J·M⁻¹·Jᵀ: the row's change of speed for a unit impulse
	damping              float64   // of a free row: the impulse that opposes a unit speed
	stabilisation        float64   // the part of damping that is numerical, and comes from no spring
	baseImpulse          float64   // the part of impulse that compliance does not apply to

	// The row's equation is speed + compliance·impulse = rhs. If compliance is infinite, it is
	// impulse = rhs.
	compliance, rhs float64
}

func (j *constraint) bodies(all []Body) (a, b *Body) {
	if j.b.localIndex == World {
		return &all[j.a.localIndex], &j.ground
	}
	return &all[j.a.localIndex], &all[j.b.localIndex]
}

// mainRow returns the main row. It must not be called for a fixed joint, which has none.
func (j *constraint) mainRow() *constraintRow {
	return &j.rows[j.main]
}

type basis [3]geom.Vec3

func axesOf(q geom.Quat) basis {
	return basis{q.Rotate(geom.Vec3{X: 1}), q.Rotate(geom.Vec3{Y: 1}), q.Rotate(geom.Vec3{Z: 1})}
}

// updateJacobian computes the joint's position, its Jacobian rows and their position errors from
// the bodies' current poses.
func (j *constraint) updateJacobian(a, b *Body) {
	if j.sparseHinge {
		j.updateHingeJacobian(a, b)
		if !j.lazyLockedRows {
			j.completeHingeJacobian(a, b)
		}
		return
	}
	qa, qb := a.rotation(), b.rotation()
	j.a.lever, j.b.lever = qa.Rotate(j.a.anchor), qb.Rotate(j.b.anchor)
	offset := a.Center.Sub(b.Center).Add(a.Moved.Sub(b.Moved)).Add(j.a.lever.Sub(j.b.lever))
	axesA, axesB := qa.Mul(j.a.axes), qb.Mul(j.b.axes)
	relative := axesB.Conj().Mul(axesA)
	if relative.W < 0 {
		relative = relative.Neg()
	}
	half := geom.Vec3{X: relative.X, Y: relative.Y, Z: relative.Z}

	linearAxes, angularAxes := basis{{X: 1}, {Y: 1}, {Z: 1}}, axesOf(axesB)
	leverB, angularError := j.b.lever, half.Scale(2)
	switch j.Kind {
	case hinge:
		axis := relative.Rotate(geom.Vec3{Z: 1})
		angularError = geom.Vec3{X: -axis.Y, Y: axis.X}
		j.reading.Position = nearestTurn(float64(2*geom.Atan2(relative.Z, relative.W)), j.reading.Position)
	case slider:
		// The rail rotates with b, so the impulse acts on b where a's anchor is now.
		linearAxes, leverB = angularAxes, leverB.Add(offset)
		j.reading.Position = offset.Dot(linearAxes[axialRow])
	case distance:
		j.reading.Position = offset.Len()
		if j.reading.Position > epsilon {
			linearAxes = axesOf(rotationAlong(offset.Unit()))
		}
	case ball:
		// The main row is the one that swings a's axis away from b's.
		axis := axesA.Rotate(geom.Vec3{Z: 1})
		swing := angularAxes[2].Cross(axis)
		j.reading.Position = geom.Atan2(swing.Len(), angularAxes[2].Dot(axis))
		swing = swing.Unit()
		if j.reading.Position < epsilon || j.reading.Position > math.Pi-epsilon {
			swing = angularAxes[0]
		}
		angularAxes = basis{axis, swing.Cross(axis), swing}
		if j.Stiffness > 0 {
			j.rotationError = rotationVector(axesB, relative)
		}
		j.relative = relative
		if j.ball != nil {
			angularAxes = j.updateDrivenBall(axesB, axis, swing)
		}
	}

	for i, positionError := range [3]float64{angularError.X, angularError.Y, angularError.Z} {
		n := linearAxes[i]
		j.rows[i].setJacobian(a, b, n, j.a.lever.Cross(n), leverB.Cross(n), offset.Dot(n))
		j.rows[firstAngularRow+i].setJacobian(a, b, geom.Vec3{}, angularAxes[i], angularAxes[i], positionError)
	}
	if j.Kind == distance {
		j.rows[axialRow].positionError -= j.initialPosition
	}
}

// rotationVector returns the axis times the angle of a rotation with W ≥ 0 that is given in some axes.
func rotationVector(axes, q geom.Quat) geom.Vec3 {
	half := geom.Vec3{X: q.X, Y: q.Y, Z: q.Z}
	return axes.Rotate(half.Unit()).Scale(2 * geom.Atan2(half.Len(), q.W))
}

func (r *constraintRow) setJacobian(a, b *Body, linear, angularA, angularB geom.Vec3, positionError float64) {
	r.linear, r.angularA, r.angularB, r.positionError = linear, angularA, angularB, positionError
	r.responseA, r.responseB = a.InvInertia.Apply(angularA), b.InvInertia.Apply(angularB)
	r.invEffectiveMass = float64((a.InvMass+b.InvMass)*linear.LenSq()) + angularA.Dot(r.responseA) + angularB.Dot(r.responseB)
}

func (r *constraintRow) speed(a, b *Body) float64 {
	return r.linear.Dot(a.Velocity.Sub(b.Velocity)) + r.angularA.Dot(a.Spin) - r.angularB.Dot(b.Spin)
}

// freeSpeed returns the speed along one of the joint's rows that is not locked.
func (j *constraint) freeSpeed(r *constraintRow, bodies []Body) float64 {
	a, b := j.bodies(bodies)
	if j.sparseHinge {
		return r.angularA.Dot(a.Spin.Sub(b.Spin))
	}
	return r.speed(a, b)
}

func (r *constraintRow) applyImpulse(a, b *Body, impulse float64) {
	a.Velocity, a.Spin = a.Velocity.AddScaled(r.linear, impulse*a.InvMass), a.Spin.AddScaled(r.responseA, impulse)
	b.Velocity, b.Spin = b.Velocity.AddScaled(r.linear, -impulse*b.InvMass), b.Spin.AddScaled(r.responseB, -impulse)
}

// updateJacobianInSubstep is updateJacobian for use in the middle of a substep. A ball joint's
// angular rows can change abruptly when its swing passes through zero, so their impulse is carried
// over as a vector and projected onto the new rows.
func (j *constraint) updateJacobianInSubstep(a, b *Body) {
	if j.Kind != ball {
		j.updateJacobian(a, b)
		return
	}
	var impulse geom.Vec3
	for i := firstAngularRow; i < dofs; i++ {
		impulse = impulse.AddScaled(j.rows[i].angularA, j.rows[i].impulse)
	}
	j.updateJacobian(a, b)
	for i := firstAngularRow; i < dofs; i++ {
		j.rows[i].impulse = impulse.Dot(j.rows[i].angularA)
	}
}
