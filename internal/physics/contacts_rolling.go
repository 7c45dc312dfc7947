package physics

import (
	"sort"

	"github.com/lsd/lsd/internal/physics/solver"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// rollingImpulse is the impulse of rolling resistance with which a contact ended the
// last tick. It warm starts the next tick; without that, a ball on a slope would creep.
type rollingImpulse struct {
	A, B    scene.Row
	Part    int64
	Impulse geom.Vec3
}

// rollingArm returns the greater of two colliders' rolling resistances, times the lesser radius of those that can roll.
func rollingArm(a, b *collider) float64 {
	radius, other := a.shape.RollingRadius(), b.shape.RollingRadius()
	if radius == 0 || other > 0 && other < radius {
		radius = other
	}
	return max(a.rollingResistance, b.rollingResistance) * radius
}

// warmStartRolling returns the rolling resistance with which a contact between a and b starts the tick.
func (s *contactSet) warmStartRolling(c *contact, a, b *collider) solver.RollingResistance {
	r := solver.RollingResistance{Arm: rollingArm(a, b)}
	if r.Arm <= 0 {
		return r
	}
	rows, key := s.rolling.Read(), c.pair().key()
	keyAt := func(i int) uint64 { return rowPair{rows[i].A, rows[i].B}.key() }
	for at := sort.Search(len(rows), func(i int) bool { return keyAt(i) >= key }); at < len(rows) && keyAt(at) == key; at++ {
		if rows[at].Part == int64(c.Part) {
			r.Impulse = rows[at].Impulse
		}
	}
	return r
}

// storeRolling stores the solved impulses of rolling resistance, in the order of the contacts.
func (s *contactSet) storeRolling(t *runtime.Tick, manifolds *manifoldSet, solved []solver.RollingResistance) {
	s.rolling.Resize(t, 0)
	for _, r := range manifolds.ranges {
		for at := r.Lo; at < r.Hi; at++ {
			c, impulse := &manifolds.contacts[at], flushTiny(solved[at].Impulse)
			if impulse != (geom.Vec3{}) {
				s.rolling.Append(t, rollingImpulse{c.A, c.B, int64(c.Part), impulse})
			}
		}
	}
}
