package collide

import "math"

// A shape that rests on a table has sunk a little into it, and so reaches the
// table's sides, from within or from without. Triangles that collide from both
// sides would stop it there. The tests in this file find such triangles: they
// lie behind a plane that holds the shape already.

// sheltered reports whether t lies behind a neighbour whose plane is a shorter
// way out for b than t's own, at the given height: as the side of a table lies
// behind its top, for a box that stands at the edge.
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

// uncovered returns the set of clusters that no other covers. Of two that
// cover each other, as at the outside of a corner, the shallower stays.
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

// covers reports whether cluster y keeps b in front of a plane that all the
// triangles of cluster x lie behind. Clusters with like normals share the
// weight of b, and never cover each other.
func (c *meshContact) occludes(cs *clusters, y, x int) bool {
	const similarCos, steepCos = 0.9, 0.25 // cosines
	occluder, n := &cs.all[y], cs.all[y].normal
	if n.Dot(cs.all[x].normal) > similarCos || occluder.minSeparation < minOrFirst(cs.all[x].minSeparation, -c.b.shape.innerRadius/2) {
		return false
	}
	// Faces may lie at several levels, as stairs do, and only the lowest covers.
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
	// No part of b may dip further behind the plane than the cover knows of.
	// But if the cover stands in front of a steep x, then x is under the
	// surface, and an overhang may dip past it by the angle that a cluster spans.
	dip, hidden := c.tolerance, &cs.all[x]
	front := hidden.points[0].Offset.Dot(hidden.normal) - float64(hidden.points[0].Separation/2) + c.shallowDepth()
	for _, p := range occluder.points[:occluder.count] {
		if n.Dot(hidden.normal) < steepCos && p.Offset.Dot(hidden.normal) > front {
			dip = c.shallowDepth() + float64(0.03*c.b.shape.outerRadius)
		}
	}
	return -c.b.extent(n.Neg())-plane >= occluder.minSeparation-dip
}
