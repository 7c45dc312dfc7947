package joint

import (
	"slices"

	"github.com/lsd/lsd/internal/physics/inertia"
	"github.com/lsd/lsd/pkg/geom"
)

// tree spans a group from what does not move outwards. It tells how much a
// position motor has to brake: all that hangs from its joint, taken as rigid.
type tree struct {
	limbs    []limb // each after the one that it hangs from
	lumps    []lump // by slot
	servos   []*joint
	looped   bool
	floating bool // nothing holds it, so it hangs from its first body
}

// limb is a joint, whose outer end hangs from its inner one.
type limb struct {
	joint        *joint
	inner, outer *end
}

// lump is the moments of some mass about a group's first body.
type lump struct {
	mass   float64
	first  geom.Vec3
	second inertia.Tensor // the inertia tensor
}

// treeOf returns an empty tree for a group with no motor that needs one.
func treeOf(g *Group) tree {
	if !slices.ContainsFunc(g.joints, func(j *joint) bool { return j.servo() && j.MaxForce.Set }) {
		return tree{}
	}
	t := tree{lumps: make([]lump, len(g.bodies)), looped: g.looped}
	at, seen := jointsByBody(g.joints), make([]bool, len(g.bodies))
	grow := func(j *joint, from int) {
		inner, outer := &j.a, &j.b
		if j.b.body == from {
			inner, outer = outer, inner
		}
		if outer.dynamic && !seen[outer.slot] {
			seen[outer.slot], t.limbs = true, append(t.limbs, limb{j, inner, outer})
		}
	}
	for _, j := range g.joints {
		for _, e := range j.ends() {
			if !e.dynamic {
				grow(j, e.body)
			}
		}
	}
	if t.floating = t.limbs == nil; t.floating {
		seen[0] = true
		for _, j := range at[g.bodies[0]] {
			grow(j, g.bodies[0])
		}
	}
	for i := 0; i < len(t.limbs); i++ { //nolint:intrange // the limbs grow as it goes
		body := t.limbs[i].outer.body
		for _, j := range at[body] {
			grow(j, body)
		}
	}
	t.servos = slices.DeleteFunc(slices.Clone(g.joints), func(j *joint) bool { return !j.servo() })
	return t
}

// weigh gives each position motor its inertia. One in a loop gets the whole group's.
func (t *tree) weigh(bodies []Body) {
	if t.lumps == nil {
		return
	}
	var all lump
	for i := range bodies {
		t.lumps[i] = lumpOf(&bodies[i], bodies[0].Center)
		all.add(&t.lumps[i], 1)
	}
	for _, j := range t.servos {
		j.inertia = all.against(j, bodies)
	}
	for _, l := range slices.Backward(t.limbs) {
		if !l.joint.on {
			continue
		}
		outer := &t.lumps[l.outer.slot]
		if l.inner.dynamic {
			t.lumps[l.inner.slot].add(outer, 1)
		}
		if t.looped {
			continue
		}
		l.joint.inertia = outer.against(l.joint, bodies)
		if t.floating { // the lighter side is the one that moves
			rest := all
			rest.add(outer, -1)
			l.joint.inertia = min(l.joint.inertia, rest.against(l.joint, bodies))
		}
	}
}

func lumpOf(b *Body, origin geom.Vec3) lump {
	if b.InvMass == 0 {
		return lump{}
	}
	mass, c := 1/b.InvMass, b.Center.Sub(origin)
	first := c.Scale(mass)
	square := first.Mul(c)
	l := lump{mass: mass, first: first, second: b.InvInertia.Inverse()}
	l.add(&lump{second: inertia.Tensor{
		XX: square.Y + square.Z, YY: square.X + square.Z, ZZ: square.X + square.Y,
		XY: -float64(first.X * c.Y), XZ: -float64(first.X * c.Z), YZ: -float64(first.Y * c.Z),
	}}, 1)
	return l
}

func (l *lump) add(other *lump, sign float64) {
	l.mass += float64(sign * other.mass)
	l.first = l.first.AddScaled(other.first, sign)
	s, o := &l.second, &other.second
	s.XX, s.YY, s.ZZ = s.XX+float64(sign*o.XX), s.YY+float64(sign*o.YY), s.ZZ+float64(sign*o.ZZ)
	s.XY, s.XZ, s.YZ = s.XY+float64(sign*o.XY), s.XZ+float64(sign*o.XZ), s.YZ+float64(sign*o.YZ)
}

// against returns the lump's inertia along a joint's main row. About the axis n
// through p, that is Σ m·|n × (c − p)|² = n·S·n − 2(n × first)·(n × p) + mass·|n × p|².
func (l *lump) against(j *joint, bodies []Body) float64 {
	if j.Kind != hinge {
		return l.mass
	}
	n := j.rows[about].armA
	np := n.Cross(bodies[j.a.slot].Center.Sub(bodies[0].Center).Add(j.a.lever))
	return n.Dot(l.second.Apply(n)) - float64(2*n.Cross(l.first).Dot(np)) + float64(l.mass*np.LenSq())
}
