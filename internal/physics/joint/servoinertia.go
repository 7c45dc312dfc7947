package joint

import (
	"slices"

	"github.com/lsd/lsd/internal/physics/inertia"
	"github.com/lsd/lsd/pkg/geom"
)

// spanningTree is a spanning tree of a group, rooted at its non-dynamic bodies. It gives the
// inertia that a position motor must brake: that of the subtree below its joint, treated as one
// rigid body.
type spanningTree struct {
	edges    []treeEdge    // parents before children
	moments  []massMoments // by the body's index in the group
	servos   []*constraint
	hasLoop  bool
	floating bool // the group has only dynamic bodies, so the root is its first body
}

// treeEdge is a joint of the tree, with its ends in the order parent, child.
type treeEdge struct {
	joint         *constraint
	parent, child *end
}

// massMoments is the mass, first moment and inertia tensor of some bodies, about the centre of the
// group's first body.
type massMoments struct {
	mass   float64
	first  geom.Vec3
	second inertia.Tensor // the inertia tensor
}

// newSpanningTree builds a group's tree. The tree is empty unless the group has a rigid position
// motor with a max_force.
func newSpanningTree(g *Group) spanningTree {
	if !slices.ContainsFunc(g.constraints, func(j *constraint) bool { return j.isServo() && j.MaxForce.Set }) {
		return spanningTree{}
	}
	t := spanningTree{moments: make([]massMoments, len(g.bodies)), hasLoop: g.loops > 0}
	at, seen := byBody(g.constraints), make([]bool, len(g.bodies))
	grow := func(j *constraint, from int) {
		parent, child := &j.a, &j.b
		if j.b.body == from {
			parent, child = child, parent
		}
		if child.dynamic && !seen[child.localIndex] {
			seen[child.localIndex] = true
			t.edges = append(t.edges, treeEdge{j, parent, child})
		}
	}
	for _, j := range g.constraints {
		for _, e := range j.ends() {
			if !e.dynamic {
				grow(j, e.body)
			}
		}
	}
	t.floating = t.edges == nil
	if t.floating {
		seen[0] = true
		for _, j := range at[g.bodies[0]] {
			grow(j, g.bodies[0])
		}
	}
	for i := 0; i < len(t.edges); i++ { //nolint:intrange // the loop appends to the edges
		body := t.edges[i].child.body
		for _, j := range at[body] {
			grow(j, body)
		}
	}
	t.servos = slices.DeleteFunc(slices.Clone(g.constraints), func(j *constraint) bool { return !j.isServo() })
	return t
}

// updateInertias sets each position motor's inertia. In a group with a loop, each gets that of the
// whole group.
func (t *spanningTree) updateInertias(bodies []Body) {
	if t.moments == nil {
		return
	}
	var all massMoments
	for i := range bodies {
		t.moments[i] = momentsOf(&bodies[i], bodies[0].Center)
		all.add(&t.moments[i], 1)
	}
	for _, j := range t.servos {
		j.inertia = all.inertiaAlong(j, bodies)
	}
	for _, l := range slices.Backward(t.edges) {
		if !l.joint.active {
			continue
		}
		child := &t.moments[l.child.localIndex]
		if l.parent.dynamic {
			t.moments[l.parent.localIndex].add(child, 1)
		}
		if t.hasLoop {
			continue
		}
		l.joint.inertia = child.inertiaAlong(l.joint, bodies)
		if t.floating { // the lighter side is the one that moves
			rest := all
			rest.add(child, -1)
			l.joint.inertia = min(l.joint.inertia, rest.inertiaAlong(l.joint, bodies))
		}
	}
}

func momentsOf(b *Body, origin geom.Vec3) massMoments {
	if b.InvMass == 0 {
		return massMoments{}
	}
	mass, c := 1/b.InvMass, b.Center.Sub(origin)
	first := c.Scale(mass)
	square := first.Mul(c)
	l := massMoments{mass: mass, first: first, second: b.InvInertia.Inverse()}
	l.add(&massMoments{second: inertia.Tensor{
		XX: square.Y + square.Z, YY: square.X + square.Z, ZZ: square.X + square.Y,
		XY: -float64(first.X * c.Y), XZ: -float64(first.X * c.Z), YZ: -float64(first.Y * c.Z),
	}}, 1)
	return l
}

func (l *massMoments) add(other *massMoments, sign float64) {
	l.mass += float64(sign * other.mass)
	l.first = l.first.AddScaled(other.first, sign)
	s, o := &l.second, &other.second
	s.XX, s.YY, s.ZZ = s.XX+float64(sign*o.XX), s.YY+float64(sign*o.YY), s.ZZ+float64(sign*o.ZZ)
	s.XY, s.XZ, s.YZ = s.XY+float64(sign*o.XY), s.XZ+float64(sign*o.XZ), s.YZ+float64(sign*o.YZ)
}

// inertiaAlong returns the inertia along a joint's main row, which is the mass unless the joint
// turns. About the axis n through the point p, it is
//
//	Σ m·|n × (c − p)|² = n·second·n − 2(n × first)·(n × p) + mass·|n × p|².
func (l *massMoments) inertiaAlong(j *constraint, bodies []Body) float64 {
	if j.Kind != hinge && j.Kind != ball {
		return l.mass + j.Armature
	}
	n := j.rows[twistRow].angularA
	if j.Kind == ball && j.rotationError != (geom.Vec3{}) {
		n = j.rotationError.Unit()
	}
	np := n.Cross(bodies[j.a.localIndex].Center.Sub(bodies[0].Center).Add(j.a.lever))
	return n.Dot(l.second.Apply(n)) - float64(2*n.Cross(l.first).Dot(np)) + float64(l.mass*np.LenSq()) + j.Armature
}
