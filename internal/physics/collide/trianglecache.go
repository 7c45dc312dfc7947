package collide

import (
	"slices"

	"github.com/lsd/lsd/internal/physics/broadphase"
)

// TriangleCache lists the triangles of a mesh within a fat AABB around one shape, which saves
// searching the BVH while the shape stays inside it. The zero value is empty.
//
// It affects no result. The list is in the order of the mesh's triangles, and each query filters it
// by the same exact test, whatever the fat AABB was.
type TriangleCache struct {
	mesh      *mesh
	fat       broadphase.AABB
	triangles []cachedTriangle
}

type cachedTriangle struct {
	bounds broadphase.AABB
	index  int32
}

// cover makes the cache list every triangle of a mesh that overlaps an AABB. If it has to search,
// it adds a margin to the AABB. It also searches if the AABB has become much smaller.
func (c *TriangleCache) cover(m *mesh, box *broadphase.AABB, margin float32) {
	if c.mesh == m && c.fat.Fits(box, 3*margin) {
		return
	}
	c.mesh, c.triangles = m, c.triangles[:0]
	c.fat.SetInflated(box, margin)
	fat := AABB{widen(c.fat.Min), widen(c.fat.Max)}
	center, half := fat.CenterAndHalf()
	// The triangles' AABBs are rounded outwards to float32, so the search must reach a little further.
	search := sweptBox{center: center, half: half.AddScaled(abs(center).Add(half), 0x1p-20)}
	for i := range m.query(&search) {
		c.triangles = append(c.triangles, cachedTriangle{index: i})
		t := &c.triangles[len(c.triangles)-1]
		corners := &m.triangles[i].corners
		u, v, w := &m.vertices[corners[0]], &m.vertices[corners[1]], &m.vertices[corners[2]]
		t.bounds.Set(
			vec{X: min(u.X, v.X, w.X), Y: min(u.Y, v.Y, w.Y), Z: min(u.Z, v.Z, w.Z)},
			vec{X: min(-u.X, -v.X, -w.X), Y: min(-u.Y, -v.Y, -w.Y), Z: min(-u.Z, -v.Z, -w.Z)}.Neg())
		if !t.bounds.Overlaps(&c.fat) {
			c.triangles = c.triangles[:len(c.triangles)-1]
		}
	}
}

// overlapping returns the listed triangles that overlap an AABB, with only their indices set. It reuses the memory of found.
func (c *TriangleCache) overlapping(box *broadphase.AABB, found []nearTriangle) []nearTriangle {
	found = slices.Grow(found[:0], len(c.triangles))[:len(c.triangles)]
	count := 0
	for i := range c.triangles {
		t := &c.triangles[i]
		found[count].index = t.index
		count += t.bounds.OverlapCount(box)
	}
	return found[:count]
}

func widen(p [3]float32) vec { return vec{X: float64(p[0]), Y: float64(p[1]), Z: float64(p[2])} }
