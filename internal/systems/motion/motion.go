// Package motion moves objects by their velocity and acceleration, with no collisions. It takes one
// step of semi-implicit Euler each tick: velocity first, then position.
package motion

import (
	"github.com/lsd/lsd/internal/systems/motion/advance"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// mover is one row of the motion table.
type mover struct {
	Object       scene.Row `lsd:"oid,key"`
	Body         string    `lsd:"body,skip"` // rows with a body are skipped: physics moves them
	Velocity     geom.Vec3 `lsd:"velocity,any,lone" parts:"vx vy vz" unit:"m/s"`
	Acceleration geom.Vec3 `lsd:"acceleration,any,lone" unit:"m/s²"`
	Spin         geom.Vec3 `lsd:"angular_velocity,any,lone" unit:"rad/s"` // about the world's axes
}

// System returns version 1.
func System() runtime.System {
	port := scene.Table[mover]("motion")
	return runtime.System{
		Name: "motion", Version: 1, Rank: 350, Ports: []scene.Port{port},
		Description: "moves and spins objects at their velocity, with no collisions",
		Load:        func(l *runtime.Loader) error { return load(l, runtime.Objects(l, port)) },
	}
}

func (m mover) accelerates() bool { return m.Acceleration != geom.Vec3{} }
func (m mover) moves() bool       { return m.Velocity != geom.Vec3{} || m.accelerates() }
func (m mover) spins() bool       { return m.Spin != geom.Vec3{} }

// load declares the system's fields, its claims and its work for each tick.
func load(l *runtime.Loader, movers *runtime.Set[mover]) error {
	velocity := runtime.PerObject(movers, "velocity", func(m mover) geom.Vec3 { return m.Velocity }, runtime.Tags(`unit:"m/s"`))
	spin := runtime.PerObject(movers, "angular_velocity", func(m mover) geom.Vec3 { return m.Spin }, runtime.Tags(`unit:"rad/s"`))

	// Claim a property only where it changes, so that another system can rotate an object that this one only moves.
	moving, spinning := movers.Where(mover.moves), movers.Where(mover.spins)
	position, rotation := runtime.Claims(moving, runtime.Position()), runtime.Claims(spinning, runtime.Rotation())

	movers.Where(mover.accelerates).Each(runtime.Before, func(s *runtime.Span[mover]) {
		v := velocity.Write(s)
		for i := range v {
			v[i] = v[i].AddScaled(s.Rows[i].Acceleration, s.Dt)
		}
	})
	integrate(l, moving.Where(func(m mover) bool { return !m.spins() }), func(integrator advance.Integrator, s *runtime.Span[mover]) {
		integrator.Linear(position.Write(s), velocity.Read(s), s.Dt)
	})
	integrate(l, spinning.Where(func(m mover) bool { return !m.moves() }), func(integrator advance.Integrator, s *runtime.Span[mover]) {
		integrator.Angular(rotation.Write(s), spin.Read(s), s.Dt)
	})
	// Objects that both move and spin get one pass for both.
	integrate(l, moving.Where(mover.spins), func(integrator advance.Integrator, s *runtime.Span[mover]) {
		integrator.Linear(position.Write(s), velocity.Read(s), s.Dt)
		integrator.Angular(rotation.Write(s), spin.Read(s), s.Dt)
	})
	l.Prepare(func() error {
		moveLaunchedCopies(l, movers, velocity)
		return nil
	})
	return nil
}

// moveLaunchedCopies moves the copies of prefabs that were authored with no velocity, since a spawn may
// give them one. It leaves out those that another system moves.
func moveLaunchedCopies(l *runtime.Loader, movers *runtime.Set[mover], velocity *runtime.Column[geom.Vec3]) {
	launched := movers.Where(func(m mover) bool {
		if m.moves() || l.Bundle().MemberOf(m.Object).Copies() == nil {
			return false
		}
		by := runtime.ClaimedBy(l, runtime.Position(), m.Object)
		return by == "" || by == "scenegraph"
	})
	if launched.Len() == 0 {
		return
	}
	position := runtime.Claims(launched, runtime.Position())
	integrate(l, launched, func(integrator advance.Integrator, s *runtime.Span[mover]) {
		integrator.Linear(position.Write(s), velocity.Read(s), s.Dt)
	})
}
