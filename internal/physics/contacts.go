package physics

import (
	"cmp"

	"github.com/lsd/lsd/internal/physics/collide"
	"github.com/lsd/lsd/internal/physics/simd"
	"github.com/lsd/lsd/pkg/geom"
	api "github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// fields are the system's state.
type fields struct {
	position       *runtime.Column[geom.Vec3]
	rotation       *runtime.Column[geom.Quat]
	velocity, spin *runtime.Column[geom.Vec3]

	// presence and settled are each row as the last step left it. Another system
	// may change a row after that step and before a capture, so they are state.
	// settled is not kept up for a body that is awake, and for a part is its pose on its body.
	presence *runtime.Column[uint8]
	settled  *runtime.Column[geom.Pose]
	rest     *runtime.Column[rest]

	teleported runtime.Table[scene.Row] // since the last step, sorted; see hearTeleports
	stepped    runtime.Value[int64]     // the play time of the last step, if there are kinematic bodies
	take       *runtime.Column[int64]   // of each kinematic body at the last step; see follower

	contacts runtime.Table[contact] // of the awake bodies, sorted
	resting  runtime.Table[contact] // of the sleeping ones, in the order that they fell asleep
	rolls    runtime.Table[roll]    // of the contacts that have any, sorted
	overlaps runtime.Table[pair]    // a sensor and what is in it, sorted

	contactBegin           *runtime.Event[api.Contact]
	contactEnd             *runtime.Event[api.Parted]
	sensorBegin, sensorEnd *runtime.Event[api.Overlap]
}

// The values of presence.
const (
	absent uint8 = iota
	present
	fresh // present since tick 0, and no step has seen it yet
)

// rest is how near a dynamic body is to sleep.
type rest struct {
	Still int32     // ticks for which it has hardly moved
	Next  scene.Row // round the ring of its island while it sleeps, and otherwise NoRow
}

// pair is the rows of two colliders.
type pair struct{ A, B scene.Row }

func (p pair) key() uint64 { return uint64(p.A)<<32 | uint64(p.B) }

func comparePairs(p, q pair) int { return cmp.Compare(p.key(), q.key()) }

// contact is what is kept of a manifold. A is on a dynamic body, and is the
// lesser row if B is too. Only a pair with a mesh has more than one.
type contact struct {
	A, B     scene.Row
	Part     uint8 // its place among the pair's
	Points   uint8
	Colour   uint8
	Touching bool // the same for all of the pair's
	Axis     collide.Cache
	Normal   simd.Quad // from A to B; the depth of the overlap as the tick ended
	Grip     simd.Quad
	Impulses [4]float32
	Features [4]uint32
}

func (c *contact) pair() pair { return pair{c.A, c.B} }

func compareContacts(c, d contact) int {
	return cmp.Or(comparePairs(c.pair(), d.pair()), cmp.Compare(c.Part, d.Part))
}

func (w *world) declare(l *runtime.Loader, rows *runtime.Set[row]) {
	bodyOf := func(r row) *body { return &w.bodies[w.bodyAt[r.Object]] }
	bodies := rows.Where(func(r row) bool { return bodyOf(r).row == r.Object })
	dynamics := bodies.Where(func(r row) bool { return bodyOf(r).kind == dynamic })
	w.position, w.rotation = runtime.Claims(dynamics, runtime.Position()), runtime.Claims(dynamics, runtime.Rotation())
	w.launches = map[scene.Row]launch{}
	for _, r := range dynamics.Rows() {
		if first := (launch{r.Velocity, r.Spin}); first != (launch{}) {
			w.launches[r.Object] = first
		}
	}
	w.velocity = runtime.PerObject(bodies, "velocity", func(r row) geom.Vec3 { return r.Velocity }, runtime.Tags(`unit:"m/s"`))
	w.spin = runtime.PerObject(bodies, "angular_velocity", func(r row) geom.Vec3 { return r.Spin }, runtime.Tags(`unit:"rad/s"`))

	hidden := runtime.Tags(`lsd:",hidden"`)
	w.presence = runtime.PerObject[uint8](rows, "presence", nil, hidden)
	w.settled = runtime.PerObject[geom.Pose](rows, "settled", nil, hidden)
	w.teleported, w.stepped = runtime.NewTable[scene.Row](l, "teleported", hidden), runtime.PerWorld[int64](l, "stepped", 0, hidden)
	w.rest = runtime.PerObject(dynamics, "rest", func(row) rest { return rest{Next: scene.NoRow} })
	w.contacts, w.resting = runtime.NewTable[contact](l, "contacts"), runtime.NewTable[contact](l, "resting_contacts")
	w.rolls, w.overlaps = runtime.NewTable[roll](l, "rolling", hidden), runtime.NewTable[pair](l, "overlaps")

	w.contactBegin, w.contactEnd = runtime.NewEvent[api.Contact](l, api.ContactBegin), runtime.NewEvent[api.Parted](l, api.ContactEnd)
	w.sensorBegin, w.sensorEnd = runtime.NewEvent[api.Overlap](l, api.SensorBegin), runtime.NewEvent[api.Overlap](l, api.SensorEnd)

	runtime.Watch(l, &w.watcher, runtime.Position())
	runtime.Watch(l, &w.watcher, runtime.Rotation())
	runtime.Watch(l, &w.watcher, runtime.Alive())
	kinematics := bodies.Where(func(r row) bool { return bodyOf(r).kind == kinematic })
	w.take = runtime.PerObject[int64](kinematics, "take", nil, hidden)
	w.hearTeleports(l)
	l.Prepare(func() error {
		w.propel(l, kinematics)
		w.findFollowers(l)
		w.findLocalPoses(l, rows)
		return nil
	})
}
