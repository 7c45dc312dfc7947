package collide

import (
	"math"

	"github.com/lsd/lsd/pkg/geom"
)

// WarmStarted is [Collide] with a warm start for two hulls, which halves the work of GJK where the
// cache is good. It finds the same contact, but not with the same bits.
func WarmStarted(a *Shape, pa *geom.Pose, b *Shape, pb *geom.Pose, margin float64, cache *Cache, s *Scratch, m *Manifold) {
	s.pair.warm = a.kind == KindHull && b.kind == KindHull
	Collide(a, pa, b, pb, margin, cache, s, m)
	s.pair.warm = false
}

// warmGJK is gjk for two hulls. It starts from the two edges that face each other along the guess,
// which often are the closest features, so that one step confirms it.
//
// If those edges have passed through each other by a little, and nothing else overlaps more along
// their common normal, it returns that overlap as a negative distance. That saves running EPA.
func (p *pair) warmGJK(guess vec, limit float64) (n vec, distance float64, known bool) {
	s := &p.simplex
	a0, a1 := p.a.supportEdge(guess)
	b0, b1 := p.b.supportEdge(guess.Neg())
	s.vertices[0].point, s.vertices[0].onB = b0.Sub(a0), b0
	s.vertices[1].point, s.vertices[1].onB = b0.Sub(a1), b0
	s.vertices[2].point, s.vertices[2].onB = b1.Sub(a0), b1
	s.vertices[3].point, s.vertices[3].onB = b1.Sub(a1), b1
	closest := s.closestOnTriangle(0, 1, 2)
	if closest.weights[0] == 0 {
		closest.keepCloser(s.closestOnTriangle(3, 1, 2))
	}
	s.reduceTo(&closest)

	v := closest.point
	trustedDepth := minOrFirst(p.a.shape.innerRadius, p.b.shape.innerRadius) / 16
	if s.count == 3 && v.Dot(guess) < 0 && v.LenSq() < square(trustedDepth) {
		n = unitOr(v.Neg(), guess)
		distance = p.minSupport(n).point.Dot(n)
		if v.Dot(n)-distance <= gjkTolerance {
			return n, distance, true
		}
	}
	return p.continueGJK(v, guess, b0.Sub(a0).Dot(guess), limit)
}

// supportEdge returns a hull's support point along d, and the other end of the edge from there that is most nearly perpendicular to d.
func (c *convex) supportEdge(d vec) (from, to vec) {
	h := c.shape.hull
	d = c.directionToLocal(d)
	top := h.supportIndex(d, c.simd)
	best, most, level := top, -math.MaxFloat64, h.vertices[top].Dot(d)
	for _, e := range h.edges[top] {
		if slope := (h.vertices[e.to].Dot(d) - level) * float64(e.perLength); slope > most {
			best, most = int(e.to), slope
		}
	}
	return c.pointFromLocal(h.vertices[top]), c.pointFromLocal(h.vertices[best])
}
