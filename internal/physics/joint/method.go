package joint

import (
	"math"
	"slices"
)

// These constants decide which groups are solved iteratively. docs/physics.md states the rule.
const (
	// minRagdollJoints keeps simple mechanisms exact. They cost little either way.
	minRagdollJoints = 5
	// maxRagdollLoad is how many times its own mass a ragdoll's body may have to pull along.
	maxRagdollLoad = 32
	// maxSlenderness is that of a rod some 17 times as long as it is thick. A thinner one can spin about
	// its length so fast that the iterative solver, which keeps its inertia for a tick, would add energy.
	maxSlenderness = 200

	// A net has at least minNetLoops loops, and cannot be factorised with fronts of narrowFront joints.
	// A ladder or a rope bridge can, so the direct solver is as cheap for it as for a chain.
	minNetLoops = 16
	narrowFront = 6
	// maxNetMassRatio is how many times heavier than the lightest a net's heaviest body may be.
	maxNetMassRatio = 100
)

// softness is how soft a group's locked axes and limits are in the iterative solver.
type softness struct {
	compliance float64 // relative to the inverse effective mass
	baumgarte  float64 // the fraction of an error that a substep corrects
	pushTwice  bool    // the joints are solved after the contacts as well as before them
}

// chooseSolver gives a group to the iterative solver if it is a ragdoll or a net. That is some
// twenty times faster, but gives under load. Everything else is solved directly, which is exact.
func (g *Group) chooseSolver() {
	passive := !slices.ContainsFunc(g.joints, func(j *joint) bool { return !j.isPassive() })
	switch {
	case passive && g.isRagdoll():
		g.useIterativeSolver(softness{compliance: 0.05, baumgarte: 0.12})
	case passive && g.isNet():
		g.useIterativeSolver(g.netSoftness())
	default:
		g.useLinearTimeSolver()
	}
}

// useLinearTimeSolver is [Group.useDirectSolver] with all its additions: what keeps the cost of hubs
// and large trees linear, the arcs of curvature.go, and the readings of extras.go.
func (g *Group) useLinearTimeSolver() {
	g.welds = g.splitHubs()
	g.useDirectSolver()
	g.allowReweighting()
	for _, j := range g.constraints {
		j.sparseHinge = j.Kind == hinge
		j.hasExtras = j.Motor.Set || j.Kind == ball || j.needsExtraMemory()
	}
	g.solvesInOnePass, g.followsArcs = len(g.blocks) == 1, true
	if g.solvesInOnePass {
		g.blocks[0].articulation = newArticulation(g)
	}
}

// isPassive reports whether nothing drives a joint, and it is of a kind that the iterative solver has.
func (j *joint) isPassive() bool {
	isBrake := j.Motor.Value == speedMotor && j.Target.Value == 0 && j.Action == "" && j.MaxForce.Set
	return j.Kind != slider && (!j.Motor.Set || isBrake) && j.Armature == 0 && j.leader == nil
}

// isRagdoll reports whether a group is a free tree with a ball joint, no wheel, no wire, and no light body
// between heavy ones. A tree that hangs from something bears a steady load, and would sag.
func (g *Group) isRagdoll() bool {
	isBall := func(j *joint) bool { return j.Kind == ball }
	isWheel := func(j *joint) bool { return j.Kind == hinge && (!j.Min.Set || !j.Max.Set) }
	isWire := func(body int) bool { return g.set.bodies.Slenderness(body) > maxSlenderness }
	return g.loops == 0 && !g.anchored && !slices.ContainsFunc(g.bodies, isWire) && len(g.joints) >= minRagdollJoints &&
		slices.ContainsFunc(g.joints, isBall) && !slices.ContainsFunc(g.joints, isWheel) && g.hasEvenMasses()
}

// hasEvenMasses reports whether the masses of a ragdoll or a net are alike enough for the iterative solver.
func (g *Group) hasEvenMasses() bool {
	if g.loops == 0 {
		return g.greatestLoad() <= maxRagdollLoad
	}
	least, greatest := math.Inf(1), 0.0
	for _, body := range g.bodies {
		if g.set.bodies.Dynamic(body) {
			least, greatest = min(least, g.set.bodies.Mass(body)), max(greatest, g.set.bodies.Mass(body))
		}
	}
	return greatest <= maxNetMassRatio*least
}

// greatestLoad returns the most that a body of a free tree may have to pull along, in multiples
// of its own mass. Taking the body out leaves branches, and it pulls all but the heaviest of them.
func (g *Group) greatestLoad() (greatest float64) {
	order, parents, _ := g.breadthFirst()
	subtree, heaviestBranch := make([]float64, len(g.bodies)), make([]float64, len(g.bodies))
	for _, i := range slices.Backward(order) {
		subtree[i] += g.set.bodies.Mass(g.bodies[i])
		if parent := parents[i]; parent != none {
			subtree[parent] += subtree[i]
			heaviestBranch[parent] = max(heaviestBranch[parent], subtree[i])
		}
	}
	total := subtree[order[0]]
	for i, body := range g.bodies {
		greatest = max(greatest, (total-max(heaviestBranch[i], total-subtree[i]))/g.set.bodies.Mass(body))
	}
	return greatest
}

// isNet reports whether a group is a wide mesh of joints between bodies of similar masses. Hinges
// and fixed joints would make it a structure that is meant not to bend.
func (g *Group) isNet() bool {
	resistsBending := func(j *joint) bool { return j.Kind != ball && j.Kind != distance }
	if g.loops < minNetLoops || slices.ContainsFunc(g.joints, resistsBending) {
		return false
	}
	return g.hasEvenMasses() && orderForElimination(constraintsOf(g.joints), narrowFront) == nil
}

// netSoftness returns the softness at which a net's slowest vibration dies away.
//
// A warm-started iteration is itself a spring: against quick motion it has a stiffness of a few
// times m/h², which relaxes to the joint's own baumgarte/compliance·m/h² in 1/compliance substeps.
// That damps the vibrations of about that period, and a net's slowest has a period in proportion
// to its depth. The joint must stay the softer of the two springs, or the net would gain energy.
func (g *Group) netSoftness() softness {
	_, _, depth := g.breadthFirst()
	compliance := min(max(0.8/float64(depth), 0.002), 0.05)
	return softness{compliance: compliance, baumgarte: 3 * compliance, pushTwice: true}
}

// breadthFirst walks a group from the bodies that are not dynamic, or from its first body if there
// are none. It returns the dynamic bodies in that order and each one's parent, by their indices in
// the group, and the greatest number of bodies on a path from the start.
func (g *Group) breadthFirst() (order, parents []int, depth int) {
	parents, depths := slices.Repeat([]int{none}, len(g.bodies)), make([]int, len(g.bodies))
	visit := func(i, parent, at int) {
		if depths[i] == 0 {
			order = append(order, i)
			parents[i], depths[i], depth = parent, at, at
		}
	}
	for _, j := range g.joints {
		if !j.a.dynamic {
			visit(j.b.localIndex, none, 1)
		} else if !j.b.dynamic {
			visit(j.a.localIndex, none, 1)
		}
	}
	if !g.anchored {
		visit(0, none, 1)
	}
	at := byBody(g.joints)
	for next := 0; next < len(order); next++ { //nolint:intrange // the loop appends to the order
		from := order[next]
		for _, j := range at[g.bodies[from]] {
			for _, e := range j.ends() {
				if e.dynamic {
					visit(e.localIndex, from, depths[from]+1)
				}
			}
		}
	}
	return order, parents, depth
}
