package physics

import (
	"math"

	"github.com/lsd/lsd/internal/physics/broadphase"
	"github.com/lsd/lsd/internal/physics/simd"
	"github.com/lsd/lsd/pkg/geom"
)

// guard is the last defence against tunnelling. Contacts are foreseen from the
// speeds that a tick starts with, so none holds back a body that was struck in it.
type guard struct {
	search broadphase.Query
	found  []int32
	_      [64]byte
}

// limit shortens a body's move so that the middle of none of its colliders
// enters a static one, or a kinematic one at rest.
// It stops with a shallow overlap, for the next tick's contact to deal with.
func (g *guard) limit(w *world, b *body, moved geom.Vec3) geom.Vec3 {
	share, square := 1.0, moved.LenSq()
	for _, i := range b.colliders {
		c := &w.colliders[i]
		core := float64(c.inner / 2)
		if !(square > core*core) || !c.present || c.sensor {
			continue
		}
		length, end := math.Sqrt(square), c.middle.Add(moved)
		direction, box := moved.Scale(1/length), broadphase.NewAABB(c.middle.Min(end), c.middle.Max(end))
		g.found = g.search.Overlapping(w.fixed, &box, g.found[:0])
		if len(w.kinematics) > 0 {
			g.found = g.search.Overlapping(w.moving, &box, g.found)
		}
		for _, j := range w.overlapping(g.found, &box) {
			wall := &w.colliders[j]
			if other := &w.bodies[wall.body]; other.kind == dynamic || other.slot != simd.FixedBody {
				continue
			}
			if !wall.present || wall.sensor || c.layer&wall.mask == 0 || wall.layer&c.mask == 0 || w.joints.tie(c.body, wall.body) {
				continue
			}
			hit, ok := wall.shape.Ray(&wall.pose, c.middle, direction, length)
			if facing := -hit.Normal.Dot(direction); ok && hit.Distance > 0 && facing > 0 {
				share = min(share, max(hit.Distance-core/facing, 0)/length)
			}
		}
	}
	return moved.Scale(share)
}
