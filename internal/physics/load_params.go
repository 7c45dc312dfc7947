package physics

import (
	"github.com/lsd/lsd/internal/physics/solver"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// memberParams holds the parameters of each member of physics.
type memberParams map[*scene.Member]params

func loadParams(l *runtime.Loader, ports bodyPorts) memberParams {
	all := memberParams{}
	for _, m := range l.Members() {
		p, err := ports.paramsOf(m)
		l.Fail(err)
		all[m] = p
	}
	return all
}

// gravityOn returns the acceleration of a body with a gravity_scale.
func (p params) gravityOn(up geom.Vec3, scale float64) geom.Vec3 {
	gravity := up.Scale(-p.Gravity.Number * scale)
	if p.Gravity.Vector.Set {
		gravity = p.Gravity.Vector.Value.Scale(scale)
	}
	return gravity.Add(geom.Vec3{}) // adding 0 turns −0 into 0
}

// contactSpring returns the spring of all contacts. Bodies of different members
// collide, so the members that give one of its parameters must agree on it.
func (all memberParams) contactSpring(l *runtime.Loader, substep float64) solver.Spring {
	agreed := func(name string, value float64, of func(params) scene.Opt[float64]) float64 {
		var first *scene.Member
		for _, m := range l.Members() {
			switch given := of(all[m]); {
			case given.Set && first == nil:
				first, value = m, given.Value
			case given.Set && given.Value != value:
				l.Fail(fault.New(fault.Scene, "%s is %v, and the member %s gives %v", name, given.Value, first.ID, value).
					At("member " + m.ID).Hintf("it holds for all bodies of the scene, so give it in one member"))
			}
		}
		return value
	}
	usual := solver.DefaultSpring(substep)
	return solver.Spring{
		Hertz:        agreed("contact_hertz", usual.Hertz, func(p params) scene.Opt[float64] { return p.ContactHertz }),
		DampingRatio: agreed("contact_damping", usual.DampingRatio, func(p params) scene.Opt[float64] { return p.ContactDamping }),
	}
}
