package physics

import (
	"github.com/lsd/lsd/internal/physics/simd"
	"github.com/lsd/lsd/internal/physics/solver"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
)

// collidersPerJob is about how many colliders' bodies one worker predicts or integrates at a time.
const collidersPerJob = 128

// predictor is the [predictStage].
type predictor struct {
	bodies   *bodySet
	active   *activeSet
	joints   *jointSet
	trees    *aabbTrees
	solver   *solver.Solver
	rotation rotationRule

	view    *runtime.View // of the step that is running
	results []prediction  // for each job
	job     func(int)     // predictJob, bound once so that a step allocates nothing
}

// prediction is what one job has found among its bodies.
type prediction struct {
	refitted []int32 // the colliders that have new fat AABBs; a job must not write those to the tree
	spinners []int32
	_        cacheLinePad
}

func newPredictor(bodies *bodySet, active *activeSet, joints *jointSet, trees *aabbTrees, s *solver.Solver, rotation rotationRule) *predictor {
	p := &predictor{bodies: bodies, active: active, joints: joints, trees: trees, solver: s, rotation: rotation}
	p.job = p.predictJob
	return p
}

func (p *predictor) predict(t *runtime.Tick) {
	bodies, active, s := p.bodies, p.active, p.solver
	p.view = t.View
	s.ResizeBodies(len(active.awake), len(active.movingKinematics))
	p.results = resized(p.results, jobCount(len(active.awake), active.bodiesPerJob()))
	t.Parallel(len(p.results), p.job)
	active.spinners = active.spinners[:0]
	for job := range p.results {
		active.spinners = append(active.spinners, p.results[job].spinners...)
		for _, c := range p.results[job].refitted {
			p.trees.setLeaf(p.trees.moving, c)
		}
	}
	for k, i := range active.movingKinematics {
		b := &bodies.all[i]
		m := bodies.motionOf(b)
		b.solverIndex = active.solverEnd() + int32(k)
		s.Bodies[b.solverIndex] = simd.Body{Velocity: simd.Narrow(m.velocity, 0), Spin: simd.Narrow(m.spin, 0)}
		s.Masses[b.solverIndex] = simd.Mass{}
	}
	p.trees.static.Refit()
	p.trees.moving.Refit()
}

func (p *predictor) predictJob(job int) {
	bodies, s := p.bodies, p.solver
	positions, rotations, velocities, spins := p.view.Positions(), p.view.Rotations(), bodies.velocity.All(), bodies.spin.All()
	// The pose and the solver's records are set field by field: to copy a struct that was just written stalls the processor.
	var pose geom.Pose
	size, result := p.active.bodiesPerJob(), &p.results[job]
	result.refitted, result.spinners = result.refitted[:0], result.spinners[:0]
	for k, i := range jobSlice(p.active.awake, job, size) {
		b := &bodies.all[i]
		b.solverIndex = int32(simd.FirstBody + job*size + k)
		pose.Position, pose.Rotation = positions[b.row], rotations[b.row]
		velocity, spin := velocities[b.row], spins[b.row]
		b.displacement = velocity.Scale(b.linearDamping.time).AddScaled(b.gravity, b.linearDamping.halfTimeSq)
		b.turn = spin.Scale(bodies.dt)
		inverse := b.inverseInertia
		if b.anisotropic {
			start := p.rotation.forSolver(i, attitude{pose.Rotation, spin})
			spin, inverse = start.spin, b.inverseInertia.Turned(start.rotation)
		}
		if p.joints.jointed[i] {
			p.joints.inverseInertia[i] = inverse
		}
		out, mass := &s.Bodies[b.solverIndex], &s.Masses[b.solverIndex]
		out.Velocity, out.Spin, out.Moved, out.Turned = simd.Narrow(velocity, 0), simd.Narrow(spin, 0), simd.Quad{}, simd.Quad{}
		mass.Diagonal = simd.Quad{X: float32(inverse.XX), Y: float32(inverse.YY), Z: float32(inverse.ZZ), W: float32(b.inverseMass)}
		mass.Products = simd.Quad{X: float32(inverse.XY), Y: float32(inverse.XZ), Z: float32(inverse.YZ)}
		s.Forcings[b.solverIndex] = b.forcing
		bodies.place(b, &pose)
		for _, c := range b.colliders {
			if bodies.colliders[c].present && p.trees.needsRefit(c) {
				p.trees.fatten(c)
				result.refitted = append(result.refitted, c)
			}
		}
		if b.isSpinner() {
			result.spinners = append(result.spinners, i)
		}
	}
}
