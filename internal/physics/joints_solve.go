package physics

import (
	"github.com/lsd/lsd/internal/physics/joint"
	"github.com/lsd/lsd/internal/physics/simd"
	"github.com/lsd/lsd/internal/physics/solver"
	"github.com/lsd/lsd/pkg/geom"
)

// This file has what the [jointSolver] does within the substeps. joints_stage.go has what it does before and after them.

// Run implements [solver.Joints].
func (j *jointSolver) Run(workers solver.Workers, pass simd.Pass) {
	j.runDirect(workers, pass)
	j.iterativeSolver.Run(workers, pass, j.repeated)
}

// Connects implements [solver.Joints].
func (j *jointSolver) Connects(body int32) bool { return j.groupAt(body) != nil }

// IsDirect implements [solver.Joints].
func (j *jointSolver) IsDirect(body int32) bool { return j.directGroupOf(body) != nil }

// SolveAround implements [solver.Joints].
func (j *jointSolver) SolveAround(body int32) {
	if g := j.directGroupOf(body); g != nil {
		j.readVelocities(g)
		g.joints.Push(g.bodies)
		j.writeVelocities(g)
	}
}

// BreakAround implements [solver.Joints].
func (j *jointSolver) BreakAround(body int32) bool {
	g := j.directGroupOf(body)
	if g == nil {
		return false
	}
	j.readVelocities(g)
	anyBroke := g.joints.BreakOverloaded(g.bodies)
	j.writeVelocities(g)
	return anyBroke
}

// AppendAround implements [solver.Joints].
func (j *jointSolver) AppendAround(list []int32, body int32) []int32 {
	g := j.directGroupOf(body)
	if g == nil {
		return append(list, body)
	}
	for _, i := range g.heldBodies {
		if b := &j.bodies.all[i]; j.bodies.isAwake(b) {
			list = append(list, b.solverIndex)
		}
	}
	return list
}

// groupAt returns the group of the body with an index in the contact solver, if that is awake and has one.
func (j *jointSolver) groupAt(body int32) *groupState {
	awake := j.sleepers.active.awake
	if body < simd.FirstBody || int(body-simd.FirstBody) >= len(awake) {
		return nil
	}
	if i := awake[body-simd.FirstBody]; j.held[i] {
		return j.groupOf[i]
	}
	return nil
}

func (j *jointSolver) directGroupOf(body int32) *groupState {
	if g := j.groupAt(body); g != nil && !g.joints.IsIterative() {
		return g
	}
	return nil
}

func (j *jointSolver) runDirect(workers solver.Workers, pass simd.Pass) {
	j.repeated = j.pass == simd.Push && pass == simd.Push
	j.pass = pass
	workers.Parallel(len(j.jobStarts)-1, j.job)
}

func (j *jointSolver) runJob(job int) {
	for _, g := range j.direct[j.jobStarts[job]:j.jobStarts[job+1]] {
		if j.repeated && g.joints.SolvesInOnePass() && !j.isDisturbed(g) {
			continue
		}
		j.readBodies(g)
		switch j.pass {
		case simd.Prepare:
			g.joints.Prepare(g.bodies, j.substep)
		case simd.Store:
			g.joints.Finish(g.bodies)
		case simd.Warm:
			j.precess(g, j.substep)
			g.joints.WarmStart(g.bodies)
			j.writeVelocities(g)
		case simd.Relax:
			g.joints.Relax(g.bodies)
			if !g.mechanism.keepsSubstepOpen {
				g.joints.EndSubstep(g.bodies)
			}
			j.writeVelocities(g)
		default:
			g.joints.Push(g.bodies)
			j.writeVelocities(g)
		}
	}
}

// isDisturbed reports whether a contact has changed the velocities that the group's last pass left.
func (j *jointSolver) isDisturbed(g *groupState) bool {
	for k, at := range g.solverIndices {
		left, now := &g.bodies[k], &j.solver.Bodies[at]
		if now.Velocity != simd.Narrow(left.Velocity, 0) || now.Spin != simd.Narrow(left.Spin, 0) {
			return true
		}
	}
	return false
}

// readBodies copies a group's bodies from the contact solver, as far as they may have changed since the last pass.
func (j *jointSolver) readBodies(g *groupState) {
	switch j.pass {
	case simd.Prepare:
		for k, i := range g.joints.Bodies() {
			j.setInitialBody(&g.bodies[k], i)
		}
	case simd.Relax: // the bodies have just been moved
		for k, at := range g.solverIndices {
			from, to := &j.solver.Bodies[at], &g.bodies[k]
			to.Moved, to.Turned = from.Moved.Vec(), geom.Identity().Integrate(from.Turned.Vec(), 1)
			if len(j.solver.Spinners) > 0 && j.bodies.all[g.joints.Bodies()[k]].isSpinner() { // its inertia has turned with it
				to.InvInertia = j.solver.InverseInertia(at)
			}
		}
	default:
	}
	j.readVelocities(g)
}

// readVelocities copies only the velocities of a group's bodies from the contact solver.
func (j *jointSolver) readVelocities(g *groupState) {
	solved, bodies := j.solver.Bodies, g.bodies[:len(g.solverIndices)]
	for k, at := range g.solverIndices {
		from, to := &solved[at], &bodies[k]
		to.Velocity, to.Spin = from.Velocity.Vec(), from.Spin.Vec()
	}
}

// writeVelocities copies the velocities of a group's dynamic bodies back to the contact solver.
func (j *jointSolver) writeVelocities(g *groupState) {
	solved, bodies := j.solver.Bodies, g.bodies[:len(g.solverIndices)]
	for k, at := range g.solverIndices {
		if from := &bodies[k]; from.InvMass > 0 {
			to := &solved[at]
			to.Velocity, to.Spin = simd.Narrow(from.Velocity, 0), simd.Narrow(from.Spin, 0)
		}
	}
}

// setInitialBody sets start to the i-th body's pose and mass at the start of the tick.
func (j *jointSolver) setInitialBody(start *joint.Body, i int) {
	b := &j.bodies.all[i]
	*start = joint.Body{}
	start.Center, start.Rotation, start.Turned = b.centre, j.view.Rotations()[b.row], geom.Identity()
	switch {
	case j.bodies.isAwake(b):
		start.InvMass, start.InvInertia = b.inverseMass, j.inverseInertia[i]
	case b.solverIndex != simd.FixedBody: // a moving kinematic body's row already has the pose of the tick's end
		start.Rotation = start.Rotation.Integrate(b.turn, -1)
	case !b.present:
		pose := poseOf(j.view, b.row)
		start.Center = b.centreAt(&pose)
	}
}

// locate tells the iterative solver where a body is at the start of the tick.
func (j *jointSolver) locate(i int, to *joint.Location) {
	b := &j.bodies.all[i]
	to.SolverIndex = b.solverIndex
	if b.kind == dynamic {
		to.Center, to.Rotation = b.centre, j.view.Rotations()[b.row]
		return
	}
	var start joint.Body
	j.setInitialBody(&start, i)
	to.Center, to.Rotation = start.Center, start.Rotation
}
