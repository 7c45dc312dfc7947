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
	c := characters{bodies.InPlay(), runtime.PerObject[bool](bodies, "grounded", nil)}
	l.On(runtime.Before, func(t *runtime.Tick) error {
		c.update(t, func(a *actor, grounded bool) bool { return walker.Walk(t, a.Object, a.steering(t), a.gait(), grounded) })
		return nil
	})
	l.On(runtime.Step, func(t *runtime.Tick) error { // physics has the lower rank, so it has stepped
		c.update(t, func(a *actor, grounded bool) bool { return walker.Land(t, a.Object, a.gait(), grounded) })
		return nil
	})
}

// characters are the actors that are dynamic bodies.
type characters struct {
	actors   *runtime.Set[actor]
	grounded *runtime.Column[bool]
}

// update sets each actor's grounded from its last value. One that is disabled or outside its window is not grounded.
func (c characters) update(t *runtime.Tick, next func(a *actor, grounded bool) bool) {
	for s := range c.actors.Spans(t) {
		for i := range s.Rows {
			a := &s.Rows[i]
			was, now := c.grounded.Get(a.Object), false
			if t.Active(s.Member) && t.Alive(a.Object) {
				now = next(a, was)
			}
			if now != was {
				*c.grounded.At(t, a.Object) = now
			}
		}
	}
}
