package physics

import (
	"github.com/lsd/lsd/internal/physics/inertia"
	"github.com/lsd/lsd/internal/physics/joint"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// jointSet holds the joints of a world, and tells the other stages which bodies they connect.
type jointSet struct {
	set     *joint.Set
	jointed []bool         // for each body, whether it has a joint, active or not
	groupOf []*joint.Group // for each body that has a joint; meaningless unless it is dynamic
	held    []bool         // for each body, whether it is dynamic and its group counts it in this tick; see [jointSolver.appendHeld]

	// inverseInertia has, for each awake body with a joint, the inverse inertia that the solver uses in this tick.
	inverseInertia []inertia.Tensor
}

func loadJoints(l *runtime.Loader, port joint.Port, bodies *bodySet) *jointSet {
	j := &jointSet{set: joint.Load(l, port, jointBodies{bodies}), jointed: make([]bool, len(bodies.all)), held: make([]bool, len(bodies.all))}
	j.groupOf = make([]*joint.Group, len(bodies.all))
	if len(j.set.Groups()) > 0 {
		j.inverseInertia = make([]inertia.Tensor, len(bodies.all))
	}
	j.indexGroups()
	j.set.OnRegroup(j.indexGroups)
	return j
}

func (j *jointSet) indexGroups() {
	clear(j.jointed)
	clear(j.groupOf)
	for _, g := range j.set.Groups() {
		for _, i := range g.Bodies() {
			j.jointed[i], j.groupOf[i] = true, g
		}
	}
}

// preventsCollision reports whether a joint between two bodies keeps them from colliding.
func (j *jointSet) preventsCollision(a, b int32) bool {
	return j.jointed[a] && j.jointed[b] && j.set.Jointed(int(a), int(b))
}

// holdEither reports whether a joint acts on either of two bodies in this tick.
func (j *jointSet) holdEither(a, b int32) bool { return j.held[a] || j.held[b] }

// holdEitherDirectly reports whether a joint that is solved directly acts on either of two bodies in this tick.
func (j *jointSet) holdEitherDirectly(a, b int32) bool {
	return j.held[a] && !j.groupOf[a].IsIterative() || j.held[b] && !j.groupOf[b].IsIterative()
}

// jointBodies implements [joint.Bodies].
type jointBodies struct{ bodies *bodySet }

func (j jointBodies) Index(object scene.Row) (int, bool) {
	i := j.bodies.bodyAt[object]
	return int(i), i != none
}

func (j jointBodies) Object(i int) scene.Row { return j.bodies.all[i].row }

func (j jointBodies) Dynamic(i int) bool { return j.bodies.all[i].kind == dynamic }

func (j jointBodies) Mass(i int) float64 { return 1 / j.bodies.all[i].inverseMass }

func (j jointBodies) Slenderness(i int) float64 {
	if b := &j.bodies.all[i]; b.thin {
		return b.principal.Moments.Y / b.principal.Moments.Z
	}
	return 1
}

func (j jointBodies) Present(v *runtime.View, object scene.Row) bool {
	return j.bodies.isPresentNow(v, object) && j.bodies.isPresentNow(v, j.bodies.of(object).row)
}

func (j jointBodies) Authored(i int) (geom.Pose, geom.Vec3) {
	b := &j.bodies.all[i]
	pose := j.bodies.hierarchy.authoredPose(scene.NoRow, b.row)
	return pose, b.centreAt(&pose)
}
