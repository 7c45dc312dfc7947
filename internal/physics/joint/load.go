package joint

import (
	"math"

	"github.com/lsd/lsd/internal/base/uniquenames"
	"github.com/lsd/lsd/internal/physics/tables"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// Load validates the joints of the system's members, and declares their fields and actions. Any
// error fails the load, and leaves the set empty.
func Load(l *runtime.Loader, port Port, bodies Bodies) *Set {
	s := &Set{
		bodies:      bodies,
		pollsJoints: port.pollsJoints,
		readings:    runtime.NewTable[Reading](l, Field),
		states:      runtime.NewTable[persistentState](l, "joint_memory", runtime.SolverMemory()),
	}
	names := uniquenames.New(port.Name(), "joint")
	valid := true
	for _, m := range l.Members() {
		rows, err := port.rows(m)
		l.Fail(err)
		for i, r := range rows {
			errorf := func(format string, args ...any) *fault.Error { return m.Errorf(port.Name(), i, format, args...) }
			j := newJoint(r)
			j.index, j.member, j.row = len(s.joints), m, i
			name := r.name(j.index)
			problem := port.check(&j.Row, errorf)
			if clash := names.CheckUnique(name, m, i); clash != nil {
				problem = clash
			}
			names.Add(name, m, i)
			if problem == nil {
				problem = j.bind(l.Bundle(), bodies, errorf)
			}
			if problem != nil {
				l.Fail(problem)
				valid = false
			} else if r.Action != "" {
				j.action = l.DeclareAxis(state.Action{Seat: r.Seat, Name: r.Action, Initial: r.initialAction()})
			}
			s.joints = append(s.joints, j)
		}
	}
	if valid {
		valid = linkMimics(l, port.Name(), s.joints)
	}
	if !valid {
		s.joints = nil
	}
	s.filters = newCollisionFilters(s.joints)
	s.groups = splitIntoGroups(s)
	for _, g := range s.groups {
		port.chooseSolver(g)
	}
	s.extension = port.declareExtension(s, l)
	if s.hasIterative() {
		s.impulses = runtime.NewTable[wideImpulses](l, "joint_impulses", runtime.SolverMemory())
	}
	s.declareSpawnPoses(l)
	l.On(runtime.Start, s.start)
	l.On(runtime.Reconstruct, s.reconstruct)
	return s
}

// bind looks up a joint's bodies, and computes its anchor and axes in the local space of each.
func (j *joint) bind(bundle *scene.Bundle, bodies Bodies, errorf rowErrorf) *fault.Error {
	const hint = "give it a body: dynamic, static or kinematic"
	var found bool
	j.a.body, found = bodies.Index(j.A)
	if !found {
		return errorf("a: %q is not a body", bundle.Ref(j.A)).Hintf(hint)
	}
	poseA, centerA := bodies.Authored(j.a.body)
	anchor := tables.ValueOr(j.Anchor, poseA.Position)
	j.b.body, j.a.dynamic = World, bodies.Dynamic(j.a.body)
	poseB, centerB := geom.Pose{Rotation: geom.Identity()}, anchor
	if j.B.Set {
		j.b.body, found = bodies.Index(j.B.Value)
		if !found {
			return errorf("b: %q is not a body", bundle.Ref(j.B.Value)).Hintf(hint + "; or leave b empty for the world")
		}
		poseB, centerB = bodies.Authored(j.b.body)
		j.b.dynamic = bodies.Dynamic(j.b.body)
	}
	switch {
	case j.a.body == j.b.body:
		return errorf("both ends of the joint are the body of %q", bundle.Ref(j.A)).Hintf("leave b empty to join it to the world")
	case !j.a.dynamic && !j.b.dynamic:
		return errorf("neither end of the joint is dynamic, so it can move nothing").Hintf("make %q a dynamic body", bundle.Ref(j.A))
	}

	fastest := fastestTurn(bundle)
	if (j.Kind == hinge || j.Kind == ball) && j.Motor.Value == speedMotor && math.Abs(j.Target.Value) >= fastest {
		return errorf("target: expected less than half a turn in a substep, %.0f rad/s, found %v", math.Floor(fastest), j.Target.Value).
			Hintf("raise substeps or rate")
	}

	onA, onB := anchor, anchor
	if j.Kind == distance {
		onA, onB = tables.ValueOr(j.AnchorA, centerA), tables.ValueOr(j.Anchor, centerB)
		j.initialPosition = onA.Sub(onB).Len()
	}
	if j.isRod() && j.initialPosition < epsilon {
		return errorf("the two ends of the distance joint are at one point").Hintf("a ball joint keeps two points together")
	}
	axes := rotationAlong(tables.ValueOr(j.Axis, bundle.Up.Vector()).Unit())
	axesA := axes
	if j.Position.Set { // move a's frame or b's anchor, so that the joint measures that position as authored
		j.initialPosition = j.Position.Value
		if j.Kind == hinge {
			axesA = axes.Mul(aboutZ(j.initialPosition))
		} else {
			onB = onB.Sub(axes.Rotate(geom.Vec3{Z: j.initialPosition}))
		}
	}
	j.a.attach(poseA.Rotation, onA.Sub(centerA), axesA)
	j.b.attach(poseB.Rotation, onB.Sub(centerB), axes)
	j.ground = Body{Center: centerB, Rotation: geom.Identity(), Turned: geom.Identity()}
	return nil
}

// fastestTurn returns the speed, in rad/s, at which a joint turns by half a turn in a substep. Its angle would then be ambiguous.
func fastestTurn(bundle *scene.Bundle) float64 {
	return math.Pi * bundle.Rate.Hz() * float64(bundle.Substeps)
}

func (e *end) attach(rotation geom.Quat, lever geom.Vec3, axes geom.Quat) {
	e.anchor, e.axes = rotation.Conj().Rotate(lever), rotation.Conj().Mul(axes)
}

func aboutZ(angle float64) geom.Quat { return geom.AxisAngle(geom.Vec3{Z: 1}, angle) }

// rotationAlong returns a rotation that takes +z to a unit vector.
func rotationAlong(z geom.Vec3) geom.Quat {
	if math.Signbit(z.Z) { // go by way of −z, because the shortest arc is inaccurate near there
		return geom.Quat{X: 1 - z.Z, Z: z.X, W: -z.Y}.Unit()
	}
	return geom.Quat{X: -z.Y, Y: z.X, W: 1 + z.Z}.Unit()
}
