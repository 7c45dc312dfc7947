package physics

import (
	"github.com/lsd/lsd/internal/physics/solver"
	"github.com/lsd/lsd/pkg/geom"
	api "github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// eventsPerJob is how many beginnings of contacts one worker describes at a time.
const eventsPerJob = 128

// contactEvents is the [contactEventStage]. An event names the lesser of its two rows first.
type contactEvents struct {
	bodies *bodySet
	solver *solver.Solver

	begin *runtime.Event[api.Contact]
	end   *runtime.Event[api.Parted]

	// These are of the step that is running.
	manifolds *manifoldSet
	begun     []int32
	described []api.Contact // for each of begun
	job       func(int)     // describeJob, bound once so that a step allocates nothing
}

func newContactEvents(l *runtime.Loader, bodies *bodySet, contacts *contactSet, s *solver.Solver) *contactEvents {
	e := &contactEvents{
		bodies: bodies,
		solver: s,
		begin:  runtime.NewEvent[api.Contact](l, api.ContactBegin),
		end:    runtime.NewEvent[api.Parted](l, api.ContactEnd),
	}
	e.job = e.describeJob
	contacts.beforeDrop = append(contacts.beforeDrop, func(t *runtime.Tick, objects []scene.Row) { e.forget(t, contacts.awake.Read(), objects) })
	return e
}

func (e *contactEvents) emit(t *runtime.Tick, manifolds *manifoldSet, changes touchChanges) {
	e.manifolds, e.begun, e.described = manifolds, changes.begun, resized(e.described, len(changes.begun))
	t.Parallel(jobCount(len(e.begun), eventsPerJob), e.job)
	for k, at := range changes.begun {
		c := &manifolds.contacts[at]
		e.begin.Emit(t, min(c.A, c.B), max(c.A, c.B), e.described[k])
	}
	for _, p := range changes.ended {
		e.end.Emit(t, min(p.A, p.B), max(p.A, p.B), api.Parted{})
	}
}

func (e *contactEvents) describeJob(job int) {
	described := jobSlice(e.described, job, eventsPerJob)
	for k, at := range jobSlice(e.begun, job, eventsPerJob) {
		described[k] = e.describe(&e.manifolds.contacts[at], at)
	}
}

// describe returns the data of a contact's beginning, from the solver's manifold
// at an index. The event's point is the mean of the manifold's deepest points.
func (e *contactEvents) describe(c *contact, at int32) api.Contact {
	m := &e.solver.Manifolds[at]
	points := m.Points[:c.Points]
	leastGap := points[0].W
	for _, p := range points {
		leastGap = min(leastGap, p.W)
	}
	var sum geom.Vec3
	var count float64
	for _, p := range points {
		if p.W <= leastGap+solver.Slop {
			sum = sum.Add(p.Vec())
			count++
		}
	}
	normal := m.Normal.Vec().Unit()
	if c.A > c.B {
		normal = normal.Neg()
	}
	moved := e.solver.Bodies[e.solver.Edges[at].A].Moved.Vec()
	return api.Contact{
		Point:  e.bodies.of(c.A).centre.AddScaled(sum, 1/count).Add(moved),
		Normal: normal.Add(geom.Vec3{}), // adding 0 turns −0 into 0
		Speed:  max(-float64(m.Outcome.Z), 0),
	}
}
