// Package joint constrains pairs of rigid bodies: fixed, ball, hinge, slider and
// distance joints, with limits, springs and motors.
//
// Joints that share a dynamic body form a [Group], whose equations are solved
// together by a sparse Cholesky factorisation. So a joint does not stretch under a
// heavy load, as it does with an iterative solver that takes joints one by one. The
// cost of a chain or a tree is still linear in its length.
//
// A joint's position is that of body a relative to body b:
//
//   - a hinge's angle, which keeps counting past a full turn, and is 0 as authored
//   - a slider's translation, which is 0 as authored
//   - a distance joint's length
//   - the angle by which a ball joint's axis has swung
//
// # The solver
//
// joint.go computes the Jacobian rows, and equations.go gives each its equation.
// A joint's limits, spring and motor together are one piecewise linear curve
// (impulsecurve.go). An active-set method finds the segment that each curve is on
// (activeset.go), and solves a linear system for each candidate (cholesky.go).
//
// # A tick
//
// The physics system calls, in this order:
//
//	set.Begin(t)                  // then wake each group that MustWake
//	g.Prepare(bodies, h)          // each group that is awake, from here on
//	for each substep:
//		integrate velocities
//		g.WarmStart(bodies)
//		g.Solve(bodies, true)
//		solve the contacts
//		g.Solve(bodies, true)
//		integrate positions
//		g.Solve(bodies, false)
//		relax the contacts
//	g.Finish(bodies)
//	set.End(t)
//
// The joints must be solved last before positions are integrated. Otherwise a contact
// pulls a light body out of its joint, correcting that error presses the body harder
// into the contact, and a heavy cart shakes on its wheels.
//
// Begin and End must not run in parallel with anything. Groups share nothing, so each
// other call may run for all groups in parallel. bodies[i] is the body g.Bodies()[i]:
// fill it before each call, and after WarmStart and Solve copy the velocities
// of the dynamic ones back. A group's dynamic bodies sleep and wake together,
// and must also wake when one of its other bodies moves.
//
// All state that outlasts a tick is in the fields joints and joint_memory.
package joint
