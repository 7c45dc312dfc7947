package solver

import (
	"slices"

	"github.com/lsd/lsd/internal/physics/simd"
	"github.com/lsd/lsd/pkg/geom"
)

const (
	// stiffening is how many times stiffer a strained contact is beyond the strain depth. It is
	// finite so that redundant contacts share their load.
	stiffening = 256
	// greatestStrain is the most that a point bears, in multiples of the load that strains it. A body that is wedged
	// would otherwise store an impulse that hurls it away when it comes free.
	greatestStrain = 1024
	// clusterRounds bounds how often a pass starts again because a motor, a limit or a joint's friction has switched.
	clusterRounds = 6
	// overstep is the share of a step by which it passes the point where a joint gives way, so that the joint does.
	overstep = 1e-3

	// These are the errors, in m/s or rad/s, below which a row counts as solved. That of Relax moves nothing.
	pushTolerance, relaxTolerance = 2e-5, 1e-2
)

// cluster is some strained contacts, and the mechanisms that they touch.
//
// A pass finds the contacts' true response to each other's impulses, with the joints holding, and
// solves that small dense problem (dense.go). The response is valid only until a motor reaches its
// bound or a limit lets go. So the step stops there, and the next round has the new response.
type cluster struct {
	owner      *strainSolver
	contacts   []strainedContact
	mechanisms []Mechanism

	rows      []contactRow
	problem   denseProblem   // has an unknown for each row
	reactions []float64      // for each row, those of all mechanisms
	spans     []reactionSpan // for each mechanism
}

type strainedContact struct {
	candidate
	simd.Lane
}

// contactRow is one direction in which a contact acts. Its speed is
// linear·(vB − vA) + angular[1]·ωB − angular[0]·ωA.
type contactRow struct {
	bodies            [2]int32
	linear            geom.Vec3
	angular, response [2]geom.Vec3 // response is I⁻¹·angular
	impulse           *float64     // in the contact's lane
	inReaction        [2]bool      // the body's whole response is in its mechanism's reactions

	// Its equation is speed + bias + compliance·impulse = 0.
	bias, compliance float64
	freeResponse     float64 // its change of speed for a unit impulse, if the bodies had no joints
}

// sideSign is the sign of a row's impulse on A and on B.
var sideSign = [2]float64{-1, 1}

func (c *cluster) reset(owner *strainSolver) {
	c.owner, c.contacts, c.mechanisms = owner, c.contacts[:0], c.mechanisms[:0]
}

func (c *cluster) add(contact candidate) {
	if len(c.contacts) == maxClusterContacts {
		return
	}
	c.contacts = append(c.contacts, strainedContact{candidate: contact})
	for _, body := range [2]int32{contact.a, contact.b} {
		if m := c.mechanismOf(body); m != nil && !slices.Contains(c.mechanisms, m) {
			c.mechanisms = append(c.mechanisms, m)
		}
	}
}

func (c *cluster) mechanismOf(body int32) Mechanism {
	if k := c.owner.roles[body].mechanism; k != 0 {
		return c.owner.mechanisms[k-1]
	}
	return nil
}

// solve does one pass. The mechanisms must be solved, and are solved afterwards.
func (c *cluster) solve() {
	c.rows, c.problem.manifolds = c.rows[:0], c.problem.manifolds[:0]
	for i := range c.contacts {
		c.addRows(&c.contacts[i])
	}
	c.problem.resize(len(c.rows))
	c.problem.tolerance = pushTolerance
	if c.owner.relaxing {
		c.problem.tolerance = relaxTolerance
	}
	for range clusterRounds {
		c.measure()
		if c.problem.isSolved() {
			break
		}
		c.assemble()
		c.problem.solve()
		switched := c.step()
		if !switched {
			break
		}
	}
	for i := range c.contacts {
		contact := &c.contacts[i]
		contact.wide.WriteImpulses(contact.lane, &contact.Lane)
	}
}

// addRows reads a contact, and adds a row for each point that touches, and three for its friction.
func (c *cluster) addRows(contact *strainedContact) {
	x, s := c.owner, c.owner.solver
	contact.wide.Read(contact.lane, &contact.Lane)
	a, b, normal := &s.Bodies[contact.a], &s.Bodies[contact.b], contact.Axes[0]
	along := func(axis, offset geom.Vec3, impulse *float64, bias float64) contactRow {
		angular := [2]geom.Vec3{contact.AnchorA.Add(offset).Cross(axis), contact.AnchorB.Add(offset).Cross(axis)}
		return contactRow{linear: axis, angular: angular, impulse: impulse, bias: bias}
	}
	p := manifoldRows{first: len(c.rows), friction: contact.Friction}
	for k := range contact.Points[:contact.Count] {
		point := &contact.Points[k]
		r := along(normal, contact.Axes[1].Scale(point.U).AddScaled(contact.Axes[2], point.V), &point.Impulse, contact.SurfaceSpeed[0])
		gap := point.Separation + r.project(a.Moved, a.Turned, b.Moved, b.Turned)
		if point.Impulse == 0 && (gap > Slop || x.relaxing && gap > 0) {
			continue
		}
		c.addRow(contact, r)
		p.most[p.points] = c.setNormalEquation(&c.rows[len(c.rows)-1], gap)
		p.levers[p.points] = point.Lever
		p.points++
	}
	if p.points == 0 {
		return
	}
	for i := range 2 {
		c.addRow(contact, along(contact.Axes[1+i], geom.Vec3{}, &contact.Grip[i], contact.SurfaceSpeed[1+i]))
	}
	if contact.Count > 1 {
		c.addRow(contact, contactRow{angular: [2]geom.Vec3{normal, normal}, impulse: &contact.Grip[2]})
		p.twists = true
	}
	c.problem.manifolds = append(c.problem.manifolds, p)
}

func (c *cluster) addRow(contact *strainedContact, r contactRow) {
	r.bodies = [2]int32{contact.a, contact.b}
	for side, body := range r.bodies {
		mass := &c.owner.solver.Masses[body]
		r.response[side] = spinFrom(mass, r.angular[side])
		r.freeResponse += float64(float64(mass.Diagonal.W)*r.linear.LenSq()) + r.angular[side].Dot(r.response[side])
	}
	c.rows = append(c.rows, r)
}

// setNormalEquation lets a point close its gap, and makes it a stiff spring beyond the strain depth. Relax has no spring.
// It returns the point's greatest impulse, which is never less than the kernels alone would leave it.
func (c *cluster) setNormalEquation(r *contactRow, gap float64) (most float64) {
	x, kept := c.owner, *r.impulse
	switch {
	case gap > 0:
		r.bias += gap / x.solver.substep
	case !x.relaxing:
		r.bias += max(float64(min(gap+x.depth, 0)*x.biasRate), -maxPushSpeed)
		r.compliance, kept = x.compliance*r.freeResponse, kept*x.massScale
	}
	return max(greatestStrain*float64(x.speed)/r.freeResponse, kept)
}

func (r *contactRow) project(moveA, turnA, moveB, turnB simd.Quad) float64 {
	return r.linear.Dot(moveB.Vec().Sub(moveA.Vec())) + r.angular[1].Dot(turnB.Vec()) - r.angular[0].Dot(turnA.Vec())
}

// measure gives the problem the present impulses, and the errors of their equations.
func (c *cluster) measure() {
	for i := range c.rows {
		r := &c.rows[i]
		a, b := &c.owner.solver.Bodies[r.bodies[0]], &c.owner.solver.Bodies[r.bodies[1]]
		c.problem.impulses[i] = *r.impulse
		c.problem.errors[i] = r.project(a.Velocity, a.Spin, b.Velocity, b.Spin) + r.bias + float64(r.compliance**r.impulse)
	}
}

// step applies the problem's solution as far as it is valid, solves the mechanisms, and reports whether one has switched.
func (c *cluster) step() (switched bool) {
	for i := range c.rows {
		c.apply(&c.rows[i], c.problem.impulses[i]-*c.rows[i].impulse)
	}
	share := 1.0
	for _, m := range c.mechanisms {
		borne, solved := m.SolveOnActiveSet()
		share, switched = min(share, borne+overstep), switched || !solved
	}
	for i := range c.rows {
		r := &c.rows[i]
		excess := float64((1 - share) * (c.problem.impulses[i] - *r.impulse))
		if excess != 0 {
			c.apply(r, -excess)
		}
		*r.impulse = c.problem.impulses[i] - excess
	}
	if switched {
		for _, m := range c.mechanisms {
			m.SolveAgain()
		}
	}
	return switched
}

func (c *cluster) apply(r *contactRow, impulse float64) {
	s := c.owner.solver
	for side, i := range r.bodies {
		if s.isDynamic(i) {
			body, signed := &s.Bodies[i], sideSign[side]*impulse
			body.Velocity = simd.Narrow(body.Velocity.Vec().AddScaled(r.linear, signed*float64(s.Masses[i].Diagonal.W)), 0)
			body.Spin = simd.Narrow(body.Spin.Vec().AddScaled(r.response[side], signed), 0)
		}
	}
}
