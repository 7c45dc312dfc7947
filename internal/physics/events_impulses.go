package physics

import (
	"github.com/lsd/lsd/pkg/geom"
	api "github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/runtime"
)

// leastHitSpeed is the closing speed, in m/s, from which a pair that pushes counts as a hit. A pair
// that only rests or slides emits nothing, so the events cost little in a large scene.
const leastHitSpeed = 0.1

// rangesPerJob is how many ranges of manifolds one worker searches for hits at a time.
const rangesPerJob = 16

// contactReadings is the [contactEventStage] that also emits contact_impulse, and keeps the field contact_force.
type contactReadings struct {
	events *contactEvents
	forces *contactForces
	hit    *runtime.Event[api.Impact]

	manifolds *manifoldSet // of the step that is running
	batches   []hitBatch
	job       func(int) // readJob, bound once so that a step allocates nothing
}

// hitBatch is the events that one job has found.
type hitBatch struct {
	hits []pairHit
	_    cacheLinePad
}

type pairHit struct {
	pair   rowPair
	impact api.Impact
}

func newContactReadings(l *runtime.Loader, events *contactEvents, forces *contactForces) *contactReadings {
	e := &contactReadings{events: events, forces: forces, hit: runtime.NewEvent[api.Impact](l, api.ContactImpulse)}
	e.job = e.readJob
	return e
}

func (e *contactReadings) emit(t *runtime.Tick, manifolds *manifoldSet, changes touchChanges) {
	e.events.emit(t, manifolds, changes)
	e.manifolds, e.batches = manifolds, resized(e.batches, jobCount(len(manifolds.ranges), rangesPerJob))
	if len(e.batches) > 1 {
		t.Parallel(1+len(e.batches), e.job)
	} else { // it is too little work to share
		e.readJob(0)
		e.readJob(1)
	}
	e.forces.update(t)
	for job := range e.batches {
		for i := range e.batches[job].hits {
			hit := &e.batches[job].hits[i]
			e.hit.Emit(t, hit.pair.A, hit.pair.B, hit.impact)
		}
	}
}

// readJob finds the hits of one batch. Job 0 sums the forces instead, which must be done in order.
func (e *contactReadings) readJob(job int) {
	if job == 0 {
		e.forces.sumManifolds(e.manifolds)
		return
	}
	totals, contacts, batch := e.events.solver.Totals, e.manifolds.contacts, &e.batches[job-1]
	batch.hits = batch.hits[:0]
	for _, r := range jobSlice(e.manifolds.ranges, job-1, rangesPerJob) {
		for at := r.Lo; at < r.Hi; at++ {
			if total := &totals[at]; total.W < leastHitSpeed || total.Vec() == (geom.Vec3{}) {
				continue
			}
			first, hit := at-int32(contacts[at].Part), at
			for at+1 < r.Hi && contacts[at+1].Part > 0 {
				at++
			}
			e.addHit(batch, &contacts[hit], hit, first, at+1)
		}
	}
}

// addHit adds the event of a pair whose manifolds run from first to below end. The one at hit, with the contact c, gives the point and the speed.
func (e *contactReadings) addHit(batch *hitBatch, c *contact, hit, first, end int32) {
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
	batch.hits = append(batch.hits, pairHit{rowPair{min(c.A, c.B), max(c.A, c.B)}, api.Impact{
		Point: where.Point, Normal: rounded(pushed.Unit()), Speed: where.Speed,
		Impulse: float64(float32(pushed.Len())), Friction: rounded(total.Sub(pushed)),
	}})
}
