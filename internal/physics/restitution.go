package physics

import (
	"math"

	"github.com/lsd/lsd/internal/physics/simd"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
)

// roundoff is the share of a kinetic energy that the solver's float32 velocities leave in doubt.
const roundoff = 1e-6

// clash is a body of the solver, and the account of all that pushed each other
// in a tick if it is the first of those. Taking a share α of the bounce's
// impulses adds the energy α·slope + α²·curve.
type clash struct {
	first       int32 // an earlier body of the same clash, or itself
	bouncy      bool  // a contact with restitution pushed this body
	bounced     bool
	driven      bool // a joint or a kinematic body may have done work
	restitution float64

	lost, doubt  float64 // energy, up to the bounce
	slope, curve float64
}

// temper keeps the bounces of a tick from adding energy.
//
// The solver sends each point off at e times the speed that it came with. At
// several points, or with friction, that can give back more than e² of what the
// impact took. So the impulses of the bounce are scaled down until it does not:
// by one factor for all bodies that pushed each other, which keeps their momentum.
func (w *world) temper(t *runtime.Tick) {
	s := w.solver
	if len(s.BeforeRestitution) == 0 {
		return
	}
	w.findClashes()
	for _, i := range w.awake {
		b := &w.bodies[i]
		if c := w.clashOf(b.slot); c.bounced && !c.driven {
			c.add(b, t.Rotations()[b.row], w.velocity.All()[b.row], w.spin.All()[b.row], &s.BeforeRestitution[b.slot], &s.Bodies[b.slot])
		}
	}
	for _, i := range w.awake {
		b := &w.bodies[i]
		from, to := &s.BeforeRestitution[b.slot], &s.Bodies[b.slot]
		if share := w.clashOf(b.slot).share(); share < 1 {
			part := func(from, to geom.Vec3) simd.Quad { return simd.Narrow(from.AddScaled(to.Sub(from), share), 0) }
			to.Velocity, to.Spin = part(from.Velocity.Vec(), to.Velocity.Vec()), part(from.Spin.Vec(), to.Spin.Vec())
		}
		if b.tumbles && w.clashes[b.slot].bouncy && !w.joints.jointed[i] {
			// The spin was solved with the inertia of the tick's start, and has that energy only if it turns with the body.
			to.Spin = simd.Narrow(geom.Identity().Integrate(to.Turned.Vec(), 1).Rotate(to.Spin.Vec()), 0)
		}
	}
}

// findClashes joins the awake bodies that pushed each other.
func (w *world) findClashes() {
	s, end := w.solver, int32(simd.FirstBody+len(w.awake))
	w.clashes = extended(w.clashes, int(end))
	for _, i := range w.awake {
		slot := w.bodies[i].slot
		w.clashes[slot] = clash{first: slot, bounced: s.Bodies[slot] != s.BeforeRestitution[slot], driven: w.joints.jointed[i]}
	}
	for _, r := range w.used {
		for at := r.Lo; at < r.Hi; at++ {
			link := &s.Edges[at]
			if !link.Pushed {
				continue
			}
			c := w.clashOf(link.A)
			w.clashes[link.A].bouncy = w.clashes[link.A].bouncy || link.Bouncy
			c.restitution, c.driven = max(c.restitution, float64(s.Manifolds[at].Apart.W)), c.driven || link.B >= end
			if link.B >= simd.FirstBody && link.B < end {
				w.clashes[link.B].bouncy = w.clashes[link.B].bouncy || link.Bouncy
				c.join(w.clashOf(link.B))
			}
		}
	}
}

func (w *world) clashOf(slot int32) *clash {
	c := &w.clashes[slot]
	for c.first != slot {
		c.first = w.clashes[c.first].first
		slot = c.first
		c = &w.clashes[slot]
	}
	return c
}

func (c *clash) join(d *clash) {
	if d.first < c.first {
		c, d = d, c
	}
	d.first, c.restitution = c.first, max(c.restitution, d.restitution)
	c.bounced, c.driven = c.bounced || d.bounced, c.driven || d.driven
}

// add enters a body as the tick began, before the bounce and after it.
func (c *clash) add(b *body, rotation geom.Quat, velocity, spin geom.Vec3, before, after *simd.Body) {
	type motion struct{ velocity, spin geom.Vec3 }
	own := func(velocity, spin geom.Vec3) motion { return motion{velocity, rotation.Conj().Rotate(spin)} }
	product := func(p, q motion) float64 {
		return p.velocity.Dot(q.velocity)/b.inverseMass + p.spin.Dot(b.tensor.Apply(q.spin))
	}
	start, stopped := own(velocity, spin), own(before.Velocity.Vec(), before.Spin.Vec())
	kick := own(after.Velocity.Vec().Sub(before.Velocity.Vec()), after.Spin.Vec().Sub(before.Spin.Vec()))
	kinetic := float64(product(start, start) / 2)
	c.lost += kinetic - float64(product(stopped, stopped)/2)
	// A slow body that rises is being eased out of an overlap, and that must not cost another its bounce.
	if fall := b.gravity.Dot(before.Moved.Vec()); fall > 0 || velocity.Len()+float64(spin.Len()*b.reach) > restSpeed {
		c.lost += fall / b.inverseMass
	}
	c.doubt += float64(roundoff * kinetic)
	c.slope += product(stopped, kick)
	c.curve += float64(product(kick, kick) / 2)
}

// share returns the greatest part of the bounce, up to all, that the lost energy pays for.
func (c *clash) share() float64 {
	room := float64(c.restitution*c.restitution*max(c.lost, 0)) + c.doubt
	if c.curve == 0 || c.slope+c.curve <= room {
		return 1
	}
	return (math.Sqrt(float64(c.slope*c.slope)+float64(4*c.curve*room)) - c.slope) / (2 * c.curve)
}
