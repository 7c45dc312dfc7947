package joint

import (
	"math"
	"slices"

	"github.com/lsd/lsd/internal/physics/inertia"
	"github.com/lsd/lsd/pkg/geom"
)

// A locked row gives a little, as if it had a mass this many times that which
// it moves. In a tree the rows are independent, and the give only keeps rounding
// at bay. In a loop they can repeat or contradict each other, and it shares the
// load among them and bounds it.
//
// A loop that is pulled straight is nearly singular: the linear equations would
// close a gap g by a sideways move of up to g/(2√give), which opens a new gap of
// that squared over the joint's size. So the give grows with the strain, as in the
// method of Levenberg and Marquardt, and a loop that cannot close stays calm.
const (
	treeCompliance     = 1e-11
	loopCompliance     = 1e-6
	compliancePerError = 0.25
	complianceCap      = 0.05
)

// Group is joints that are connected through dynamic bodies.
type Group struct {
	set     *Set
	bodies  []int
	joints  []*joint
	blocks  []*block
	tree    spanningTree
	hasLoop bool

	mustWake, finished, redundant bool
	h, compliance                 float64
	substeps                      int
}

// Bodies returns the system's index of each body that the group's joints touch,
// in rising order. Other groups may share those that are not dynamic.
func (g *Group) Bodies() []int { return g.bodies }

// Restless reports, after [Set.Begin], whether the group must be awake in this
// tick: a motor has work to do or a new target, or a joint has come or gone.
func (g *Group) Restless() bool { return g.mustWake }

// Prepare starts a tick whose substeps last h seconds.
func (g *Group) Prepare(bodies []Body, h float64) {
	g.h, g.substeps = h, 0
	// Bodies that cannot turn close a loop as the world does.
	g.redundant = g.hasLoop || slices.ContainsFunc(bodies, func(b Body) bool { return b.InvMass > 0 && b.InvInertia == inertia.Tensor{} })
	readings, states := g.set.readings.Read(), g.set.states.Read()
	for _, j := range g.joints {
		if !j.active {
			continue
		}
		m := &states[j.index]
		j.reading, j.target, j.curve, j.tickImpulse = readings[j.index], m.Target, impulseCurve{segment: m.Piece}, [dofs]float64{}
		for i := range j.rows {
			j.rows[i].impulse = m.Impulse[i]
		}
		j.updateJacobian(j.bodies(bodies))
	}
	g.tree.updateInertias(bodies)
	g.regularise()
}

// soften finds the drag and the give that go with the joints as they were just measured.
func (g *Group) regularise() {
	g.compliance = treeCompliance
	for _, j := range g.joints {
		if !j.active {
			continue
		}
		if j.setDamping(g.h); g.redundant {
			g.compliance = min(max(g.compliance, loopCompliance, compliancePerError*j.worst()), complianceCap)
		}
	}
	for _, k := range g.blocks {
		k.stale = true
	}
}

// WarmStart applies the impulses of the last substep again.
func (g *Group) WarmStart(bodies []Body) {
	for _, j := range g.joints {
		if !j.active {
			continue
		}
		a, b := j.bodies(bodies)
		for i := range j.rows {
			if r := &j.rows[i]; r.impulse != 0 {
				r.applyImpulse(a, b, r.impulse)
			}
		}
	}
}

// Solve changes the bodies' velocities to those that the joints allow. Call it
// with bias, any number of times, before a substep moves the bodies, and once without after.
func (g *Group) Solve(bodies []Body, useBias bool) {
	if !useBias {
		for _, j := range g.joints {
			if j.active {
				j.updateJacobianInSubstep(j.bodies(bodies))
			}
		}
		g.regularise()
	}
	for _, j := range g.joints {
		if j.active {
			j.setEquations(g.h, g.compliance, useBias)
		}
	}
	for _, k := range g.blocks {
		k.solve(bodies, g.compliance)
	}
	if useBias {
		return
	}
	g.substeps++
	for _, j := range g.joints {
		for i := range j.rows {
			j.tickImpulse[i] += j.rows[i].impulse
		}
		// The drag that steadies the solver must not make a motor read as stronger than it is.
		if _, main := j.lockedRows(); j.active && j.Motor.Set && j.curve.segment != atLowerLimit && j.curve.segment != atUpperLimit {
			r, c := &j.rows[main], &j.curve
			v := r.speed(j.bodies(bodies))
			motor := r.impulse - dampedImpulse(c.base, c.damping-r.stabilisation, v)
			j.tickImpulse[main] += geom.ClampAbs(geom.ClampAbs(motor, c.motorBound)-motor, math.Abs(r.stabilisation*v))
		}
	}
}

// Finish ends the tick, and takes each joint's reading.
func (g *Group) Finish(bodies []Body) {
	g.finished = true
	dt := g.h * float64(max(g.substeps, 1))
	for _, j := range g.joints {
		if !j.active {
			continue
		}
		_, main := j.lockedRows()
		if main != none {
			j.reading.Speed, j.reading.Force = j.rows[main].speed(j.bodies(bodies)), j.tickImpulse[main]/dt
		}
		if j.Kind == fixed || j.Kind == ball {
			j.reading.Force = geom.Vec3{X: j.tickImpulse[0], Y: j.tickImpulse[1], Z: j.tickImpulse[2]}.Len() / dt
		}
	}
}

// split returns the groups of a set, in the order of their first joints. The
// joints of each are in breadth-first order, so that neighbours stay near.
func splitIntoGroups(s *Set) []*Group {
	at := jointsByBody(s.joints)
	var groups []*Group
	visited := make([]bool, len(s.joints))
	for _, first := range s.joints {
		if visited[first.index] {
			continue
		}
		g, dynamic := &Group{set: s, joints: []*joint{first}}, 0
		visited[first.index] = true
		anchored := 0
		for i := 0; i < len(g.joints); i++ {
			for _, e := range g.joints[i].ends() {
				if e.body != world {
					g.bodies = append(g.bodies, e.body)
				}
				if !e.dynamic {
					anchored = 1
				} else if at[e.body] != nil {
					dynamic++
				}
				for _, j := range at[e.body] {
					if !visited[j.index] {
						visited[j.index], g.joints = true, append(g.joints, j)
					}
				}
				delete(at, e.body)
			}
		}
		// All that does not move counts as one body, and a tree has one joint fewer than bodies.
		g.hasLoop = len(g.joints) >= dynamic+anchored
		slices.Sort(g.bodies)
		g.bodies = slices.Clip(slices.Compact(g.bodies))
		for _, j := range g.joints {
			for _, e := range j.ends() {
				if e.localIndex = world; e.body != world {
					e.localIndex, _ = slices.BinarySearch(g.bodies, e.body)
				}
			}
		}
		g.blocks, g.tree = blocksOf(g.joints), newSpanningTree(g)
		groups = append(groups, g)
	}
	return groups
}

func (j *joint) ends() [2]*end { return [2]*end{&j.a, &j.b} }

// jointsByBody returns the joints at each dynamic body.
func jointsByBody(joints []*joint) map[int][]*joint {
	at := map[int][]*joint{}
	for _, j := range joints {
		for _, e := range j.ends() {
			if e.dynamic {
				at[e.body] = append(at[e.body], j)
			}
		}
	}
	return at
}
