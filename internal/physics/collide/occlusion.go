package collide

import "math"

// A shape that rests on a table penetrates its top slightly, and so also touches the table's sides,
// from inside or from outside. Triangles are two-sided, so the sides would block it: a ghost
// collision. The tests in this file find such triangles. They are occluded, which means that they
// lie behind a plane that already supports the shape.

// occludedByNeighbour reports whether t lies behind the plane of an adjacent triangle that b
// penetrates less deeply. height is b's separation from t's own plane. For a box that stands at the
// edge of a table, the top occludes the side in this way.
func (c *meshContact) occludedByNeighbour(t *triangle, height float64) bool {
	for k, v := range t.corners {
		at := c.a.corners[k]
		for _, i := range c.mesh.fan(v) {
			other := &c.mesh.triangles[i]
			if other.region == t.region {
				continue
			}
			n := other.normal.Scale(withSign(1, c.center.Sub(at).Dot(other.normal)))
			if c.a.extent(n) <= at.Dot(n)+c.tolerance && -c.b.extent(n.Neg())-at.Dot(n) > height+c.tolerance {
				return true
			}
		}
	}
	return false
}

// unoccluded returns the bit set of the clusters that no other cluster occludes. If two occlude
// each other, as at a convex corner, the shallower one is kept.
func (c *meshContact) unoccluded(cs *clusters) uint32 {
	set := uint32(1)<<cs.count - 1
	if cs.count < 2 || cs.sourceCount > len(cs.sources) {
		return set
	}
	for x := range cs.count {
		for y := range cs.count {
			if set>>y&1 != 0 && c.occludes(cs, y, x) && (cs.all[y].minSeparation >= cs.all[x].minSeparation || !c.occludes(cs, x, y)) {
				set &^= 1 << x
				break
			}
		}
	}
	return set
}

// occludes reports whether cluster y keeps b in front of a plane that all the triangles of cluster
// x lie behind. Clusters with similar normals share the weight of b, and never occlude each other.
func (c *meshContact) occludes(cs *clusters, y, x int) bool {
	const similarCos, steepCos = 0.9, 0.25 // cosines
	occluder, n := &cs.all[y], cs.all[y].normal
	if n.Dot(cs.all[x].normal) > similarCos || occluder.minSeparation < minOrFirst(cs.all[x].minSeparation, -c.b.shape.innerRadius/2) {
		return false
	}
	// A cluster's faces may lie at several levels, as stairs do. Only the lowest level occludes.
	plane := math.MaxFloat64
	for _, p := range occluder.points[:occluder.count] {
		if occluder.face || p.Separation <= occluder.minSeparation+c.tolerance {
			plane = minOrFirst(plane, p.Offset.Dot(n)-float64(p.Separation/2))
		}
	}
	if plane == math.MaxFloat64 {
		return false
	}
	for _, source := range cs.sources[:cs.sourceCount] {
		if int(source.cluster) != x {
			continue
		}
		for _, v := range c.mesh.triangles[source.triangle].corners {
			if c.mesh.vertices[v].Sub(c.origin).Dot(n) > plane+c.tolerance {
				return false
			}
		}
	}
	// No part of b may lie deeper behind the plane than the occluder's deepest point. There is one
	// exception. If x is steep and the occluder has a point in front of it, then x is below the
	// surface. An overhanging part of b may then dip further, by the angle that the normals in one
	// cluster can differ.
	dip, hidden := c.tolerance, &cs.all[x]
	front := hidden.points[0].Offset.Dot(hidden.normal) - float64(hidden.points[0].Separation/2) + c.shallowDepth()
	for _, p := range occluder.points[:occluder.count] {
		if n.Dot(hidden.normal) < steepCos && p.Offset.Dot(hidden.normal) > front {
			dip = c.shallowDepth() + float64(0.03*c.b.shape.outerRadius)
		}
	}
	return -c.b.extent(n.Neg())-plane >= occluder.minSeparation-dip
}
