package collide

import "math"

const (
	// maxClusters is how many normals are told apart before the best are chosen.
	maxClusters = 16
	// clusterPoints is how many points a cluster holds before it is thinned.
	clusterPoints = 24
	// sameNormal is the least cosine at which two normals are one: 1.8°.
	sameNormal = 0.9995
	// nearNormal is the least cosine at which points would rather borrow a
	// normal than be dropped for want of a manifold: 18°.
	nearNormal = 0.95
)

// cluster is contact points with nearly one normal: that of the deepest.
type cluster struct {
	normal vec
	least  float64
	count  int
	points [clusterPoints]Point
}

// clusters gathers the points of many triangles into a few manifolds.
type clusters struct {
	count int
	all   [maxClusters]cluster
}

// add takes in one triangle's points, of which the deepest is at least.
func (cs *clusters) add(n vec, points []Point, least, tolerance float64) {
	best, most, shallowest := 0, -2.0, 0
	for i := range cs.all[:cs.count] {
		if cos := cs.all[i].normal.Dot(n); cos > most {
			best, most = i, cos
		}
		if cs.all[i].least > cs.all[shallowest].least {
			shallowest = i
		}
	}
	c := &cs.all[best]
	switch {
	case most >= sameNormal || most >= nearNormal && cs.count == maxClusters:
		if least < c.least-float64(tolerance/16) {
			c.normal, c.least = n, least
		}
	case cs.count < maxClusters:
		c = &cs.all[cs.count]
		c.normal, c.least, c.count = n, least, 0
		cs.count++
	case least < cs.all[shallowest].least:
		c = &cs.all[shallowest]
		c.normal, c.least, c.count = n, least, 0
	default:
		return
	}
	c.take(points, tolerance)
}

// take adds points, of which those that neighbouring triangles both found are
// kept once.
func (c *cluster) take(points []Point, tolerance float64) {
	sameSq := square(3 * tolerance)
next:
	for i := range points {
		p := &points[i]
		for k := range c.points[:c.count] {
			if old := &c.points[k]; old.ID == p.ID || old.Offset.Sub(p.Offset).LenSq() <= sameSq {
				if p.Separation < old.Separation-float64(tolerance/16) {
					*old = *p
				}
				continue next
			}
		}
		if c.count == clusterPoints {
			c.thin()
		}
		c.points[c.count] = *p
		c.count++
	}
}

// thin makes room. It keeps what a manifold would, and the outermost points in
// eight directions, since later triangles may make corners of any of those.
func (c *cluster) thin() {
	m := Manifold{Normal: c.normal}
	m.keep(c.points[:])
	u := perpendicular(c.normal)
	v := c.normal.Cross(u)
	u, v = u.AddScaled(v, 0.3), v.AddScaled(u, -0.3)
	var wanted uint32
	for _, d := range [...]vec{u, v, u.Add(v), u.Sub(v)} {
		low, high, least, most := 0, 0, math.MaxFloat64, -math.MaxFloat64
		for i := range c.points {
			along := c.points[i].Offset.Dot(d)
			if along < least {
				low, least = i, along
			}
			if along > most {
				high, most = i, along
			}
		}
		wanted |= 1<<low | 1<<high
	}
	c.count = 0
	for i := range c.points {
		keep := wanted>>i&1 != 0
		for k := range m.Points[:m.Count] {
			keep = keep || m.Points[k].ID == c.points[i].ID
		}
		if keep {
			c.points[c.count] = c.points[i]
			c.count++
		}
	}
}

// finish writes the manifolds, in the order in which they were found.
func (cs *clusters) finish(m *[MaxMeshManifolds]Manifold, tolerance float64) int {
	chosen := uint32(1)<<cs.count - 1
	if cs.count > MaxMeshManifolds {
		chosen = cs.choose(tolerance)
	}
	count := 0
	for i := range cs.all[:cs.count] {
		if c := &cs.all[i]; chosen>>i&1 != 0 {
			m[count].Normal = c.normal
			m[count].keep(c.points[:c.count])
			count++
		}
	}
	return count
}

// choose returns the set of clusters to keep, having given them the points of
// the others where the normals allow. Depth counts, but so does a normal unlike
// those already chosen: a wall must not lose to the bumps of a floor.
func (cs *clusters) choose(tolerance float64) (chosen uint32) {
	var likeness [maxClusters]float64 // the greatest cosine to a chosen normal
	var likest [maxClusters]int
	for range MaxMeshManifolds {
		best, least := 0, math.Inf(1)
		for i := range cs.all[:cs.count] {
			if score := cs.all[i].least + float64(20*tolerance*likeness[i]); chosen>>i&1 == 0 && score < least {
				best, least = i, score
			}
		}
		chosen |= 1 << best
		for i := range cs.all[:cs.count] {
			if cos := cs.all[i].normal.Dot(cs.all[best].normal); cos > likeness[i] {
				likeness[i], likest[i] = cos, best
			}
		}
	}
	for i := range cs.all[:cs.count] {
		if c := &cs.all[i]; chosen>>i&1 == 0 && likeness[i] >= nearNormal {
			cs.all[likest[i]].take(c.points[:c.count], tolerance)
		}
	}
	return chosen
}
