package joint

import (
	"slices"

	"github.com/lsd/lsd/internal/physics/inertia"
	"github.com/lsd/lsd/pkg/geom"
)

// articulation solves the linear system of a [block] that is a tree of hinges, sliders and fixed
// joints, as most robots are. It is Featherstone's articulated-body algorithm, for impulses. That has
// one unknown for each joint where the Cholesky factorisation has six, and is several times faster.
//
// Take a link with all that hangs on it, and measure at its pivot, the anchor of the joint that it
// hangs by. Its change of velocity Δv and the joint's further impulse F obey
//
//	I·Δv = F + p,
//
// with an articulated inertia I and a bias impulse p. For a leaf, I is its own inertia and p is 0.
// The joint gives Δv = w + c + S·y. Here w is the parent's change at the pivot, c is the change that
// the locked rows ask for, S is the main row's direction, and y is its unknown change of speed. The
// main row's equation is Sᵀ·F = g − d·y, where d is the reciprocal of its compliance. So with U = I·S,
//
//	y = (g + Sᵀ·p − Uᵀ·(w + c)) / (Sᵀ·U + d).
//
// Putting that back gives F = Iᵃ·w − pᵃ, and the parent adds Iᵃ and pᵃ to its own I and p. A pass
// from the leaves finds these, and a pass from the root then finds each w, Δv and F.
//
// Locked rows hold exactly: the compliance that guards the factorisation is not needed here.
type articulation struct {
	links    []link // parents before children; the first is the root, which has no joint
	floating bool   // the root is dynamic
	stale    bool   // the bodies have moved since the inertias were found
	usable   bool   // at those poses

	rootFactor tile // zero unless the root is floating; see [articulation.factoriseRoot]
}

// link is a body of an articulation, with the joint that it hangs by.
type link struct {
	joint  *constraint
	main   *constraintRow // nil for a fixed joint
	body   int            // index among the group's bodies
	parent int            // index among the links
	sign   float64        // 1 if the link is its joint's end a, and otherwise −1

	lever      geom.Vec3      // from its centre of mass to its pivot, which is that centre for the root
	leverB     geom.Vec3      // to the pivot from the centre of mass of the joint's end b
	offset     geom.Vec3      // from its parent's pivot to its own
	inertia    spatialInertia // Iᵃ; of a floating root, the inverse of I
	axis       spatial        // S
	coupling   spatial        // U
	compliance float64        // of the main row, as these were found
	damping    float64        // d
	invPivot   float64        // 1 / (Sᵀ·U + d)

	bias   spatial // p, and then pᵃ
	change spatial // c, and then Δv
	drive  float64 // y if the parent stood still
}

// newArticulation returns nil unless a group is a tree of hinges, sliders and fixed joints.
func newArticulation(g *Group) *articulation {
	hasSeveralAxes := func(j *constraint) bool { return j.Kind == ball || j.Kind == distance }
	if g.loops > 0 || len(g.gears) > 0 || slices.ContainsFunc(g.constraints, hasSeveralAxes) {
		return nil
	}
	t := &articulation{links: make([]link, 1, len(g.constraints)+1), floating: !g.anchored}
	hang := func(j *constraint, parent int, childIsA bool) {
		l := link{joint: j, body: j.a.localIndex, parent: parent, sign: 1}
		if !childIsA {
			l.body, l.sign = j.b.localIndex, -1
		}
		if j.Kind != fixed {
			l.main = j.mainRow()
		}
		t.links = append(t.links, l)
	}
	for _, j := range g.constraints {
		if !j.a.dynamic || !j.b.dynamic {
			hang(j, 0, j.a.dynamic)
		}
	}
	at := byBody(g.constraints)
	for i := len(t.links) - 1; i < len(t.links); i++ { // from the first dynamic link; the loop appends to the links
		body, hangsBy := t.links[i].body, t.links[i].joint
		for _, j := range at[g.bodies[body]] {
			if j != hangsBy {
				hang(j, i, j.b.localIndex == body)
			}
		}
	}
	return t
}

// update finds the inertias again if the poses or the compliances have changed. It reports false if
// the group is no tree at present: a joint is inactive, or a body cannot turn or move.
func (t *articulation) update(bodies []Body) bool {
	for i := 1; i < len(t.links) && t.usable && !t.stale; i++ {
		l := &t.links[i]
		t.stale = l.main != nil && l.main.compliance != l.compliance
	}
	if t.stale {
		t.stale = false
		t.usable = t.placeLinks(bodies) && t.articulate()
	}
	return t.usable
}

// placeLinks gives each link its pivot and its own inertia.
func (t *articulation) placeLinks(bodies []Body) bool {
	for i := range t.links {
		l := &t.links[i]
		if j := l.joint; j != nil {
			if !j.active {
				return false
			}
			l.leverB = j.b.lever
			if j.Kind == slider { // its impulse acts on b where a's anchor is now
				for row := range firstAngularRow {
					l.leverB = l.leverB.AddScaled(j.rows[row].linear, j.rows[row].positionError)
				}
			}
			own, parents := j.a.lever, l.leverB
			if l.sign < 0 {
				own, parents = parents, own
			}
			l.lever, l.offset = own, parents.Sub(t.links[l.parent].lever)
		} else if !t.floating {
			continue
		}
		b := &bodies[l.body]
		var tensor inertia.Tensor
		canTurn := invertTensor(&tensor, &b.InvInertia)
		if !canTurn || b.InvMass == 0 {
			return false
		}
		l.inertia.setRigid(1/b.InvMass, &tensor, l.lever.Neg())
	}
	return true
}

// articulate adds each link's articulated inertia to its parent's. It reports false if rounding has
// swallowed an inertia, as it can between masses that differ by many orders of magnitude.
func (t *articulation) articulate() bool {
	for i := len(t.links) - 1; i > 0; i-- {
		l := &t.links[i]
		if r := l.main; r != nil {
			l.axis.angular, l.axis.linear = geom.Vec3{}, r.linear
			if l.joint.Kind == hinge {
				l.axis.angular = r.angularA
			}
			u := &l.coupling
			u.angular, u.linear = l.inertia.apply(l.axis.angular, l.axis.linear)
			along := l.axis.angular.Dot(u.angular) + l.axis.linear.Dot(u.linear)
			if !(along > 0) {
				return false
			}
			l.compliance, l.damping = r.compliance, 1/r.compliance
			l.invPivot = 1 / (along + l.damping)
			l.inertia.subtractOuter(u, l.invPivot)
		}
		if l.parent > 0 || t.floating {
			t.links[l.parent].inertia.addShifted(&l.inertia, l.offset)
		}
	}
	return !t.floating || t.links[0].inertia.invert()
}

// solve does the work of [block.solveLinear].
func (t *articulation) solve(bodies []Body) {
	for i := range t.links {
		t.links[i].bias = spatial{}
	}
	for i := len(t.links) - 1; i > 0; i-- {
		l := &t.links[i]
		l.findBias(bodies)
		parent := &t.links[l.parent].bias
		parent.angular, parent.linear = parent.angular.Add(l.bias.angular.Add(l.offset.Cross(l.bias.linear))), parent.linear.Add(l.bias.linear)
	}
	if root := &t.links[0]; t.floating {
		root.change.angular, root.change.linear = root.inertia.apply(root.bias.angular, root.bias.linear)
		b := &bodies[root.body]
		b.Spin, b.Velocity = b.Spin.Add(root.change.angular), b.Velocity.Add(root.change.linear)
	}
	for i := 1; i < len(t.links); i++ {
		l := &t.links[i]
		l.follow(&t.links[l.parent].change, &bodies[l.body])
	}
}

// findBias finds c, and turns p into pᵃ. The link's children must have added theirs to p.
func (l *link) findBias(bodies []Body) {
	j, rows := l.joint, &l.joint.rows
	a, b := j.bodies(bodies)
	// The rows are two orthonormal sets of directions, so c is the sum of the speeds that they ask for, less the present velocity.
	spin := a.Spin.Sub(b.Spin)
	velocity := a.Velocity.Add(a.Spin.Cross(j.a.lever)).Sub(b.Velocity.Add(b.Spin.Cross(l.leverB)))
	speed := l.axis.angular.Dot(spin) + l.axis.linear.Dot(velocity)
	twist, axial := rows[twistRow].lockedSpeed(), rows[axialRow].lockedSpeed()
	switch j.Kind {
	case hinge:
		twist = speed
	case slider:
		axial = speed
	}
	spin = rows[3].angularA.Scale(rows[3].lockedSpeed()).AddScaled(rows[4].angularA, rows[4].lockedSpeed()).AddScaled(rows[twistRow].angularA, twist).Sub(spin).Scale(l.sign)
	velocity = rows[0].linear.Scale(rows[0].lockedSpeed()).AddScaled(rows[1].linear, rows[1].lockedSpeed()).AddScaled(rows[axialRow].linear, axial).Sub(velocity).Scale(l.sign)
	l.change.angular, l.change.linear = spin, velocity

	angular, linear := l.inertia.apply(spin, velocity)
	p, u := &l.bias, &l.coupling
	share := 0.0
	if r := l.main; r != nil {
		impulse := r.rhs
		if !r.impulseKnown() {
			impulse = float64((r.rhs - speed) * l.damping)
		}
		share = float64((float64(l.sign*(impulse-r.impulse)) + l.axis.angular.Dot(p.angular) + l.axis.linear.Dot(p.linear)) * l.invPivot)
		l.drive = share - float64((u.angular.Dot(spin)+u.linear.Dot(velocity))*l.invPivot)
	}
	p.angular, p.linear = p.angular.AddScaled(u.angular, -share).Sub(angular), p.linear.AddScaled(u.linear, -share).Sub(linear)
}

// lockedSpeed returns the speed that a locked row asks for. Its rhs also has a term that makes up for its
// compliance. Without the compliance, that term would feed a heavy load's impulse back into the speed.
func (r *constraintRow) lockedSpeed() float64 { return r.rhs - float64(r.compliance*r.baseImpulse) }

// follow changes the link's velocity and its joint's impulses, given its parent's change of velocity.
func (l *link) follow(parent *spatial, b *Body) {
	spin, velocity := parent.angular, parent.linear.Add(parent.angular.Cross(l.offset))
	angular, linear := l.inertia.apply(spin, velocity)
	angular, linear = angular.Sub(l.bias.angular).Scale(l.sign), linear.Sub(l.bias.linear).Scale(l.sign)
	rows := &l.joint.rows
	for i := range firstAngularRow {
		rows[i].impulse += rows[i].linear.Dot(linear)
		rows[firstAngularRow+i].impulse += rows[firstAngularRow+i].angularA.Dot(angular)
	}
	if r := l.main; r != nil && r.impulseKnown() {
		r.impulse = r.rhs // exactly
	}

	y := l.drive - float64((l.coupling.angular.Dot(spin)+l.coupling.linear.Dot(velocity))*l.invPivot)
	spin, velocity = spin.Add(l.change.angular).AddScaled(l.axis.angular, y), velocity.Add(l.change.linear).AddScaled(l.axis.linear, y)
	l.change.angular, l.change.linear = spin, velocity
	b.Spin, b.Velocity = b.Spin.Add(spin), b.Velocity.Add(velocity.Sub(spin.Cross(l.lever)))
}
