package collide

import (
	"math"
	"math/bits"
)

const (
	// maxClusters is the number of distinct normals that are collected before the best are chosen.
	maxClusters = 16
	// clusterPoints is the number of points that a cluster holds before it is pruned.
	clusterPoints = 24
	// maxSources is the number of touching triangles that are recorded for the occlusion test.
	maxSources = 1024
	// sameNormalCos is the least cosine at which two normals count as the same, an angle of 1.8°.
	sameNormalCos = 0.9995
	// nearNormalCos is the least cosine at which points join another cluster when there is no
	// capacity for their own, an angle of 18°.
	nearNormalCos = 0.95
)

// cluster is a group of contact points with nearly the same normal. It takes the normal of its
// deepest face contact, or of its deepest edge or vertex contact if it has no face contact.
type cluster struct {
	normal           vec
	face             bool    // whether the normal is a face's
	normalSeparation float64 // of the contact that gave the normal
	minSeparation    float64
	count            int
	points           [clusterPoints]Point
}

// clusters reduces the contact points of many triangles to a few manifolds.
type clusters struct {
	bias        float64 // see [Manifold.reduceFavouring]
	dropHidden  bool    // whether finish drops the points that lie behind others
	count       int
	all         [maxClusters]cluster
	sourceCount int // may exceed len(sources), in which case sources is incomplete
	sources     [maxSources]struct{ triangle, cluster int32 }
}

// add adds the points that a triangle left in the pair to the cluster for the normal n.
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
		c.addPoint(&p.points[i], p.tolerance, cs.bias)
	}
	if i := cs.sourceCount; i < len(cs.sources) {
		cs.sources[i].triangle, cs.sources[i].cluster = triangle, int32(best)
	}
	cs.sourceCount++
}

// addPoint adds a point. If an adjacent triangle found the same point, only one is kept: the one
// that is a vertex of the convex shape, or else the deeper one.
func (c *cluster) addPoint(p *Point, tolerance, bias float64) {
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
			c.prune(bias)
		}
		c.points[c.count] = *p
		c.count++
	case p.ID&idCorner > old.ID&idCorner, p.ID&idCorner == old.ID&idCorner && p.Separation < old.Separation-float64(tolerance/16):
		*old = *p
	}
}

// prune frees space in a full cluster. It keeps the points that manifold reduction would keep. It
// also keeps the extreme points in eight directions, because any of those may become a corner of
// the manifold once more triangles are added.
func (c *cluster) prune(bias float64) {
	m := Manifold{Normal: c.normal}
	m.reduceFavouring(c.points[:], bias)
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

// dropHidden drops each point that lies behind another along the normal, as those on the underside of
// a slab do for a shape that falls on it. Manifold reduction might otherwise choose it in the other's place.
func (c *cluster) dropHidden(tolerance float64) {
	var hidden uint32
	for i := range c.points[:c.count] {
		p := &c.points[i]
		for k := 0; k < c.count && p.Separation > c.minSeparation+tolerance; k++ {
			q := &c.points[k]
			if q.Separation < p.Separation-tolerance && tangential(q.Offset.Sub(p.Offset), c.normal).LenSq() <= square(3*tolerance) {
				hidden |= 1 << i
			}
		}
	}
	found := c.points[:c.count]
	c.count = 0
	for i := range found {
		if hidden>>i&1 == 0 {
			c.points[c.count] = found[i]
			c.count++
		}
	}
}

// minSeparation returns the least separation in a bit set of clusters.
func (cs *clusters) minSeparation(set uint32) float64 {
	least := math.MaxFloat64
	for i := range cs.all[:cs.count] {
		if set>>i&1 != 0 {
			least = minOrFirst(least, cs.all[i].minSeparation)
		}
	}
	return least
}

// finish writes the manifolds for a bit set of clusters, in the order in which they were found, and
// returns their number.
func (cs *clusters) finish(chosen uint32, m *[MaxMeshManifolds]Manifold, tolerance float64) int {
	if bits.OnesCount32(chosen) > MaxMeshManifolds {
		chosen = cs.choose(chosen, tolerance)
	}
	count := 0
	for i := range cs.all[:cs.count] {
		c := &cs.all[i]
		if chosen>>i&1 != 0 {
			if cs.dropHidden && c.count > len(m[count].Points) {
				c.dropHidden(tolerance)
			}
			m[count].Normal = c.normal
			m[count].reduceFavouring(c.points[:c.count], cs.bias)
			count++
		}
	}
	return count
}

// choose returns the bit set of clusters to keep, and merges the points of the others into them
// where the normals are close enough. It favours deep clusters, and also normals unlike those
// already chosen, so that the bumps of a floor do not crowd out a wall.
func (cs *clusters) choose(from uint32, tolerance float64) (chosen uint32) {
	var similarity [maxClusters]float64 // the greatest cosine to a chosen normal
	var mostSimilar [maxClusters]int
	for range MaxMeshManifolds {
		best, least := 0, math.Inf(1)
		for i := range cs.all[:cs.count] {
			score := cs.all[i].minSeparation + float64(20*tolerance*similarity[i])
			if (from&^chosen)>>i&1 != 0 && score < least {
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
		c := &cs.all[i]
		if (from&^chosen)>>i&1 != 0 && similarity[i] >= nearNormalCos {
			for k := range c.points[:c.count] {
				cs.all[mostSimilar[i]].addPoint(&c.points[k], tolerance, cs.bias)
			}
		}
	}
	return chosen
}
