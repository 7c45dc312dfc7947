package physics

import (
	"slices"

	"github.com/lsd/lsd/internal/physics/simd"
	"github.com/lsd/lsd/internal/physics/solver"
	"github.com/lsd/lsd/pkg/geom"
	api "github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/runtime"
)

// partingGap is the gap at which a pair that touches no longer does. It is
// wider than the one at which it began to, so that a tremor gives no events.
const partingGap = 2 * solver.Slop

type recording struct {
	table     []contact // being written
	parted    []pair
	pushed    []bool // for each body of the solver, whether a contact or a joint acted on it
	recordJob func(int)
}

// record stores the solved contacts, and emits the events of those that began or ended.
func (w *world) record(t *runtime.Tick) {
	var count int32
	for job, r := range w.used {
		w.sections[job].stored = count
		count += r.Hi - r.Lo
	}
	w.contacts.Resize(t, int(count))
	w.table = w.contacts.Write(t, 0, int(count))
	t.Parallel(len(w.used), w.recordJob)
	w.table = nil

	w.pushed, w.parted = extended(w.pushed, len(w.solver.Bodies)), w.parted[:0]
	clear(w.pushed)
	for job, r := range w.used {
		for _, link := range w.solver.Edges[r.Lo:r.Hi] {
			if link.Pushed {
				w.pushed[link.A], w.pushed[link.B] = true, true
			}
		}
		for _, at := range w.sections[job].begun {
			w.announce(t, at)
		}
		w.parted = append(w.parted, w.sections[job].parted...)
	}
	w.joints.markPushed()
	slices.SortFunc(w.parted, comparePairs)
	for _, p := range w.parted {
		w.contactEnd.Emit(t, min(p.A, p.B), max(p.A, p.B), api.Parted{})
		// What has lost its support may not yet be falling fast enough to stay awake.
		for _, row := range [...]int32{w.bodyAt[p.A], w.bodyAt[p.B]} {
			if b := &w.bodies[row]; b.mayRest && w.isAwake(b) {
				w.rouse(t, b)
			}
		}
	}
}

func (w *world) recordSome(job int) {
	s, r := &w.sections[job], w.used[job]
	s.begun = s.begun[:0]
	manifolds, links, table := w.solver.Manifolds, w.solver.Edges, w.table[s.stored:]
	for first, end := r.Lo, r.Lo; first < r.Hi; first = end {
		was, limit := w.drafts[first].Touching, float32(solver.Slop)
		if was {
			limit = partingGap
		}
		touching := int32(none) // the first manifold that does
		for ; end < r.Hi && (end == first || w.drafts[end].Part > 0); end++ {
			outcome := &manifolds[end].Outcome
			if links[end].Pushed = outcome.X > 0; touching == none && (outcome.X > 0 || outcome.Y < limit) {
				touching = end
			}
		}
		for at := first; at < end; at++ {
			c, m := &table[at-r.Lo], &manifolds[at]
			*c = w.drafts[at]
			c.Colour, c.Touching, c.Grip = links[at].Colour, touching != none, m.Grip
			c.Normal = simd.Quad{X: m.Normal.X, Y: m.Normal.Y, Z: m.Normal.Z, W: -m.Outcome.Y}
			c.Impulses = [4]float32{m.Impulses.X, m.Impulses.Y, m.Impulses.Z, m.Impulses.W}
		}
		if was && touching == none {
			s.parted = append(s.parted, w.drafts[first].pair())
		} else if !was && touching != none {
			s.begun = append(s.begun, touching)
		}
	}
}

// announce emits the beginning of a contact, at the middle of its nearest points.
func (w *world) announce(t *runtime.Tick, at int32) {
	c, m := &w.drafts[at], &w.solver.Manifolds[at]
	points := m.Points[:c.Points]
	nearest := points[0].W
	for _, p := range points {
		nearest = min(nearest, p.W)
	}
	event := api.Contact{Normal: m.Normal.Vec().Unit(), Speed: max(-float64(m.Outcome.Z), 0)}
	var count float64
	for _, p := range points {
		if p.W <= nearest+solver.Slop {
			event.Point, count = event.Point.Add(p.Vec()), count+1
		}
	}
	event.Point = w.bodies[w.bodyAt[c.A]].centre.AddScaled(event.Point, 1/count).Add(w.solver.Bodies[w.solver.Edges[at].A].Moved.Vec())
	if c.A > c.B {
		event.Normal = event.Normal.Neg()
	}
	event.Normal = event.Normal.Add(geom.Vec3{}) // no −0
	w.contactBegin.Emit(t, min(c.A, c.B), max(c.A, c.B), event)
}
