package solver

import (
	"github.com/lsd/lsd/internal/physics/simd"
	"github.com/lsd/lsd/pkg/geom"
)

// clearTotals readies a batch's lanes to sum their impulses over the tick.
func (s *Solver) clearTotals(b *batch) {
	for i := b.ones.lo; i < b.ones.hi; i++ {
		s.ones[i].ClearTotals()
	}
	for i := b.fours.lo; i < b.fours.hi; i++ {
		s.fours[i].ClearTotals()
	}
}

// storeTotals copies a batch's impulses over the whole tick from its lanes to [Solver.Totals].
func (s *Solver) storeTotals(b *batch) {
	for i := b.ones.lo; i < b.ones.hi; i++ {
		s.ones[i].StoreTotals(s.Totals)
	}
	for i := b.fours.lo; i < b.fours.hi; i++ {
		s.fours[i].StoreTotals(s.Totals)
	}
}

// addToTotal counts an impulse on a contact's B. Whatever applies one outside the kernels must call it.
func (s *Solver) addToTotal(r *laneRef, impulse geom.Vec3) {
	s.headOf(r).AddToTotal(int(r.lane%simd.Width), impulse)
}

// countStored adds the impulse that a contact's manifold holds to its total, times sign. Relax counts the
// whole substep's impulse along its own axes. But a manifold that is found again before Relax has applied
// the old one's impulse, and not the one that it starts with.
func (s *Solver) countStored(r *laneRef, sign float64) {
	m := &s.Manifolds[r.manifold]
	normal, friction := m.Normal.Vec(), m.Friction.Vec()
	pressure := float64(m.Impulses.X) + float64(m.Impulses.Y) + float64(m.Impulses.Z) + float64(m.Impulses.W)
	s.addToTotal(r, friction.AddScaled(normal, pressure-friction.Dot(normal)).Scale(sign))
}
