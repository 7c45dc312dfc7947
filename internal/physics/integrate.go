package physics

import (
	"github.com/lsd/lsd/internal/physics/solver"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
)

// integrator is the [integrateStage].
type integrator struct {
	bodies   *bodySet
	active   *activeSet
	joints   *jointSet
	solver   *solver.Solver
	guard    tunnellingGuard
	timer    sleepTimer
	rotation rotationRule

	pushed  []bool         // by the solver's index, whether a contact acted on a body
	out     writableBodies // during the parallel part
	scratch []guardScratch // for each job
	job     func(int)      // integrateJob, bound once so that a step allocates nothing
}

// writableBodies is the columns that the jobs write, indexed by row.
type writableBodies struct {
	positions, velocities, spins []geom.Vec3
	rotations                    []geom.Quat
	sleep                        []sleepState
}

func newIntegrator(bodies *bodySet, active *activeSet, joints *jointSet, s *solver.Solver, guard tunnellingGuard, rotation rotationRule) *integrator {
	in := &integrator{bodies: bodies, active: active, joints: joints, solver: s, guard: guard, rotation: rotation, timer: newSleepTimer(bodies.dt)}
	in.job = in.integrateJob
	return in
}

func (in *integrator) integrate(t *runtime.Tick, manifolds *manifoldSet) {
	in.findPushed(manifolds)
	bodies, rows := in.bodies, in.active.awakeRows
	in.out.positions, in.out.rotations = bodies.position.Scatter(t, rows), bodies.rotation.Scatter(t, rows)
	in.out.velocities, in.out.spins = bodies.velocity.Scatter(t, rows), bodies.spin.Scatter(t, rows)
	if bodies.anyCanSleep {
		in.out.sleep = bodies.sleep.Scatter(t, rows)
	}
	in.scratch = resized(in.scratch, jobCount(len(in.active.awake), in.active.bodiesPerJob()))
	t.Parallel(len(in.scratch), in.job)
	in.out = writableBodies{}
}

// findPushed finds the bodies that a contact has acted on.
func (in *integrator) findPushed(manifolds *manifoldSet) {
	in.pushed = resized(in.pushed, len(in.solver.Bodies))
	pushed := in.pushed
	clear(pushed)
	for _, r := range manifolds.ranges {
		for _, edge := range in.solver.Edges[r.Lo:r.Hi] {
			if edge.Pushed {
				pushed[edge.A], pushed[edge.B] = true, true
			}
		}
	}
}

func (in *integrator) integrateJob(job int) {
	var zero geom.Vec3
	out := &in.out
	for _, i := range jobSlice(in.active.awake, job, in.active.bodiesPerJob()) {
		b := &in.bodies.all[i]
		before, velocity, spin := out.rotations[b.row], out.velocities[b.row], out.spins[b.row]
		var rotation geom.Quat
		moved := b.displacement
		constrained := in.pushed[b.solverIndex] || in.joints.held[i]
		if constrained {
			solved := &in.solver.Bodies[b.solverIndex]
			velocity, spin, moved = flushTiny(solved.Velocity.Vec()), flushTiny(solved.Spin.Vec()), flushTiny(solved.Moved.Vec())
			turned := flushTiny(solved.Turned.Vec())
			if b.anisotropic {
				end := in.rotation.constrained(i, before, turned, spin)
				rotation, spin = end.rotation, end.spin
			} else {
				rotation = before.Integrate(turned, 1)
			}
		} else {
			// Nothing touched it, so its flight is known in closed form, in float64. Adding 0 turns −0 into 0.
			velocity = velocity.Scale(b.linearDamping.decay).AddScaled(b.gravity, b.linearDamping.time).Add(zero)
			rotation, spin = in.rotateFreely(b.bodyProps, before, spin)
		}
		if b.canSleep {
			timer := &out.sleep[b.row]
			switch {
			case in.timer.isMoving(b, &velocity, &spin, &moved, constrained, constrained && in.isResting(i, b)):
				timer.Still = 0
			case in.timer.isAboutToExpire(timer) && in.timer.isAccelerating(b, velocity.Sub(out.velocities[b.row]), spin.Sub(out.spins[b.row])):
				in.timer.hold(timer)
			default:
				in.timer.advance(timer)
			}
		}
		moved = in.guard.clamp(b, moved, &in.scratch[job])
		if b.offCentre { // the row's position is that of the body's origin, which turns about the centre of mass
			moved = moved.Add(before.Rotate(b.localCentre).Sub(rotation.Rotate(b.localCentre)))
		}
		out.positions[b.row], out.rotations[b.row] = out.positions[b.row].Add(moved), rotation
		out.velocities[b.row], out.spins[b.row] = velocity, spin
	}
}

// isResting reports whether a constrained body may sleep at its greater speed. That is so if a contact acts on it,
// or if it hangs in a ragdoll or a net, whose solver leaves it trembling. A link of a mechanism that
// touches nothing must really stop, or sleep would cut a slow swing short.
func (in *integrator) isResting(i int32, b *body) bool {
	return in.pushed[b.solverIndex] || in.joints.groupOf[i].IsIterative() && b.gravity != geom.Vec3{}
}

// rotateFreely returns the rotation and spin of a body after a tick in which nothing
// touched it. Damping slows the tumble but keeps its path, as if less time had passed.
func (in *integrator) rotateFreely(p *bodyProps, rotation geom.Quat, spin geom.Vec3) (geom.Quat, geom.Vec3) {
	if p.anisotropic {
		end := in.rotation.free(p, attitude{rotation, spin}, p.angularDamping.time)
		rotation, spin = end.rotation, end.spin
	} else {
		rotation = rotation.Integrate(spin, p.angularDamping.time)
	}
	return rotation, flushTiny(spin.Scale(p.angularDamping.decay))
}
