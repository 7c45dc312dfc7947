// Package joint ties rigid bodies together: fixed, ball, hinge, slider and
// distance joints, with limits, springs and motors.
//
// Joints that share a dynamic body form a [Group], whose equations are solved
// together by a sparse Cholesky factorisation. So a joint does not give under a
// heavy load, as it does where joints are solved one by one, and the cost of a
// chain or a tree is still linear in its length.
//
// A joint's position is that of a relative to b: the angle of a hinge, counted
// over any number of turns, and the travel of a slider, both 0 as authored; the
// length of a distance joint; the angle by which a ball joint's axis has swung.
//
// # A tick
//
// The physics system calls, in this order:
//
//	set.Begin(t)                  // then wake each group that is Restless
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
// The joints must have the last word before positions move. Otherwise a contact
// opens a gap at a light body, closing it presses that body harder, and a heavy
// cart shakes on its wheels.
//
// Begin and End belong outside the parallel part. Groups share nothing, so each
// call may run for all of them at once. bodies[i] is the body g.Bodies()[i]:
// fill it before each call, and after WarmStart and Solve copy the velocities
// of the dynamic ones back. A group's dynamic bodies sleep and wake together,
// and must also wake when one of its other bodies moves.
//
// All that outlasts a tick is in the fields joints and joint_memory.
package joint
