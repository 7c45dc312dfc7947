package collide

import (
	"iter"
	"math"

	"github.com/lsd/lsd/pkg/geom"
)

// leafSize is the greatest number of triangles in a leaf.
const leafSize = 4

// bvhNode is an AABB in a mesh's bounding volume hierarchy (BVH). Nodes are stored in depth-first
// order. A traversal descends by going to the next node, and leaves a subtree by going to skip, so
// it needs no stack.
type bvhNode struct {
	center, half vec
	skip         int32 // the first node after this one's subtree
	first, count int32 // a leaf's triangles
}

// bvhItem is a triangle while the BVH is built.
type bvhItem struct {
	center  [3]float64 // of its AABB
	corners [3]int32
}

// buildBVH builds the nodes, and the triangles in the order of the leaves.
func (m *mesh) buildBVH(items []bvhItem) {
	m.triangles = make([]triangle, 0, len(items))
	m.nodes = make([]bvhNode, 0, 3*len(items)/4) // leaves hold about three triangles
	m.split(items)
}

func (m *mesh) boundsOf(corners [3]int32) (low, high vec) {
	u, v, w := m.vertices[corners[0]], m.vertices[corners[1]], m.vertices[corners[2]]
	return minOfEach(minOfEach(u, v), w), maxOfEach(maxOfEach(u, v), w)
}

// split builds the subtree for some triangles and returns its AABB.
func (m *mesh) split(items []bvhItem) (low, high vec) {
	index := len(m.nodes)
	m.nodes = append(m.nodes, bvhNode{})
	if len(items) <= leafSize {
		m.nodes[index].first, m.nodes[index].count = int32(len(m.triangles)), int32(len(items))
		low, high = splat(math.MaxFloat64), splat(-math.MaxFloat64)
		for i := range items {
			corners := items[i].corners
			a, b, c := m.vertices[corners[0]], m.vertices[corners[1]], m.vertices[corners[2]]
			low, high = minOfEach(minOfEach(minOfEach(low, a), b), c), maxOfEach(maxOfEach(maxOfEach(high, a), b), c)
			m.triangles = append(m.triangles, triangle{normal: b.Sub(a).Cross(c.Sub(a)).Unit(), corners: corners, region: -1})
		}
	} else {
		mid := partition(items)
		low, high = m.split(items[:mid])
		otherLow, otherHigh := m.split(items[mid:])
		low, high = minOfEach(low, otherLow), maxOfEach(high, otherHigh)
	}
	n := &m.nodes[index]
	n.center, n.half = low.Add(high).Scale(0.5), high.Sub(low).Scale(0.5)
	n.skip = int32(len(m.nodes))
	return low, high
}

// partition splits the bounds of the triangles' centres in the middle of their longest axis. It
// moves the triangles of the lower side to the front, and returns their number.
func partition(items []bvhItem) int {
	low, high := fromArray(items[0].center), fromArray(items[0].center)
	for i := range items {
		c := &items[i].center
		center := vec{X: c[0], Y: c[1], Z: c[2]}
		low, high = minOfEach(low, center), maxOfEach(high, center)
	}
	axis := dominantAxis(high.Sub(low))
	cut, mid := toArray(low.Add(high))[axis]/2, 0
	for i := range items {
		if items[i].center[axis] < cut {
			if i != mid {
				items[i], items[mid] = items[mid], items[i]
			}
			mid++
		}
	}
	if mid == 0 || mid == len(items) {
		return len(items) / 2
	}
	return mid
}

// CenterAndHalf returns the AABB's centre and its half extents.
func (b *AABB) CenterAndHalf() (center, half geom.Vec3) {
	return b.Min.Add(b.Max).Scale(0.5), b.Max.Sub(b.Min).Scale(0.5)
}

// sweptBox is an AABB that moves from center to center + limit·direction. A query may lower the
// limit during the traversal.
type sweptBox struct {
	center, half, direction vec
	limit                   float64
}

// overlaps reports whether the swept box overlaps an AABB. That is a test of a segment against the
// AABB enlarged by the box's half extents. SAT decides it with six axes: the AABB's three, and
// their cross products with the segment.
func (p *sweptBox) overlaps(center, half vec) bool {
	const rounding = 1e-7
	d, h := p.center.Sub(center), half.Add(p.half).Add(splat(rounding))
	if p.limit == 0 {
		return math.Abs(d.X) <= h.X && math.Abs(d.Y) <= h.Y && math.Abs(d.Z) <= h.Z
	}
	w := p.direction.Scale(p.limit / 2)
	if gap := abs(d.Add(w)).Sub(abs(w)); gap.X > h.X || gap.Y > h.Y || gap.Z > h.Z {
		return false
	}
	c, size := abs(d.Cross(p.direction)), abs(p.direction)
	return c.X <= float64(h.Y*size.Z)+float64(h.Z*size.Y) &&
		c.Y <= float64(h.Z*size.X)+float64(h.X*size.Z) &&
		c.Z <= float64(h.X*size.Y)+float64(h.Y*size.X)
}

// query yields the triangles of the leaves that a swept box overlaps.
func (m *mesh) query(p *sweptBox) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for i := int32(0); int(i) < len(m.nodes); {
			n := &m.nodes[i]
			if !p.overlaps(n.center, n.half) {
				i = n.skip
				continue
			}
			for t := n.first; t < n.first+n.count; t++ {
				if !yield(t) {
					return
				}
			}
			i++
		}
	}
}

// loadTriangle sets c to a triangle of the mesh, relative to origin. It returns false instead if
// the swept box misses the triangle's AABB.
func (m *mesh) loadTriangle(c *convex, t *triangle, origin vec, p *sweptBox) bool {
	u, v, w := m.vertices[t.corners[0]], m.vertices[t.corners[1]], m.vertices[t.corners[2]]
	low, high := u.Min(v).Min(w), u.Max(v).Max(w)
	if !p.overlaps(low.Add(high).Scale(0.5), high.Sub(low).Scale(0.5)) {
		return false
	}
	c.normal, c.corners[0], c.corners[1], c.corners[2] = t.normal, u.Sub(origin), v.Sub(origin), w.Sub(origin)
	return true
}
