package actors

import (
	"math"

	"github.com/lsd/lsd/internal/physics/character"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/runtime"
)

func (r *Row) gait() character.Gait {
	return character.Gait{StepHeight: r.StepHeight, MinCosine: geom.Cos(r.MaxSlope * (math.Pi / 180))}
}

// steerCharacters is version 2 of [steer]. Version 1 of physics cannot walk a body, so there it steers as version 1 does.
func steerCharacters(l *runtime.Loader, drive physics.Drive, bodies *runtime.Set[actor]) {
	walker, ok := runtime.Capability[character.Walker](l, character.WalkerName)
	if !ok || bodies.Len() == 0 {
		steer(l, drive, bodies)
		return
	}
	bodies = withJump(l, bodies)
	c := characters{
		actors:         bodies.InPlay(),
		grounded:       runtime.PerObject[bool](bodies, "grounded", nil),
		groundVelocity: runtime.PerObject[geom.Vec3](bodies, "ground_velocity", nil, runtime.Tags(`lsd:",hidden"`)),
	}
	l.On(runtime.Before, func(t *runtime.Tick) error {
		c.update(t, func(a *actor, last character.Footing) character.Footing {
			return walker.Walk(t, a.Object, a.steering(t), a.gait(), last)
		})
		return nil
	})
	l.On(runtime.Step, func(t *runtime.Tick) error { // physics has the lower rank, so it has stepped
		c.update(t, func(a *actor, last character.Footing) character.Footing {
			return walker.Land(t, a.Object, a.gait(), last)
		})
		return nil
	})
}

// characters are the actors that are dynamic bodies.
type characters struct {
	actors         *runtime.Set[actor]
	grounded       *runtime.Column[bool]
	groundVelocity *runtime.Column[geom.Vec3]
}

// update sets each actor's footing from its last value. One that is disabled or outside its window is not grounded.
func (c characters) update(t *runtime.Tick, next func(a *actor, last character.Footing) character.Footing) {
	for s := range c.actors.Spans(t) {
		for i := range s.Rows {
			a := &s.Rows[i]
			was, now := character.Footing{Grounded: c.grounded.Get(a.Object), Velocity: c.groundVelocity.Get(a.Object)}, character.Footing{}
			if t.Active(s.Member) && t.Alive(a.Object) {
				now = next(a, was)
			}
			if now.Grounded != was.Grounded {
				*c.grounded.At(t, a.Object) = now.Grounded
			}
			if now.Velocity != was.Velocity {
				*c.groundVelocity.At(t, a.Object) = now.Velocity
			}
		}
	}
}
