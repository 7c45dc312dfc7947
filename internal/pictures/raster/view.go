package raster

import (
	"math"
	"slices"

	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/render/stream"
)

// projection maps world space to view space, and view space to the image plane. A camera is a
// perspective projection (x/z, y/z), and the sun is an orthographic one (x, y).
//
// Depth is reversed, so a larger value is closer: 1/z for a camera, and far − z for the sun.
// Both are positive, and linear across the image plane. The code calls this value closeness.
type projection struct {
	origin, right, down, forward geom.Vec3
	near                         float64
	orthographic                 bool
	far                          float64
}

// toView rotates a world-space direction into view space.
func (l *projection) toView(v geom.Vec3) geom.Vec3 {
	return geom.Vec3{X: v.Dot(l.right), Y: v.Dot(l.down), Z: v.Dot(l.forward)}
}

// rect is an axis-aligned rectangle on the image plane.
type rect struct{ left, top, right, bottom float64 }

func (r *rect) overlaps(s *rect) bool {
	return r.left <= s.right && s.left <= r.right && r.top <= s.bottom && s.top <= r.bottom
}

// projectAABB returns a bounding rectangle for the part of a view-space AABB that is beyond the near plane.
func (l *projection) projectAABB(center, half geom.Vec3) rect {
	lo, hi := center.Sub(half), center.Add(half)
	if l.orthographic {
		return rect{lo.X, lo.Y, hi.X, hi.Y}
	}
	most, least := 1/max(lo.Z, l.near), 1/max(hi.Z, l.near)
	return rect{min(lo.X*most, lo.X*least), min(lo.Y*most, lo.Y*least), max(hi.X*most, hi.X*least), max(hi.Y*most, hi.Y*least)}
}

// item is an instance transformed into one projection's view space, with its bounding rectangle.
type item struct {
	rect
	*stream.Instance
	x, y, z, center geom.Vec3 // the mesh's axes and centre in view space
	minZ            float64   // a lower bound on its z
	bias            float64   // multiplies its closeness; see coplanarBias
	closestDepth    float64   // an upper bound on its closeness
	row             int32
	mirrored        bool // its transform reverses the winding order
}

// toView transforms a vertex position of the mesh into view space.
func (it *item) toView(p geom.Vec3) geom.Vec3 {
	return geom.Vec3{
		X: it.center.X + it.x.X*p.X + it.y.X*p.Y + it.z.X*p.Z,
		Y: it.center.Y + it.x.Y*p.X + it.y.Y*p.Y + it.z.Y*p.Z,
		Z: it.center.Z + it.x.Z*p.X + it.y.Z*p.Y + it.z.Z*p.Z,
	}
}

// sphereExtents returns the half extents, in view space, of a unit sphere in mesh space.
func (it *item) sphereExtents() geom.Vec3 {
	sum := it.x.Mul(it.x).Add(it.y.Mul(it.y)).Add(it.z.Mul(it.z))
	return geom.Vec3{X: math.Sqrt(sum.X), Y: math.Sqrt(sum.Y), Z: math.Sqrt(sum.Z)}
}

func (it *item) opacity() float32 { return it.Material.Color.A }

// coplanarBias prevents z-fighting: of two coplanar surfaces the smaller object's wins, as a rug does
// on a floor. Each halving of an object's size moves it closer by a few steps of a sample's depth.
const coplanarBias = 4e-7

// set transforms an instance into view space. It reports false if all of it is clipped by the near plane.
func (it *item) set(l *projection, in *stream.Instance, row int) bool {
	m := &in.Transform
	it.Instance, it.row, it.bias = in, int32(row), 1
	it.x, it.y, it.z = l.toView(m.Column(0)), l.toView(m.Column(1)), l.toView(m.Column(2))
	it.center = l.toView(in.Bounds.Center.Sub(l.origin))
	it.mirrored = m.Column(0).Cross(m.Column(1)).Dot(m.Column(2)) < 0
	x, y, z := it.x.Scale(in.Shape.Half.X), it.y.Scale(in.Shape.Half.Y), it.z.Scale(in.Shape.Half.Z)
	half := abs(x).Add(abs(y)).Add(abs(z)).Min(it.sphereExtents().Scale(in.Shape.Radius))
	it.rect, it.minZ = l.projectAABB(it.center, half), it.center.Z-half.Z
	if l.orthographic {
		it.closestDepth = l.far - it.minZ
		return true
	}
	const one, octave = 1023 << 52, 1 << 52 // a float's bits, read as an integer, approximate its base-2 logarithm
	it.bias = 1 - coplanarBias*float64(int64(math.Float64bits(in.Bounds.Radius))-one)/octave
	it.minZ = max(it.minZ, l.near)
	it.closestDepth = it.bias / it.minZ
	return it.center.Z+half.Z >= l.near
}

func abs(v geom.Vec3) geom.Vec3 {
	return geom.Vec3{X: math.Abs(v.X), Y: math.Abs(v.Y), Z: math.Abs(v.Z)}
}

// view is the instances of a shot as one projection sees them.
type view struct {
	projection
	items    []item   // by row
	sortKeys []uint64 // scratch for sorting
	order    []int32  // the items that survive culling, front to back
}

// drawDistance, in metres, is beyond any scene that float64 can place with useful precision.
// Nothing past it is drawn, which keeps every product of a few coordinates finite.
const drawDistance = 1e30

// drawable returns a row's instance, or nil if it is missing, hidden, fully transparent or too far away.
func (r *Rasteriser) drawable(row int) *stream.Instance {
	if slot := r.shot.Slots[row]; slot >= 0 {
		in := &r.instances[slot]
		if in.Visible && in.Material.Color.A > 0 && in.Bounds.Center.Sub(r.shot.Eye.Position).LenSq()+in.Bounds.Radius*in.Bounds.Radius < drawDistance*drawDistance {
			return in
		}
	}
	return nil
}

// cullAndSort sets v.order to the items that overlap a rectangle of the image plane, front to back.
func (r *Rasteriser) cullAndSort(v *view, within rect) {
	const (
		batch  = 512
		culled = math.MaxUint64
	)
	rows := len(r.shot.Slots)
	v.items, v.sortKeys = resized(v.items, rows), resized(v.sortKeys, rows)
	r.pool.Run((rows+batch-1)/batch, func(job int) {
		for row := job * batch; row < min((job+1)*batch, rows); row++ {
			it, in := &v.items[row], r.drawable(row)
			v.sortKeys[row] = culled
			if in == nil {
				continue
			}
			beyondNear := it.set(&v.projection, in, row)
			if beyondNear && it.overlaps(&within) || r.shot.NoCulling {
				// The sort key keeps only the high bits of the depth bound. Rounding the bound itself up to those
				// bits makes it non-increasing in draw order, which [tileBuffer.occluded] relies on.
				rounded := math.Float64bits(it.closestDepth)>>rowBits + 2
				it.closestDepth = math.Float64frombits(rounded << rowBits)
				v.sortKeys[row] = ^rounded<<rowBits | uint64(row)
			}
		}
	})
	v.sortKeys = slices.DeleteFunc(v.sortKeys, func(rank uint64) bool { return rank == culled })
	slices.Sort(v.sortKeys)
	v.order = v.order[:0]
	for _, rank := range v.sortKeys {
		v.order = append(v.order, int32(rank&(1<<rowBits-1)))
	}
}

// rowBits is the number of low bits of a sort key that hold the row. It is enough for any scene.
const rowBits = 27
