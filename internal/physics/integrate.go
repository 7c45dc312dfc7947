package physics

import (
	"math"

	"github.com/lsd/lsd/internal/physics/inertia"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
)

// To fall asleep, all of a body must stay below the speed, and then be below the acceleration.
const (
	restSpeed        = 0.05 // m/s
	restAcceleration = 0.04 // m/s²; it keeps a slow swing awake at its turning points
)

// integrating is the columns that are being written.
type integrating struct {
	positions, velocities, spins []geom.Vec3
	rotations                    []geom.Quat
	rests                        []rest
	guards                       []guard // for each job
	integrateJob                 func(int)
}

// integrate moves the awake bodies to where the tick leaves them.
func (w *world) integrate(t *runtime.Tick) {
	w.positions, w.rotations = w.position.Scatter(t, w.awakeRows), w.rotation.Scatter(t, w.awakeRows)
	w.velocities, w.spins = w.velocity.Scatter(t, w.awakeRows), w.spin.Scatter(t, w.awakeRows)
	if w.sleeps {
		w.rests = w.rest.Scatter(t, w.awakeRows)
	}
	w.guards = extended(w.guards, chunks(len(w.awake), bodiesPerJob))
	t.Parallel(len(w.guards), w.integrateJob)
	w.positions, w.rotations, w.velocities, w.spins, w.rests = nil, nil, nil, nil, nil
}

func (w *world) integrateSome(job int) {
	var zero geom.Vec3
	for _, i := range chunk(w.awake, job, bodiesPerJob) {
		b := &w.bodies[i]
		before, velocity, spin := w.rotations[b.row], w.velocities[b.row], w.spins[b.row]
		var rotation geom.Quat
		moved := b.travel
		if solved := &w.solver.Bodies[b.slot]; w.pushed[b.slot] {
			velocity, spin, moved = flushed(solved.Velocity.Vec()), flushed(solved.Spin.Vec()), flushed(solved.Moved.Vec())
			rotation = before.Integrate(flushed(solved.Turned.Vec()), 1)
		} else {
			// Nothing touched it, so its flight is known in closed form, in float64.
			velocity = velocity.Scale(b.drag.keep).AddScaled(b.gravity, b.drag.coast).Add(zero)
			rotation, spin = b.coast(before, spin)
		}
		if b.mayRest {
			// An overlap is undone with no velocity, so the distance counts too.
			speed := max(velocity.Len()+float64(spin.Len()*b.reach), moved.Len()/w.dt)
			if r := &w.rests[b.row]; speed >= restSpeed || !w.pushed[b.slot] && b.gravity != zero {
				r.Still = 0
			} else if r.Still >= w.restTicks-1 && !w.isBalanced(b, velocity, spin) {
				r.Still = w.restTicks - 1
			} else if r.Still < math.MaxInt32 {
				r.Still++
			}
		}
		moved = w.guards[job].limit(w, b, moved)
		if b.offCentre {
			moved = moved.Add(before.Rotate(b.localCentre).Sub(rotation.Rotate(b.localCentre)))
		}
		w.positions[b.row], w.rotations[b.row] = w.positions[b.row].Add(moved), rotation
		w.velocities[b.row], w.spins[b.row] = velocity, spin
	}
}

// isBalanced reports whether the forces on a body balance, given the motion that it ends the tick with.
func (w *world) isBalanced(b *body, velocity, spin geom.Vec3) bool {
	limit := restAcceleration
	if b.gravity != (geom.Vec3{}) {
		limit = lesser(limit, b.gravity.Len()/2) // a slack joint counts as pushing
	}
	change := velocity.Sub(w.velocities[b.row]).Len() + float64(spin.Sub(w.spins[b.row]).Len()*b.reach)
	return change < limit*w.dt
}

// coast returns the rotation and spin of a body that nothing has touched for a
// tick. Damping slows the tumble and leaves its path alone, as if less time had passed.
func (b *build) coast(rotation geom.Quat, spin geom.Vec3) (geom.Quat, geom.Vec3) {
	if b.tumbles {
		rotation, spin = inertia.Tumble(&b.tensor, &b.inverse, rotation, spin, b.spinDrag.coast)
	} else {
		rotation = rotation.Integrate(spin, b.spinDrag.coast)
	}
	return rotation, flushed(spin.Scale(b.spinDrag.keep))
}

// flushed returns v with 0 for each part that is next to nothing. Such parts
// would otherwise decay into the subnormal numbers, which some processors are slow with.
func flushed(v geom.Vec3) geom.Vec3 {
	flush := func(x float64) float64 {
		if math.Abs(x) < 1e-15 {
			return 0
		}
		return x
	}
	return geom.Vec3{X: flush(v.X), Y: flush(v.Y), Z: flush(v.Z)}
}
