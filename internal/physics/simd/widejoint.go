package simd

// JointKind says which constraints the lanes of a [WideJoint] have.
type JointKind uint8

// The kinds of wide joint.
const (
	PointJoint    JointKind = iota // holds two anchors together, and nothing else
	AngularJoint                   // holds them together, and constrains the rotation too
	DistanceJoint                  // constrains the distance between them
	JointKinds                     // is their number
)

// The indices in [WideJoint.Impulses]. Each is an impulse on A in one substep. The point's impulse
// is in the world's axes, and the others are in B's joint frame. A distance joint uses only z.
const (
	PointImpulse    = 0 // x, y and z
	SpringImpulse   = 3 // x, y and z: of the springs and the locked axes
	FrictionImpulse = 6 // x, y and z
	LimitImpulse    = 9 // of the limits of the twist or the distance
	ConeImpulse     = 10
	JointImpulses   = 11 // is their number
)

// NoLimit is the value of a limit that a joint does not have. The lower limit's is negative.
const NoLimit = 1e12

// WideJoint is eight joints of one kind, one in each lane. Unused lanes come last. No body may
// appear in two lanes, even one that does not move. gen/joint.go has the equations.
//
// A joint has a frame in each of its bodies, whose z is its axis.
type WideJoint struct {
	A, B [Width]int32

	// The caller sets these before each tick, and reads the impulses after it.
	RotationA, RotationB [4]Vector // x, y, z and w
	Offset               [3]Vector // from B's centre of mass to A's
	Impulses             [JointImpulses]Vector
	Twist                Vector // the angle about the axis, with its whole turns

	// The caller sets these once.
	AnchorA, AnchorB [3]Vector // from the centre of mass, in the body's axes
	FrameA, FrameB   [4]Vector // in the body's axes
	SplitA, SplitB   Vector    // 1 or more: the joint is solved as if the body were so many times lighter
	Compliance       Vector    // of a locked axis or a limit, relative to its inverse effective mass
	BiasRate         Vector    // the speed that corrects a unit error of such an axis, in 1/s

	// These are the results of [Store]. Each impulse is a sum over the tick.
	Swing, SwingSpeed Vector    // the angle between the two frames' axes
	Speed             Vector    // of the twist or the distance
	PointTotal        [3]Vector // the point's impulse
	AxisTotal         Vector    // the impulse about or along the axis, friction included
	FrictionTotal     [3]Vector
	Distance          Vector

	invMassA, invMassB       Vector
	invInertiaA, invInertiaB [6]Vector // xx, yy, zz, xy, xz, yz
	startLeverA, startLeverB [3]Vector // the anchors in the world's axes, as the tick begins
	leverA, leverB           [3]Vector // and now
	separation               [3]Vector // from B's anchor to A's; of a distance joint, as a unit vector
	pointMass                [6]Vector // a factorisation

	// The caller sets these once too, but a point joint has no use for them or for what follows.
	SwingLocked, AxisLocked Vector // 1 or 0: x and y are locked; z is locked
	Stiffness, Damping      Vector // of the spring, times the length of a substep
	Rest                    Vector // the twist or the distance at which the spring or the lock has no error
	Friction                Vector // the greatest friction impulse
	Min, Max, Cone          Vector // the limits of the twist or the distance, and of the swing

	startFrameA, startFrameB [4]Vector
	axes, coupling           [9]Vector // three vectors each
	response, springMass     [6]Vector // a symmetric matrix, and a factorisation
	springError, springBase  [3]Vector
	springCompliance         [3]Vector
	swingAxis, twistAxis     [3]Vector
}

// Clear makes every lane unused.
func (j *WideJoint) Clear() {
	*j = WideJoint{}
	for lane := range Width {
		j.A[lane], j.B[lane] = IdleBody, IdleBody
	}
}

type jointKernel struct{ vector, plain func(*Stage, []WideJoint) }

// StabiliseJoints must run on all of a tick's wide joints before [Prepare] runs on any. It raises
// the inertia in [Stage.Masses] of the bodies that are so small for their load that they would shake.
func (s *Stage) StabiliseJoints(kind JointKind, joints []WideJoint) {
	k := jointKernels[kind].stabilise
	dispatch(s, joints, k.vector, k.plain)
}

// RunJoints runs a pass on wide joints of one kind, one after another. [Bounce] does nothing.
func (s *Stage) RunJoints(pass Pass, kind JointKind, joints []WideJoint) {
	k := &jointKernels[kind]
	run := func(kernel jointKernel) { dispatch(s, joints, kernel.vector, kernel.plain) }
	switch pass {
	case Prepare:
		run(k.prepare)
		run(k.update)
	case Warm:
		run(k.warm)
	case Push:
		run(k.push)
	case Relax:
		run(k.update)
		run(k.relax)
	case Store:
		run(k.store)
	case Bounce:
	}
}

var jointKernels = [JointKinds]struct{ stabilise, prepare, update, warm, push, relax, store jointKernel }{
	PointJoint: {
		stabilise: jointKernel{stabilisePointSIMD, stabilisePointPlain},
		prepare:   jointKernel{preparePointSIMD, preparePointPlain},
		update:    jointKernel{updatePointSIMD, updatePointPlain},
		warm:      jointKernel{warmPointSIMD, warmPointPlain},
		push:      jointKernel{pushPointSIMD, pushPointPlain},
		relax:     jointKernel{relaxPointSIMD, relaxPointPlain},
		store:     jointKernel{storePointSIMD, storePointPlain},
	},
	AngularJoint: {
		stabilise: jointKernel{stabiliseAngularSIMD, stabiliseAngularPlain},
		prepare:   jointKernel{prepareAngularSIMD, prepareAngularPlain},
		update:    jointKernel{updateAngularSIMD, updateAngularPlain},
		warm:      jointKernel{warmAngularSIMD, warmAngularPlain},
		push:      jointKernel{pushAngularSIMD, pushAngularPlain},
		relax:     jointKernel{relaxAngularSIMD, relaxAngularPlain},
		store:     jointKernel{storeAngularSIMD, storeAngularPlain},
	},
	DistanceJoint: {
		stabilise: jointKernel{stabiliseDistanceSIMD, stabiliseDistancePlain},
		prepare:   jointKernel{prepareDistanceSIMD, prepareDistancePlain},
		update:    jointKernel{updateDistanceSIMD, updateDistancePlain},
		warm:      jointKernel{warmDistanceSIMD, warmDistancePlain},
		push:      jointKernel{pushDistanceSIMD, pushDistancePlain},
		relax:     jointKernel{relaxDistanceSIMD, relaxDistancePlain},
		store:     jointKernel{storeDistanceSIMD, storeDistancePlain},
	},
}
