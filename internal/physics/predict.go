package physics

import (
	"slices"

	"github.com/lsd/lsd/internal/physics/broadphase"
	"github.com/lsd/lsd/internal/physics/inertia"
	"github.com/lsd/lsd/internal/physics/simd"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
)

// bodiesPerJob is how many bodies one worker gathers or integrates at a time.
const bodiesPerJob = 128

type gathering struct {
	view      *runtime.View // of the step that is running
	gatherJob func(int)
}

// gather gives the solver the bodies that move in this tick, and the trees their paths.
func (w *world) gather(t *runtime.Tick) {
	w.view = t.View
	w.solver.ResizeBodies(len(w.awake), len(w.gliding))
	t.Parallel(chunks(len(w.awake), bodiesPerJob), w.gatherJob)
	for _, c := range w.movers {
		if w.cramped[c] {
			w.rehouse(c)
		}
	}
	for k, i := range w.gliding {
		b := &w.bodies[i]
		b.slot = int32(simd.FirstBody + len(w.awake) + k)
		w.solver.Bodies[b.slot] = simd.Body{Velocity: simd.Narrow(w.velocity.All()[b.row], 0), Spin: simd.Narrow(w.spin.All()[b.row], 0)}
		w.solver.Masses[b.slot] = simd.Mass{}
	}
	w.fixed.Refit()
	w.moving.Refit()
}

func (w *world) gatherSome(job int) {
	positions, rotations, velocities, spins := w.view.Positions(), w.view.Rotations(), w.velocity.All(), w.spin.All()
	s := w.solver
	var pose geom.Pose // set part by part, like the records below: a copy of what was just stored stalls
	for k, i := range chunk(w.awake, job, bodiesPerJob) {
		b := &w.bodies[i]
		b.slot = int32(simd.FirstBody + job*bodiesPerJob + k)
		pose.Position, pose.Rotation = positions[b.row], rotations[b.row]
		velocity, spin := velocities[b.row], spins[b.row]
		if b.tumbles {
			// The solver turns the body about its spin, so it is given the one
			// that the body would end the tick with in its own axes.
			turned, after := inertia.Tumble(&b.tensor, &b.inverse, pose.Rotation, spin, w.dt)
			spin = pose.Rotation.Rotate(turned.Conj().Rotate(after))
		}
		inverse := b.inverseAt(pose.Rotation)
		motion, mass := &s.Bodies[b.slot], &s.Masses[b.slot]
		motion.Velocity, motion.Spin, motion.Moved, motion.Turned = simd.Narrow(velocity, 0), simd.Narrow(spin, 0), simd.Quad{}, simd.Quad{}
		mass.Diagonal = simd.Quad{X: float32(inverse.XX), Y: float32(inverse.YY), Z: float32(inverse.ZZ), W: float32(b.inverseMass)}
		mass.Products = simd.Quad{X: float32(inverse.XY), Y: float32(inverse.XZ), Z: float32(inverse.YZ)}
		s.Forcings[b.slot] = b.forcing
		b.travel, b.turn = velocity.Scale(b.drag.coast).AddScaled(b.gravity, b.drag.fall), spin.Scale(w.dt)
		w.place(b, &pose)
		for _, c := range b.colliders {
			w.cramped[c] = w.isCramped(c)
		}
	}
}

// place puts a body and its colliders at a pose, and boxes their paths from there.
func (w *world) place(b *body, pose *geom.Pose) {
	b.centre = b.centreAt(pose)
	for _, i := range b.colliders {
		c := &w.colliders[i]
		if c.pose.Position, c.pose.Rotation = pose.Position, pose.Rotation; c.isPart {
			c.pose = c.poseIn(pose)
		}
		if c.middle = c.pose.Position; c.localMiddle != (geom.Vec3{}) {
			c.middle = c.pose.Apply(c.localMiddle)
		}
		w.enclose(b, c)
	}
}

func (w *world) enclose(b *body, c *collider) {
	if c.swing = 0; !c.present {
		c.box = broadphase.Empty()
		return
	}
	if c.lever > 0 {
		c.swing = float64(c.lever * lesser(b.turn.Len(), 1))
	}
	bounds, pad := c.shape.Bounds(c.pose), nearMargin/2+c.swing
	back := geom.Vec3{X: min(b.travel.X, 0) - pad, Y: min(b.travel.Y, 0) - pad, Z: min(b.travel.Z, 0) - pad}
	ahead := b.travel.Sub(back)
	c.box.Set(bounds.Min.Add(back), bounds.Max.Add(ahead))
}

// lodge is place, and tells the body's tree.
func (w *world) lodge(b *body, pose *geom.Pose) {
	w.place(b, pose)
	for _, c := range b.colliders {
		w.post(c)
	}
}

// park puts a body at a pose, at rest as far as the others are concerned.
func (w *world) park(b *body, pose *geom.Pose) {
	b.travel, b.turn, b.slot = geom.Vec3{}, geom.Vec3{}, simd.FixedBody
	w.lodge(b, pose)
}

// listAwake brings the lists of what is awake up to date.
func (w *world) listAwake() {
	if !w.regroup {
		return
	}
	w.regroup, w.searchAll = false, true
	slices.Sort(w.awake)
	w.awake = slices.DeleteFunc(slices.Compact(w.awake), func(i int32) bool { return !w.isAwake(&w.bodies[i]) })
	for _, c := range w.movers {
		w.sectionOf[c] = none
	}
	w.awakeRows, w.movers = w.awakeRows[:0], w.movers[:0]
	for _, i := range w.awake {
		b := &w.bodies[i]
		w.awakeRows = w.awakeRows.With(b.row)
		for _, c := range b.colliders {
			if w.colliders[c].present {
				w.movers = append(w.movers, c)
			}
		}
	}
	slices.Sort(w.movers)
	for k, c := range w.movers {
		w.sectionOf[c] = int32(k / collidersPerJob)
	}
}

// lesser is min without its care for NaNs and signed zeros, which is slow.
func lesser(a, b float64) float64 {
	if a < b {
		return a
	}
	return b
}
