package solver

import (
	"github.com/lsd/lsd/internal/physics/inertia"
	"github.com/lsd/lsd/internal/physics/simd"
	"github.com/lsd/lsd/pkg/geom"
)

// The kernels keep a body's inertia and a contact's normal and anchors fixed for the tick. That
// fails for a body that turns far in one. So such a body's inertia is updated after each substep,
// and its contacts are found again. Tracked contacts have colours of their own, so their wide
// contacts can be stored and prepared without touching any other contact.

// trackedPerJob is how many contacts one worker finds again at a time.
const trackedPerJob = 8

// Recollide writes a tracked contact's manifold anew, for bodies that have moved as a and b say.
// Its separations are the present ones. It is called for several contacts at once.
type Recollide func(manifold int32, a, b *simd.Body)

// Spinner is a body whose rotation is integrated with its gyroscopic term in each substep. Its
// [simd.Body.Turned] is then its exact turn since the tick began, and its [simd.Mass] turns with it.
type Spinner struct {
	Body     int32
	Rotation geom.Quat // as the tick begins

	// These are in the body's axes.
	Inertia *inertia.Principal
	Inverse *inertia.Tensor

	now geom.Quat
}

func (s *Solver) rotateSpinners() {
	for i := range s.Spinners {
		spinner := &s.Spinners[i]
		body, mass := &s.Bodies[spinner.Body], &s.Masses[spinner.Body]
		rotation, spin := spinner.Inertia.Rotate(spinner.now, body.Spin.Vec(), s.substep)
		spinner.now = rotation
		body.Spin, body.Turned = simd.Narrow(spin, 0), simd.Narrow(inertia.TurnBetween(spinner.Rotation, rotation), 0)
		inverse := spinner.Inverse.Turned(rotation)
		mass.Diagonal = simd.Quad{X: float32(inverse.XX), Y: float32(inverse.YY), Z: float32(inverse.ZZ), W: mass.Diagonal.W}
		mass.Products = simd.Quad{X: float32(inverse.XY), Y: float32(inverse.XZ), Z: float32(inverse.YZ)}
	}
}

// recollide finds the tracked contacts again. The manifolds of one pair are found together, so all
// are stored before any is found, and found before any is prepared.
func (s *Solver) recollide(w Workers) {
	s.runTracked(simd.Store)
	for _, i := range s.tracked {
		r := &s.refs[i]
		s.countStored(r, 1)
		m, hit := &s.Manifolds[r.manifold], &s.Extras[r.manifold].Hit
		if m.Outcome.X > 0 && hit.Impulse == 0 {
			gaps := s.gaps(r)
			hit.Normal, hit.Point = m.Normal, simd.Narrow(deepestPoint(m, &gaps).Add(s.Bodies[r.A].Moved.Vec()), 0)
			hit.Impulse, hit.Speed = m.Outcome.X, -m.Outcome.Z
		}
	}
	w.Parallel((len(s.tracked)+trackedPerJob-1)/trackedPerJob, s.runRecollide)
	for _, i := range s.tracked {
		r := &s.refs[i]
		s.shiftSeparations(r, -1)
		s.countStored(r, -1)
	}
	s.runTracked(simd.Prepare)
	for _, i := range s.tracked {
		if r := &s.refs[i]; r.Flags&(Conveyor|RidesA|RidesB) != 0 {
			s.setSurfaceVelocity(r, -s.substep/2)
		}
	}
}

func (s *Solver) recollideJob(job int) {
	for _, i := range s.tracked[job*trackedPerJob : min((job+1)*trackedPerJob, len(s.tracked))] {
		r := &s.refs[i]
		s.options.Recollide(r.manifold, &s.Bodies[r.A], &s.Bodies[r.B])
	}
}

// runTracked runs a pass that changes no body on the wide contacts that hold tracked ones.
func (s *Solver) runTracked(pass simd.Pass) {
	for _, i := range s.tracked {
		r := &s.refs[i]
		switch wide := r.lane / simd.Width; {
		case r.lane%simd.Width != 0: // the contact in the first lane stands for them all
		case r.class() == 0:
			s.stages[0][0].Run(pass, s.ones[wide:wide+1], nil)
		default:
			s.stages[0][0].Run(pass, nil, s.fours[wide:wide+1])
		}
	}
}

// shiftSeparations adds to a manifold's separations what the bodies' motion since the tick began
// has opened, times sign. The kernels add that themselves, so a new manifold must be without it.
func (s *Solver) shiftSeparations(r *laneRef, sign float64) {
	m, a, b := &s.Manifolds[r.manifold], &s.Bodies[r.A], &s.Bodies[r.B]
	for k := range m.Points {
		if isPoint(m, k) {
			m.Points[k].W += float32(sign * separating(m, k, a.Moved, a.Turned, b.Moved, b.Turned))
		}
	}
}
