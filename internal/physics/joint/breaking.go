package joint

import (
	"github.com/lsd/lsd/internal/physics/tables"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// breakJoint disables a joint that a force has broken, and emits the event.
func (s *Set) breakJoint(t *runtime.Tick, j *joint, force float64) {
	s.setEnabled(t, j, false)
	s.extras.broke.Emit(t, j.A, tables.ValueOr(j.B, scene.NoRow), physics.Break{Joint: int64(j.index), Force: force})
}

// linearImpulses returns the impulse between a joint's anchors in this substep, and in the tick with that included.
func (j *constraint) linearImpulses() (substep, tick geom.Vec3) {
	substep = geom.Vec3{X: j.rows[0].impulse, Y: j.rows[1].impulse, Z: j.rows[2].impulse}
	return substep, substep.Add(geom.Vec3{X: j.tickImpulse[0], Y: j.tickImpulse[1], Z: j.tickImpulse[2]})
}

// BreakOverloaded breaks the joints whose impulse is more than their break_force
// gives in a whole tick. Such a joint takes back what it could not bear, so that a blow which breaks
// it goes on through it. That relieves the others, so the most overloaded joint goes first.
// It reports whether any broke. [Group.EndSubstep] calls it.
func (g *Group) BreakOverloaded(bodies []Body) (anyBroke bool) {
	for {
		var worst *constraint
		var bearable, borne float64
		for _, j := range g.breakable {
			_, tick := j.linearImpulses()
			limit, load := float64(j.BreakForce.Value*g.set.extras.dt), tick.Len()
			if j.active && load > limit && (worst == nil || load*bearable > borne*limit) {
				worst, bearable, borne = j, limit, load
			}
		}
		if worst == nil {
			return anyBroke
		}
		anyBroke = true
		substep, _ := worst.linearImpulses()
		excess := 1.0
		if borne-bearable < substep.Len() {
			excess = (borne - bearable) / substep.Len()
		}
		a, b := worst.bodies(bodies)
		for i := range worst.rows {
			worst.rows[i].applyImpulse(a, b, -excess*worst.rows[i].impulse)
		}
		g.set.setActive(worst.joint, false)
		worst.breakingForce = borne / g.set.extras.dt
		for _, k := range g.blocks {
			k.invalidate()
		}
		g.solveBlocks(bodies, false)
	}
}
