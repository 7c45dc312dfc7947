package raster

import (
	"math"
	"slices"

	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/render/stream"
)

// lens takes the world to view space, and that to a picture plane: x/z and y/z for a
// camera, x and y for the sun. What is compared at a sample is closeness, which is
// positive and linear over that plane: 1/z for a camera, far − z for the sun.
type projection struct {
	origin, right, down, forward geom.Vec3
	near                         float64
	orthographic                 bool
	far                          float64
}

func (l *projection) toView(v geom.Vec3) geom.Vec3 {
	return geom.Vec3{X: v.Dot(l.right), Y: v.Dot(l.down), Z: v.Dot(l.forward)}
}

// rect is a part of the picture plane.
type rect struct{ left, top, right, bottom float64 }

func (r *rect) overlaps(s *rect) bool {
	return r.left <= s.right && s.left <= r.right && r.top <= s.bottom && s.top <= r.bottom
}

// cover returns a rectangle round the part of a box of view space that is past the near plane.
func (l *projection) projectAABB(center, half geom.Vec3) rect {
	lo, hi := center.Sub(half), center.Add(half)
	if l.orthographic {
		return rect{lo.X, lo.Y, hi.X, hi.Y}
	}
	most, least := 1/max(lo.Z, l.near), 1/max(hi.Z, l.near)
	return rect{min(lo.X*most, lo.X*least), min(lo.Y*most, lo.Y*least), max(hi.X*most, hi.X*least), max(hi.Y*most, hi.Y*least)}
}

// item is an instance as one lens sees it.
type item struct {
	rect
	*stream.Instance
	x, y, z, center geom.Vec3 // the mesh's axes and centre in view space
	minZ            float64   // no part has a smaller z
	bias            float64   // on its closeness
	closestDepth    float64   // no part is closer
	row             int32
	mirrored        bool
}

func (it *item) toView(p geom.Vec3) geom.Vec3 {
	return geom.Vec3{
		X: it.center.X + it.x.X*p.X + it.y.X*p.Y + it.z.X*p.Z,
		Y: it.center.Y + it.x.Y*p.X + it.y.Y*p.Y + it.z.Y*p.Z,
		Z: it.center.Z + it.x.Z*p.X + it.y.Z*p.Y + it.z.Z*p.Z,
	}
}

// reach returns how far along each axis of view space a unit sphere of the mesh goes.
func (it *item) sphereExtents() geom.Vec3 {
	sum := it.x.Mul(it.x).Add(it.y.Mul(it.y)).Add(it.z.Mul(it.z))
	return geom.Vec3{X: math.Sqrt(sum.X), Y: math.Sqrt(sum.Y), Z: math.Sqrt(sum.Z)}
}

func (it *item) opacity() float32 { return it.Material.Color.A }

// sizeBias lets the smaller of two coplanar surfaces win, as a rug does on a floor,
// where rounding would mix them. It is a few steps of a key for each halving of size.
const coplanarBias = 4e-7

// set reports false if no part of the instance is past the near plane.
func (it *item) set(l *projection, in *stream.Instance, row int) bool {
	m := &in.Transform
	it.Instance, it.row, it.bias = in, int32(row), 1
	it.x, it.y, it.z, it.center = l.toView(m.Column(0)), l.toView(m.Column(1)), l.toView(m.Column(2)), l.toView(in.Bounds.Center.Sub(l.origin))
	it.mirrored = m.Column(0).Cross(m.Column(1)).Dot(m.Column(2)) < 0
	x, y, z := it.x.Scale(in.Shape.Half.X), it.y.Scale(in.Shape.Half.Y), it.z.Scale(in.Shape.Half.Z)
	half := abs(x).Add(abs(y)).Add(abs(z)).Min(it.sphereExtents().Scale(in.Shape.Radius))
	it.rect, it.minZ = l.projectAABB(it.center, half), it.center.Z-half.Z
	if l.orthographic {
		it.closestDepth = l.far - it.minZ
		return true
	}
	const one, octave = 1023 << 52, 1 << 52 // a float's bits rise much as its logarithm does
	it.bias = 1 - coplanarBias*float64(int64(math.Float64bits(in.Bounds.Radius))-one)/octave
	it.minZ = max(it.minZ, l.near)
	it.closestDepth = it.bias / it.minZ
	return it.center.Z+half.Z >= l.near
}

func abs(v geom.Vec3) geom.Vec3 {
	return geom.Vec3{X: math.Abs(v.X), Y: math.Abs(v.Y), Z: math.Abs(v.Z)}
}

// view is the instances of a shot through one lens.
type view struct {
	projection
	items    []item   // by row
	sortKeys []uint64 // scratch for sorting
	order    []int32  // the items that may be seen, closest first
}

// farthest is beyond any scene that float64 can place to a useful precision. What lies
// past it is not drawn, which keeps every product of a few coordinates finite.
const drawDistance = 1e30

// drawn returns a row's instance, or nil if there is nothing to see.
func (r *Rasteriser) drawable(row int) *stream.Instance {
	if slot := r.shot.Slots[row]; slot >= 0 {
		in := &r.instances[slot]
		if in.Visible && in.Material.Color.A > 0 && in.Bounds.Center.Sub(r.shot.Eye.Position).LenSq()+in.Bounds.Radius*in.Bounds.Radius < drawDistance*drawDistance {
			return in
		}
	}
	return nil
}

// place finds the items that reach into a part of the picture plane.
func (r *Rasteriser) cullAndSort(v *view, within rect) {
	const (
		batch = 512
		left  = math.MaxUint64
	)
	rows := len(r.shot.Slots)
	v.items, v.sortKeys = resized(v.items, rows), resized(v.sortKeys, rows)
	r.pool.Run((rows+batch-1)/batch, func(job int) {
		for row := job * batch; row < min((job+1)*batch, rows); row++ {
			it, in := &v.items[row], r.drawable(row)
			if v.sortKeys[row] = left; in == nil {
				continue
			}
			if seen := it.set(&v.projection, in, row) && it.overlaps(&within); seen || r.shot.NoCulling {
				// Rounded up to the bits that are sorted by, closest falls strictly in the order drawn.
				rounded := math.Float64bits(it.closestDepth)>>rowBits + 2
				it.closestDepth = math.Float64frombits(rounded << rowBits)
				v.sortKeys[row] = ^rounded<<rowBits | uint64(row)
			}
		}
	})
	v.sortKeys = slices.DeleteFunc(v.sortKeys, func(rank uint64) bool { return rank == left })
	slices.Sort(v.sortKeys)
	v.order = v.order[:0]
	for _, rank := range v.sortKeys {
		v.order = append(v.order, int32(rank&(1<<rowBits-1)))
	}
}

// rowBits hold any row of a scene.
const rowBits = 27
