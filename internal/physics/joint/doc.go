// Package joint constrains pairs of rigid bodies: fixed, ball, hinge, slider and
// distance joints, with limits, springs and motors.
//
// Joints that share a dynamic body form a [Group], and each group has one of two
// solvers (method.go). The direct solver solves all its equations together by a sparse
// Cholesky factorisation, so a joint does not stretch under a heavy load. The cost of a
// chain or a tree is still linear in its length. The [IterativeSolver] takes the joints
// of nets and ragdolls one by one, eight lanes wide. Version 1 has only the first; port.go
// has all that differs between the versions.
//
// A joint's position is that of body a relative to body b:
//
//   - a hinge's angle, which keeps counting past a full turn
//   - a slider's translation
//   - a distance joint's length
//   - the angle by which a ball joint's axis has swung
//
// # The direct solver
//
// constraint.go computes the Jacobian rows, and equations.go gives each its equation.
// A joint's limits, spring and motor together are one piecewise linear curve
// (impulsecurve.go). An active-set method finds the segment that each curve is on
// (activeset.go), and solves a linear system for each candidate (cholesky.go).
// These files add to it, for the groups that need them:
//
//	reweighting.go  takes the active set's place in a large group
//	articulated.go  takes the factorisation's place in a tree of hinges and sliders, with articulated_solve.go
//	hinge.go        skips the zeros in a hinge's rows
//	hub.go          keeps a body with many joints cheap
//	friction.go     puts a step in a curve
//	ball.go         gives a ball joint three curves
//	motor.go        measures a motor's force, and moves its armature
//	mimic.go        ties two joints' positions together
//	extras.go       keeps the fields for those, and for switching a joint off
//	breaking.go     breaks overloaded joints
//	curvature.go    follows the arcs on which the anchors move
//	response.go     lets heavily loaded contacts be solved with the joints
//
// # The iterative solver
//
// colouring.go orders a group's joints, batch.go puts them in lanes, and iterative.go
// runs the kernels of package simd on them. Its methods take all awake groups at once.
//
// # Changes during play
//
// command.go sets a joint's position, ends.go gives it new ends, and settings.go new gains. A
// teleport is in teleport.go, and a prefab's spawn in spawn.go and spawn_pose.go.
//
// # A tick
//
// For a direct group the physics system calls, in this order:
//
//	g.Begin(t, changed)           // each group of either kind; then wake it if it MustWake
//	g.Prepare(bodies, h)          // each group that is awake, from here on
//	for each substep:
//		integrate velocities
//		g.WarmStart(bodies)
//		g.Push(bodies)
//		solve the contacts
//		g.Push(bodies)
//		integrate positions
//		g.Relax(bodies)
//		g.EndSubstep(bodies)
//		relax the contacts
//	g.Finish(bodies)
//	g.End(t)
//
// The joints must be solved last before positions are integrated. Otherwise a contact
// pulls a light body out of its joint, correcting that error presses the body harder
// into the contact, and a heavy cart shakes on its wheels.
//
// Begin and End must not run in parallel with anything. Groups share nothing, so each
// other call may run for all groups in parallel. bodies[i] is the body g.Bodies()[i]:
// fill it before each call, and after each call in a substep copy the velocities
// of the dynamic ones back. The dynamic bodies that a group holds sleep and wake
// together, and must also wake when one of its other bodies moves.
//
// All state that outlasts a tick is in fields: those whose names start with joint, and set_joints,
// moved_joints and spawn_pose.
package joint
