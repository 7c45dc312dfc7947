package physics

import (
	"github.com/lsd/lsd/pkg/geom"
	api "github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/runtime"
)

// leastHitSpeed is the closing speed, in m/s, from which a pair that pushes counts as a hit. A pair
// that only rests or slides emits nothing, so the events cost little in a large scene.
const leastHitSpeed = 0.1

// contactReadings is the [contactEventStage] that also emits contact_impulse, and keeps the field contact_force.
type contactReadings struct {
	events *contactEvents
	forces *contactForces
	hit    *runtime.Event[api.Impact]
}

func newContactReadings(l *runtime.Loader, events *contactEvents, forces *contactForces) *contactReadings {
	return &contactReadings{events: events, forces: forces, hit: runtime.NewEvent[api.Impact](l, api.ContactImpulse)}
}

func (e *contactReadings) emit(t *runtime.Tick, manifolds *manifoldSet, changes touchChanges) {
	e.events.emit(t, manifolds, changes)
	e.forces.update(t, manifolds)
	totals, contacts := e.events.solver.Totals, manifolds.contacts
	for _, r := range manifolds.ranges {
		for at := r.Lo; at < r.Hi; at++ {
			if total := &totals[at]; total.W < leastHitSpeed || total.Vec() == (geom.Vec3{}) {
				continue
			}
			first, hit := at-int32(contacts[at].Part), at
			for at+1 < r.Hi && contacts[at+1].Part > 0 {
				at++
			}
			e.emitHit(t, &contacts[hit], hit, first, at+1)
		}
	}
}

// emitHit emits the event of a pair whose manifolds run from first to below end. The one at hit, with the contact c, gives the point and the speed.
func (e *contactReadings) emitHit(t *runtime.Tick, c *contact, hit, first, end int32) {
	s := e.events.solver
	var total, pushed geom.Vec3 // on B
	for at := first; at < end; at++ {
		impulse, normal := s.Totals[at].Vec(), s.Manifolds[at].Normal.Vec()
		total, pushed = total.Add(impulse), pushed.AddScaled(normal, normal.Dot(impulse))
	}
	if pushed == (geom.Vec3{}) {
		return
	}
	if c.A > c.B {
		total, pushed = total.Neg(), pushed.Neg()
	}
	where := e.events.describe(c, hit)
	e.hit.Emit(t, min(c.A, c.B), max(c.A, c.B), api.Impact{
		Point: where.Point, Normal: rounded(pushed.Unit()), Speed: where.Speed,
		Impulse: float64(float32(pushed.Len())), Friction: rounded(total.Sub(pushed)),
	})
}
