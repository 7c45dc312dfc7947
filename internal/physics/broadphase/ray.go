package broadphase

import "github.com/lsd/lsd/pkg/geom"

// rayMargin inflates every AABB by more than the rounding error of the slab test, in
// metres, so that a ray's hits do not depend on the tree's topology.
const rayMargin = 1e-4

// CastBox moves an AABB with half extents along a ray, and calls hit for each item whose AABB it
// enters within a distance, in no fixed order. hit returns the new maximum distance. The direction
// has unit length. With half extents of zero, this is a ray cast.
func (t *Tree) CastBox(origin, half, direction geom.Vec3, distance float64, hit func(item int32) float64) {
	r := ray{
		origin: [3]float64{origin.X, origin.Y, origin.Z}, direction: [3]float64{direction.X, direction.Y, direction.Z},
		margin: [3]float64{half.X + rayMargin, half.Y + rayMargin, half.Z + rayMargin}, distance: distance,
	}
	if len(t.levels) > 0 {
		t.descend(&r, len(t.levels)-1, 0, hit)
	}
}

type ray struct {
	origin, direction [3]float64
	margin            [3]float64 // by which it inflates an AABB
	distance          float64
}

func (t *Tree) descend(r *ray, height, i int, hit func(item int32) float64) {
	t.visits++
	for lane := range branching {
		switch b := t.levels[height].nodes[i].get(lane); {
		case b.isEmpty() || !r.enters(&b):
		case height == 0:
			r.distance = hit(t.items[branching*i+lane])
		default:
			t.descend(r, height-1, branching*i+lane, hit)
		}
	}
}

// enters is the slab test.
func (r *ray) enters(b *AABB) bool {
	in, out := 0.0, r.distance
	for axis, d := range r.direction {
		lo, hi := float64(b.Min[axis])-r.origin[axis]-r.margin[axis], float64(b.Max[axis])-r.origin[axis]+r.margin[axis]
		switch {
		case d > 0:
			in, out = max(in, lo/d), min(out, hi/d)
		case d < 0:
			in, out = max(in, hi/d), min(out, lo/d)
		case lo > 0 || hi < 0:
			return false
		}
	}
	return in <= out
}
