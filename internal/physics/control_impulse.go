package physics

import (
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
	api "github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// impulses implements [api.Impulse].
type impulses struct{ *world }

type impulsePayload struct {
	Object  scene.Row            `lsd:"object" alias:"oid"`
	Impulse scene.Opt[geom.Vec3] `lsd:"impulse" unit:"N·s"`
	Point   scene.Opt[geom.Vec3] `lsd:"point" unit:"m"` // in the world; by default the centre of mass
	Angular scene.Opt[geom.Vec3] `lsd:"angular_impulse" unit:"N·m·s"`
}

func offerImpulses(l *runtime.Loader, w *world) {
	give := impulses{w}
	runtime.Offer[api.Impulse](l, "impulse", give)
	runtime.Command(l, "impulse", func(v *runtime.View, p impulsePayload) (runtime.Commit, error) {
		switch name := v.Bundle().Ref(p.Object); {
		case !p.Impulse.Set && !p.Angular.Set:
			return nil, fault.New(fault.Usage, "physics.impulse has neither an impulse nor an angular_impulse").Hintf("give one or both")
		case !drive{w}.Dynamic(p.Object):
			return nil, fault.New(fault.Usage, "%q is no dynamic body, so an impulse cannot move it", name).Hintf("give it `body: dynamic`")
		case w.dynamicAt(v, p.Object) == nil:
			return nil, fault.New(fault.Run, "%q is switched off or outside its window", name).Hintf("enable it first")
		}
		return func(t *runtime.Tick) error {
			if p.Point.Set {
				give.ApplyAt(t, p.Object, p.Impulse.Value, p.Point.Value)
			} else {
				give.Apply(t, p.Object, p.Impulse.Value)
			}
			give.ApplyAngular(t, p.Object, p.Angular.Value)
			return nil
		}, nil
	})
}

func (w impulses) Apply(t *runtime.Tick, object scene.Row, impulse geom.Vec3) {
	if b := w.dynamicAt(t.View, object); b != nil && impulse != (geom.Vec3{}) {
		w.rouse(t, b)
		velocity := w.velocity.At(t, b.row)
		*velocity = velocity.AddScaled(impulse, b.inverseMass)
	}
}

func (w impulses) ApplyAt(t *runtime.Tick, object scene.Row, impulse, point geom.Vec3) {
	if b := w.dynamicAt(t.View, object); b != nil {
		pose := poseOf(t.View, b.row)
		w.Apply(t, object, impulse)
		w.ApplyAngular(t, object, point.Sub(b.centreAt(&pose)).Cross(impulse))
	}
}

func (w impulses) ApplyAngular(t *runtime.Tick, object scene.Row, impulse geom.Vec3) {
	if b := w.dynamicAt(t.View, object); b != nil && impulse != (geom.Vec3{}) {
		w.rouse(t, b)
		spin, inverse := w.spin.At(t, b.row), b.inverseAt(t.Rotations()[b.row])
		*spin = spin.Add(inverse.Apply(impulse))
	}
}
