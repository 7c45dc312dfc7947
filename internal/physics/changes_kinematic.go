package physics

import (
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
)

// propel moves the kinematic bodies that have an authored velocity and nobody
// else to move them. The step then follows them like any other.
func (w *world) propel(l *runtime.Loader, bodies *runtime.Set[row]) {
	unclaimed := func(by string) bool { return by == "" || by == scenegraph }
	sliding := bodies.Where(func(r row) bool {
		return r.Velocity != geom.Vec3{} && unclaimed(runtime.ClaimedBy(l, runtime.Position(), r.Object))
	})
	spinning := bodies.Where(func(r row) bool {
		return r.Spin != geom.Vec3{} && unclaimed(runtime.ClaimedBy(l, runtime.Rotation(), r.Object))
	})
	if sliding.Len() > 0 {
		position := runtime.Claims(sliding, runtime.Position())
		sliding.Each(runtime.Before, func(s *runtime.Span[row]) {
			p := position.Write(s)
			for i := range p {
				p[i] = p[i].AddScaled(s.Rows[i].Velocity, s.Dt)
			}
		})
	}
	if spinning.Len() > 0 {
		rotation := runtime.Claims(spinning, runtime.Rotation())
		spinning.Each(runtime.Before, func(s *runtime.Span[row]) {
			q := rotation.Write(s)
			for i := range q {
				q[i] = q[i].Integrate(s.Rows[i].Spin, s.Dt)
			}
		})
	}
}

// glide gives a kinematic body the velocity that takes it from where the last
// step left it to where its row is now. It reports false if there is none.
func (w *world) glide(t *runtime.Tick, i int32) bool {
	b := &w.bodies[i]
	if b.kind != kinematic {
		return false
	}
	from, to := w.settled.All()[b.row], poseOf(t.View, b.row)
	travel, turn := to.Position.Sub(from.Position), turnBetween(from.Rotation, to.Rotation)
	velocity, spin := travel.Scale(1/w.dt), turn.Scale(1/w.dt)
	if velocity == (geom.Vec3{}) && spin == (geom.Vec3{}) {
		return false
	}
	*w.velocity.At(t, b.row), *w.spin.At(t, b.row), *w.settled.At(t, b.row) = velocity, spin, to
	b.travel, b.turn = travel, turn
	w.lodge(b, &from)
	w.gliding = append(w.gliding, i)
	w.stir(i)
	return true
}

// halt brings the bodies that glided in the last tick to rest where they ended.
func (w *world) halt(t *runtime.Tick) {
	for _, i := range w.gliding {
		b := &w.bodies[i]
		*w.velocity.At(t, b.row), *w.spin.At(t, b.row) = geom.Vec3{}, geom.Vec3{}
		w.park(b, &w.settled.All()[b.row])
		w.stir(i)
	}
	w.gliding = w.gliding[:0]
}

// turnBetween returns the shortest turn from one rotation to another, as an axis times an angle.
func turnBetween(from, to geom.Quat) geom.Vec3 {
	q := to.Mul(from.Conj())
	if q.W < 0 {
		q = q.Neg()
	}
	axis := geom.Vec3{X: q.X, Y: q.Y, Z: q.Z}
	sine := axis.Len()
	if sine == 0 {
		return geom.Vec3{}
	}
	return axis.Scale(2 * geom.Atan2(sine, q.W) / sine)
}
