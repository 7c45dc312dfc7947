package physics

import (
	"slices"

	api "github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// jumpDetector tells when a kinematic body's new pose is a jump, and not a move.
// A body that jumps has no velocity in that tick, so it flings nothing.
type jumpDetector struct {
	sources  []jumpSource
	take     *runtime.Column[int64] // each kinematic body's jumpSource.hash at the last step
	lastStep runtime.Value[int64]   // the play time of the last step, if there are kinematic bodies
}

// jumpSource is a kinematic body that is moved, or whose ancestor is moved, by systems that offer [api.Jumps].
type jumpSource struct {
	row   scene.Row
	takes []api.Take // each gives a number that changes at a jump
}

func (d *jumpDetector) declare(l *runtime.Loader, kinematics *runtime.Set[bodyRow]) {
	d.take = runtime.PerObject[int64](kinematics, "take", nil, hidden(), runtime.SolverMemory())
	d.lastStep = runtime.PerWorld[int64](l, "stepped", 0, hidden(), runtime.SolverMemory())
}

// findSources asks the systems that move each kinematic body and its ancestors for their takes.
func (d *jumpDetector) findSources(l *runtime.Loader, bodies *bodySet) {
	known := map[scene.Row][]api.Take{}
	for _, i := range bodies.kinematics {
		s := jumpSource{row: bodies.all[i].row}
		for at := s.row; at != scene.NoRow; at = bodies.hierarchy.parentAt[at] {
			if _, found := known[at]; !found {
				known[at] = takesOf(l, at)
			}
			s.takes = append(s.takes, known[at]...)
		}
		if len(s.takes) > 0 {
			d.sources = append(d.sources, s)
		}
	}
}

// takesOf returns the takes of the systems that claim an object's position or rotation.
func takesOf(l *runtime.Loader, object scene.Row) (takes []api.Take) {
	systems := []string{runtime.ClaimedBy(l, runtime.Position(), object), runtime.ClaimedBy(l, runtime.Rotation(), object)}
	for _, system := range slices.Compact(systems) {
		if jumps, ok := runtime.Capability[api.Jumps](l, system+"."+api.JumpsName); ok {
			if take := jumps(object); take != nil {
				takes = append(takes, take)
			}
		}
	}
	return takes
}

func (d *jumpDetector) start(t *runtime.Tick) {
	for _, s := range d.sources {
		*d.take.At(t, s.row) = s.hash(t.View)
	}
}

// hash combines the takes into one number, which changes when one of them does.
func (s *jumpSource) hash(v *runtime.View) (hash int64) {
	for _, take := range s.takes {
		// The shift keeps two changes in the high bits from cancelling.
		hash = (hash^hash>>32)*0x5851f42d4c957f2d + take(v)
	}
	return hash
}

// applyJumps relocates the kinematic bodies that have jumped. After a pause of physics, all of them have.
func (c *changeTracker) applyJumps(t *runtime.Tick) {
	if len(c.bodies.kinematics) == 0 {
		return
	}
	d := &c.jumps
	for i := range d.sources {
		s := &d.sources[i]
		if c.bodies.isFree(s.row) {
			continue
		}
		if hash := s.hash(t.View); hash != d.take.All()[s.row] {
			*d.take.At(t, s.row) = hash
			c.jump(t, c.bodies.bodyAt[s.row])
		}
	}
	if d.lastStep.Read() != t.From {
		for _, i := range c.bodies.kinematics {
			c.jump(t, i)
		}
	}
	*d.lastStep.Write(t) = t.Play
}

// jump puts a kinematic body at its row's pose at once, with no velocity.
func (c *changeTracker) jump(t *runtime.Tick, i int32) {
	b := &c.bodies.all[i]
	to := poseOf(t.View, b.row)
	if b.present && to != c.bodies.settled.All()[b.row] {
		c.relocate(t, i, to)
	}
}
