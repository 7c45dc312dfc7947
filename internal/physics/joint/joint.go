package joint

import (
	"math"

	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// A joint has one row for each way in which a can move relative to b: three
// that slide, and then three that turn. Its kind locks some of them.
const (
	dofs            = 6
	axialRow        = 2 // the row that slides along the axis
	firstAngularRow = 3 // the first row that turns
	twistRow        = 5 // the row that turns about the axis
	none            = -1
)

// shortest is the length, and the sine, below which a direction is not to be trusted.
const epsilon = 1e-9

// end is one side of a joint.
type end struct {
	body       int // among the system's, or world
	localIndex int // among the group's, or world
	dynamic    bool
	anchor     geom.Vec3 // from the centre of mass, in the body's axes
	axes       geom.Quat // the joint's axes in the body's; z is its axis

	lever geom.Vec3 // the anchor in the world's axes, as last measured
}

// joint is one joint. All from on down is worked out afresh in each tick.
type joint struct {
	Row
	index           int
	member          *scene.Member
	action          runtime.Axis
	a, b            end
	ground          Body    // stands for b where that is the world
	initialPosition float64 // its position at the start

	active        bool
	target        float64
	inertia       float64 // that a position motor has to brake
	externalLoad  float64 // the force that sped it up in the last tick, besides its own
	rows          [dofs]constraintRow
	curve         impulseCurve
	rotationError geom.Vec3 // of a ball joint: the rotation vector from b's frame to a's
	springImpulse geom.Vec3 // of a ball joint: its spring's impulse in this substep
	reading       Reading
	tickImpulse   [dofs]float64 // the impulses of the tick so far
}

// row is one line of the Jacobian J: the speed along it is
// linear·(va − vb) + armA·ωa − armB·ωb.
type constraintRow struct {
	linear, angularA, angularB geom.Vec3
	responseA, responseB       geom.Vec3 // the change of each spin for a unit impulse
	invEffectiveMass           float64   // the change of its own speed for a unit impulse
	positionError              float64   // how far a locked row is from where it belongs
	damping                    float64   // the impulse with which a free row resists a unit speed
	stabilisation              float64   // the part of that drag which no spring accounts for
	impulse                    float64   // so far in this substep
	baseImpulse                float64   // the part of that impulse for which a held row does not give

	// The row's equation is speed + give·impulse = goal or, where give is
	// infinite, impulse = goal.
	compliance, rhs float64
}

func (j *joint) bodies(all []Body) (a, b *Body) {
	if j.b.localIndex == world {
		return &all[j.a.localIndex], &j.ground
	}
	return &all[j.a.localIndex], &all[j.b.localIndex]
}

// rod reports whether the joint is a distance joint that keeps its length.
func (j *joint) isRod() bool {
	return j.Kind == distance && !j.Min.Set && !j.Max.Set && !j.Motor.Set && !j.hasSpring()
}

// servo reports whether the joint has a position motor with no spring to it.
func (j *joint) isServo() bool { return j.Motor.Value == positionMotor && j.Stiffness == 0 }

// sprung reports whether the joint has a position motor that pulls through its spring.
func (j *joint) isSpringMotor() bool { return j.Motor.Value == positionMotor && j.Stiffness > 0 }

// within returns the nearest position that the limits allow.
func (j *joint) clampToLimits(position float64) float64 {
	return min(max(position, valueOr(j.Min, position)), valueOr(j.Max, math.Inf(1)))
}

// shape returns which rows are locked, one bit each, and the row along which
// the position is measured.
func (j *joint) lockedRows() (locked uint, main int) {
	switch {
	case j.Kind == fixed:
		return 0b111_111, none
	case j.Kind == ball:
		return 0b000_111, twistRow
	case j.Kind == hinge:
		return 0b011_111, twistRow
	case j.Kind == slider:
		return 0b111_011, axialRow
	case j.isRod():
		return 0b000_100, axialRow
	}
	return 0, axialRow
}

// main returns the row along which the position is measured; a fixed joint has none.
func (j *joint) mainRow() *constraintRow {
	_, main := j.lockedRows()
	return &j.rows[main]
}

type basis [3]geom.Vec3

func axesOf(q geom.Quat) basis {
	return basis{q.Rotate(geom.Vec3{X: 1}), q.Rotate(geom.Vec3{Y: 1}), q.Rotate(geom.Vec3{Z: 1})}
}

// measure finds the joint's position, and its rows and their gaps, at the bodies' present poses.
func (j *joint) updateJacobian(a, b *Body) {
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
		angle := float64(2 * geom.Atan2(relative.Z, relative.W))
		turnCount := math.Round((j.reading.Position - angle) / (2 * math.Pi))
		j.reading.Position = angle + float64(turnCount*(2*math.Pi))
	case slider:
		// The rail turns with b, so b is pushed where a's anchor is now.
		linearAxes, leverB = angularAxes, leverB.Add(offset)
		j.reading.Position = offset.Dot(linearAxes[axialRow])
	case distance:
		if j.reading.Position = offset.Len(); j.reading.Position > epsilon {
			linearAxes = axesOf(rotationAlong(offset.Unit()))
		}
	case ball:
		// The main row is the one that swings a's axis away from b's.
		axis := axesA.Rotate(geom.Vec3{Z: 1})
		swing := angularAxes[2].Cross(axis)
		j.reading.Position = geom.Atan2(swing.Len(), angularAxes[2].Dot(axis))
		if swing = swing.Unit(); j.reading.Position < epsilon || j.reading.Position > math.Pi-epsilon {
			swing = angularAxes[0]
		}
		angularAxes = basis{axis, swing.Cross(axis), swing}
		if j.Stiffness > 0 {
			j.rotationError = axesB.Rotate(half.Unit()).Scale(2 * geom.Atan2(half.Len(), relative.W))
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

func (r *constraintRow) setJacobian(a, b *Body, linear, angularA, angularB geom.Vec3, positionError float64) {
	r.linear, r.angularA, r.angularB, r.positionError = linear, angularA, angularB, positionError
	r.responseA, r.responseB = a.InvInertia.Apply(angularA), b.InvInertia.Apply(angularB)
	r.invEffectiveMass = float64((a.InvMass+b.InvMass)*linear.LenSq()) + angularA.Dot(r.responseA) + angularB.Dot(r.responseB)
}

func (r *constraintRow) speed(a, b *Body) float64 {
	return r.linear.Dot(a.Velocity.Sub(b.Velocity)) + r.angularA.Dot(a.Spin) - r.angularB.Dot(b.Spin)
}

func (r *constraintRow) applyImpulse(a, b *Body, impulse float64) {
	a.Velocity, a.Spin = a.Velocity.AddScaled(r.linear, impulse*a.InvMass), a.Spin.AddScaled(r.responseA, impulse)
	b.Velocity, b.Spin = b.Velocity.AddScaled(r.linear, -impulse*b.InvMass), b.Spin.AddScaled(r.responseB, -impulse)
}

// remeasure is measure in the middle of a substep. A ball joint's turning rows
// can jump where its swing passes through zero, so their impulse is carried
// over as a vector.
func (j *joint) updateJacobianInSubstep(a, b *Body) {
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
