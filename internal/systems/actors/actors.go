// Package actors is a character controller: a seat's move_x and move_y move an object on the horizontal plane.
//
// An object that is a dynamic body is steered through physics, and can jump. The system writes the
// position of any other object directly. It keeps no state of its own.
package actors

import (
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

type row struct {
	Object scene.Row `lsd:"oid,key"`
	Seat   int       `lsd:"seat" min:"0"`
	Speed  float64   `lsd:"speed" default:"4" min:"0" unit:"m/s"`
	Invert bool      `lsd:"invert_second_axis"`

	ForceScale  float64 `lsd:"force_scale" default:"1" min:"0"`
	JumpImpulse float64 `lsd:"jump_impulse" default:"5" min:"0" unit:"N·s/kg"`
}

type actor struct {
	row
	forward     geom.Vec3 // the direction of positive move_y
	x, y        runtime.Axis
	reset, jump runtime.Button
}

// System returns version 1.
func System() runtime.System {
	port := scene.Table[row]("actors")
	return runtime.System{
		Name: "actors", Version: 1, Rank: 200, Ports: []scene.Port{port},
		Description: "walks objects about by a seat's move_x and move_y; a dynamic body can jump; reset restarts play",
		Load:        func(l *runtime.Loader) error { return load(l, runtime.Objects(l, port)) },
	}
}

func load(l *runtime.Loader, rows *runtime.Set[row]) error {
	actors := runtime.Map(rows, func(r row) actor {
		a := actor{row: r, x: l.Axis(r.Seat, "move_x"), y: l.Axis(r.Seat, "move_y"), reset: l.Button(r.Seat, "reset")}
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

// steer passes the input of dynamic bodies to physics. It does so in every tick, because a body with
// no input has to brake.
func steer(l *runtime.Loader, drive physics.Drive, bodies *runtime.Set[actor]) {
	if bodies.Len() == 0 {
		return
	}
	bodies = runtime.Map(bodies, func(a actor) actor {
		a.jump = l.Button(a.Seat, "jump")
		return a
	})
	l.On(runtime.Before, func(t *runtime.Tick) error {
		for i, a := range bodies.Rows() {
			if t.Active(bodies.Member(i)) && t.Alive(a.Object) {
				drive.Steer(t, a.Object, physics.Steering{
					Velocity: a.heading(t).Scale(a.Speed), ForceScale: a.ForceScale,
					Jump: a.jump.Pressed(t), JumpImpulse: a.JumpImpulse,
				})
			}
		}
		return nil
	})
}
