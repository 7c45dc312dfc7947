// Package physics is the system that moves rigid bodies under gravity, contacts and joints.
//
// Start at [world.step], in step.go, which shows a whole tick. It runs a list of
// stages, and versions.go says which stages each behaviour version uses. The
// files are named after what they do:
//
//	load_*          turns table rows into bodies, colliders, shapes and masses
//	bodies*         the bodies and colliders, their hierarchy, and the lists of those that move
//	changes*        applies what others did since the last step: moves, teleports, enabling
//	predict         predicts each awake body's motion, and sweeps its AABBs along it
//	broadphase_*    finds the pairs of colliders whose AABBs overlap
//	narrowphase*    turns those pairs into contact manifolds, speculative ones included
//	joints*         runs the joints inside the solver's substeps
//	contacts*       keeps the contacts from tick to tick, for warm starting
//	restitution     keeps bounces from adding energy
//	integrate*      writes the new poses and velocities, and prevents tunnelling
//	events_*        emits the contact and sensor events
//	sleep*          puts islands to sleep, and wakes them
//	query_*         answers ray casts, and questions about what touches
//	control_*       lets other systems apply impulses, set velocities and steer
//
// The contact solver is package solver, and the geometry is package collide.
//
// A stage owns its own state. Its constructor is given the parts of the [model]
// that it needs, and the step passes it the results of earlier stages. No stage
// refers to another stage, or to the world.
//
// Everything that affects a later tick is in a declared field. All other memory
// is derived from those fields, and is rebuilt after a restore. A tick costs time
// for the bodies that are awake or were changed, and a little for every joint.
package physics

import (
	"github.com/lsd/lsd/internal/physics/joint"
	"github.com/lsd/lsd/pkg/geom"
	api "github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// System returns behaviour version 1.
func System() runtime.System { return version1().system() }

// SystemV2 returns behaviour version 2.
func SystemV2() runtime.System { return version2().system() }

// bodyRow is one row of the bodies port.
type bodyRow struct {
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

	// Two colliders can collide if each one's mask has a bit of the other's layer.
	Sensor bool   `lsd:"sensor"`
	Layer  uint32 `lsd:"layer" default:"1"`
	Mask   uint32 `lsd:"mask" default:"4294967295"`
}

// params apply to the bodies of one member.
type params struct {
	Gravity float64 `lsd:"gravity" default:"9.81" unit:"m/s²"` // downwards
	Sleep   bool    `lsd:"sleep" default:"true"`
}

// ports are the tables and parameters that a physics member may be given.
type ports struct {
	bodies scene.TablePort[bodyRow]
	joints joint.Port
	params scene.Parameters[params]
}

// system returns the system that plays this version.
func (v version) system() runtime.System {
	p := ports{scene.Table[bodyRow]("bodies"), v.jointPort, scene.Params[params]()}
	return runtime.System{
		Name: api.System, Version: v.number, Rank: 100, Ports: []scene.Port{p.bodies, p.joints.Port}, Params: p.params,
		Description: "moves rigid bodies under gravity, contacts and joints",
		Load: func(l *runtime.Loader) error {
			m := loadModel(l, p)
			if m == nil {
				return nil // the loader has the errors
			}
			w := v.newWorld(l, m)
			l.OnLast(runtime.Start, w.start)
			l.On(runtime.Reconstruct, w.reconstruct)
			l.On(runtime.Step, w.step)
			return nil
		},
	}
}
