package solver

import (
	"github.com/lsd/lsd/internal/physics/inertia"
	"github.com/lsd/lsd/internal/physics/simd"
	"github.com/lsd/lsd/pkg/geom"
)

// Flags mark the contacts that need more than the kernels do. That work is scalar code between the
// passes, so a tick without such contacts pays nothing for it.
type Flags uint8

// All flags but Bouncy need [Options.Recollide]. All but Bouncy and Overloaded need an [Extra] for the manifold.
const (
	Bouncy     Flags = 1 << iota // restitution comes after the last substep
	Impacts                      // restitution comes at the time of impact (impacts.go)
	Conveyor                     // the surfaces have a velocity of their own (surfaces.go)
	RidesA                       // B rides on A, which turns (surfaces.go)
	RidesB                       // A rides on B
	Tracked                      // the manifold is found again after each substep (tracking.go)
	Jointed                      // a body has a joint, and may hit hard (jointed.go)
	Overloaded                   // one dynamic body rests on a far lighter one, or has very little inertia (splits.go)

	extraFlags = ^(Bouncy | Overloaded)
)

// Extra is what a flagged contact has besides its manifold.
type Extra struct {
	Surface simd.Quad // the velocity of B's surface relative to A's
	Gravity simd.Quad // on A relative to B

	Restitution, Threshold float32 // nothing bounces at a closing speed below the threshold, in m/s

	ThroughJoints bool // its Impacts are solved together with its bodies' joints (impacts_jointed.go); both bodies must be dynamic

	Hit Hit // an output; it must be zero at first
}

// Hit describes what happened at a contact whose manifold may not show it at the end of the tick,
// because the bodies have bounced apart or turned away.
type Hit struct {
	// These describe the first hit. Point is from where A's centre was as the tick began.
	Normal, Point simd.Quad
	Speed         float32 // of closing
	Impulse       float32 // along the normal; 0 if there was no hit

	// These describe the last bounce: how far each body had moved, and when, in seconds since the tick began.
	MovedA, MovedB simd.Quad
	Time           float32
	Bounces        int32
}

// laneRef says where a contact is in this solver.
type laneRef struct {
	Edge
	manifold int32
	lane     int32 // counted over all wide contacts of its class
}

func (s *Solver) headOf(r *laneRef) *simd.Head { return s.head(r.class(), r.lane/simd.Width) }

// beforeSubstep does the flagged contacts' work at the start of a substep.
func (s *Solver) beforeSubstep(substep int) {
	if s.flags&Impacts != 0 {
		s.impacts.resolve(s, substep)
	}
	if s.flags&(Conveyor|RidesA|RidesB) != 0 {
		s.moveSurfaces(substep)
	}
}

// afterMove does the spinning bodies' and the tracked contacts' work, once a substep has moved the bodies.
func (s *Solver) afterMove(w Workers) {
	s.rotateSpinners()
	if s.flags&Tracked != 0 {
		s.recollide(w)
	}
}

// reportHits makes the manifolds show the hits of the tick.
func (s *Solver) reportHits() {
	for i := range s.refs {
		r := &s.refs[i]
		if r.Flags&(Impacts|Tracked) == 0 {
			continue
		}
		m, hit := &s.Manifolds[r.manifold], &s.Extras[r.manifold].Hit
		if r.Flags&Tracked != 0 {
			s.shiftSeparations(r, 1)
		}
		if hit.Impulse == 0 {
			continue
		}
		m.Outcome.X, m.Outcome.Z = max(m.Outcome.X, hit.Impulse), -hit.Speed
		s.Totals[r.manifold].W = hit.Speed
		if m.Impulses == (simd.Quad{}) {
			point := simd.Narrow(hit.Point.Vec().Sub(s.Bodies[r.A].Moved.Vec()), 0)
			m.Normal, m.Points = hit.Normal, [4]simd.Quad{point, point, point, point}
		}
	}
}

// deepestPoint returns the mean of a manifold's points that are within Slop of the deepest, from A's centre.
func deepestPoint(m *simd.Manifold, gaps *[4]float64) geom.Vec3 {
	return meanPointWithin(m, gaps, Slop)
}

func meanPointWithin(m *simd.Manifold, gaps *[4]float64, margin float64) geom.Vec3 {
	least := min(gaps[0], gaps[1], gaps[2], gaps[3])
	var sum geom.Vec3
	var count float64
	for k, gap := range gaps {
		if gap <= least+margin {
			sum = sum.Add(m.Points[k].Vec())
			count++
		}
	}
	return sum.Scale(1 / count)
}

// separating returns how far a manifold's point opens when its bodies move and turn by small amounts.
// Given their velocities instead, it returns a speed.
func separating(m *simd.Manifold, k int, moveA, turnA, moveB, turnB simd.Quad) float64 {
	armA := m.Points[k].Vec()
	armB := armA.Sub(m.Offset.Vec())
	return m.Normal.Vec().Dot(moveB.Vec().Add(turnB.Vec().Cross(armB)).Sub(moveA.Vec()).Sub(turnA.Vec().Cross(armA)))
}

// gaps returns the present separation at each of a contact's points. An unused point has [simd.NoPoint].
func (s *Solver) gaps(r *laneRef) (gaps [4]float64) {
	m, a, b := &s.Manifolds[r.manifold], &s.Bodies[r.A], &s.Bodies[r.B]
	for k := range gaps {
		gaps[k] = float64(m.Points[k].W)
		if isPoint(m, k) {
			gaps[k] += separating(m, k, a.Moved, a.Turned, b.Moved, b.Turned)
		}
	}
	return gaps
}

// updateSeparations tells the kernels that a contact's bodies have been moved.
func (s *Solver) updateSeparations(r *laneRef) {
	gaps := s.gaps(r)
	if wide, lane := r.lane/simd.Width, int(r.lane%simd.Width); r.class() == 0 {
		s.ones[wide].SetSeparation(lane, &gaps)
	} else {
		s.fours[wide].SetSeparation(lane, &gaps)
	}
}

func isPoint(m *simd.Manifold, k int) bool { return m.Points[k].W < simd.NoPoint/2 }

// InverseInertia returns a body's present inverse inertia, in the world's axes.
func (s *Solver) InverseInertia(body int32) inertia.Tensor { return inverseOf(&s.Masses[body]) }
