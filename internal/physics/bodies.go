package physics

import (
	"unsafe"

	"github.com/lsd/lsd/internal/physics/simd"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// bodySet holds the bodies and colliders of a world, and the fields of their motion.
// Both are numbered in the order of their objects' rows.
type bodySet struct {
	dt       float64 // the length of a tick, in seconds
	substeps int     // in a tick
	up       geom.Vec3

	all             []body
	colliders       []collider
	kinematics      []int32   // the kinematic bodies
	walkingFriction []float64 // for each body that is walking, the friction of its contacts

	// These three are indexed by an object's row. A part's body is the one that it belongs to.
	bodyAt, colliderAt []int32
	memberAt           []*scene.Member

	rows      *runtime.Set[bodyRow] // of the bodies port, as authored
	hierarchy hierarchy

	fixedLinks    []fixedLink
	fixedLinkRows state.Runs
	fixedLinkAt   []int32 // by an object's row, the fixed link that it is or is a shape of, or none; nil if there are no such links

	sweep sweeper // the version's way to sweep an AABB
	simd  bool    // whether collision tests may use SIMD code, which changes no bit

	// These let a scene skip the work for a feature that it does not use.
	anyCanSleep, anySensor, anyRollingResistance bool

	position       *runtime.Column[geom.Vec3]
	rotation       *runtime.Column[geom.Quat]
	velocity, spin *runtime.Column[geom.Vec3] // spin is the angular velocity
	sleep          *runtime.Column[sleepState]

	// presence and settled record each row as the last step left it, so that the
	// next can tell what changed. They are fields because another system may change
	// a row between that step and a capture. settled is not updated while a body
	// is awake. For a part it holds the pose relative to its body.
	presence *runtime.Column[uint8]
	settled  *runtime.Column[geom.Pose]

	free *runtime.Readable[bool] // nil if the scene has no prefab
}

// The values of the field presence. A row is present if it is enabled and inside its window.
const (
	absent uint8 = iota
	present
	presentAtStart // present since tick 0, and not yet seen by a step
)

// declareFields claims the dynamic bodies' poses, and declares the fields that bodies and colliders have.
func (s *bodySet) declareFields(l *runtime.Loader) {
	s.listFixedLinks()
	bodies, dynamics := s.measuredRows(), s.bodyRowsOf(dynamic)
	s.position = runtime.Claims(dynamics, runtime.Position())
	s.rotation = runtime.Claims(dynamics, runtime.Rotation())
	s.velocity = runtime.PerObject(bodies, "velocity", func(r bodyRow) geom.Vec3 { return s.initialMotion(&r).velocity }, runtime.Tags(`unit:"m/s"`))
	s.spin = runtime.PerObject(bodies, "angular_velocity", func(r bodyRow) geom.Vec3 { return s.initialMotion(&r).spin }, runtime.Tags(`unit:"rad/s"`))
	s.sleep = runtime.PerObject(dynamics, "rest", func(bodyRow) sleepState { return sleepState{Next: scene.NoRow} }, runtime.SolverMemory())
	s.presence = runtime.PerObject[uint8](s.rows, "presence", nil, hidden(), runtime.SolverMemory())
	s.settled = runtime.PerObject[geom.Pose](s.rows, "settled", nil, hidden(), runtime.SolverMemory())
	if hasPrefabs(l) {
		s.free = runtime.Reads(l, runtime.FreeCopy())
	}
	l.Prepare(func() error {
		if s.hierarchy.readLocalPoses(l) {
			s.refuseMovingParts(l)
		}
		return nil
	})
}

// measuredRows returns the rows that have a velocity and a contact force: the bodies, and the links that are fixed to them.
func (s *bodySet) measuredRows() *runtime.Set[bodyRow] {
	return s.rows.Where(func(r bodyRow) bool { return s.of(r.Object).row == r.Object || r.isLink() })
}

// bodyRowsOf returns the rows of the bodies of one kind.
func (s *bodySet) bodyRowsOf(kind bodyKind) *runtime.Set[bodyRow] {
	return s.rows.Where(func(r bodyRow) bool {
		b := s.of(r.Object)
		return b.row == r.Object && b.kind == kind
	})
}

// start fills the fields presence and settled at tick 0.
func (s *bodySet) start(t *runtime.Tick) {
	defer s.hierarchy.forgetPoses()
	for i := range s.all {
		b := &s.all[i]
		if s.isPresentNow(t.View, b.row) {
			*s.presence.At(t, b.row) = presentAtStart
			*s.settled.At(t, b.row) = s.hierarchy.worldPose(t, b.row)
		}
	}
	for i := range s.colliders {
		c := &s.colliders[i]
		if c.row == s.all[c.body].row {
			continue
		}
		*s.settled.At(t, c.row) = c.local
		if s.isPresentNow(t.View, c.row) {
			*s.presence.At(t, c.row) = present
		}
	}
}

// readPartPoses takes the parts' poses from the field settled.
func (s *bodySet) readPartPoses() {
	for i := range s.colliders {
		if c := &s.colliders[i]; c.row != s.all[c.body].row {
			c.setLocalPose(&s.all[c.body], s.settled.All()[c.row])
		}
	}
}

// restsAt reports whether a body was last placed at rest, at a pose with the same bits. It is false
// for a body with parts, which can change on their own.
func (s *bodySet) restsAt(b *body, pose *geom.Pose) bool {
	if len(b.colliders) != 1 || b.solverIndex != simd.FixedBody || b.displacement != (geom.Vec3{}) || b.turn != (geom.Vec3{}) {
		return false
	}
	type bits [unsafe.Sizeof(*pose) / 8]uint64 // as floats, −0 would equal 0
	c := &s.colliders[b.colliders[0]]
	return c.row == b.row && !c.isPart && *(*bits)(unsafe.Pointer(&c.pose)) == *(*bits)(unsafe.Pointer(pose))
}

// readPresence copies the field presence into a body and its colliders.
func (s *bodySet) readPresence(b *body) {
	b.present = s.presence.All()[b.row] != absent
	for _, c := range b.colliders {
		s.colliders[c].present = b.present && s.presence.All()[s.colliders[c].row] != absent
	}
}

// of returns the body that an object is, or is a part of. It must have one.
func (s *bodySet) of(object scene.Row) *body { return &s.all[s.bodyAt[object]] }

// indexOf returns the index of the body that any object is or is a part of, or none.
func (s *bodySet) indexOf(object scene.Row) int32 {
	if object < 0 || int(object) >= len(s.bodyAt) {
		return none
	}
	return s.bodyAt[object]
}

// isAwake reports whether forces move a body in this tick.
func (s *bodySet) isAwake(b *body) bool {
	return b.kind == dynamic && b.present && s.sleep.All()[b.row].Next == scene.NoRow
}

func (s *bodySet) isAsleep(b *body) bool {
	return b.kind == dynamic && s.sleep.All()[b.row].Next != scene.NoRow
}

// isPresentNow reports whether a row is enabled and inside its window. The field presence follows at the next step.
func (s *bodySet) isPresentNow(v *runtime.View, row scene.Row) bool {
	return v.Alive(row) && v.Active(s.memberAt[row])
}

// isDynamic reports whether an object is a dynamic body or a part of one.
func (s *bodySet) isDynamic(object scene.Row) bool {
	i := s.indexOf(object)
	return i != none && s.all[i].kind == dynamic
}

// presentDynamic returns the dynamic body that an object is or is a part of. It returns nil if there is none, or it is not present.
func (s *bodySet) presentDynamic(v *runtime.View, object scene.Row) *body {
	if !s.isDynamic(object) {
		return nil
	}
	if b := s.of(object); s.isPresentNow(v, b.row) {
		return b
	}
	return nil
}

// place puts a body and its colliders at a pose, and sweeps their AABBs along the body's motion from there.
func (s *bodySet) place(b *body, pose *geom.Pose) {
	b.centre = b.centreAt(pose)
	for _, i := range b.colliders {
		c := &s.colliders[i]
		c.pose.Position, c.pose.Rotation = pose.Position, pose.Rotation
		if c.isPart { // this is c.poseOn, without the copies that slow it down
			c.pose.Position, c.pose.Rotation = pose.Position.Add(pose.Rotation.Rotate(c.local.Position)), pose.Rotation.Mul(c.local.Rotation)
		}
		c.centroid = c.pose.Position
		if c.localCentroid != (geom.Vec3{}) {
			c.centroid = c.pose.Position.Add(c.pose.Rotation.Rotate(c.localCentroid))
		}
		s.sweepAABB(c, b)
	}
}

// setMotion writes a body's velocity and angular velocity.
func (s *bodySet) setMotion(t *runtime.Tick, b *body, m motion) {
	*s.velocity.At(t, b.row), *s.spin.At(t, b.row) = m.velocity, m.spin
}

func (s *bodySet) motionOf(b *body) motion {
	return motion{s.velocity.All()[b.row], s.spin.All()[b.row]}
}

func poseOf(v *runtime.View, row scene.Row) geom.Pose {
	return geom.Pose{Position: v.Positions()[row], Rotation: v.Rotations()[row]}
}
