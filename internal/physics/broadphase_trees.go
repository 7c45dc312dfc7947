package physics

import (
	"math"
	"slices"

	"github.com/lsd/lsd/internal/physics/broadphase"
	"github.com/lsd/lsd/internal/physics/simd"
	"github.com/lsd/lsd/pkg/geom"
)

const (
	// aabbMargin is how far a fat AABB extends beyond its collider's AABB when it is refitted, in metres.
	aabbMargin = 0.025
	// ticksAhead is for how many more ticks it extends along the collider's path, if the version predicts one.
	ticksAhead = 5
)

// aabbTrees is the spatial index of the colliders.
//
// The trees hold a fat AABB for each collider, which always contains its exact
// AABB. A collider that has hardly moved therefore costs no update. Fat AABBs
// depend on history, so every user tests the exact AABBs too. That is why they
// affect no result, and need not be a field.
type aabbTrees struct {
	bodies *bodySet

	static, moving *broadphase.Tree  // the colliders of static bodies, and all others
	fat            []broadphase.AABB // for each collider
	refitted       []int32           // the colliders whose fat AABBs have changed since markPaired
	paired         []broadphase.AABB // fat, as it was then
	built          bool              // every collider has been placed
}

func newAABBTrees(bodies *bodySet, plain bool) *aabbTrees {
	var statics, others []int32
	for i := range bodies.colliders {
		if bodies.all[bodies.colliders[i].body].kind == static {
			statics = append(statics, int32(i))
		} else {
			others = append(others, int32(i))
		}
	}
	return &aabbTrees{
		bodies:   bodies,
		static:   broadphase.NewTree(statics, plain),
		moving:   broadphase.NewTree(others, plain),
		fat:      slices.Repeat([]broadphase.AABB{broadphase.Empty()}, len(bodies.colliders)),
		paired:   make([]broadphase.AABB, len(bodies.colliders)),
		refitted: make([]int32, 0, len(bodies.colliders)),
	}
}

// reconstruct readies both trees after a load or a restore. It builds them afresh only if most
// colliders have moved. Otherwise it refits them, and they rebuild themselves once that pays.
func (a *aabbTrees) reconstruct() {
	if a.built && len(a.refitted) <= len(a.fat)/2 {
		a.static.Refit()
		a.moving.Refit()
	} else {
		a.static.Build()
		a.moving.Build()
	}
	a.built = true
	a.markPaired() // a restore makes the broad phase drop all cached pairs
}

// markPaired notes that the broad phase has found the pairs of the present fat AABBs.
func (a *aabbTrees) markPaired() {
	for _, i := range a.refitted {
		a.paired[i] = a.fat[i]
	}
	a.refitted = a.refitted[:0]
}

// place is [bodySet.place], and also updates the body's fat AABBs.
func (a *aabbTrees) place(b *body, pose *geom.Pose) {
	a.bodies.place(b, pose)
	for _, c := range b.colliders {
		a.update(c)
	}
}

// placeAtRest is like place, for a body that does not move in this tick.
func (a *aabbTrees) placeAtRest(b *body, pose *geom.Pose) {
	b.displacement, b.turn = geom.Vec3{}, geom.Vec3{}
	b.solverIndex = simd.FixedBody
	a.place(b, pose)
}

// needsRefit reports whether a collider has left its fat AABB, or has become much smaller than it.
func (a *aabbTrees) needsRefit(i int32) bool {
	c := &a.bodies.colliders[i]
	travel := math.Abs(c.path.X) + math.Abs(c.path.Y) + math.Abs(c.path.Z)
	return !a.fat[i].Fits(&c.aabb, float32(3*aabbMargin+float64(2*ticksAhead*travel)))
}

// update refits a collider's fat AABB if it needs that. Its tree must be refitted before the next query.
func (a *aabbTrees) update(i int32) {
	if !a.needsRefit(i) {
		return
	}
	tree := a.moving
	if a.bodies.all[a.bodies.colliders[i].body].kind == static {
		tree = a.static
	}
	a.fatten(i)
	a.setLeaf(tree, i)
}

// fatten gives a collider a new fat AABB. Jobs may call it for their own colliders. setLeaf must follow.
func (a *aabbTrees) fatten(i int32) {
	c := &a.bodies.colliders[i]
	a.fat[i].SetInflated(&c.aabb, aabbMargin)
	if c.present && c.path != (geom.Vec3{}) {
		a.fat[i].Extend(c.path.Scale(ticksAhead).ClampLen(ticksAhead * c.outerRadius))
	}
}

// setLeaf writes a collider's new fat AABB to its tree.
func (a *aabbTrees) setLeaf(tree *broadphase.Tree, i int32) {
	tree.Set(i, &a.fat[i])
	a.refitted = append(a.refitted, i)
}

// keepOverlapping filters the result of a tree query, in place, down to the colliders whose exact AABBs overlap box.
func (a *aabbTrees) keepOverlapping(found []int32, box *broadphase.AABB) []int32 {
	return slices.DeleteFunc(found, func(i int32) bool { return !box.Overlaps(&a.bodies.colliders[i].aabb) })
}
