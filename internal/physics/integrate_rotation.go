package physics

import (
	"math"

	"github.com/lsd/lsd/internal/physics/inertia"
	"github.com/lsd/lsd/pkg/geom"
)

// attitude is a rotation and an angular velocity about the world's axes.
type attitude struct {
	rotation geom.Quat
	spin     geom.Vec3
}

// rotationRule adds the gyroscopic term, which the solver's kernels lack. It is asked only about anisotropic bodies.
type rotationRule interface {
	// forSolver returns the rotation at which the solver takes the i-th body's inertia, and the spin
	// with which it starts. It may change the body's predicted turn.
	forSolver(i int32, start attitude) attitude
	// free returns a body's attitude after some seconds in which nothing touches it.
	free(b *bodyProps, start attitude, dt float64) attitude
	// constrained returns the i-th body's attitude at the end of the tick, given its rotation at the start and the solver's results.
	constrained(i int32, before geom.Quat, turned, spin geom.Vec3) attitude
}

// tumbleFirst is the [rotationRule] that applies the whole tick's gyroscopic term before the solver starts.
type tumbleFirst struct{ bodies *bodySet }

// forSolver gives the spin that the body would have at the end of the tick, in its own axes, as the solver turns it about that.
func (r tumbleFirst) forSolver(i int32, start attitude) attitude {
	b := &r.bodies.all[i]
	end := r.free(b.bodyProps, start, r.bodies.dt)
	spin := start.rotation.Rotate(end.rotation.Conj().Rotate(end.spin))
	b.turn = spin.Scale(r.bodies.dt)
	return attitude{start.rotation, spin}
}

func (tumbleFirst) free(b *bodyProps, start attitude, dt float64) (end attitude) {
	end.rotation, end.spin = inertia.Tumble(&b.inertia, &b.inverseInertia, start.rotation, start.spin, dt)
	return end
}

func (tumbleFirst) constrained(_ int32, before geom.Quat, turned, spin geom.Vec3) attitude {
	return attitude{before.Integrate(turned, 1), spin}
}

// conserveMomentum is the [rotationRule] that keeps a body's angular momentum, and adds no energy.
//
// The solver rotates a fast body itself, in each substep. It takes any other through the tick with
// the inertia that it began with. A jointed one gets the gyroscopic term first, so that its joints
// have the last word. The rest get it afterwards, so that it acts on the spin that a hit has given them.
//
// A body whose joints are solved directly gets the term in each substep, and has the inertia of the
// middle of the tick. Without both, an arm's error would not fall with more substeps.
type conserveMomentum struct {
	bodies *bodySet
	joints *jointSet
}

// slightTurn is the angle in a tick, in radians, below which a body's gyroscopic term is negligible.
const slightTurn = 1e-4

func (r conserveMomentum) forSolver(i int32, start attitude) attitude {
	b := &r.bodies.all[i]
	switch {
	case !r.joints.held[i] || b.isSpinner():
		return start
	case r.joints.groupOf[i].IsIterative():
		return attitude{start.rotation, b.precess(start, r.bodies.dt)}
	}
	return attitude{start.rotation.Integrate(b.turn, 0.5), start.spin}
}

// precessGroup starts a substep of h seconds for a group that is solved directly.
func (r conserveMomentum) precessGroup(g *groupState, h float64) {
	for k, i := range g.joints.Bodies() {
		if b, now := &r.bodies.all[i], &g.bodies[k]; r.joints.held[i] && b.anisotropic && !b.isSpinner() {
			now.Spin = b.precess(attitude{now.Turned.Mul(now.Rotation), now.Spin}, h)
		}
	}
}

// precess returns a spin with the gyroscopic term of dt seconds added. It solves Euler's equations in
// the body's axes by the midpoint rule, which is accurate for a body that is no spinner.
func (p *bodyProps) precess(start attitude, dt float64) geom.Vec3 {
	omega := start.rotation.Conj().Rotate(start.spin)
	halfway := omega.AddScaled(p.inverseInertia.Apply(p.inertia.Apply(omega).Cross(omega)), dt/2)
	return start.rotation.Rotate(omega.AddScaled(p.inverseInertia.Apply(p.inertia.Apply(halfway).Cross(halfway)), dt))
}

func (conserveMomentum) free(b *bodyProps, start attitude, dt float64) (end attitude) {
	end.rotation, end.spin = b.principal.Rotate(start.rotation, start.spin, dt)
	return end
}

func (r conserveMomentum) constrained(i int32, before geom.Quat, turned, spin geom.Vec3) attitude {
	b := &r.bodies.all[i]
	if b.isSpinner() || turned.LenSq() < slightTurn*slightTurn {
		return attitude{before.Integrate(turned, 1), spin}
	}
	if r.joints.held[i] && turned.LenSq() < fastTurn*fastTurn {
		return attitude{before.Integrate(turned, 1), spin}
	}
	// The body turns freely at its mean spin. What it has gained beyond that swings round with its axis.
	mean := turned.Scale(1 / r.bodies.dt)
	end := r.free(b.bodyProps, attitude{before, mean}, r.bodies.dt)
	from, to := b.principal.Axis(before), b.principal.Axis(end.rotation)
	axis := from.Cross(to)
	swing := geom.Quat{X: axis.X, Y: axis.Y, Z: axis.Z, W: 1 + from.Dot(to)}.Unit()
	end.spin = end.spin.Add(swing.Rotate(spin.Sub(mean)))
	if allowed, energy := b.principal.Energy(before, spin), b.principal.Energy(end.rotation, end.spin); energy > 0 {
		end.spin = end.spin.Scale(math.Sqrt(allowed / energy))
	}
	return end
}
