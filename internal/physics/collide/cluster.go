package collide

import (
	"math"
	"math/bits"
)

const (
	// maxClusters is how many normals are told apart before the best are chosen.
	maxClusters = 16
	// clusterPoints is how many points a cluster holds before it is thinned.
	clusterPoints = 24
	// maxSources is how many touching triangles are remembered.
	maxSources = 1024
	// sameNormal is the least cosine at which two normals are one: 1.8°.
	sameNormalCos = 0.9995
	// nearNormal is the least cosine at which points would rather borrow a
	// normal than be dropped for want of a manifold: 18°.
	nearNormalCos = 0.95
)

// cluster is contact points with nearly one normal: that of the deepest face
// among them, or of the deepest edge or vertex if there is no face.
type cluster struct {
	normal           vec
	face             bool    // whether the normal is a face's
	normalSeparation float64 // the separation where it came from
	minSeparation    float64
	count            int
	points           [clusterPoints]Point
}

// clusters gathers the points of many triangles into a few manifolds.
type clusters struct {
	count       int
	all         [maxClusters]cluster
	sourceCount int // may pass len(sources), which are then incomplete
	sources     [maxSources]struct{ triangle, cluster int32 }
}

// add takes in the points that a triangle left in the pair.
func (cs *clusters) add(p *pair, triangle int32, n vec, face bool) {
	best, most, shallowest := 0, -2.0, 0
	for i := range cs.all[:cs.count] {
		if cos := cs.all[i].normal.Dot(n); cos > most {
			best, most = i, cos
		}
		if cs.all[i].minSeparation > cs.all[shallowest].minSeparation {
			shallowest = i
		}
	}
	isNew := most < nearNormalCos || most < sameNormalCos && cs.count < maxClusters
	switch {
	case !isNew:
	case cs.count < maxClusters:
		best = cs.count
		cs.count++
	case p.minSeparation < cs.all[shallowest].minSeparation:
		best = shallowest
	default:
		return
	}
	c := &cs.all[best]
	if isNew {
		c.count, c.minSeparation = 0, p.minSeparation
	}
	if isNew || face && !c.face || face == c.face && p.minSeparation < c.normalSeparation-float64(p.tolerance/16) {
		c.normal, c.face, c.normalSeparation = n, face, p.minSeparation
	}
	c.minSeparation = minOrFirst(c.minSeparation, p.minSeparation)
	for i := range p.points[:p.count] {
		c.addPoint(&p.points[i], p.tolerance)
	}
	if i := cs.sourceCount; i < len(cs.sources) {
		cs.sources[i].triangle, cs.sources[i].cluster = triangle, int32(best)
	}
	cs.sourceCount++
}

// take adds a point. If a neighbouring triangle found it too, the one kept is
// a corner of the convex shape, or else the deeper.
func (c *cluster) addPoint(p *Point, tolerance float64) {
	var old *Point
	sameSq := square(3 * tolerance)
	for i := range c.points[:c.count] {
		q := &c.points[i]
		if q.ID == p.ID {
			old = q
			break
		}
		if old == nil && q.Offset.Sub(p.Offset).LenSq() <= sameSq {
			old = q
		}
	}
	switch {
	case old == nil:
		if c.count == clusterPoints {
			c.prune()
		}
		c.points[c.count] = *p
		c.count++
	case p.ID&idCorner > old.ID&idCorner, p.ID&idCorner == old.ID&idCorner && p.Separation < old.Separation-float64(tolerance/16):
		*old = *p
	}
}

// thin makes room. It keeps what a manifold would, and the outermost points in
// eight directions, since later triangles may make corners of any of those.
func (c *cluster) prune() {
	m := Manifold{Normal: c.normal}
	m.reduce(c.points[:])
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

// least returns the least separation in a set of clusters.
func (cs *clusters) minSeparation(set uint32) float64 {
	least := math.MaxFloat64
	for i := range cs.all[:cs.count] {
		if set>>i&1 != 0 {
			least = minOrFirst(least, cs.all[i].minSeparation)
		}
	}
	return least
}

// finish writes the manifolds for a set of clusters, in the order of their finding.
func (cs *clusters) finish(chosen uint32, m *[MaxMeshManifolds]Manifold, tolerance float64) int {
	if bits.OnesCount32(chosen) > MaxMeshManifolds {
		chosen = cs.choose(chosen, tolerance)
	}
	count := 0
	for i := range cs.all[:cs.count] {
		if c := &cs.all[i]; chosen>>i&1 != 0 {
			m[count].Normal = c.normal
			m[count].reduce(c.points[:c.count])
			count++
		}
	}
	return count
}

// choose returns the set of clusters to keep, having given them the points of
// the others where the normals allow. Depth counts, but so does a normal unlike
// those already chosen: a wall must not lose to the bumps of a floor.
func (cs *clusters) choose(from uint32, tolerance float64) (chosen uint32) {
	var similarity [maxClusters]float64 // the greatest cosine to a chosen normal
	var mostSimilar [maxClusters]int
	for range MaxMeshManifolds {
		best, least := 0, math.Inf(1)
		for i := range cs.all[:cs.count] {
			if score := cs.all[i].minSeparation + float64(20*tolerance*similarity[i]); (from&^chosen)>>i&1 != 0 && score < least {
				best, least = i, score
			}
		}
		chosen |= 1 << best
		for i := range cs.all[:cs.count] {
			if cos := cs.all[i].normal.Dot(cs.all[best].normal); cos > similarity[i] {
				similarity[i], mostSimilar[i] = cos, best
			}
		}
	}
	for i := range cs.all[:cs.count] {
		if c := &cs.all[i]; (from&^chosen)>>i&1 != 0 && similarity[i] >= nearNormalCos {
			for k := range c.points[:c.count] {
				cs.all[mostSimilar[i]].addPoint(&c.points[k], tolerance)
			}
		}
	}
	return chosen
}
