package collide

import (
	"iter"
	"math"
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

// buildBVH builds the nodes, and sorts the triangles into the order of the leaves.
func (m *mesh) buildBVH() {
	centers := make([]vec, len(m.triangles))
	for i := range m.triangles {
		box := m.boundsOf(i)
		centers[i] = box.Min.Add(box.Max).Scale(0.5)
	}
	m.split(centers, 0, len(centers))
}

func (m *mesh) boundsOf(triangle int) AABB {
	box := emptyBounds()
	for _, c := range m.triangles[triangle].corners {
		box.addPoint(m.vertices[c])
	}
	return box
}

// split builds the subtree for a range of triangles and returns its AABB. It splits the bounds of
// the triangles' centres in the middle of their longest axis.
func (m *mesh) split(centers []vec, from, to int) AABB {
	index, box := len(m.nodes), emptyBounds()
	m.nodes = append(m.nodes, bvhNode{})
	if to-from <= leafSize {
		m.nodes[index].first, m.nodes[index].count = int32(from), int32(to-from)
		for i := from; i < to; i++ {
			box.merge(m.boundsOf(i))
		}
	} else {
		spread := emptyBounds()
		for _, v := range centers[from:to] {
			spread.addPoint(v)
		}
		axis := unitAxis(dominantAxis(spread.Max.Sub(spread.Min)))
		cut, mid := spread.Min.Add(spread.Max).Dot(axis)/2, from
		for i := from; i < to; i++ {
			if centers[i].Dot(axis) < cut {
				centers[i], centers[mid] = centers[mid], centers[i]
				m.triangles[i], m.triangles[mid] = m.triangles[mid], m.triangles[i]
				mid++
			}
		}
		if mid == from || mid == to {
			mid = (from + to) / 2
		}
		box = m.split(centers, from, mid)
		box.merge(m.split(centers, mid, to))
	}
	n := &m.nodes[index]
	n.center, n.half = box.centerAndHalf()
	n.skip = int32(len(m.nodes))
	return box
}

func (b *AABB) merge(other AABB) {
	b.addPoint(other.Min)
	b.addPoint(other.Max)
}

func (b *AABB) centerAndHalf() (center, half vec) {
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
