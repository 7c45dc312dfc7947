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
	grounded := runtime.PerObject[bool](bodies, "grounded", nil)
	inPlay := bodies.InPlay()
	update := func(phase runtime.Phase, next func(t *runtime.Tick, a *actor, gait character.Gait, grounded bool) bool) {
		l.On(phase, func(t *runtime.Tick) error {
			for s := range inPlay.Spans(t) {
				for i := range s.Rows {
					a := &s.Rows[i]
					was, now := grounded.Get(a.Object), false
					if t.Active(s.Member) && t.Alive(a.Object) {
						now = next(t, a, a.gait(), was)
					}
					if now != was {
						*grounded.At(t, a.Object) = now
					}
				}
			}
			return nil
		})
	}
	update(runtime.Before, func(t *runtime.Tick, a *actor, gait character.Gait, grounded bool) bool {
		return walker.Walk(t, a.Object, a.steering(t), gait, grounded)
	})
	update(runtime.Step, func(t *runtime.Tick, a *actor, gait character.Gait, grounded bool) bool {
		return walker.Land(t, a.Object, gait, grounded)
	})
}
