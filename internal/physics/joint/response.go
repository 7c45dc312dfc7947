package joint

import (
	"math"

	"github.com/lsd/lsd/pkg/geom"
)

// These methods let the contact solver solve heavily loaded contacts together with a group. They
// may be called after [Group.Push], and between [Group.Relax] and [Group.EndSubstep].

// maxResponding is the most constraints that a group may have for that, as each contact costs time in proportion to them.
const maxResponding = 128

// HasReactions reports whether the group has these methods. One factorisation must hold all its joints and their bounds.
func (g *Group) HasReactions() bool {
	return g.solvesInOnePass && g.blocks[0].reweighting != reweightAlways && len(g.blocks[0].nodes) <= maxResponding
}

// BeginReactions readies [Group.Reaction] for the present poses and segments, and returns a reaction's length.
//
// Take two unit impulses with the reactions y₁ and y₂. If whole is set, y₁·y₂ is the speed that either
// causes along the other. If not, it is what the joints take off the speed that free bodies would get.
func (g *Group) BeginReactions(bodies []Body) (length int, whole bool) {
	k := g.blocks[0]
	if t := k.articulation; t != nil {
		usable := t.update(bodies)
		if usable {
			t.factoriseRoot()
			return dofs + len(t.links) - 1, true
		}
	}
	if k.needsFactorising() {
		k.assemble(bodies)
		k.factorise()
	}
	for i := range k.nodes {
		length += k.nodes[i].size
	}
	return length, false
}

// Reaction adds to out the reaction to an impulse at one body's centre of mass.
func (g *Group) Reaction(bodies []Body, body int, linear, angular geom.Vec3, out []float64) {
	k, b := g.blocks[0], &bodies[body]
	if t := k.articulation; t != nil && t.usable {
		t.reaction(body, linear, angular, out)
		return
	}
	k.reaction(body, linear.Scale(b.InvMass), b.InvInertia.Apply(angular), out)
}

// factoriseRoot finds the Cholesky factor of a floating root's inverse inertia.
func (t *articulation) factoriseRoot() {
	if !t.floating {
		return
	}
	m := &t.links[0].inertia
	a, l := &m.angular, &m.linear
	f := &t.rootFactor
	*f = tile{
		{a.XX}, {a.XY, a.YY}, {a.XZ, a.YZ, a.ZZ},
		{m.x.X, m.y.X, m.z.X, l.XX}, {m.x.Y, m.y.Y, m.z.Y, l.XY, l.YY}, {m.x.Z, m.y.Z, m.z.Z, l.XZ, l.YZ, l.ZZ},
	}
	for p := range f {
		for q := range p {
			if f[q][q] > 0 {
				f[p][q] = subtractDot(f[p][q], &f[p], &f[q], q) / f[q][q]
			} else { // rounding has swallowed that pivot
				f[p][q] = 0
			}
		}
		f[p][p] = math.Sqrt(max(subtractDot(f[p][p], &f[p], &f[p], p), 0))
	}
}

// reaction passes an impulse from a link to the root. Each joint on the way has an entry for the part
// that it lets through to its own motion, and the root has the first six for what is left.
func (t *articulation) reaction(body int, linear, angular geom.Vec3, out []float64) {
	i := len(t.links) - 1
	for t.links[i].body != body {
		i--
	}
	angular = angular.Sub(t.links[i].lever.Cross(linear))
	for ; i > 0; i = t.links[i].parent {
		l := &t.links[i]
		if l.main != nil {
			along := l.axis.angular.Dot(angular) + l.axis.linear.Dot(linear)
			out[dofs+i-1] += float64(along * math.Sqrt(l.invPivot))
			angular, linear = angular.AddScaled(l.coupling.angular, -along*l.invPivot), linear.AddScaled(l.coupling.linear, -along*l.invPivot)
		}
		angular = angular.Add(l.offset.Cross(linear))
	}
	for p, impulse := range (vector{angular.X, angular.Y, angular.Z, linear.X, linear.Y, linear.Z}) {
		for q, factor := range t.rootFactor[p][:p+1] {
			out[q] += float64(factor * impulse)
		}
	}
}

// reaction adds L⁻¹·J·Δu to out, for a change Δu of one body's velocities.
func (k *block) reaction(body int, velocity, spin geom.Vec3, out []float64) {
	speedAlong := func(j *constraint, r *constraintRow) float64 {
		switch body {
		case j.a.localIndex:
			return r.linear.Dot(velocity) + r.angularA.Dot(spin)
		case j.b.localIndex:
			return -r.linear.Dot(velocity) - r.angularB.Dot(spin)
		}
		return 0
	}
	nodes := k.nodes
	for i := range nodes {
		n := &nodes[i]
		n.x = vector{}
		switch {
		case n.gear != nil:
			for _, t := range n.gear {
				n.x[0] += float64(t.weight * speedAlong(t.joint, t.row))
			}
		case (n.a.localIndex == body) != (n.b.localIndex == body): // both ends of a hub's weld move alike
			for p, r := range n.unknowns[:n.size] {
				n.x[p] = speedAlong(n.constraint, r)
			}
		}
	}
	for i := range nodes {
		n := &nodes[i]
		if n.x != (vector{}) {
			n.eliminate(nodes)
			for p, y := range n.x[:n.size] {
				out[p] += y
			}
		}
		out = out[n.size:]
	}
}

// SolveOnActiveSet solves the joints again after something has changed the velocities, but keeps each impulse
// curve on its segment. It reports whether that is the right solution. If it is not, call
// [Group.SolveAgain]. share is how much of the change the joints bear before one gives way, from 0 to 1.
func (g *Group) SolveOnActiveSet(bodies []Body) (share float64, solved bool) {
	k := g.blocks[0]
	for _, j := range k.bounded {
		j.curve.feasible = j.row.impulse
	}
	k.solveLinear(bodies)
	share, solved = 1, true
	for _, j := range k.bounded {
		r, c := j.row, j.curve
		if j.violation(bodies) == 0 {
			continue
		}
		solved = false
		if !r.impulseKnown() && r.impulse != c.feasible {
			slow, fast := c.ends(c.segment)
			end := max(min(r.impulse, slow.impulse), fast.impulse)
			share = min(share, max((end-c.feasible)/(r.impulse-c.feasible), 0))
		}
	}
	return share, solved
}

// SolveAgain solves the equations of the last pass again.
func (g *Group) SolveAgain(bodies []Body) { g.blocks[0].solve(bodies, g.compliance) }
