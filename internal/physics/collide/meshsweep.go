package collide

import (
	"github.com/lsd/lsd/internal/physics/broadphase"
	"github.com/lsd/lsd/pkg/geom"
)

// fatFraction is the margin of a [TriangleCache], as a fraction of the shape's outer radius.
const fatFraction = 0.15

// SweepMesh is [CollideMesh] for a moving shape, and is many times quicker. It skips the triangles
// that the sweep cannot reach, and collides a box or a hull with the smooth parts of the mesh
// feature by feature (smooth.go). A deep overlap is left to the general method.
//
// The cache should be kept for one shape and one mesh. It may be nil.
func SweepMesh(mesh *Shape, pa *geom.Pose, b *Shape, pb *geom.Pose, sweep Sweep, cache *TriangleCache, s *Scratch, m *[MaxMeshManifolds]Manifold) int {
	if mesh.kind != KindMesh || b.kind == KindMesh || b.kind == KindPlane {
		return 0
	}
	if cache == nil {
		cache = &s.triangles
	}
	c := s.readyMeshContact(mesh, pa, b, pb, sweep)
	isShallow := c.collectCached(cache, &s.polyhedron, &s.clusters)
	set := c.unoccluded(&s.clusters)
	if !isShallow || c.isBlocked(&s.clusters, set) {
		set = c.collectWithBackoff(&s.clusters)
	}
	return c.writeManifolds(&s.clusters, set, pa, pb, m)
}

// collectCached is collectPoints for the triangles of a cache. It reports false if b overlaps a
// smooth triangle too deeply for its points to be trusted.
func (c *meshContact) collectCached(cache *TriangleCache, p *polyhedron, cs *clusters) bool {
	b := c.b.shape
	isPolyhedron := b.kind == KindBox || b.kind == KindHull
	var bounds AABB
	if isPolyhedron {
		bounds = p.place(&c.b)
	} else {
		bounds = b.Bounds(geom.Pose{Rotation: c.local.Rotation})
	}
	box := broadphase.NewAABB(c.origin.Add(bounds.Min).Sub(splat(c.margin)), c.origin.Add(bounds.Max).Add(splat(c.margin)))
	cache.cover(c.mesh, &box, float32(fatFraction*b.outerRadius))

	cs.count, cs.sourceCount = 0, 0
	smooth := smoothContact{meshContact: c, polyhedron: p, clusters: cs}
	for k := range cache.triangles {
		near := &cache.triangles[k]
		if !near.bounds.Overlaps(&box) {
			continue
		}
		t := &c.mesh.triangles[near.index]
		u, v, w := c.mesh.cornersOf(t)
		c.a.normal, c.a.corners[0], c.a.corners[1], c.a.corners[2] = t.normal, u.Sub(c.origin), v.Sub(c.origin), w.Sub(c.origin)
		if isPolyhedron && t.smooth {
			smooth.collide(near.index)
		} else {
			smooth.isUneven = true
			c.addTriangle(near.index, cs)
		}
	}
	return smooth.isShallow()
}
