// Package physics moves rigid bodies that collide.
//
// A tick takes these steps, each in the file of its name:
//
//	notice     finds what others have moved, switched on or switched off; see also teleport and follower
//	gather     hands the awake bodies to the solver, and boxes their paths
//	detect     finds the pairs that may meet, and wakes what is met; see also neighbours and meet
//	           (package solver plays the substeps, with the joints)
//	record     stores the contacts and emits their events; see also rolling
//	bounce     keeps restitution from adding energy
//	integrate  writes poses and velocities back; see also sensors
//	sleep      puts islands that have been still to sleep
//
// All that lasts from tick to tick is in the fields of fields.go and of package
// joint. The rest of a world follows from those, and is rebuilt after a restore.
// A tick costs time for what is awake or disturbed, and a little for every joint.
package physics

import (
	"github.com/lsd/lsd/internal/physics/joint"
	"github.com/lsd/lsd/pkg/geom"
	api "github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// row is one row of the bodies port.
type row struct {
	Object   scene.Row         `lsd:"oid,key"`
	Body     scene.Opt[string] `lsd:"body,any,lone" choices:"dynamic static kinematic"`
	Collider scene.Opt[string] `lsd:"collider,any" choices:"box sphere capsule cylinder plane hull mesh none"`

	Mass        scene.Opt[float64] `lsd:"mass" min:"0" unit:"kg"`
	Density     scene.Opt[float64] `lsd:"density" min:"0" unit:"kg/m³"`
	Friction    float64            `lsd:"friction" default:"0.6" min:"0" max:"1000"`
	Restitution float64            `lsd:"restitution" min:"0" max:"1"`
	Rolling     float64            `lsd:"rolling_resistance" min:"0" max:"1000"`

	Velocity       geom.Vec3 `lsd:"velocity" parts:"vx vy vz" unit:"m/s"` // of the centre of mass
	Spin           geom.Vec3 `lsd:"angular_velocity" unit:"rad/s"`        // about the world's axes
	LinearDamping  float64   `lsd:"linear_damping" min:"0" unit:"1/s"`
	AngularDamping float64   `lsd:"angular_damping" min:"0" unit:"1/s"`
	GravityScale   float64   `lsd:"gravity_scale" default:"1"`
	LockRotation   bool      `lsd:"lock_rotation"`

	// Two colliders meet if each one's mask has a bit of the other's layer.
	Sensor bool   `lsd:"sensor"`
	Layer  uint32 `lsd:"layer" default:"1"`
	Mask   uint32 `lsd:"mask" default:"4294967295"`
}

// params hold for the bodies of one member.
type params struct {
	Gravity float64 `lsd:"gravity" default:"9.81" unit:"m/s²"` // downwards
	Sleep   bool    `lsd:"sleep" default:"true"`
}

// System returns version 1.
func System() runtime.System { return newSystem(1) }

// SystemV2 returns version 2, which for now plays exactly as version 1 does.
func SystemV2() runtime.System { return newSystem(2) }

func newSystem(version int) runtime.System {
	bodies, joints, settings := scene.Table[row]("bodies"), scene.Table[joint.Row]("joints"), scene.Params[params]()
	return runtime.System{
		Name: api.System, Version: version, Rank: 100, Ports: []scene.Port{bodies, joints}, Params: settings,
		Description: "moves rigid bodies under gravity, contacts and joints",
		Load: func(l *runtime.Loader) error {
			w := newWorld(l)
			rows := runtime.Objects(l, bodies)
			if !w.assemble(l, rows, settings) {
				return nil // the loader has the reasons
			}
			w.declare(l, rows)
			w.loadJoints(l, joints)
			w.offer(l)
			l.OnLast(runtime.Start, w.start)
			l.On(runtime.Reconstruct, w.reconstruct)
			l.On(runtime.Step, w.step)
			return nil
		},
	}
}

func (w *world) offer(l *runtime.Loader) {
	runtime.Offer[api.Drive](l, "drive", drive{w})
	runtime.Offer[api.Touches](l, "touches", touches{w})
	offerImpulses(l, w)
	offerVelocities(l, w)
	offerRays(l, w)
}

func (w *world) step(t *runtime.Tick) error {
	w.notice(t)
	w.joints.begin(t)
	w.admit(t)
	if len(w.awake) > 0 || len(w.stirred) > 0 || w.contacts.Len() > 0 {
		for settled := false; !settled; {
			w.gather(t)
			settled = w.detect(t)
		}
		w.solver.Solve(t, w.used, w.joints.prepare(t))
		w.joints.finish(t)
		w.record(t)
		w.recordRolls(t)
		w.temper(t)
		w.integrate(t)
		w.sense(t)
		w.sleep(t)
	}
	w.watcher.Skip(t)
	t.Count(len(w.awake))
	return nil
}
