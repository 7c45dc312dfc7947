package joint

import "math"

// block is joints that are solved together.
//
// With the rows' speeds v = J·u and their equations v + G·λ = goal, the change
// of the impulses solves
//
//	(J·M⁻¹·Jᵀ + G)·Δλ = goal − v − G·λ.
//
// The matrix is symmetric and positive definite, and has a tile for each pair of
// coupled joints. It is factorised as L·Lᵀ once for each pose of the bodies, and
// again when a law moves to another piece. A row whose impulse is known is left out.
type block struct {
	nodes   []node   // in the order of elimination
	stale   bool     // the bodies have moved since the last factorisation
	bounded []*joint // those whose laws have several pieces
}

type (
	vector [dofs]float64
	tile   [dofs]vector
)

// node is one joint's columns of L.
type node struct {
	*joint
	size        int
	unknowns    [dofs]*constraintRow // the rows whose impulses are unknown
	compliances vector               // of all rows, when it was factorised
	diagonal    tile                 // lower triangle, with the reciprocals on the diagonal
	below       []offDiagonal
	x           vector
}

// link is the tile of L that has a later node's rows and this one's columns.
type offDiagonal struct {
	to int
	tile
}

func (k *block) needsFactorising() bool {
	for i := 0; i < len(k.nodes) && !k.stale; i++ {
		n := &k.nodes[i]
		for p := range n.rows {
			k.stale = k.stale || n.active && n.compliances[p] != n.rows[p].compliance
		}
	}
	return k.stale
}

func (k *block) assemble(bodies []Body) {
	k.stale = false
	for i := range k.nodes {
		n := &k.nodes[i]
		n.size = 0
		for p := range n.rows {
			r := &n.rows[p]
			if n.compliances[p] = r.compliance; n.active && !r.impulseKnown() {
				n.unknowns[n.size] = r
				n.size++
			}
		}
	}
	for i := range k.nodes {
		n := &k.nodes[i]
		setCoupling(&n.diagonal, n, n, bodies)
		for p, r := range n.unknowns[:n.size] {
			n.diagonal[p][p] += r.compliance
		}
		for l := range n.below {
			setCoupling(&n.below[l].tile, &k.nodes[n.below[l].to], n, bodies)
		}
	}
}

// couple sets t[p][q] to the change of speed along m's row p for a unit impulse along n's row q.
func setCoupling(t *tile, m, n *node, bodies []Body) {
	*t = tile{}
	for side, e := range m.ends() {
		for other, f := range n.ends() {
			if !e.dynamic || e.localIndex != f.localIndex {
				continue
			}
			invMass := bodies[e.localIndex].InvMass
			for p, r := range m.unknowns[:m.size] {
				linear, angular := r.linear.Scale(invMass), r.angularA
				if side == 1 {
					angular = r.angularB
				}
				if side != other {
					linear, angular = linear.Neg(), angular.Neg()
				}
				columns := n.size
				if m == n {
					columns = p + 1
				}
				for q, s := range n.unknowns[:columns] {
					response := &s.responseA
					if other == 1 {
						response = &s.responseB
					}
					t[p][q] += linear.Dot(s.linear) + angular.Dot(*response)
				}
			}
		}
	}
}

// less returns x − a·b over the first n entries.
func subtractDot(x float64, a, b *vector, n int) float64 {
	for i, v := range a[:n] {
		x -= float64(v * b[i])
	}
	return x
}

// forward replaces v by L⁻¹·v, over the first rows of a node's own tile.
func (n *node) forwardSubstitute(v *vector, rows int) {
	for p := range rows {
		v[p] = subtractDot(v[p], &n.diagonal[p], v, p) * n.diagonal[p][p]
	}
}

func (k *block) factorise() {
	for i := range k.nodes {
		n := &k.nodes[i]
		for p, r := range n.unknowns[:n.size] {
			line := &n.diagonal[p]
			n.forwardSubstitute(line, p)
			// No pivot is below the row's give, but for rounding.
			line[p] = 1 / math.Sqrt(max(subtractDot(line[p], line, line, p), r.compliance))
		}
		for l := range n.below {
			for p := range k.nodes[n.below[l].to].size {
				n.forwardSubstitute(&n.below[l].tile[p], n.size)
			}
		}
		for l := range n.below {
			first := &n.below[l]
			m := &k.nodes[first.to]
			for p := range m.size {
				for q := range p + 1 {
					m.diagonal[p][q] = subtractDot(m.diagonal[p][q], &first.tile[p], &first.tile[q], n.size)
				}
			}
			onward := m.below
			for s := l + 1; s < len(n.below); s++ {
				second := &n.below[s]
				for onward[0].to != second.to {
					onward = onward[1:]
				}
				t := &onward[0].tile
				for p := range k.nodes[second.to].size {
					for q := range m.size {
						t[p][q] = subtractDot(t[p][q], &second.tile[p], &first.tile[q], n.size)
					}
				}
			}
		}
	}
}

// correct changes the impulses, and with them the velocities, so that every row's equation holds.
func (k *block) solveLinear(bodies []Body) {
	if k.needsFactorising() {
		k.assemble(bodies)
		k.factorise()
	}
	for i := range k.nodes {
		n := &k.nodes[i]
		for p := range n.rows {
			if r := &n.rows[p]; n.active && r.impulseKnown() && r.impulse != r.rhs {
				a, b := n.bodies(bodies)
				r.applyImpulse(a, b, r.rhs-r.impulse)
				r.impulse = r.rhs
			}
		}
	}
	for i := range k.nodes {
		n := &k.nodes[i]
		a, b := n.bodies(bodies)
		for p, r := range n.unknowns[:n.size] {
			n.x[p] = r.rhs - r.speed(a, b) - float64(r.compliance*r.impulse)
		}
	}
	for i := range k.nodes {
		n := &k.nodes[i]
		n.forwardSubstitute(&n.x, n.size)
		for l := range n.below {
			m := &k.nodes[n.below[l].to]
			for p := range m.size {
				m.x[p] = subtractDot(m.x[p], &n.below[l].tile[p], &n.x, n.size)
			}
		}
	}
	for i := len(k.nodes) - 1; i >= 0; i-- {
		n := &k.nodes[i]
		for l := range n.below {
			m := &k.nodes[n.below[l].to]
			for p := range m.size {
				n.x.subtract(&n.below[l].tile[p], m.x[p], n.size)
			}
		}
		a, b := n.bodies(bodies)
		for p := n.size - 1; p >= 0; p-- {
			change := float64(n.x[p] * n.diagonal[p][p])
			n.x[p] = change
			n.x.subtract(&n.diagonal[p], change, p)
			n.unknowns[p].impulse += change
			n.unknowns[p].applyImpulse(a, b, change)
		}
	}
}

// subtract takes s·w from the first n entries.
func (v *vector) subtract(w *vector, s float64, n int) {
	for i, x := range w[:n] {
		v[i] -= float64(s * x)
	}
}
