package joint

import "github.com/lsd/lsd/pkg/geom"

// These methods let the contact solver solve heavily loaded contacts together with a group. They
// may be called after [Group.Solve] with bias, and between [Group.Relax] and [Group.EndSubstep].

// maxResponding is the most constraints that a group may have for that, as each contact costs time in proportion to them.
const maxResponding = 128

// Responds reports whether the group has these methods. One factorisation must hold all its joints and their bounds.
func (g *Group) Responds() bool {
	return g.solvesInOnePass && g.blocks[0].reweighting != reweightAlways && len(g.blocks[0].nodes) <= maxResponding
}

// BeginReactions readies [Group.Reaction] for the present poses and segments, and returns a reaction's length.
func (g *Group) BeginReactions(bodies []Body) (length int) {
	k := g.blocks[0]
	if k.needsFactorising() {
		k.assemble(bodies)
		k.factorise()
	}
	for i := range k.nodes {
		length += k.nodes[i].size
	}
	return length
}

// Reaction adds y = L⁻¹·J·Δu to out. Δu is a change of one body's velocities.
//
// Suppose that two unit impulses would give free bodies the changes Δu₁ and Δu₂. The joints then
// take y₁·y₂ off the speed that either impulse causes along the other.
func (g *Group) Reaction(body int, velocity, spin geom.Vec3, out []float64) {
	speedAlong := func(j *constraint, r *constraintRow) float64 {
		switch body {
		case j.a.localIndex:
			return r.linear.Dot(velocity) + r.angularA.Dot(spin)
		case j.b.localIndex:
			return -r.linear.Dot(velocity) - r.angularB.Dot(spin)
		}
		return 0
	}
	nodes := g.blocks[0].nodes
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

// Absorb solves the joints again after something has changed the velocities, but keeps each impulse
// curve on its segment. It reports whether that is the right solution. If it is not, call
// [Group.Settle]. share is how much of the change the joints bear before one gives way, from 0 to 1.
func (g *Group) Absorb(bodies []Body) (share float64, solved bool) {
	k := g.blocks[0]
	for _, j := range k.bounded {
		j.curve.feasible = j.row.impulse
	}
	k.solveLinear(bodies)
	share, solved = 1, true
	for _, j := range k.bounded {
		r, c := j.row, j.curve
		if c.violation(r, r.speed(j.owner.bodies(bodies))) == 0 {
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

// Settle solves the equations of the last pass again.
func (g *Group) Settle(bodies []Body) { g.blocks[0].solve(bodies, g.compliance) }
