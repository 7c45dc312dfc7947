package joint

import (
	"math"

	"github.com/lsd/lsd/internal/physics/tables"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// A joint has one constraint row for each degree of freedom of a relative to b: three linear rows,
// and then three angular rows. The joint's kind locks some of them. The main row is the one along
// which its position is measured, and on which its limits, spring and motor act.
const (
	dofs            = 6
	axialRow        = 2 // translation along the axis
	firstAngularRow = 3
	twistRow        = 5 // rotation about the axis
	none            = -1
)

// epsilon is the length, or the sine, below which a direction is unreliable.
const epsilon = 1e-9

// end is one side of a joint.
type end struct {
	body        int // index among the physics system's bodies, or World
	localIndex  int // index among the group's bodies, or World
	dynamic     bool
	part, parts int       // if the body is a hub, the part that the joint is on, and their number; see hub.go
	anchor      geom.Vec3 // from the centre of mass, in the body's axes
	axes        geom.Quat // the joint's axes in the body's; z is its axis

	lever geom.Vec3 // the lever arm: anchor in the world's axes, as of the last updateJacobian
}

// joint is one joint, bound to its bodies. It is what both solvers start from.
type joint struct {
	active bool // in this tick
	locked uint // the locked rows, as a bit set
	main   int  // the index of the main row

	Row
	index           int
	member          *scene.Member
	row             int // in its member's table
	group           *Group
	action          runtime.Axis
	a, b            end
	ground          Body    // stands in for b if b is the world
	initialPosition float64 // its position as authored

	leader    *joint   // the joint that it mimics, if any
	followers []*joint // those that mimic it
}

func newJoint(r Row) *joint {
	j := &joint{Row: r}
	j.locked, j.main = j.lockedRows()
	return j
}

func (j *joint) ends() [2]*end { return [2]*end{&j.a, &j.b} }

// otherBody returns the body at the joint's other end.
func (j *joint) otherBody(body int) int { return j.a.body + j.b.body - body }

// isRod reports whether the joint is a distance joint of fixed length.
func (j *joint) isRod() bool {
	return j.Kind == distance && !j.Min.Set && !j.Max.Set && !j.Motor.Set && !j.hasSpring() && j.Friction == 0 && j.Armature == 0
}

// isServo reports whether the joint has a rigid position motor, one without a spring.
func (j *joint) isServo() bool { return j.Motor.Value == positionMotor && j.Stiffness == 0 }

// isSpringMotor reports whether the joint has a position motor that acts through its spring.
func (j *joint) isSpringMotor() bool { return j.Motor.Value == positionMotor && j.Stiffness > 0 }

// dampingOfSpring returns the damping that goes with the stiffness. In a spring motor, the motor's bound holds for both.
func (j *joint) dampingOfSpring() float64 {
	if j.MotorDamping.Set && j.isSpringMotor() {
		return j.MotorDamping.Value
	}
	return j.Damping
}

// isDrivenBall reports whether the joint is a ball joint that needs an impulse curve on each angular row.
func (j *joint) isDrivenBall() bool {
	return j.Kind == ball && (j.Motor.Set || j.Friction > 0 || j.Armature > 0 || j.hasTwistLimit())
}

// clampToLimits returns the nearest position that the limits allow.
func (j *joint) clampToLimits(position float64) float64 {
	return min(max(position, tables.ValueOr(j.Min, position)), tables.ValueOr(j.Max, math.Inf(1)))
}

// lockedRows returns the locked rows as a bit set, and the index of the main row.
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
