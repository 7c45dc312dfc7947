package physics

import (
	"cmp"
	"slices"

	"github.com/lsd/lsd/internal/physics/solver"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// roll is the rolling resistance that a contact ended the last tick with, and
// starts the next with: from nothing, a ball on a slope would creep.
type roll struct {
	A, B    scene.Row
	Part    int64
	Impulse geom.Vec3
}

// rollingArm returns the greater of two colliders' resistances, times the lesser radius of those that roll.
func rollingArm(a, b *collider) float64 {
	radius, other := a.shape.RollingRadius(), b.shape.RollingRadius()
	if radius == 0 || other > 0 && other < radius {
		radius = other
	}
	return max(a.rolling, b.rolling) * radius
}

// rollOf returns the rolling resistance that a contact starts the tick with.
func (w *world) rollOf(c *contact, a, b *collider) solver.RollingResistance {
	r := solver.RollingResistance{Arm: rollingArm(a, b)}
	if r.Arm > 0 {
		at, found := slices.BinarySearchFunc(w.rolls.Read(), c, func(r roll, c *contact) int {
			return cmp.Or(comparePairs(pair{r.A, r.B}, c.pair()), cmp.Compare(r.Part, int64(c.Part)))
		})
		if found {
			r.Impulse = w.rolls.Read()[at].Impulse
		}
	}
	return r
}

// recordRolls stores the impulses of rolling resistance, in the order of the contacts.
func (w *world) recordRolls(t *runtime.Tick) {
	if !w.resists {
		return
	}
	w.rolls.Resize(t, 0)
	for _, r := range w.used {
		for at := r.Lo; at < r.Hi; at++ {
			if c, impulse := &w.drafts[at], flushed(w.solver.Rolling[at].Impulse); impulse != (geom.Vec3{}) {
				w.rolls.Append(t, roll{c.A, c.B, int64(c.Part), impulse})
			}
		}
	}
}
