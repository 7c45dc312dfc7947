package physics

import (
	"slices"

	"github.com/lsd/lsd/internal/physics/simd"
	"github.com/lsd/lsd/internal/physics/solver"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// contactForces keeps the field contact_force: the sum of the forces that contacts exert on a
// body, as a mean over the tick.
//
// A sleeping body keeps the force of its last tick awake. A static or kinematic body bears the
// forces of this tick's manifolds, and those of the resting contacts. The latter are summed in
// the order of their table, so the sum is the same whether it has grown with the table or is made anew.
//
// A [fixedLink] has the share of its body's force that acts on its own shapes, by the same rules.
type contactForces struct {
	bodies   *bodySet
	active   *activeSet
	contacts *contactSet
	solver   *solver.Solver
	field    *runtime.Column[geom.Vec3]

	sums []geom.Vec3 // the forces of this tick, by the solver's index

	linkImpulses []geom.Vec3 // of this tick, for each fixed link of a dynamic body

	supports        []support // for each body and then each fixed link, but only those that are not dynamic use it
	stale           []int32   // the supports whose row of the field may be out of date
	underSleepers   []int32   // the supports that have a resting contact
	restingSummed   int       // how many resting contacts are in the sums
	restingRevision uint64    // of the table that they were in
}

// support is the load on a body that is not dynamic, or on a fixed link of one.
type support struct {
	row                    scene.Row
	impulse                geom.Vec3 // of this tick's manifolds
	restingImpulse         geom.Vec3 // of the resting contacts, in a substep
	isStale, underSleepers bool
}

func newContactForces(l *runtime.Loader, bodies *bodySet, active *activeSet, contacts *contactSet, s *solver.Solver) *contactForces {
	f := &contactForces{bodies: bodies, active: active, contacts: contacts, solver: s, linkImpulses: make([]geom.Vec3, len(bodies.fixedLinks))}
	f.supports = make([]support, len(bodies.all)+len(bodies.fixedLinks))
	for i := range bodies.all {
		f.supports[i].row = bodies.all[i].row
	}
	for k, link := range bodies.fixedLinks {
		f.supports[f.linkSupport(int32(k))].row = link.row
	}
	f.field = runtime.PerObject[geom.Vec3](bodies.measuredRows(), "contact_force", nil, runtime.Tags(`unit:"N"`))
	l.On(runtime.Reconstruct, func(*runtime.Tick) error {
		for i := range f.supports {
			if row := f.supports[i].row; bodies.of(row).kind != dynamic && f.field.All()[row] != (geom.Vec3{}) {
				f.markStale(int32(i))
			}
		}
		return nil
	})
	return f
}

// linkSupport returns the index in supports of a fixed link.
func (f *contactForces) linkSupport(link int32) int32 { return int32(len(f.bodies.all)) + link }

func (f *contactForces) markStale(i int32) *support {
	s := &f.supports[i]
	if !s.isStale {
		s.isStale = true
		f.stale = append(f.stale, i)
	}
	return s
}

// update writes the field. It follows sumManifolds.
func (f *contactForces) update(t *runtime.Tick) {
	f.sumResting()
	f.writeAwake(t)
	f.writeLinks(t)
	f.writeSupports(t)
	for _, i := range f.active.changed {
		if b := &f.bodies.all[i]; !b.present {
			f.write(t, b.row, geom.Vec3{})
		}
	}
}

// sumManifolds sums this tick's impulses on each body. It writes no field, so a job may call it.
func (f *contactForces) sumManifolds(manifolds *manifoldSet) {
	end := f.active.solverEnd()
	f.sums = resized(f.sums, int(end))
	impulses, edges, totals := f.sums, f.solver.Edges, f.solver.Totals
	clear(impulses)
	clear(f.linkImpulses)
	anyLinks := len(f.linkImpulses) > 0
	for _, r := range manifolds.ranges {
		for at := r.Lo; at < r.Hi; at++ {
			edge, impulse := &edges[at], totals[at].Vec()
			if impulse == (geom.Vec3{}) {
				continue
			}
			onA := &impulses[edge.A]
			*onA = onA.Sub(impulse)
			var onB *geom.Vec3
			if edge.B >= simd.FirstBody && edge.B < end {
				onB = &impulses[edge.B]
			} else {
				onB = &f.markStale(f.bodies.bodyAt[manifolds.contacts[at].B]).impulse
			}
			*onB = onB.Add(impulse)
			if anyLinks {
				f.addToLink(manifolds.contacts[at].A, impulse.Neg())
				f.addToLink(manifolds.contacts[at].B, impulse)
			}
		}
	}
	rate := 1 / f.bodies.dt
	for i := range impulses {
		f.sums[i] = rounded(impulses[i].Scale(rate))
	}
}

// addToLink adds an impulse on a collider's object to its fixed link, if it has one.
func (f *contactForces) addToLink(object scene.Row, impulse geom.Vec3) {
	link := f.bodies.fixedLinkOf(object)
	if link == none {
		return
	}
	sum := &f.linkImpulses[link]
	if f.bodies.of(object).kind != dynamic {
		sum = &f.markStale(f.linkSupport(link)).impulse
	}
	*sum = sum.Add(impulse)
}

// sumResting adds the contacts that have come to rest since the last call. If any have woken, it starts again.
func (f *contactForces) sumResting() {
	if f.restingRevision != f.contacts.restingRevision {
		f.restingRevision, f.restingSummed = f.contacts.restingRevision, 0
		for _, i := range f.underSleepers {
			s := f.markStale(i)
			s.restingImpulse, s.underSleepers = geom.Vec3{}, false
		}
		f.underSleepers = f.underSleepers[:0]
	}
	resting := f.contacts.resting.Read()
	for ; f.restingSummed < len(resting); f.restingSummed++ {
		c := &resting[f.restingSummed]
		i := f.bodies.bodyAt[c.B]
		if f.bodies.all[i].kind == dynamic {
			continue
		}
		f.addResting(i, c)
		if link := f.bodies.fixedLinkOf(c.B); link != none {
			f.addResting(f.linkSupport(link), c)
		}
	}
}

// addResting adds a resting contact to the i-th support.
func (f *contactForces) addResting(i int32, c *contact) {
	s := f.markStale(i)
	pressure := float64(c.Impulses[0]) + float64(c.Impulses[1]) + float64(c.Impulses[2]) + float64(c.Impulses[3])
	s.restingImpulse = s.restingImpulse.AddScaled(c.Normal.Vec(), pressure).Add(c.Grip.Vec())
	if !s.underSleepers {
		s.underSleepers = true
		f.underSleepers = append(f.underSleepers, i)
	}
}

// writeAwake asks for the awake bodies' rows only once one differs, so bodies that touch nothing cost no hashing.
func (f *contactForces) writeAwake(t *runtime.Tick) {
	forces, writable := f.field.All(), false
	next := f.sums[simd.FirstBody:]
	for _, run := range f.active.awakeRows {
		count := run[1] - run[0]
		if !writable && !slices.Equal(forces[run[0]:run[1]], next[:count]) {
			forces, writable = f.field.Scatter(t, f.active.awakeRows), true
		}
		if writable {
			copy(forces[run[0]:], next[:count])
		}
		next = next[count:]
	}
}

// writeLinks writes the rows of the dynamic bodies' fixed links. Those of a sleeping body stay as they are.
func (f *contactForces) writeLinks(t *runtime.Tick) {
	for k, link := range f.bodies.fixedLinks {
		if b := &f.bodies.all[link.body]; b.kind == dynamic && (!b.present || f.bodies.isAwake(b)) {
			f.write(t, link.row, rounded(f.linkImpulses[k].Scale(1/f.bodies.dt)))
		}
	}
}

// writeSupports writes the stale supports' rows. One that bears a manifold stays stale, as the next tick's may be gone.
func (f *contactForces) writeSupports(t *runtime.Tick) {
	kept := f.stale[:0]
	for _, i := range f.stale {
		s := &f.supports[i]
		impulse := s.impulse.AddScaled(s.restingImpulse, float64(f.bodies.substeps))
		f.write(t, s.row, rounded(impulse.Scale(1/f.bodies.dt)))
		s.isStale = s.impulse != geom.Vec3{}
		s.impulse = geom.Vec3{}
		if s.isStale {
			kept = append(kept, i)
		}
	}
	f.stale = kept
}

func (f *contactForces) write(t *runtime.Tick, row scene.Row, force geom.Vec3) {
	if f.field.All()[row] != force {
		*f.field.At(t, row) = force
	}
}

// rounded keeps the digits that the solver has, as the others would only take up room in a trace. Adding 0 turns −0 into 0.
func rounded(v geom.Vec3) geom.Vec3 { return simd.Narrow(v, 0).Vec().Add(geom.Vec3{}) }
