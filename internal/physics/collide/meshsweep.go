package collide

import (
	"github.com/lsd/lsd/internal/physics/broadphase"
	"github.com/lsd/lsd/pkg/geom"
)

// fatFraction is the margin of a [TriangleCache], as a fraction of the shape's outer radius.
const fatFraction = 0.15

// depthBias is the bias of manifold reduction, in units of the query's whole margin. So the faster
// a shape moves, the less its points' gaps count.
const depthBias = 10

// SweepMesh is [CollideMesh] for a moving shape, and is many times quicker. It skips the triangles
// that the sweep cannot reach, and collides a box or a hull with the smooth parts of the mesh
// feature by feature (smooth.go). A deep overlap is left to the general method.
//
// The cache should be kept for one shape and one mesh. It may be nil.
func SweepMesh(mesh *Shape, pa *geom.Pose, b *Shape, pb *geom.Pose, sweep Sweep, cache *TriangleCache, s *Scratch, m *[MaxMeshManifolds]Manifold) int {
	if mesh.kind != KindMesh || b.kind == KindMesh || b.kind == KindPlane {
		return 0
	}
	c := s.readyMeshContact(mesh, pa, b, pb, sweep)
	s.clusters.dropHidden, s.clusters.bias = true, depthBias/(c.margin+c.tolerance)
	isShallow := c.collectCached(cache, s)
	set := c.unoccluded(&s.clusters)
	if !isShallow || c.isBlocked(&s.clusters, set) {
		set = c.collectWithBackoff(&s.clusters)
	}
	return c.writeManifolds(&s.clusters, set, pa, pb, m)
}

// nearTriangle is a triangle whose AABB overlaps that of the shape b, in the space of the query.
type nearTriangle struct {
	index   int32
	corners [3]vec
	up      vec // its normal on the side of b's centre
}

// collectCached is collectPoints for the triangles of a cache. It reports false if b overlaps a
// smooth triangle too deeply for its points to be trusted.
func (c *meshContact) collectCached(cache *TriangleCache, s *Scratch) bool {
	if cache == nil {
		cache = &s.triangles
	}
	b, p, cs := c.b.shape, &s.polyhedron, &s.clusters
	cs.count, cs.sourceCount = 0, 0
	isPolyhedron := b.kind == KindBox || b.kind == KindHull
	var bounds AABB
	if isPolyhedron {
		p.place(&c.b, &bounds)
	} else {
		bounds = b.Bounds(geom.Pose{Rotation: c.local.Rotation})
	}
	var box broadphase.AABB
	box.Set(c.origin.Add(bounds.Min).Sub(splat(c.margin)), c.origin.Add(bounds.Max).Add(splat(c.margin)))
	cache.cover(c.mesh, &box, float32(fatFraction*b.outerRadius))
	s.nearby = cache.overlapping(&box, s.nearby)
	if len(s.nearby) == 0 {
		return true
	}
	c.loadNearby(s.nearby)

	if isPolyhedron {
		p.placePlanes(&c.b, c.margin)
	}
	smooth := smoothContact{meshContact: c, polyhedron: p, clusters: cs}
	for i := range s.nearby {
		near := &s.nearby[i]
		switch t := &c.mesh.triangles[near.index]; {
		case isPolyhedron && p.placedNormals.separates(p.offsets[:], &near.corners, &near.up, c.b.simd):
		case isPolyhedron && t.smooth:
			smooth.collide(near)
		default:
			c.a.normal, c.a.corners = t.normal, near.corners
			c.addTriangle(near.index, cs)
		}
	}
	// A vertex far behind a triangle has either sunk into the surface or reached round it. Only a
	// height field rules out the second.
	isShallow := smooth.deepest > -c.shallowDepth()
	if isShallow != (smooth.deepest > -b.innerRadius/2) && c.isHeightField(s.nearby) {
		return !isShallow
	}
	return isShallow
}

// isHeightField reports whether some triangles are all smooth, and face much the same way.
func (c *meshContact) isHeightField(nearby []nearTriangle) bool {
	for i := range nearby {
		if !c.mesh.triangles[nearby[i].index].smooth || nearby[i].up.Dot(nearby[0].up) <= 0.5 {
			return false
		}
	}
	return true
}

// loadNearby fills in some triangles from their indices, all at once so that their cache misses overlap.
func (c *meshContact) loadNearby(nearby []nearTriangle) {
	vertices, origin := c.mesh.vertices, c.origin
	for i := range nearby {
		near := &nearby[i]
		t := &c.mesh.triangles[near.index]
		first := vertices[t.corners[0]].Sub(origin)
		near.corners[0] = first
		near.corners[1] = vertices[t.corners[1]].Sub(origin)
		near.corners[2] = vertices[t.corners[2]].Sub(origin)
		near.up = t.normal.Scale(withSign(1, c.center.Sub(first).Dot(t.normal)))
	}
}
