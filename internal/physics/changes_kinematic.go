package physics

import (
	"github.com/lsd/lsd/internal/physics/inertia"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// moveUnclaimedKinematics moves the kinematic bodies that have an authored velocity,
// and that no other system moves. The step then follows their rows like any other's.
func moveUnclaimedKinematics(l *runtime.Loader, bodies *runtime.Set[bodyRow]) {
	sliding := bodies.Where(func(r bodyRow) bool {
		return r.Velocity != geom.Vec3{} && unclaimed(runtime.ClaimedBy(l, runtime.Position(), r.Object))
	})
	spinning := bodies.Where(func(r bodyRow) bool {
		return r.Spin != geom.Vec3{} && unclaimed(runtime.ClaimedBy(l, runtime.Rotation(), r.Object))
	})
	if sliding.Len() > 0 {
		position := runtime.Claims(sliding, runtime.Position())
		sliding.Each(runtime.Before, func(s *runtime.Span[bodyRow]) {
			p := position.Write(s)
			for i := range p {
				p[i] = p[i].AddScaled(s.Rows[i].Velocity, s.Dt)
			}
		})
	}
	if spinning.Len() > 0 {
		rotation := runtime.Claims(spinning, runtime.Rotation())
		spinning.Each(runtime.Before, func(s *runtime.Span[bodyRow]) {
			q := rotation.Write(s)
			for i := range q {
				q[i] = q[i].Integrate(s.Rows[i].Spin, s.Dt)
			}
		})
	}
}

// unclaimed reports whether the system that [runtime.ClaimedBy] names leaves a pose for physics to write.
func unclaimed(by string) bool { return by == "" || by == scenegraph }

// copyDrift does the work of moveUnclaimedKinematics for the kinematic bodies of prefabs. A spawn chooses their velocities, so those are a field.
type copyDrift struct {
	bodies *runtime.Set[bodyRow] // nil if there are none
	field  *runtime.Column[driftMotion]
}

type driftMotion struct{ Velocity, Spin geom.Vec3 }

// declare claims the poses that no other system has. It must run before moveUnclaimedKinematics.
func (d *copyDrift) declare(l *runtime.Loader, kinematics *runtime.Set[bodyRow]) {
	if !hasPrefabs(l) {
		return
	}
	copies := kinematics.Where(func(r bodyRow) bool { return l.Bundle().MemberOf(r.Object).Copies() != nil })
	if copies.Len() == 0 {
		return
	}
	d.bodies, d.field = copies, runtime.PerObject[driftMotion](copies, "drift", nil, hidden())
	sliding := copies.Where(func(r bodyRow) bool { return unclaimed(runtime.ClaimedBy(l, runtime.Position(), r.Object)) })
	spinning := copies.Where(func(r bodyRow) bool {
		return r.Spin != geom.Vec3{} && unclaimed(runtime.ClaimedBy(l, runtime.Rotation(), r.Object))
	})
	position, rotation := runtime.Claims(sliding, runtime.Position()), runtime.Claims(spinning, runtime.Rotation())
	sliding.Each(runtime.Before, func(s *runtime.Span[bodyRow]) {
		for i, m := range d.field.Read(s) {
			if m.Velocity != (geom.Vec3{}) {
				p := &position.Write(s)[i]
				*p = p.AddScaled(m.Velocity, s.Dt)
			}
		}
	})
	spinning.Each(runtime.Before, func(s *runtime.Span[bodyRow]) {
		q := rotation.Write(s)
		for i, m := range d.field.Read(s) {
			q[i] = q[i].Integrate(m.Spin, s.Dt)
		}
	})
}

// launch sets the velocities of a body that has just been spawned, if it is kinematic.
func (d *copyDrift) launch(t *runtime.Tick, row scene.Row, m motion) {
	if d.bodies == nil {
		return
	}
	if _, found := d.bodies.Index(row); found {
		*d.field.At(t, row) = driftMotion{m.velocity, m.spin}
	}
}

// moveKinematic gives a kinematic body the velocities that take it to a pose in this
// tick, from where the last step left it. It does nothing and reports false if they are zero.
func (c *changeTracker) moveKinematic(t *runtime.Tick, i int32, to geom.Pose) bool {
	bodies := c.bodies
	b := &bodies.all[i]
	from := bodies.settled.All()[b.row]
	displacement, turn := to.Position.Sub(from.Position), inertia.TurnBetween(from.Rotation, to.Rotation)
	m := motion{displacement.Scale(1 / bodies.dt), turn.Scale(1 / bodies.dt)}
	if m == (motion{}) {
		return false
	}
	bodies.setMotion(t, b, m)
	*bodies.settled.At(t, b.row) = to
	b.displacement, b.turn = displacement, turn
	c.trees.place(b, &from)
	c.active.movingKinematics = append(c.active.movingKinematics, i)
	c.active.markChanged(i)
	return true
}

// stopKinematics brings the kinematic bodies that moved in the last tick to rest where they ended.
func (c *changeTracker) stopKinematics(t *runtime.Tick) {
	for _, i := range c.active.movingKinematics {
		b := &c.bodies.all[i]
		c.bodies.setMotion(t, b, motion{})
		c.trees.placeAtRest(b, &c.bodies.settled.All()[b.row])
		c.active.markChanged(i)
	}
	c.active.movingKinematics = c.active.movingKinematics[:0]
}
