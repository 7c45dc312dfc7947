package game

import "github.com/lsd/lsd/pkg/ecs"

// drain returns a plain ECS system that runs a component down to zero. It makes
// birds hungry in their own world, and spoils food in the scene's.
func drain(name string, amount ecs.Component[float64], perSecond float64) ecs.System {
	return ecs.System{Name: name, Requires: []ecs.Term{amount}, Update: drainer{amount, perSecond}.update}
}

type drainer struct {
	amount    ecs.Component[float64]
	perSecond float64
}

func (l drainer) update(c *ecs.Context) error {
	loss := float64(l.perSecond * c.Dt())
	for run := range c.Group().Runs() {
		left := l.amount.WriteRun(run)
		for i := range left {
			left[i] -= min(left[i], loss)
		}
	}
	return nil
}
