package broadphase

import "github.com/lsd/lsd/pkg/geom"

// graze widens every box by more than the rounding of a ray's crossings, in
// metres, so that no search misses a hit that a search of another tree finds.
const rayMargin = 1e-4

// Along calls meet for each item whose box the ray enters within a distance,
// in no fixed order. meet returns the distance to go on with. The direction has unit length.
func (t *Tree) CastRay(origin, direction geom.Vec3, distance float64, meet func(item int32) float64) {
	r := ray{[3]float64{origin.X, origin.Y, origin.Z}, [3]float64{direction.X, direction.Y, direction.Z}, distance}
	if len(t.levels) > 0 {
		t.descend(&r, len(t.levels)-1, 0, meet)
	}
}

type ray struct {
	origin, direction [3]float64
	distance          float64
}

func (t *Tree) descend(r *ray, height, i int, meet func(item int32) float64) {
	t.visits++
	for lane := range branching {
		switch b := t.levels[height].nodes[i].get(lane); {
		case b.isEmpty() || !r.enters(&b):
		case height == 0:
			r.distance = meet(t.items[branching*i+lane])
		default:
			t.descend(r, height-1, branching*i+lane, meet)
		}
	}
}

func (r *ray) enters(b *AABB) bool {
	in, out := 0.0, r.distance
	for axis, d := range r.direction {
		lo, hi := float64(b.Min[axis])-r.origin[axis]-rayMargin, float64(b.Max[axis])-r.origin[axis]+rayMargin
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
