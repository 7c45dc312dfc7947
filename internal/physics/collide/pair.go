package collide

import (
	"math"

	"github.com/lsd/lsd/pkg/geom"
)

// pair is two convex shapes in one frame, and the memory to collide them.
type pair struct {
	a, b               convex
	margin, tolerance  float64
	count              int     // of points
	least              float64 // the least separation offered to add
	simplex            simplex
	featureA, featureB feature
	polygons           [2][maxCorners]corner
	points             [maxCorners + 1]Point
	polytope           polytope
}

// place sets up the pair in a's frame.
func (p *pair) place(a *Shape, pa *geom.Pose, b *Shape, pb *geom.Pose, margin float64) {
	p.a.set(a, false)
	p.b.set(b, true)
	p.b.frame.setRelative(pa, pb)
	p.margin, p.tolerance = margin, toleranceFor(lesser(a.inner, b.inner))
}

// separation returns the gap between the shapes along the unit direction n.
func (p *pair) separation(n vec) float64 { return -p.b.extent(n.Neg()) - p.a.extent(n) }

// facing finds the features that face each other along n.
func (p *pair) facing(n vec) {
	p.a.feature(n, &p.featureA)
	p.b.feature(n.Neg(), &p.featureB)
}

// add records a point if it is within the margin.
func (p *pair) add(at vec, separation float64, id uint32) {
	p.least = lesser(p.least, separation)
	if separation <= p.margin && p.count < len(p.points) {
		point := &p.points[p.count]
		point.Offset, point.Separation, point.ID = at, separation, id
		p.count++
	}
}

func (p *pair) finish(n vec, m *Manifold) {
	m.Normal = n
	m.keep(p.points[:p.count])
}

// collide makes the manifold of any two convex shapes, in the pair's frame.
func (p *pair) collide(cache *Cache, m *Manifold) {
	guess, last, cached := cache.direction()
	switch {
	case !cached:
		guess = unitOr(p.b.center().Sub(p.a.center()), vec{Y: 1})
	case last == faceOfA || last == faceOfB:
		// A face that the other shape still rests on needs no search.
		n, separation, ok := p.faceAxis(guess, last)
		if ok && separation > p.margin {
			return
		}
		if ok && separation > -p.shallow() && p.restsOn(n, separation, last) {
			*cache = cacheOf(n, last)
			p.finish(n, m)
			return
		}
	case p.separation(guess) > p.margin:
		return
	}
	nearest := p.nearest(guess)
	if nearest.separation > p.margin {
		*cache = cacheOf(nearest.normal, neither)
		return
	}
	// A face's normal is exact and steady, so it is taken if nearly as good.
	// A sphere has one point and no ids to keep, and must roll round an edge.
	if p.b.kind != KindSphere {
		faces := [...]owner{faceOfA, faceOfB}
		if last == faceOfB {
			faces[0], faces[1] = faceOfB, faceOfA
		}
		for _, face := range faces {
			n, separation, ok := p.faceAxis(nearest.normal, face)
			if ok && separation >= nearest.separation-p.tolerance && p.restsOn(n, nearest.separation, face) {
				*cache = cacheOf(n, face)
				p.finish(n, m)
				return
			}
		}
	}
	*cache = cacheOf(nearest.normal, neither)
	p.facing(nearest.normal)
	p.patch(&nearest, neither)
	p.finish(nearest.normal, m)
}

// faceAxis finds the face of one shape that best faces the other along d, and
// returns its normal from a to b and the separation along that. It fails if
// the feature there is not a face.
func (p *pair) faceAxis(d vec, face owner) (n vec, separation float64, ok bool) {
	own, other, f, sign := &p.a, &p.b, &p.featureA, 1.0
	if face == faceOfB {
		own, other, f, sign = &p.b, &p.a, &p.featureB, -1
	}
	if own.feature(d.Scale(sign), f); !f.isFace() {
		return vec{}, 0, false
	}
	return f.normal.Scale(sign), -other.extent(f.normal.Neg()) - f.normal.Dot(f.points[0]), true
}

// restsOn clips against the face that faceAxis found, and reports whether a
// point of the result is about as deep as the given separation.
func (p *pair) restsOn(n vec, separation float64, face owner) bool {
	if face == faceOfA {
		p.b.feature(n.Neg(), &p.featureB)
	} else {
		p.a.feature(n, &p.featureA)
	}
	p.clip(n, -math.MaxFloat64, face)
	return p.count > 0 && p.least <= separation+p.tolerance
}

// shallow returns the overlap up to which the way out is plain without a search.
func (p *pair) shallow() float64 { return float64(5 * p.tolerance) }
