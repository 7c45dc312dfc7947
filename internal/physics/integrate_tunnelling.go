package physics

import (
	"math"

	"github.com/lsd/lsd/internal/physics/broadphase"
	"github.com/lsd/lsd/internal/physics/simd"
	"github.com/lsd/lsd/pkg/geom"
)

// tunnellingGuard is the last defence against tunnelling. Speculative contacts come from
// the velocities at the start of a tick, so none holds back a body that is struck during it.
type tunnellingGuard struct {
	bodies *bodySet
	trees  *aabbTrees
	joints *jointSet
}

// guardScratch is the memory with which one job queries the trees.
type guardScratch struct {
	query broadphase.Query
	found []int32
	_     cacheLinePad
}

// clamp shortens a body's displacement, so that no centroid of its colliders enters
// a static collider, or a kinematic one at rest. It casts a ray from each centroid.
// The body stops with a shallow overlap, which the next tick's contact resolves.
func (g *tunnellingGuard) clamp(b *body, moved geom.Vec3, scratch *guardScratch) geom.Vec3 {
	bodies := g.bodies
	fraction, lengthSq := 1.0, moved.LenSq()
	for _, i := range b.colliders {
		c := &bodies.colliders[i]
		coreRadius := float64(c.innerRadius / 2)
		if !(lengthSq > coreRadius*coreRadius) || !c.present || c.sensor {
			continue
		}
		length, end := math.Sqrt(lengthSq), c.centroid.Add(moved)
		direction, box := moved.Scale(1/length), broadphase.NewAABB(c.centroid.Min(end), c.centroid.Max(end))
		scratch.found = scratch.query.Overlapping(g.trees.static, &box, scratch.found[:0])
		if len(bodies.kinematics) > 0 {
			scratch.found = scratch.query.Overlapping(g.trees.moving, &box, scratch.found)
		}
		for _, j := range g.trees.keepOverlapping(scratch.found, &box) {
			wall := &bodies.colliders[j]
			if other := &bodies.all[wall.body]; other.kind == dynamic || other.solverIndex != simd.FixedBody {
				continue
			}
			if !wall.present || wall.sensor || !c.layersMatch(wall.colliderProps) || g.joints.preventsCollision(c.body, wall.body) {
				continue
			}
			hit, ok := wall.shape.Ray(&wall.pose, c.centroid, direction, length)
			facing := -hit.Normal.Dot(direction)
			if ok && hit.Distance > 0 && facing > 0 {
				fraction = min(fraction, max(hit.Distance-coreRadius/facing, 0)/length)
			}
		}
	}
	return moved.Scale(fraction)
}
