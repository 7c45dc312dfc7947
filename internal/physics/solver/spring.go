package solver

import "math"

const (
	// One pass a substep carries a load along a stack like a spring of about a
	// fifth of the substep rate. Contacts that are stiffer than that make it
	// ring, and much softer ones let a tall column buckle.
	substepsPerPeriod = 6
	maxHertz          = 240 // at which a body sinks by less than its shape is exact to
	dampingRatio      = 5
)

// Spring is the damped spring that pushes overlapping bodies apart.
type Spring struct{ Hertz, DampingRatio float64 }

// DefaultSpring returns the spring that suits a substep, in seconds.
func DefaultSpring(substep float64) Spring {
	return Spring{Hertz: min(maxHertz, 1/(substepsPerPeriod*substep)), DampingRatio: dampingRatio}
}

// SetSpring replaces the default spring. Call it before the first tick.
func (s *Solver) SetSpring(spring Spring) {
	s.spring = spring
	s.makeStages()
}

// softness returns the constants of a damped spring that is stepped implicitly.
//
// With a mass m, a stiffness k = mω² and a damping c = 2mζω, the impulse of a
// substep h is λ = −h(k(x + hv) + cv), for the speed v after it. Putting
// v = v₀ + λ/m and a = hω(2ζ + hω) gives
//
//	λ = −a/(1 + a) · m(v₀ + x·ω/(2ζ + hω))
//
// which is a share of the rigid impulse, towards a speed that undoes x.
func (s Spring) softness(h float64) (biasRate, massScale float64) {
	omega := float64(2 * math.Pi * s.Hertz)
	lag := float64(2*s.DampingRatio) + float64(h*omega)
	a := float64(h * omega * lag)
	return omega / lag, a / (1 + a)
}
