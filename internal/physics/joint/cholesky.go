package joint

import "math"

// block is a set of joints that are solved together, as one sparse linear system.
//
// Let u be the bodies' velocities, v = J·u the rows' speeds, and C the diagonal matrix of
// compliances. The rows' equations are v + C·λ = rhs, so the change of the impulses λ solves
//
//	(J·M⁻¹·Jᵀ + C)·Δλ = rhs − v − C·λ.
//
// The matrix is symmetric and positive definite. It has a dense tile for each pair of joints that
// share a dynamic body. Its Cholesky factorisation L·Lᵀ is computed once for each pose of the
// bodies, and again when an impulse curve moves to another segment. A row whose impulse is known is
// left out.
type block struct {
	nodes   []node // in the order of elimination
	stale   bool   // the bodies have moved since the last factorisation
	bounded []boundedRow

	offCurves bool // reweighting, or a search that was cut short, has replaced some rows' equations

	reweighting  reweighting
	articulation *articulation // if it is set and usable, it takes the factorisation's place
}

// invalidate notes that the bodies have moved, or that a joint has broken.
func (k *block) invalidate() {
	k.stale = true
	if k.articulation != nil {
		k.articulation.stale = true
	}
}

type (
	vector [dofs]float64
	tile   [dofs]vector
)

// node holds one joint's columns of L.
type node struct {
	*constraint
	size        int
	unknowns    [dofs]*constraintRow // the rows whose impulses are unknown
	compliances vector               // of all rows, at the last factorisation
	diagonal    tile                 // the tile on L's diagonal: lower triangular, with reciprocals on its own diagonal
	below       []offDiagonal
	x           vector // the right-hand side, and then the solution
}

// offDiagonal is a tile of L below the diagonal. It has the rows of the later node to, and the
// columns of the node that holds it.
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

// assemble fills the tiles with the matrix J·M⁻¹·Jᵀ + C.
func (k *block) assemble(bodies []Body) {
	k.stale = false
	for i := range k.nodes {
		n := &k.nodes[i]
		n.size = 0
		for p := range n.rows {
			r := &n.rows[p]
			n.compliances[p] = r.compliance
			if n.active && !r.impulseKnown() {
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

// setCoupling sets t[p][q] to the change of speed along m's row p for a unit impulse along n's row
// q.
func setCoupling(t *tile, m, n *node, bodies []Body) {
	*t = tile{}
	if m.gear != nil || n.gear != nil {
		setGearCoupling(t, m, n, bodies)
		return
	}
	for side, e := range m.ends() {
		for other, f := range n.ends() {
			if !e.isCoupledTo(f) {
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
				if e.parts > 0 {
					linear, angular = linear.Scale(float64(e.parts)), angular.Scale(float64(e.parts))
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

// subtractDot returns x − a·b over the first n entries.
func subtractDot(x float64, a, b *vector, n int) float64 {
	for i, v := range a[:n] {
		x -= float64(v * b[i])
	}
	return x
}

// forwardSubstitute replaces v by L⁻¹·v, using the first rows of the node's diagonal tile.
func (n *node) forwardSubstitute(v *vector, rows int) {
	for p := range rows {
		v[p] = subtractDot(v[p], &n.diagonal[p], v, p) * n.diagonal[p][p]
	}
}

// factorise replaces the assembled matrix by its Cholesky factor L, in place.
func (k *block) factorise() {
	for i := range k.nodes {
		n := &k.nodes[i]
		for p, r := range n.unknowns[:n.size] {
			line := &n.diagonal[p]
			n.forwardSubstitute(line, p)
			// In exact arithmetic no pivot is below the row's compliance, so clamp it there against
			// rounding.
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

// solveLinear changes the impulses, and with them the velocities, so that every row's equation
// holds. It applies the known impulses first. It then computes the residuals, and solves for the
// rest by forward and back substitution.
func (k *block) solveLinear(bodies []Body) {
	if k.articulation != nil {
		usable := k.articulation.update(bodies)
		if usable {
			k.articulation.solve(bodies)
			return
		}
	}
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
		if n.gear != nil {
			r := &n.rows[0]
			n.x[0] = r.rhs - n.gear.speed(bodies) - float64(r.compliance*r.impulse)
			continue
		}
		a, b := n.bodies(bodies)
		for p, r := range n.unknowns[:n.size] {
			n.x[p] = r.rhs - r.speed(a, b) - float64(r.compliance*r.impulse)
		}
	}
	for i := range k.nodes {
		k.nodes[i].eliminate(k.nodes)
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
			if n.gear != nil {
				n.gear.applyImpulse(bodies, change)
			} else {
				n.unknowns[p].applyImpulse(a, b, change)
			}
		}
	}
}

// eliminate is the node's step of the forward substitution.
func (n *node) eliminate(nodes []node) {
	n.forwardSubstitute(&n.x, n.size)
	for l := range n.below {
		m := &nodes[n.below[l].to]
		for p := range m.size {
			m.x[p] = subtractDot(m.x[p], &n.below[l].tile[p], &n.x, n.size)
		}
	}
}

// subtract subtracts s·w from the first n entries of v.
func (v *vector) subtract(w *vector, s float64, n int) {
	for i, x := range w[:n] {
		v[i] -= float64(s * x)
	}
}
