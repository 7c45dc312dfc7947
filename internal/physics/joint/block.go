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
	nodes    []node   // in the order of elimination
	stale    bool     // the bodies have moved since the last factorisation
	choosers []*joint // those whose laws have several pieces
}

type (
	vector [freedoms]float64
	tile   [freedoms]vector
)

// node is one joint's columns of L.
type node struct {
	*joint
	size  int
	used  [freedoms]*row // the rows whose impulses are unknown
	gives vector         // of all rows, when it was factorised
	own   tile           // lower triangle, with the reciprocals on the diagonal
	links []link
	x     vector
}

// link is the tile of L that has a later node's rows and this one's columns.
type link struct {
	to int
	tile
}

func (k *block) outdated() bool {
	for i := 0; i < len(k.nodes) && !k.stale; i++ {
		n := &k.nodes[i]
		for p := range n.rows {
			k.stale = k.stale || n.on && n.gives[p] != n.rows[p].give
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
			if n.gives[p] = r.give; n.on && !r.known() {
				n.used[n.size] = r
				n.size++
			}
		}
	}
	for i := range k.nodes {
		n := &k.nodes[i]
		couple(&n.own, n, n, bodies)
		for p, r := range n.used[:n.size] {
			n.own[p][p] += r.give
		}
		for l := range n.links {
			couple(&n.links[l].tile, &k.nodes[n.links[l].to], n, bodies)
		}
	}
}

// couple sets t[p][q] to the change of speed along m's row p for a unit impulse along n's row q.
func couple(t *tile, m, n *node, bodies []Body) {
	*t = tile{}
	for side, e := range m.ends() {
		for other, f := range n.ends() {
			if !e.dynamic || e.slot != f.slot {
				continue
			}
			invMass := bodies[e.slot].InvMass
			for p, r := range m.used[:m.size] {
				linear, arm := r.linear.Scale(invMass), r.armA
				if side == 1 {
					arm = r.armB
				}
				if side != other {
					linear, arm = linear.Neg(), arm.Neg()
				}
				columns := n.size
				if m == n {
					columns = p + 1
				}
				for q, s := range n.used[:columns] {
					turn := &s.turnA
					if other == 1 {
						turn = &s.turnB
					}
					t[p][q] += linear.Dot(s.linear) + arm.Dot(*turn)
				}
			}
		}
	}
}

// less returns x − a·b over the first n entries.
func less(x float64, a, b *vector, n int) float64 {
	for i, v := range a[:n] {
		x -= float64(v * b[i])
	}
	return x
}

// forward replaces v by L⁻¹·v, over the first rows of a node's own tile.
func (n *node) forward(v *vector, rows int) {
	for p := range rows {
		v[p] = less(v[p], &n.own[p], v, p) * n.own[p][p]
	}
}

func (k *block) factorise() {
	for i := range k.nodes {
		n := &k.nodes[i]
		for p, r := range n.used[:n.size] {
			line := &n.own[p]
			n.forward(line, p)
			// No pivot is below the row's give, but for rounding.
			line[p] = 1 / math.Sqrt(max(less(line[p], line, line, p), r.give))
		}
		for l := range n.links {
			for p := range k.nodes[n.links[l].to].size {
				n.forward(&n.links[l].tile[p], n.size)
			}
		}
		for l := range n.links {
			first := &n.links[l]
			m := &k.nodes[first.to]
			for p := range m.size {
				for q := range p + 1 {
					m.own[p][q] = less(m.own[p][q], &first.tile[p], &first.tile[q], n.size)
				}
			}
			onward := m.links
			for s := l + 1; s < len(n.links); s++ {
				second := &n.links[s]
				for onward[0].to != second.to {
					onward = onward[1:]
				}
				t := &onward[0].tile
				for p := range k.nodes[second.to].size {
					for q := range m.size {
						t[p][q] = less(t[p][q], &second.tile[p], &first.tile[q], n.size)
					}
				}
			}
		}
	}
}

// correct changes the impulses, and with them the velocities, so that every row's equation holds.
func (k *block) correct(bodies []Body) {
	if k.outdated() {
		k.assemble(bodies)
		k.factorise()
	}
	for i := range k.nodes {
		n := &k.nodes[i]
		for p := range n.rows {
			if r := &n.rows[p]; n.on && r.known() && r.impulse != r.goal {
				a, b := n.bodies(bodies)
				r.push(a, b, r.goal-r.impulse)
				r.impulse = r.goal
			}
		}
	}
	for i := range k.nodes {
		n := &k.nodes[i]
		a, b := n.bodies(bodies)
		for p, r := range n.used[:n.size] {
			n.x[p] = r.goal - r.speed(a, b) - float64(r.give*r.impulse)
		}
	}
	for i := range k.nodes {
		n := &k.nodes[i]
		n.forward(&n.x, n.size)
		for l := range n.links {
			m := &k.nodes[n.links[l].to]
			for p := range m.size {
				m.x[p] = less(m.x[p], &n.links[l].tile[p], &n.x, n.size)
			}
		}
	}
	for i := len(k.nodes) - 1; i >= 0; i-- {
		n := &k.nodes[i]
		for l := range n.links {
			m := &k.nodes[n.links[l].to]
			for p := range m.size {
				n.x.subtract(&n.links[l].tile[p], m.x[p], n.size)
			}
		}
		a, b := n.bodies(bodies)
		for p := n.size - 1; p >= 0; p-- {
			change := float64(n.x[p] * n.own[p][p])
			n.x[p] = change
			n.x.subtract(&n.own[p], change, p)
			n.used[p].impulse += change
			n.used[p].push(a, b, change)
		}
	}
}

// subtract takes s·w from the first n entries.
func (v *vector) subtract(w *vector, s float64, n int) {
	for i, x := range w[:n] {
		v[i] -= float64(s * x)
	}
}
