package physics

import (
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
	api "github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// launch is the velocities that a dynamic body was authored with.
type launch struct{ velocity, spin geom.Vec3 }

// velocities implements [api.Velocity].
type velocities struct{ *world }

type velocityPayload struct {
	Object   scene.Row            `lsd:"object" alias:"oid"`
	Velocity scene.Opt[geom.Vec3] `lsd:"velocity" unit:"m/s"`
	Spin     scene.Opt[geom.Vec3] `lsd:"angular_velocity" unit:"rad/s"`
}

func offerVelocities(l *runtime.Loader, w *world) {
	give := velocities{w}
	runtime.Offer[api.Velocity](l, "velocity", give)
	runtime.Command(l, "velocity", func(v *runtime.View, p velocityPayload) (runtime.Commit, error) {
		switch name, b := v.Bundle().Ref(p.Object), w.dynamicAt(v, p.Object); {
		case !p.Velocity.Set && !p.Spin.Set:
			return nil, fault.New(fault.Usage, "physics.velocity has neither a velocity nor an angular_velocity").Hintf("give one or both")
		case !drive{w}.Dynamic(p.Object):
			return nil, fault.New(fault.Usage, "%q is no dynamic body, so its velocity cannot be set", name).Hintf("give it `body: dynamic`")
		case b == nil:
			return nil, fault.New(fault.Run, "%q is switched off or outside its window", name).Hintf("enable it first")
		case b.locked && p.Spin.Value != geom.Vec3{}:
			return nil, fault.New(fault.Usage, "%q has lock_rotation, so it cannot spin", name).Hintf("leave angular_velocity out")
		}
		return func(t *runtime.Tick) error {
			if p.Velocity.Set {
				give.Set(t, p.Object, p.Velocity.Value)
			}
			if p.Spin.Set {
				give.SetAngular(t, p.Object, p.Spin.Value)
			}
			return nil
		}, nil
	})
}

func (w velocities) Set(t *runtime.Tick, object scene.Row, velocity geom.Vec3) {
	if b := w.dynamicAt(t.View, object); b != nil && velocity != w.velocity.All()[b.row] {
		w.rouse(t, b)
		*w.velocity.At(t, b.row) = velocity
	}
}

func (w velocities) SetAngular(t *runtime.Tick, object scene.Row, spin geom.Vec3) {
	if b := w.dynamicAt(t.View, object); b != nil && !b.locked && spin != w.spin.All()[b.row] {
		w.rouse(t, b)
		*w.spin.At(t, b.row) = spin
	}
}

// rearm gives a disabled body its authored velocities. Waiting until it is
// enabled would undo the impulses and velocities that it gets in that tick.
func (w *world) rearm(t *runtime.Tick, b *body) {
	if first := w.launches[b.row]; first != (launch{w.velocity.All()[b.row], w.spin.All()[b.row]}) {
		*w.velocity.At(t, b.row), *w.spin.At(t, b.row) = first.velocity, first.spin
	}
}
