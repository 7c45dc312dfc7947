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
// hangs by. Its new velocity v and the joint's further impulse F obey
//
//	I·v = F + p,
//
// with an articulated inertia I and a bias impulse p. For a leaf, these are its own inertia and momentum.
// The joint gives v = w + c + S·y. Here w is the parent's new velocity at the pivot, c is the correction
// that the locked rows ask for, S is the main row's direction, and y is its unknown speed. The
// main row's equation is Sᵀ·F = g − d·y, where d is the reciprocal of its compliance. So with U = I·S,
//
//	y = (g + Sᵀ·p − Uᵀ·(w + c)) / (Sᵀ·U + d).
//
// Putting that back gives F = Iᵃ·w − pᵃ, and the parent adds Iᵃ and pᵃ to its own I and p. A pass
// from the leaves finds these, and a pass from the root then finds each w, v and F.
//
// Locked rows hold exactly: the compliance that guards the factorisation is not needed here.
// This file finds the inertias, and articulated_solve.go the impulses.
type articulation struct {
	group    *Group
	links    []link // parents before children; the first is the root, which has no joint
	floating bool   // the root is dynamic
	stale    bool   // the bodies have moved since the inertias were found
	usable   bool   // at those poses

	biased        bool // the present pass has bias; without it, each c is zero
	correctionSet bool // each link's correctionImpulse is up to date
	lockedRowsSet bool // the locked rows have the present pass's equations, which only the factorisation needs

	rootFactor tile // zero unless the root is floating; see [articulation.factoriseRoot]
}

// link is a body of an articulation, with the joint that it hangs by.
type link struct {
	joint  *constraint
	main   *constraintRow // nil for a fixed joint
	slides bool           // the joint is a slider; any other has its linear rows along the world's axes
	body   int            // index among the group's bodies
	parent int            // index among the links
	sign   float64        // 1 if the link is its joint's end a, and otherwise −1

	mass            float64
	own, ownInverse inertia.Tensor // about its centre of mass; the first is found again when the second changes

	lever      geom.Vec3      // from its centre of mass to its pivot, which is that centre for the root
	offset     geom.Vec3      // from its parent's pivot to its own
	inertia    spatialInertia // Iᵃ; of a floating root, the inverse of I
	axis       spatial        // S
	coupling   spatial        // U
	compliance float64        // of the main row, as these were found
	damping    float64        // d
	invPivot   float64        // 1 / (Sᵀ·U + d)

	correction        spatial // c
	correctionImpulse spatial // Iᵃ·c
	bias              spatial // p, and then pᵃ
	velocity          spatial // v
	drive             float64 // y if w + c were zero
}

// newArticulation returns nil unless a group is a tree of hinges, sliders and fixed joints.
func newArticulation(g *Group) *articulation {
	hasSeveralAxes := func(j *constraint) bool { return j.Kind == ball || j.Kind == distance }
	if g.loops > 0 || len(g.gears) > 0 || slices.ContainsFunc(g.constraints, hasSeveralAxes) {
		return nil
	}
	t := &articulation{group: g, links: make([]link, 1, len(g.constraints)+1), floating: !g.anchored}
	hang := func(j *constraint, parent int, childIsA bool) {
		l := link{joint: j, slides: j.Kind == slider, body: j.a.localIndex, parent: parent, sign: 1}
		if !childIsA {
			l.body, l.sign = j.b.localIndex, -1
		}
		if j.Kind != fixed {
			l.main = j.mainRow()
		}
		j.lazyLockedRows = j.sparseHinge && !j.BreakForce.Set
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
// the group is no tree at present: a joint is inactive, or a body cannot turn or move. It has then
// made the rows ready for the factorisation.
func (t *articulation) update(bodies []Body) bool {
	for i := 1; i < len(t.links) && t.usable && !t.stale; i++ {
		l := &t.links[i]
		t.stale = l.main != nil && l.main.compliance != l.compliance
	}
	if t.stale {
		t.stale, t.correctionSet = false, false
		t.usable = t.placeLinks(bodies) && t.articulate()
	}
	if !t.usable && !t.lockedRowsSet {
		t.setLockedRows(bodies)
	}
	return t.usable
}

func (t *articulation) setLockedRows(bodies []Body) {
	t.lockedRowsSet = true
	for _, j := range t.group.constraints {
		if !j.active {
			continue
		}
		if j.lazyLockedRows {
			j.completeHingeJacobian(j.bodies(bodies))
		}
		j.setLockedEquations(t.group.h, t.group.compliance, t.biased)
	}
}

// placeLinks gives each link its pivot and its own inertia.
func (t *articulation) placeLinks(bodies []Body) bool {
	for i := range t.links {
		l := &t.links[i]
		if j := l.joint; j != nil {
			if !j.active {
				return false
			}
			own, parents := j.a.lever, j.b.lever
			if l.slides { // its impulse acts on b where a's anchor is now
				for row := range firstAngularRow {
					parents = parents.AddScaled(j.rows[row].linear, j.rows[row].positionError)
				}
			}
			if l.sign < 0 {
				own, parents = parents, own
			}
			l.lever, l.offset = own, parents.Sub(t.links[l.parent].lever)
		} else if !t.floating {
			continue
		}
		b := &bodies[l.body]
		if b.InvMass == 0 || b.InvInertia.XX == 0 {
			return false
		}
		if l.ownInverse != b.InvInertia {
			canTurn := invertTensor(&l.own, &b.InvInertia)
			if !canTurn {
				l.ownInverse = inertia.Tensor{}
				return false
			}
			l.ownInverse = b.InvInertia
		}
		l.mass = 1 / b.InvMass
		l.inertia.setRigid(l.mass, &l.own, l.lever.Neg())
	}
	return true
}

// articulate adds each link's articulated inertia to its parent's. It reports false if rounding has
// swallowed an inertia, as it can between masses that differ by many orders of magnitude.
func (t *articulation) articulate() bool {
	for i := len(t.links) - 1; i > 0; i-- {
		l := &t.links[i]
		if r := l.main; r != nil {
			u := &l.coupling
			if l.slides {
				l.axis.linear = r.linear
				u.angular, u.linear = l.inertia.apply(geom.Vec3{}, r.linear)
			} else {
				l.axis.angular = r.angularA
				u.angular, u.linear = l.inertia.applyToSpin(r.angularA)
			}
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
