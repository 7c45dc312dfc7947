package collide

import (
	"math"

	"github.com/lsd/lsd/pkg/geom"
)

// pair is two convex shapes in a common space, and the working memory to collide them.
type pair struct {
	a, b               convex
	margin, tolerance  float64
	warm               bool    // during [WarmStarted] of two hulls
	count              int     // of points
	minSeparation      float64 // of all points passed to addPoint, even those that it dropped
	simplex            simplex
	featureA, featureB feature
	polygons           [2][maxCorners]clipVertex
	points             [maxCorners + 1]Point
	polytope           polytope
}

// setUp places both shapes in a's local space.
func (p *pair) setUp(a *Shape, pa *geom.Pose, b *Shape, pb *geom.Pose, margin float64) {
	p.a.set(a, false)
	p.b.set(b, true)
	p.b.transform.setRelative(pa, pb)
	p.margin, p.tolerance = margin, toleranceFor(minOrFirst(a.innerRadius, b.innerRadius))
}

// separation returns the gap between the shapes along the unit direction n.
func (p *pair) separation(n vec) float64 { return -p.b.extent(n.Neg()) - p.a.extent(n) }

// findFeatures finds the two features that face each other along n.
func (p *pair) findFeatures(n vec) {
	p.a.supportFeature(n, &p.featureA)
	p.b.supportFeature(n.Neg(), &p.featureB)
}

// addPoint records a contact point if it is within the margin.
func (p *pair) addPoint(at vec, separation float64, id uint32) {
	p.minSeparation = minOrFirst(p.minSeparation, separation)
	if separation <= p.margin && p.count < len(p.points) {
		point := &p.points[p.count]
		point.Offset, point.Separation, point.ID = at, separation, id
		p.count++
	}
}

func (p *pair) finish(n vec, m *Manifold) {
	m.Normal = n
	m.reduce(p.points[:p.count])
}

// collide builds the manifold of any two convex shapes, in the pair's space.
func (p *pair) collide(cache *Cache, m *Manifold) {
	guess, last, cached := cache.unpack()
	switch {
	case !cached:
		guess = unitOr(p.b.center().Sub(p.a.center()), vec{Y: 1})
	case last == faceOfA || last == faceOfB:
		// If the other shape still rests on the cached face, GJK is not needed.
		n, separation, ok := p.faceAxis(guess, last)
		if ok && separation > p.margin {
			return
		}
		if ok && separation > -p.shallowDepth() && p.tryFaceContact(n, separation, last) {
			*cache = packCache(n, last)
			p.finish(n, m)
			return
		}
	case p.separation(guess) > p.margin:
		return
	}
	axis := p.findAxis(guess)
	if axis.separation > p.margin {
		*cache = packCache(axis.normal, noFace)
		return
	}
	// Prefer a face normal that is nearly as good, because it is exact and stable. A sphere is the
	// exception: it has one point and no ids to preserve, and it must roll smoothly over an edge.
	if p.b.kind != KindSphere {
		faces := [...]faceOwner{faceOfA, faceOfB}
		if last == faceOfB {
			faces[0], faces[1] = faceOfB, faceOfA
		}
		for _, face := range faces {
			n, separation, ok := p.faceAxis(axis.normal, face)
			if ok && separation >= axis.separation-p.tolerance && p.tryFaceContact(n, axis.separation, face) {
				*cache = packCache(n, face)
				p.finish(n, m)
				return
			}
		}
	}
	*cache = packCache(axis.normal, noFace)
	p.findFeatures(axis.normal)
	p.buildPatch(&axis, noFace)
	p.finish(axis.normal, m)
}

// faceAxis finds the face of one shape that points most directly at the other shape along d. It
// returns the face's normal, directed from a to b, and the separation along it. It fails if the
// support feature is not a face.
func (p *pair) faceAxis(d vec, face faceOwner) (n vec, separation float64, ok bool) {
	own, other, f, sign := &p.a, &p.b, &p.featureA, 1.0
	if face == faceOfB {
		own, other, f, sign = &p.b, &p.a, &p.featureB, -1
	}
	own.supportFeature(d.Scale(sign), f)
	if !f.isFace() {
		return vec{}, 0, false
	}
	return f.normal.Scale(sign), -other.extent(f.normal.Neg()) - f.normal.Dot(f.points[0]), true
}

// tryFaceContact clips against the face that faceAxis found. It reports whether one of the
// resulting points is about as deep as the given separation.
func (p *pair) tryFaceContact(n vec, separation float64, face faceOwner) bool {
	if face == faceOfA {
		p.b.supportFeature(n.Neg(), &p.featureB)
	} else {
		p.a.supportFeature(n, &p.featureA)
	}
	p.clip(n, -math.MaxFloat64, face)
	return p.count > 0 && p.minSeparation <= separation+p.tolerance
}

// shallowDepth returns the penetration depth up to which a known normal is trusted without a
// search.
func (p *pair) shallowDepth() float64 { return float64(5 * p.tolerance) }
