package joint

import (
	"math"

	"github.com/lsd/lsd/internal/physics/tables"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
)

// linkMimics gives each joint the one that it mimics. It reports false if it failed the load.
func linkMimics(l *runtime.Loader, port string, joints []*joint) bool {
	var names []string
	var byName map[string]*joint
	valid := true
	for _, j := range joints {
		if j.Mimic == "" {
			continue
		}
		if byName == nil {
			names, byName = indexByName(joints)
		}
		leader := byName[j.Mimic]
		switch {
		case leader == nil:
			l.Fail(j.member.Errorf(port, j.row, "mimic: there is no joint %q", j.Mimic).Hintf("give the name of a hinge or a slider").Suggest(j.Mimic, names))
		case !leader.hasOneAxis():
			l.Fail(j.member.Errorf(port, j.row, "mimic: %q is a %s joint", j.Mimic, leader.Kind).Hintf("only a hinge or a slider can be followed"))
		case leader.follows(j):
			l.Fail(j.member.Errorf(port, j.row, "mimic: by way of %q, the joint follows itself", j.Mimic).Hintf("leave mimic empty on one of them; it acts both ways"))
		default:
			j.leader, leader.followers = leader, append(leader.followers, j)
			continue
		}
		valid = false
	}
	return valid
}

func indexByName(joints []*joint) (names []string, byName map[string]*joint) {
	byName = make(map[string]*joint, len(joints))
	for _, j := range joints {
		names = append(names, j.name(j.index))
		byName[names[j.index]] = j
	}
	return names, byName
}

// follows reports whether a joint is another, or mimics it through any number of joints.
func (j *joint) follows(other *joint) bool {
	if other.followers == nil { // this keeps the loading of a long train of gears linear
		return j == other
	}
	for j != nil && j != other {
		j = j.leader
	}
	return j != nil
}

func (j *joint) multiplier() float64 { return tables.ValueOr(j.Multiplier, 1) }

// gearing is the constraint follower − multiplier·leader = offset, on two joints' positions. Its
// Jacobian is that sum of their main rows, so it acts on up to four bodies, like a pair of gears.
// It has a node of its own in the factorisation, whose only unknown is its first row.
type gearing [2]term

// term is a joint's row, and its weight in a sum of rows.
type term struct {
	joint  *constraint
	row    *constraintRow
	weight float64
}

// gearsOf returns a constraint for each of a group's joints that mimics another.
func gearsOf(constraints []*constraint) (gears []*constraint) {
	leaders := map[*joint]*constraint{}
	for _, c := range constraints {
		if c.followers != nil {
			leaders[c.joint] = c
		}
	}
	for _, c := range constraints {
		if c.leader == nil {
			continue
		}
		leader := leaders[c.leader]
		c.mimicGear = &constraint{
			joint: newJoint(Row{RowV1: RowV1{Kind: gear}}),
			gear:  &gearing{{c, c.mainRow(), 1}, {leader, leader.mainRow(), -c.multiplier()}},
		}
		for i := range c.mimicGear.rows {
			c.mimicGear.rows[i].compliance = math.Inf(1)
		}
		gears = append(gears, c.mimicGear)
	}
	return gears
}

// touchedEnds returns the ends on whose bodies a constraint acts.
func (j *constraint) touchedEnds() []*end {
	if g := j.gear; g != nil {
		return []*end{&g[0].joint.a, &g[0].joint.b, &g[1].joint.a, &g[1].joint.b}
	}
	return []*end{&j.a, &j.b}
}

func (g *gearing) isActive() bool { return g[0].joint.active && g[1].joint.active }

func (g *gearing) speed(bodies []Body) (speed float64) {
	for _, t := range g {
		speed += float64(t.weight * t.row.speed(t.joint.bodies(bodies)))
	}
	return speed
}

func (g *gearing) applyImpulse(bodies []Body, impulse float64) {
	for _, t := range g {
		a, b := t.joint.bodies(bodies)
		t.row.applyImpulse(a, b, t.weight*impulse)
	}
}

// setGearEquation is [constraint.setEquations] for a gear.
func (j *constraint) setGearEquation(bodies []Body, h, compliance float64, bias bool) {
	g, r := j.gear, &j.rows[0]
	r.invEffectiveMass = 0
	if g.isActive() {
		r.invEffectiveMass = sumCoupling(g[:], g[:], bodies)
	}
	j.active = r.invEffectiveMass > 0
	if !j.active {
		r.impulse = 0
		return
	}
	speed := 0.0
	r.baseImpulse = r.impulse
	if bias {
		miss := g[0].joint.reading.Position + float64(g[1].weight*g[1].joint.reading.Position) - g[0].joint.Offset
		speed, r.baseImpulse = geom.ClampAbs(-baumgarte*miss/h, biasSpeedCap), 0
	}
	r.constrainSpeed(speed, compliance)
}

// setGearCoupling is [setCoupling] for two nodes of which at least one is a gear.
func setGearCoupling(t *tile, m, n *node, bodies []Body) {
	var own [2][1]term
	terms := func(side int, of *node, r *constraintRow) []term {
		if of.gear != nil {
			return of.gear[:]
		}
		own[side][0] = term{of.constraint, r, 1}
		return own[side][:]
	}
	for p, r := range m.unknowns[:m.size] {
		for q, s := range n.unknowns[:n.size] {
			t[p][q] = sumCoupling(terms(0, m, r), terms(1, n, s), bodies)
		}
	}
}

// sumCoupling returns the change of speed along one sum of rows for a unit impulse along another.
func sumCoupling(first, second []term, bodies []Body) (sum float64) {
	for _, m := range first {
		for _, n := range second {
			sum += float64(m.weight * n.weight * m.coupling(n, bodies))
		}
	}
	return sum
}

func (m term) coupling(n term, bodies []Body) (sum float64) {
	angular, responses := [2]geom.Vec3{m.row.angularA, m.row.angularB}, [2]geom.Vec3{n.row.responseA, n.row.responseB}
	for side, e := range m.joint.ends() {
		for other, f := range n.joint.ends() {
			if !e.isCoupledTo(f) {
				continue
			}
			part := float64(bodies[e.localIndex].InvMass*m.row.linear.Dot(n.row.linear)) + angular[side].Dot(responses[other])
			if side != other {
				part = -part
			}
			sum += float64(part * float64(max(e.parts, 1)))
		}
	}
	return sum
}
