package physics

import (
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// bodyRow is one row of the bodies port, with the columns of the newest version.
type bodyRow struct {
	bodyRowV1

	// These are in the object's axes, and its scale does not apply to them.
	CentreOfMass scene.Opt[geom.Vec3] `lsd:"center_of_mass" unit:"m"`
	Moments      scene.Opt[geom.Vec3] `lsd:"inertia,tensor" unit:"kg·m²"`
	Products     geom.Vec3            `lsd:"inertia_products,hidden" unit:"kg·m²"`

	SurfaceVelocity geom.Vec3 `lsd:"surface_velocity" unit:"m/s"` // of a conveyor belt, in the object's axes

	SleepSpeed scene.Opt[float64] `lsd:"sleep_speed" min:"0" unit:"m/s"`

	linkColumns
}

// bodyRowV1 has the columns of version 1.
type bodyRowV1 struct {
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

// params apply to the bodies of one member, except the contact spring, which all bodies share.
type params struct {
	Gravity        scene.NumberOrVector `lsd:"gravity" default:"9.81" unit:"m/s²"` // a number acts downwards
	Sleep          bool                 `lsd:"sleep" default:"true"`
	ContactHertz   scene.Opt[float64]   `lsd:"contact_hertz" min:"0.1" max:"1000000" unit:"Hz"`
	ContactDamping scene.Opt[float64]   `lsd:"contact_damping" min:"0" max:"1000"` // a ratio, where 1 is critical
}

type paramsV1 struct {
	Gravity float64 `lsd:"gravity" default:"9.81" unit:"m/s²"` // downwards
	Sleep   bool    `lsd:"sleep" default:"true"`
}

// bodyPorts are one version's bodies port and parameters. It reads both in the form of the newest version.
type bodyPorts struct {
	table    scene.Port
	others   []scene.Port
	params   scene.ParamSet
	rows     func(*runtime.Loader) *runtime.Set[bodyRow]
	paramsOf func(*scene.Member) (params, error)
}

func bodyPortsV1() bodyPorts {
	table, settings := scene.Table[bodyRowV1]("bodies"), scene.Params[paramsV1]()
	widen := func(r bodyRowV1) bodyRow {
		return bodyRow{bodyRowV1: r, SleepSpeed: scene.Opt[float64]{Value: sleepSpeed, Set: true}}
	}
	return bodyPorts{
		table: table, params: settings,
		rows: func(l *runtime.Loader) *runtime.Set[bodyRow] { return runtime.Map(runtime.Objects(l, table), widen) },
		paramsOf: func(m *scene.Member) (params, error) {
			p, err := settings.Of(m)
			return params{Gravity: scene.NumberOrVector{Number: p.Gravity}, Sleep: p.Sleep}, err
		},
	}
}

func bodyPortsV2() bodyPorts {
	table, settings := scene.Table[bodyRow]("bodies"), scene.Params[params]()
	return bodyPorts{
		table: table, params: settings,
		others:   []scene.Port{scene.RobotPort()},
		rows:     func(l *runtime.Loader) *runtime.Set[bodyRow] { return runtime.Objects(l, table) },
		paramsOf: settings.Of,
	}
}
