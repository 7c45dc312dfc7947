package surface

import (
	"math"
	"slices"

	"github.com/lsd/lsd/pkg/geom"
)

// Level is the surface at one level of detail.
type Level struct {
	Triangles [][3]int32
	Error     float64 // bounds the distance to any vertex of the full surface; rises strictly with each level
}

// Levels returns the surface itself and then simplified ones, each with about a third of the previous one's
// triangles. It stops at few triangles, or when simplification stalls. Boundary edges are preserved.
func (s *Surface) Levels(few int) []Level {
	levels := []Level{{Triangles: s.triangles}}
	if len(s.triangles) <= 2*few {
		return levels
	}
	c := newCollapser(s)
	for last := levels[0]; len(last.Triangles) > few; levels = append(levels, last) {
		target := len(last.Triangles) / 3
		for len(c.triangles) > target {
			progressed := c.pass(target)
			if !progressed {
				break
			}
		}
		if len(c.triangles) == 0 || len(c.triangles) > len(last.Triangles)*3/4 {
			break
		}
		last = Level{slices.Clone(c.triangles), c.measureError(math.Nextafter(last.Error, math.Inf(1)))}
		if math.IsInf(last.Error, 1) { // a whole connected component has vanished
			break
		}
	}
	return levels
}

// quadric is the quadric error metric: the sum of squared distances from a set of planes (Garland and Heckbert, 1997).
type quadric struct {
	square, mixed, linear geom.Vec3 // xx, yy, zz; xy, yz, zx; x, y, z
	constant              float64
}

func (q *quadric) add(r *quadric) {
	*q = quadric{q.square.Add(r.square), q.mixed.Add(r.mixed), q.linear.Add(r.linear), q.constant + r.constant}
}

func (q *quadric) eval(p geom.Vec3) float64 {
	return q.square.Dot(p.Mul(p)) + 2*(q.mixed.Dot(p.Mul(yzx(p)))+q.linear.Dot(p)) + q.constant
}

func yzx(v geom.Vec3) geom.Vec3 { return geom.Vec3{X: v.Y, Y: v.Z, Z: v.X} }

// collapser simplifies a surface by half-edge collapses, cheapest first.
type collapser struct {
	*Surface
	triangles [][3]int32 // those that remain
	quadrics  []quadric  // by point
	locked    []bool
	merged    []int32 // the point that each was collapsed into, or itself
	fanStart  []int32 // where each point's triangles start in fans
	fans      []int32
}

func newCollapser(s *Surface) *collapser {
	c := &collapser{Surface: s, triangles: slices.Clone(s.triangles), quadrics: make([]quadric, len(s.positions)), locked: s.boundaryPoints(), merged: slices.Clone(s.welded)}
	for _, t := range s.triangles {
		n := normal(s.positions, t).Unit()
		d := -n.Dot(s.positions[t[0]])
		for _, p := range s.points(t) {
			c.quadrics[p].add(&quadric{n.Mul(n), n.Mul(yzx(n)), n.Scale(d), d * d})
		}
	}
	c.rebuildAdjacency()
	return c
}

// rebuildAdjacency drops degenerate triangles, and lists the triangles around each point (its fan).
func (c *collapser) rebuildAdjacency() {
	c.triangles = slices.DeleteFunc(c.triangles, func(t [3]int32) bool {
		p := c.points(t)
		return p[0] == p[1] || p[1] == p[2] || p[2] == p[0]
	})
	c.fanStart, c.fans = make([]int32, len(c.positions)+2), make([]int32, 3*len(c.triangles))
	for _, t := range c.triangles {
		for _, p := range c.points(t) {
			c.fanStart[p+2]++
		}
	}
	for i := 1; i < len(c.fanStart); i++ {
		c.fanStart[i] += c.fanStart[i-1]
	}
	for i, t := range c.triangles {
		for _, p := range c.points(t) {
			c.fans[c.fanStart[p+1]] = int32(i)
			c.fanStart[p+1]++
		}
	}
}

func (c *collapser) fan(point int32) []int32 { return c.fans[c.fanStart[point]:c.fanStart[point+1]] }

// pass does one round of collapses, skipping any point whose fan has changed in this round.
// It reports whether it removed enough triangles for another round to be worthwhile.
func (c *collapser) pass(target int) bool {
	into, order := make([]int32, len(c.positions)), []uint64{}
	for from := range int32(len(c.positions)) {
		if cost, to := c.cheapestCollapse(from); to >= 0 {
			into[from] = to
			order = append(order, sortKey(cost, uint32(from)))
		}
	}
	slices.Sort(order)
	touched, before := make([]bool, len(c.positions)), len(c.triangles)
	left := before
	// The costlier half waits for a later round, so that cheap collapses that blocked each other go first.
	for _, o := range order[:(len(order)+1)/2] {
		from := int32(uint32(o))
		if left <= target || touched[from] {
			continue
		}
		to := into[from]
		for _, i := range c.fan(from) {
			for k, p := range c.points(c.triangles[i]) {
				touched[p] = true
				if p == from {
					c.triangles[i][k] = c.closestNormalVertex(to, c.normals[c.triangles[i][k]])
				}
			}
		}
		c.quadrics[to].add(&c.quadrics[from])
		c.merged[from] = to
		left -= 2
	}
	c.rebuildAdjacency()
	return before-len(c.triangles) > before/100
}

// cheapestCollapse returns the best neighbour to collapse a point into, or −1 if there is none.
func (c *collapser) cheapestCollapse(from int32) (cost float64, to int32) {
	cost, to = math.Inf(1), -1
	if c.locked[from] {
		return cost, to
	}
	for _, i := range c.fan(from) {
		p := c.points(c.triangles[i])
		next := p[(slices.Index(p[:], from)+1)%3]
		if own := c.quadrics[from].eval(c.positions[next]); own < cost && !c.flips(from, next) {
			cost, to = own, next
		}
	}
	return cost, to
}

// flips reports whether a collapse would rotate a triangle's normal by more than about 75°, or remove the point's whole fan.
func (c *collapser) flips(from, to int32) bool {
	kept := 0
	for _, i := range c.fan(from) {
		if p := c.points(c.triangles[i]); !slices.Contains(p[:], to) {
			before := normal(c.positions, p)
			p[slices.Index(p[:], from)] = to
			after := normal(c.positions, p)
			if dot := before.Dot(after); dot < 0 || 16*dot*dot < before.LenSq()*after.LenSq() {
				return true
			}
			kept++
		}
	}
	return kept == 0
}

// closestNormalVertex returns the vertex of a point whose normal is closest to a given one. That keeps creases sharp.
func (c *collapser) closestNormalVertex(point int32, normal geom.Vec3) int32 {
	best := point
	for v := c.nextWelded[point]; v >= 0; v = c.nextWelded[v] {
		if c.normals[v].Dot(normal) > c.normals[best].Dot(normal) {
			best = v
		}
	}
	return best
}
