// Package actors is a character controller: a seat's move_x and move_y move an object on the horizontal plane.
//
// An object that is a dynamic body is steered through physics, and can jump. The system writes the
// position of any other object directly. Version 1 has no state. Version 2 keeps each body's
// footing, in the fields grounded and ground_velocity.
package actors

import (
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// Row is one row of the actors port, with the columns of the newest version.
type Row struct {
	RowV1

	StepHeight float64 `lsd:"step_height" default:"0.3" min:"0" max:"1000" unit:"m"`
	MaxSlope   float64 `lsd:"max_slope_deg" default:"50" min:"0" max:"89"`
}

// RowV1 is one row of version 1's port.
type RowV1 struct {
	Object scene.Row `lsd:"oid,key"`
	Seat   int       `lsd:"seat" min:"0"`
	Speed  float64   `lsd:"speed" default:"4" min:"0" unit:"m/s"`
	Invert bool      `lsd:"invert_second_axis"`

	ForceScale  float64 `lsd:"force_scale" default:"1" min:"0"`
	JumpImpulse float64 `lsd:"jump_impulse" default:"5" min:"0" unit:"N·s/kg"`
}

type actor struct {
	Row
	forward     geom.Vec3 // the direction of positive move_y
	x, y        runtime.Axis
	reset, jump runtime.Button
}

// System returns version 1.
func System() runtime.System {
	port := scene.Table[RowV1]("actors")
	return system(1, port, func(l *runtime.Loader) error {
		return load(l, runtime.Map(runtime.Objects(l, port), func(r RowV1) Row { return Row{RowV1: r} }), steer)
	})
}

// SystemV2 returns version 2, whose dynamic bodies climb steps and stand on slopes.
func SystemV2() runtime.System {
	port := scene.Table[Row]("actors")
	return system(2, port, func(l *runtime.Loader) error { return load(l, runtime.Objects(l, port), steerCharacters) })
}

func system(version int, port scene.Port, load func(*runtime.Loader) error) runtime.System {
	return runtime.System{
		Name: "actors", Version: version, Rank: 200, Ports: []scene.Port{port},
		Description: "walks objects about by a seat's move_x and move_y; a dynamic body can jump; reset restarts play",
		Load:        load,
	}
}

func load(l *runtime.Loader, rows *runtime.Set[Row], steer func(*runtime.Loader, physics.Drive, *runtime.Set[actor])) error {
	actors := runtime.Map(rows, func(r Row) actor {
		a := actor{Row: r, x: l.Axis(r.Seat, "move_x"), y: l.Axis(r.Seat, "move_y"), reset: l.Button(r.Seat, "reset")}
		a.forward = l.Bundle().Up.Vector().Cross(geom.Vec3{X: 1}) // +y if z is up, and −z if y is up
		if r.Invert {
			a.forward = a.forward.Neg()
		}
		return a
	})
	position := runtime.Claims(actors, runtime.Position())
	// Which objects are dynamic bodies is known only once physics has loaded. Physics owns their
	// positions, so the claim on those is given up.
	l.Prepare(func() error {
		walkers := actors
		if drive, ok := runtime.Capability[physics.Drive](l, physics.DriveName); ok {
			walkers = actors.Where(func(a actor) bool { return !drive.Dynamic(a.Object) })
			runtime.Reclaim(position, walkers)
			steer(l, drive, actors.Where(func(a actor) bool { return drive.Dynamic(a.Object) }))
		}
		walk(walkers, position)
		return nil
	})

	// A player can reset even while their object is disabled.
	l.On(runtime.Before, func(t *runtime.Tick) error {
		for i, a := range actors.Rows() {
			if a.reset.Pressed(t) && t.Active(actors.Member(i)) {
				t.RequestReset()
			}
		}
		return nil
	})
	return nil
}

// heading returns the direction that the seat asks for, with a length of at most 1.
func (a *actor) heading(r runtime.Reader) geom.Vec3 {
	return geom.Vec3{X: a.x.Value(r)}.AddScaled(a.forward, a.y.Value(r)).ClampLen(1)
}

// walk moves the actors that are not dynamic bodies.
func walk(walkers *runtime.Set[actor], position *runtime.Column[geom.Vec3]) {
	walkers.Each(runtime.Before, func(s *runtime.Span[actor]) {
		var p []geom.Vec3
		for i := range s.Rows {
			a := &s.Rows[i]
			if a.x.Value(s) == 0 && a.y.Value(s) == 0 {
				continue
			}
			if p == nil {
				p = position.Write(s)
			}
			p[i] = p[i].AddScaled(a.heading(s), a.Speed*s.Dt)
		}
	})
}

// withJump gives some actors the action jump.
func withJump(l *runtime.Loader, actors *runtime.Set[actor]) *runtime.Set[actor] {
	return runtime.Map(actors, func(a actor) actor {
		a.jump = l.Button(a.Seat, "jump")
		return a
	})
}

func (a *actor) steering(t *runtime.Tick) physics.Steering {
	return physics.Steering{Velocity: a.heading(t).Scale(a.Speed), ForceScale: a.ForceScale, Jump: a.jump.Pressed(t), JumpImpulse: a.JumpImpulse}
}

// steer passes the input of dynamic bodies to physics. It does so in every tick, because a body with
// no input has to brake.
func steer(l *runtime.Loader, drive physics.Drive, bodies *runtime.Set[actor]) {
	if bodies.Len() == 0 {
		return
	}
	bodies = withJump(l, bodies)
	l.On(runtime.Before, func(t *runtime.Tick) error {
		for i, a := range bodies.Rows() {
			if t.Active(bodies.Member(i)) && t.Alive(a.Object) {
				drive.Steer(t, a.Object, a.steering(t))
			}
		}
		return nil
	})
}
