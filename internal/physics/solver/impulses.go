package solver

import (
	"math"

	"github.com/lsd/lsd/internal/physics/inertia"
	"github.com/lsd/lsd/internal/physics/simd"
	"github.com/lsd/lsd/pkg/geom"
)

const (
	maxImpulseSweeps = 48
	// impulseTolerance is the change of speed, as a fraction of the closing speed, at which a point counts as solved.
	impulseTolerance = 1e-5
)

// impulseSolver solves simultaneous impacts with friction, by Poisson's hypothesis.
//
// Compression finds the impulses that stop the points from closing. Expansion applies those again,
// times the restitution. Both are projected Gauss–Seidel. Unlike a target for the speed of rebound,
// this gives back e² of the energy at any number of points, and friction can only lessen that.
type impulseSolver struct {
	motions []impulseBody
	points  []impulsePoint
}

type impulseBody struct {
	velocity, spin geom.Vec3
	invMass        float64
	invInertia     inertia.Tensor
	changed        int // the last sweep that changed its velocity by more than the tolerance
}

type impulsePoint struct {
	ref, a, b             int32
	normal, armA, armB    geom.Vec3
	belt                  geom.Vec3 // the surface velocity
	bias                  float64   // the separating speed that gravity adds before the impact
	friction, restitution float64

	normalMass, slidingMass float64
	closing                 float64   // the speed before the impact
	impulse, least          float64   // along the normal in this phase, and its lower bound
	tangentImpulse          geom.Vec3 // in this phase
	total                   float64   // along the normal, in both phases
	tangentTotal            geom.Vec3 // in both phases
}

func (s *impulseSolver) reset() { s.motions, s.points = s.motions[:0], s.points[:0] }

func (s *impulseSolver) addBody(b *simd.Body, m *simd.Mass) int32 {
	s.motions = append(s.motions, impulseBody{velocity: b.Velocity.Vec(), spin: b.Spin.Vec(), invMass: float64(m.Diagonal.W), invInertia: inverseOf(m)})
	return int32(len(s.motions) - 1)
}

func (s *impulseSolver) addPoint(p *impulsePoint) {
	a, b := &s.motions[p.a], &s.motions[p.b]
	response := func(u, v geom.Vec3) float64 { // the change of speed along u for a unit impulse along v
		return float64((a.invMass+b.invMass)*u.Dot(v)) +
			p.armA.Cross(u).Dot(a.invInertia.Apply(p.armA.Cross(v))) + p.armB.Cross(u).Dot(b.invInertia.Apply(p.armB.Cross(v)))
	}
	p.normalMass = 1 / response(p.normal, p.normal)
	if p.friction > 0 {
		t1 := geom.Vec3{X: -p.normal.Y, Y: p.normal.X}
		if math.Abs(p.normal.Z) > 0.7 {
			t1 = geom.Vec3{Y: -p.normal.Z, Z: p.normal.Y}
		}
		t1 = t1.Unit()
		t2 := p.normal.Cross(t1)
		k11, k12, k22 := response(t1, t1), response(t1, t2), response(t2, t2)
		p.slidingMass = 2 / (k11 + k22 + geom.Vec3{X: k11 - k22, Y: 2 * k12}.Len()) // by the greater eigenvalue
	}
	p.closing = -s.relativeVelocity(p).Dot(p.normal) - p.bias
	s.points = append(s.points, *p)
}

func (s *impulseSolver) relativeVelocity(p *impulsePoint) geom.Vec3 {
	a, b := &s.motions[p.a], &s.motions[p.b]
	return b.velocity.Add(b.spin.Cross(p.armB)).Sub(a.velocity).Sub(a.spin.Cross(p.armA))
}

func (s *impulseSolver) apply(p *impulsePoint, impulse geom.Vec3) {
	a, b := &s.motions[p.a], &s.motions[p.b]
	a.velocity, a.spin = a.velocity.AddScaled(impulse, -a.invMass), a.spin.Sub(a.invInertia.Apply(p.armA.Cross(impulse)))
	b.velocity, b.spin = b.velocity.AddScaled(impulse, b.invMass), b.spin.Add(b.invInertia.Apply(p.armB.Cross(impulse)))
}

func (s *impulseSolver) solve() {
	s.solvePhase()
	for i := range s.points {
		p := &s.points[i]
		p.total, p.least = p.impulse, float64(p.restitution*p.impulse)
		p.impulse, p.tangentImpulse, p.tangentTotal = p.least, geom.Vec3{}, p.tangentImpulse
		s.apply(p, p.normal.Scale(p.least))
	}
	s.solvePhase()
	for i := range s.points {
		p := &s.points[i]
		p.total, p.tangentTotal = p.total+p.impulse, p.tangentTotal.Add(p.tangentImpulse)
	}
}

// solvePhase sweeps until no point changes. A point is skipped once its own bodies are still, so
// its result does not depend on how long other impacts take.
func (s *impulseSolver) solvePhase() {
	for i := range s.motions {
		s.motions[i].changed = 0
	}
	for sweep, last := 1, 0; sweep <= maxImpulseSweeps && last >= sweep-1; sweep++ {
		for i := range s.points {
			p := &s.points[i]
			a, b := &s.motions[p.a], &s.motions[p.b]
			if max(a.changed, b.changed) < sweep-1 {
				continue
			}
			change := s.solvePoint(p)
			if change > impulseTolerance*max(p.closing, 1)*p.normalMass {
				a.changed, b.changed, last = sweep, sweep, sweep
			}
		}
	}
}

// solvePoint updates a point's normal impulse and then its friction. It returns the size of the change.
func (s *impulseSolver) solvePoint(p *impulsePoint) float64 {
	impulse := max(p.impulse-float64(p.normalMass*(s.relativeVelocity(p).Dot(p.normal)+p.bias)), p.least)
	change := impulse - p.impulse
	p.impulse = impulse
	s.apply(p, p.normal.Scale(change))
	if p.friction == 0 {
		return math.Abs(change)
	}
	slip := s.relativeVelocity(p).Add(p.belt)
	slip = slip.AddScaled(p.normal, -slip.Dot(p.normal))
	tangentImpulse := p.tangentImpulse.AddScaled(slip, -p.slidingMass).ClampLen(p.friction * impulse)
	tangentChange := tangentImpulse.Sub(p.tangentImpulse)
	p.tangentImpulse = tangentImpulse
	s.apply(p, tangentChange)
	return math.Abs(change) + tangentChange.Len()
}

// store gives a body the velocities that it has from a time in the substep on.
func (s *impulseSolver) store(to *simd.Body, slot int32, time float64) {
	setMotionAt(to, s.motions[slot].velocity, s.motions[slot].spin, time)
}

// setMotionAt changes a body's velocities, and moves it so that the substep takes it where it would be had they changed at a time.
func setMotionAt(to *simd.Body, velocity, spin geom.Vec3, time float64) {
	to.Moved = simd.Narrow(to.Moved.Vec().AddScaled(to.Velocity.Vec().Sub(velocity), time), 0)
	to.Turned = simd.Narrow(to.Turned.Vec().AddScaled(to.Spin.Vec().Sub(spin), time), 0)
	to.Velocity, to.Spin = simd.Narrow(velocity, 0), simd.Narrow(spin, 0)
}
