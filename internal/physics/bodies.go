package physics

import (
	"math"

	"github.com/lsd/lsd/internal/physics/broadphase"
	"github.com/lsd/lsd/internal/physics/collide"
	"github.com/lsd/lsd/internal/physics/inertia"
	"github.com/lsd/lsd/internal/physics/simd"
	"github.com/lsd/lsd/internal/physics/solver"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// none is the index of no body and no collider.
const none = -1

type kind uint8

const (
	static kind = iota
	kinematic
	dynamic
)

// body is a rigid body. Bodies and colliders are numbered in the order of their rows.
type body struct {
	// As the tick begins. The motion is zero unless the body is awake or gliding.
	centre geom.Vec3 // of mass
	travel geom.Vec3 // of the centre in this tick, if nothing is in the way
	turn   geom.Vec3 // likewise, as an axis times an angle
	slot   int32     // in the solver

	row       scene.Row
	kind      kind
	present   bool
	stirred   bool // it is in world.stirred
	mayRest   bool
	colliders []int32
	*build
}

// build is what never changes about a body. Like bodies share one.
type build struct {
	localCentre     geom.Vec3
	reach           float64 // from the centre of mass to the furthest surface
	inverseMass     float64
	tensor, inverse inertia.Tensor // in the body's axes; zero if it cannot turn
	tumbles         bool           // its inertia differs from axis to axis
	offCentre       bool
	locked          bool
	gravity         geom.Vec3
	drag, spinDrag  drag // over a tick
	forcing         simd.Forcing
}

// collider is a shape that is fixed to a body.
type collider struct {
	// As the tick begins.
	pose   geom.Pose
	middle geom.Vec3       // of the ball that holds the shape
	swing  float64         // the most that turning moves its surface in this tick
	box    broadphase.AABB // around its path

	body    int32
	row     scene.Row
	present bool
	*form
}

// form is what no step changes about a collider. Like colliders share one.
type form struct {
	shape        *collide.Shape
	kind         collide.Kind
	isPart       bool      // it is a child of its body
	local        geom.Pose // in the body's frame
	localMiddle  geom.Vec3 // in the shape's
	inner, outer float64   // radii about the middle
	lever        float64   // by which the body's turning moves the surface
	friction     float64
	restitution  float64
	rolling      float64 // resistance
	layer, mask  uint32
	sensor       bool
}

// world is the physics of one runtime world.
type world struct {
	fields
	dt float64
	up geom.Vec3

	bodies             []body
	colliders          []collider
	kinematics         []int32
	followers          []follower
	bodyAt, colliderAt []int32 // by row; the body of a part is its parent's
	memberAt           []*scene.Member
	parentAt           []scene.Row
	authored           authoredPoses
	launches           map[scene.Row]launch // those that are not zero
	sleeps, senses     bool                 // some body may sleep; some collider is a sensor
	resists            bool                 // some collider has rolling resistance

	fixed, moving *broadphase.Tree // the static colliders, and the others
	solver        *solver.Solver
	joints        joints

	// The awake bodies are present, in rising order, and in that order in the solver.
	awake     []int32
	awakeRows state.Runs
	movers    []int32 // their colliders
	regroup   bool    // those three are out of date

	noticing
	gathering
	neighbouring
	detecting
	recording
	integrating
	sleeping
	sensing
	grounds grounds
	clashes []clash // for each body of the solver
}

func newWorld(l *runtime.Loader) *world {
	b := l.Bundle()
	w := &world{dt: 1 / float64(b.Rate), up: b.Up.Vector()}
	w.restTicks = int32(math.Ceil(restTime / w.dt))
	w.solver = solver.New(w.dt, b.Substeps, plainOnly(l))
	w.gatherJob, w.findJob, w.meetJob = w.gatherSome, w.findSome, w.meetSome
	w.recordJob, w.integrateJob = w.recordSome, w.integrateSome
	return w
}

func (w *world) treeOf(b *body) *broadphase.Tree {
	if b.kind == static {
		return w.fixed
	}
	return w.moving
}

// isAwake reports whether a body is one that forces move in this tick.
func (w *world) isAwake(b *body) bool {
	return b.kind == dynamic && b.present && w.rest.All()[b.row].Next == scene.NoRow
}

func (w *world) isAsleep(b *body) bool {
	return b.kind == dynamic && w.rest.All()[b.row].Next != scene.NoRow
}

// isHere reports whether a row takes part now, which the next step will notice.
func (w *world) isHere(v *runtime.View, row scene.Row) bool {
	return v.Alive(row) && v.Active(w.memberAt[row])
}

// dynamicAt returns the dynamic body that an object is or is a part of, if that is here.
func (w *world) dynamicAt(v *runtime.View, object scene.Row) *body {
	if object < 0 || int(object) >= len(w.bodyAt) || w.bodyAt[object] == none {
		return nil
	}
	if b := &w.bodies[w.bodyAt[object]]; b.kind == dynamic && w.isHere(v, b.row) {
		return b
	}
	return nil
}

func poseOf(v *runtime.View, row scene.Row) geom.Pose {
	return geom.Pose{Position: v.Positions()[row], Rotation: v.Rotations()[row]}
}

// centreAt returns where a body's centre of mass is at a pose.
func (b *build) centreAt(pose *geom.Pose) geom.Vec3 {
	if !b.offCentre {
		return pose.Position
	}
	return pose.Apply(b.localCentre)
}

// inverseAt returns a body's inverse inertia in the world's axes.
func (b *build) inverseAt(rotation geom.Quat) inertia.Tensor {
	if !b.tumbles {
		return b.inverse
	}
	return b.inverse.Turned(rotation)
}

// poseIn returns where a collider is when its body is at a pose.
func (f *form) poseIn(body *geom.Pose) geom.Pose {
	if !f.isPart {
		return *body
	}
	return body.Mul(f.local)
}

// start notes where everything is at tick 0, so that the first step can tell what has moved.
func (w *world) start(t *runtime.Tick) error {
	for i := range w.bodies {
		if b := &w.bodies[i]; w.isHere(t.View, b.row) {
			*w.presence.At(t, b.row), *w.settled.At(t, b.row) = fresh, w.carriedPose(t, b.row)
		}
	}
	for i := range w.colliders {
		if c := &w.colliders[i]; c.isPart {
			if *w.settled.At(t, c.row) = c.local; w.isHere(t.View, c.row) {
				*w.presence.At(t, c.row) = present
			}
		}
	}
	for _, f := range w.followers {
		*w.take.At(t, f.row) = f.take(t.View)
	}
	return nil
}

// reconstruct rebuilds all that is not state.
func (w *world) reconstruct(t *runtime.Tick) error {
	w.awake, w.stirred, w.gliding = w.awake[:0], w.stirred[:0], w.gliding[:0]
	w.regroup, w.lookAtAll, w.grounds.known = true, true, false
	clear(w.heardAt)
	for i := range w.colliders {
		if c := &w.colliders[i]; c.isPart {
			c.seat(&w.bodies[c.body], w.settled.All()[c.row])
		}
	}
	for i := range w.bodies {
		b := &w.bodies[i]
		b.stirred = false
		w.readPresence(b)
		pose := w.settled.All()[b.row]
		if w.isAwake(b) {
			w.awake, pose = append(w.awake, int32(i)), poseOf(t.View, b.row)
		}
		if b.kind == kinematic && (w.velocity.All()[b.row] != geom.Vec3{} || w.spin.All()[b.row] != geom.Vec3{}) {
			w.gliding = append(w.gliding, int32(i))
		}
		w.park(b, &pose)
	}
	w.fixed.Build()
	w.moving.Build()
	w.indexResting()
	return nil
}

// chunks returns how many jobs of a size it takes to do n things.
func chunks(n, size int) int { return (n + size - 1) / size }

// chunk returns a job's share of a list.
func chunk[T any](list []T, job, size int) []T {
	return list[min(job*size, len(list)):min((job+1)*size, len(list))]
}
