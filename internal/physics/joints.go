package physics

import (
	"slices"

	"github.com/lsd/lsd/internal/physics/joint"
	"github.com/lsd/lsd/internal/physics/simd"
	"github.com/lsd/lsd/internal/physics/solver"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// jointedPerJob is how many jointed bodies are worth a job.
const jointedPerJob = 16

// joints plays the groups of package joint on the solver's bodies.
type joints struct {
	w       *world
	set     *joint.Set
	groups  []group
	jointed []bool // for each body

	active []*group
	starts []int // of each job in active, and then the end
	pass   simd.Pass
	job    func(int)
}

type group struct {
	*joint.Group
	bodies []joint.Body
	stays  bool // it may not sleep in this tick
}

func (w *world) loadJoints(l *runtime.Loader, port scene.TablePort[joint.Row]) {
	j := &w.joints
	j.w, j.job, j.jointed = w, j.runSome, make([]bool, len(w.bodies))
	j.set = joint.Load(l, port, j)
	for _, g := range j.set.Groups() {
		j.groups = append(j.groups, group{Group: g, bodies: make([]joint.Body, len(g.Bodies()))})
		for _, i := range g.Bodies() {
			j.jointed[i] = true
		}
	}
}

// Index implements [joint.Bodies].
func (j *joints) Index(object scene.Row) (int, bool) {
	return int(j.w.bodyAt[object]), j.w.bodyAt[object] != none
}

// Dynamic implements [joint.Bodies].
func (j *joints) Dynamic(i int) bool { return j.w.bodies[i].kind == dynamic }

// Here implements [joint.Bodies].
func (j *joints) Here(v *runtime.View, object scene.Row) bool {
	return j.w.isHere(v, object) && j.w.isHere(v, j.w.bodies[j.w.bodyAt[object]].row)
}

// Authored implements [joint.Bodies].
func (j *joints) Authored(i int) (geom.Pose, geom.Vec3) {
	b := &j.w.bodies[i]
	pose := j.w.authoredIn(scene.NoRow, b.row)
	return pose, b.centreAt(&pose)
}

// tie reports whether a joint stops two bodies colliding.
func (j *joints) tie(a, b int32) bool {
	return j.jointed[a] && j.jointed[b] && j.set.Jointed(int(a), int(b))
}

// begin wakes all of each group that has work to do, or of which a body is awake or has stirred.
func (j *joints) begin(t *runtime.Tick) {
	j.set.Begin(t)
	w := j.w
	for k := range j.groups {
		g := &j.groups[k]
		var awake bool
		g.stays = g.Restless()
		for _, i := range g.Bodies() {
			awake, g.stays = awake || w.isAwake(&w.bodies[i]), g.stays || w.bodies[i].stirred
		}
		for _, i := range g.Bodies() {
			if b := &w.bodies[i]; g.stays && b.kind == dynamic || awake && w.isAsleep(b) {
				w.rouse(t, b)
			}
		}
	}
}

// prepare starts the tick of the groups that are awake, and returns nil if none is.
func (j *joints) prepare(t *runtime.Tick) solver.Joints {
	j.active, j.starts = j.active[:0], j.starts[:0]
	load := jointedPerJob
	for k := range j.groups {
		g := &j.groups[k]
		for _, i := range g.Bodies() {
			if !j.w.isAwake(&j.w.bodies[i]) {
				continue
			}
			if load >= jointedPerJob {
				j.starts, load = append(j.starts, len(j.active)), 0
			}
			j.active, load = append(j.active, g), load+len(g.bodies)
			break
		}
	}
	if j.starts = append(j.starts, len(j.active)); len(j.active) == 0 {
		return nil
	}
	j.Run(t, simd.Prepare)
	return j
}

// finish ends the tick of the groups that played it.
func (j *joints) finish(t *runtime.Tick) {
	j.Run(t, simd.Store)
	j.set.End(t)
}

// Run implements [solver.Joints].
func (j *joints) Run(workers solver.Workers, pass simd.Pass) {
	j.pass = pass
	workers.Parallel(len(j.starts)-1, j.job)
}

func (j *joints) runSome(job int) {
	w := j.w
	for _, g := range j.active[j.starts[job]:j.starts[job+1]] {
		for k, i := range g.Bodies() {
			b, to := &w.bodies[i], &g.bodies[k]
			from := &w.solver.Bodies[b.slot]
			switch j.pass {
			case simd.Prepare:
				*to = j.startOf(b)
			case simd.Relax:
				to.Moved, to.Turned = from.Moved.Vec(), geom.Identity().Integrate(from.Turned.Vec(), 1)
			default:
			}
			to.Velocity, to.Spin = from.Velocity.Vec(), from.Spin.Vec()
		}
		switch j.pass {
		case simd.Prepare:
			g.Prepare(g.bodies, w.dt/float64(w.view.Substeps))
			continue
		case simd.Store:
			g.Finish(g.bodies)
			continue
		case simd.Warm:
			g.WarmStart(g.bodies)
		default:
			g.Solve(g.bodies, j.pass == simd.Push)
		}
		for k, i := range g.Bodies() {
			if from := &g.bodies[k]; from.InvMass > 0 {
				to := &w.solver.Bodies[w.bodies[i].slot]
				to.Velocity, to.Spin = simd.Narrow(from.Velocity, 0), simd.Narrow(from.Spin, 0)
			}
		}
	}
}

// startOf returns a body as the tick begins, but for its velocities.
func (j *joints) startOf(b *body) joint.Body {
	start := joint.Body{Center: b.centre, Rotation: j.w.view.Rotations()[b.row], Turned: geom.Identity()}
	switch {
	case j.w.isAwake(b):
		start.InvMass, start.InvInertia = b.inverseMass, b.inverseAt(start.Rotation)
	case b.slot != simd.FixedBody: // the row of a gliding body is already where the tick ends
		start.Rotation = start.Rotation.Integrate(b.turn, -1)
	case !b.present:
		pose := poseOf(j.w.view, b.row)
		start.Center = b.centreAt(&pose)
	}
	return start
}

// markPushed notes that the jointed bodies do not fly freely.
func (j *joints) markPushed() {
	for _, g := range j.active {
		for _, i := range g.Bodies() {
			j.w.pushed[j.w.bodies[i].slot] = true
		}
	}
}

// join puts each group's bodies in one island.
func (j *joints) join(t *runtime.Tick) {
	for _, g := range j.active {
		first := int32(none)
		for _, i := range g.Bodies() {
			if b := &j.w.bodies[i]; j.w.isAwake(b) {
				if first == none {
					first = b.slot - simd.FirstBody
				}
				if j.w.islands.Union(first, b.slot-simd.FirstBody); g.stays {
					j.w.rouse(t, b)
				}
			}
		}
	}
}

// rest stops the joints of the groups that have just fallen asleep.
func (j *joints) rest(t *runtime.Tick) {
	for _, g := range j.active {
		if slices.ContainsFunc(g.Bodies(), func(i int) bool { return j.w.isAsleep(&j.w.bodies[i]) }) {
			g.Rest(t)
		}
	}
}
