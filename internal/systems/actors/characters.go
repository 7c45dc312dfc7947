package actors

import (
	"math"

	"github.com/lsd/lsd/internal/physics/character"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/runtime"
)

// steerCharacters is version 2 of [steer]. Version 1 of physics cannot walk a body, so there it steers as version 1 does.
func steerCharacters(l *runtime.Loader, drive physics.Drive, bodies *runtime.Set[actor]) {
	walker, ok := runtime.Capability[character.Walker](l, character.WalkerName)
	if !ok || bodies.Len() == 0 {
		steer(l, drive, bodies)
		return
	}
	bodies = withJump(l, bodies)
	grounded := runtime.PerObject[bool](bodies, "grounded", nil)
	update := func(phase runtime.Phase, next func(t *runtime.Tick, a *actor, gait character.Gait, grounded bool) bool) {
		l.On(phase, func(t *runtime.Tick) error {
			rows := bodies.Rows()
			for i := range rows {
				a := &rows[i]
				was, now := grounded.Get(a.Object), false
				if t.Active(bodies.Member(i)) && t.Alive(a.Object) {
					now = next(t, a, character.Gait{StepHeight: a.StepHeight, MinCosine: geom.Cos(a.MaxSlope * (math.Pi / 180))}, was)
				}
				if now != was {
					*grounded.At(t, a.Object) = now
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
