package joint

import (
	"math"
	"slices"

	"github.com/lsd/lsd/internal/physics/inertia"
	"github.com/lsd/lsd/pkg/geom"
)

// Locked rows are regularised with a small compliance (constraint force mixing), given here
// relative to the row's inverse effective mass. In a tree the rows are independent, and the
// compliance only guards against rounding. In a loop, rows can be redundant or contradictory, and
// the compliance shares the load among them and bounds it.
//
// A loop that is pulled straight is nearly singular. The linear equations would correct an error g
// by a sideways move of up to g/(2√compliance), which causes a new error of that move squared over
// the joint's size. So the compliance grows with the relative error, as in the Levenberg–Marquardt
// method, and a loop that cannot close stays stable.
const (
	treeCompliance     = 1e-11
	loopCompliance     = 1e-6
	compliancePerError = 0.25
	complianceCap      = 0.05
)

// directState is what a group has for the direct solver. It is empty if the group is iterative.
type directState struct {
	constraints []*constraint
	gears       []*constraint // one for each joint that mimics another
	welds       []*constraint // between the parts of its hubs
	breakable   []*constraint
	blocks      []*block
	tree        spanningTree

	solvesInOnePass bool
	followsArcs     bool    // see curvature.go
	widestArcSq     float64 // the square of the greatest angle by which a lever turns in this substep

	redundant     bool
	h, compliance float64
	substeps      int
	pushed        bool // this substep has had a pass with bias
}

func constraintsOf(joints []*joint) []*constraint {
	all, constraints := make([]constraint, len(joints)), make([]*constraint, len(joints))
	for i, j := range joints {
		all[i].joint = j
		if j.isDrivenBall() {
			all[i].ball = new(drivenBall)
		}
		constraints[i] = &all[i]
	}
	return constraints
}

// useDirectSolver lays out the group's factorisations.
func (g *Group) useDirectSolver() {
	g.constraints = constraintsOf(g.joints)
	g.gears = gearsOf(g.constraints)
	g.breakable = slices.DeleteFunc(slices.Clone(g.constraints), func(j *constraint) bool { return !j.BreakForce.Set })
	g.blocks = blocksOf(g.withHelpers(), maxFrontSize+frontPerGear*min(len(g.gears), maxWideningGears))
	g.tree = newSpanningTree(g)
}

// withHelpers returns the constraints, each followed by its gear and by the welds that end on its
// parts of hubs. So neighbours stay close together if the group is cut into blocks.
func (g *Group) withHelpers() (all []*constraint) {
	welds := map[bodyPart]*constraint{}
	for _, weld := range g.welds {
		welds[weld.b.bodyPart()] = weld
	}
	for _, j := range g.constraints {
		all = append(all, j)
		if j.mimicGear != nil {
			all = append(all, j.mimicGear)
		}
		for _, e := range j.ends() {
			if weld := welds[e.bodyPart()]; weld != nil {
				all = append(all, weld)
				delete(welds, e.bodyPart())
			}
		}
	}
	return all
}

// SolvesInOnePass reports whether [Group.Push] need not be repeated unless something else has changed the velocities.
func (g *Group) SolvesInOnePass() bool { return g.solvesInOnePass }

// articulation returns nil unless the group is solved as a tree.
func (g *Group) articulation() *articulation {
	if len(g.blocks) != 1 {
		return nil
	}
	return g.blocks[0].articulation
}

// Prepare starts a tick whose substeps last h seconds.
func (g *Group) Prepare(bodies []Body, h float64) {
	g.h, g.substeps, g.pushed = h, 0, false
	// A body whose rotation is locked makes rows redundant, just as a loop does.
	g.redundant = g.loops > 0
	for i := range bodies {
		g.redundant = g.redundant || bodies[i].InvMass > 0 && bodies[i].InvInertia == inertia.Tensor{}
	}
	readings, states := g.set.readings.Read(), g.set.states.Read()
	for _, j := range g.constraints {
		j.breakingForce = 0
		if !j.active {
			continue
		}
		m := &states[j.index]
		j.reading = readings[j.index]
		j.target, j.externalLoad = m.Target, m.Load
		j.curve = impulseCurve{segment: m.Piece}
		j.tickImpulse = [dofs]float64{}
		for i := range j.rows {
			j.rows[i].impulse = m.Impulse[i]
		}
		j.updateJacobian(j.bodies(bodies))
		if j.hasExtras {
			g.set.extras.load(j, bodies)
		}
	}
	g.tree.updateInertias(bodies)
	g.updateRegularisation(bodies)
}

// updateRegularisation computes the damping and the compliance for the current Jacobians, and invalidates the
// factorisations.
func (g *Group) updateRegularisation(bodies []Body) {
	g.compliance = treeCompliance
	for _, j := range g.constraints {
		if !j.active {
			continue
		}
		j.updateDamping(g, bodies)
		if g.redundant {
			g.compliance = min(max(g.compliance, loopCompliance, compliancePerError*j.relativeError()), complianceCap)
		}
	}
	for _, k := range g.blocks {
		k.invalidate()
	}
}

// WarmStart applies the impulses of the last substep again.
func (g *Group) WarmStart(bodies []Body) {
	g.pushed = false
	if g.followsArcs {
		g.predictArcs(bodies)
	}
	for _, j := range g.constraints {
		if !j.active {
			continue
		}
		a, b := j.bodies(bodies)
		if j.sparseHinge {
			j.warmStartHinge(a, b)
			continue
		}
		for i := range j.rows {
			if r := &j.rows[i]; r.impulse != 0 {
				r.applyImpulse(a, b, r.impulse)
			}
		}
	}
	for _, c := range g.gears {
		if c.gear.isActive() {
			c.gear.applyImpulse(bodies, c.rows[0].impulse)
		}
	}
}

// Push applies the impulses that make the bodies' velocities satisfy the joints, with a bias that
// corrects the errors of position. Call it any number of times in a substep, before positions are integrated.
func (g *Group) Push(bodies []Body) {
	if g.pushed && g.articulation() != nil && !g.blocks[0].offCurves { // the equations are still those of the last pass
		g.solveBlocks(bodies, true)
	} else {
		g.solvePass(bodies, true)
	}
	g.refineArcs(bodies)
}

// Relax solves the joints at the bodies' new poses, without bias. Call it once in a substep, after positions are integrated.
func (g *Group) Relax(bodies []Body) {
	for _, j := range g.constraints {
		if j.active {
			j.updateJacobianInSubstep(j.bodies(bodies))
		}
	}
	g.updateRegularisation(bodies)
	g.solvePass(bodies, false)
}

func (g *Group) solvePass(bodies []Body, useBias bool) {
	g.pushed = useBias
	if t := g.articulation(); t != nil {
		t.setEquations(useBias)
		g.blocks[0].offCurves = false
	} else {
		for _, j := range g.constraints {
			if j.active {
				j.setEquations(g.h, g.compliance, useBias)
			}
		}
	}
	g.solveBlocks(bodies, useBias)
}

// EndSubstep follows [Group.Relax]. It adds the impulses to the readings, and reports whether they have broken a joint.
func (g *Group) EndSubstep(bodies []Body) (broke bool) {
	broke = g.BreakOverloaded(bodies)
	g.substeps++
	for _, j := range g.constraints {
		for i := range j.rows {
			j.tickImpulse[i] += j.rows[i].impulse
		}
		// Numerical damping must not make a motor's reading exceed its maximum force.
		if j.active && j.Motor.Set && j.ball == nil && j.mainRow().stabilisation != 0 &&
			j.curve.segment != lowerLimitActive && j.curve.segment != j.curve.lastSegment() {
			r, c := &j.rows[j.main], &j.curve
			v := r.speed(j.bodies(bodies))
			motor := r.impulse - dampedImpulse(c.base, c.damping-r.stabilisation, v)
			j.tickImpulse[j.main] += geom.ClampAbs(geom.ClampAbs(motor, c.motorBound)-motor, math.Abs(r.stabilisation*v))
		}
		if j.active && j.hasExtras {
			j.endSubstep(bodies, g.h)
		}
	}
	return broke
}

func (g *Group) solveBlocks(bodies []Body, useBias bool) {
	for _, c := range g.welds {
		c.setWeldEquations(bodies)
	}
	for _, c := range g.gears {
		// A gear is redundant when both its joints are at their limits.
		c.setGearEquation(bodies, g.h, max(g.compliance, loopCompliance), useBias)
	}
	for _, k := range g.blocks {
		k.solve(bodies, g.compliance)
	}
}

// Finish ends the tick, and takes each joint's reading.
func (g *Group) Finish(bodies []Body) {
	dt := g.h * float64(max(g.substeps, 1))
	for _, j := range g.constraints {
		if !j.active {
			continue
		}
		if j.main != none {
			j.reading.Speed, j.reading.Force = j.freeSpeed(&j.rows[j.main], bodies), j.tickImpulse[j.main]/dt
		}
		if j.Kind == fixed || j.Kind == ball {
			j.reading.Force = geom.Vec3{X: j.tickImpulse[0], Y: j.tickImpulse[1], Z: j.tickImpulse[2]}.Len() / dt
		}
	}
}
