package physics

import "github.com/lsd/lsd/pkg/geom"

// setDamping sets the rates of damping, in 1/s, for ticks of dt seconds. The body must have its gravity.
func (p *bodyProps) setDamping(linear, angular, dt float64, substeps int) {
	h := dt / float64(substeps)
	p.linearDamping, p.angularDamping = dampingOver(dt, linear), dampingOver(dt, angular)
	substep := dampingOver(h, linear)
	p.forcing.Set(substep.decay, dampingOver(h, angular).decay, p.gravity.Scale(substep.time))
}

// damping holds the coefficients of the exact solution of v′ = g − c·v over a time t:
//
//	v(t) = decay·v + time·g         decay = e^(−ct)
//	x(t) = time·v + halfTimeSq·g    time  = (1 − decay)/c,  halfTimeSq = (t − time)/c
//
// With no damping they are 1, t and t²/2.
type damping struct{ decay, time, halfTimeSq float64 }

func dampingOver(t, c float64) damping {
	z := float64(c * t)
	if z > 1e-3 {
		decay := geom.Exp(-z)
		time := (1 - decay) / c
		return damping{decay, time, (t - time) / c}
	}
	// For a small z those differences would lose their digits, so sum their Taylor series.
	second := 0.5 - float64(z*(1.0/6-float64(z*(1.0/24-float64(z/120)))))
	first := 1 - float64(z*second)
	return damping{1 - float64(z*first), first * t, second * t * t}
}
