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
	minSeparation      float64 // the least separation offered to add
	simplex            simplex
	featureA, featureB feature
	polygons           [2][maxCorners]clipVertex
	points             [maxCorners + 1]Point
	polytope           polytope
}

// place sets up the pair in a's frame.
func (p *pair) setUp(a *Shape, pa *geom.Pose, b *Shape, pb *geom.Pose, margin float64) {
	p.a.set(a, false)
	p.b.set(b, true)
	p.b.transform.setRelative(pa, pb)
	p.margin, p.tolerance = margin, toleranceFor(minOrFirst(a.innerRadius, b.innerRadius))
}

// separation returns the gap between the shapes along the unit direction n.
func (p *pair) separation(n vec) float64 { return -p.b.extent(n.Neg()) - p.a.extent(n) }

// facing finds the features that face each other along n.
func (p *pair) findFeatures(n vec) {
	p.a.supportFeature(n, &p.featureA)
	p.b.supportFeature(n.Neg(), &p.featureB)
}

// add records a point if it is within the margin.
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

// collide makes the manifold of any two convex shapes, in the pair's frame.
func (p *pair) collide(cache *Cache, m *Manifold) {
	guess, last, cached := cache.unpack()
	switch {
	case !cached:
		guess = unitOr(p.b.center().Sub(p.a.center()), vec{Y: 1})
	case last == faceOfA || last == faceOfB:
		// A face that the other shape still rests on needs no search.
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
	// A face's normal is exact and steady, so it is taken if nearly as good.
	// A sphere has one point and no ids to keep, and must roll round an edge.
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

// faceAxis finds the face of one shape that best faces the other along d, and
// returns its normal from a to b and the separation along that. It fails if
// the feature there is not a face.
func (p *pair) faceAxis(d vec, face faceOwner) (n vec, separation float64, ok bool) {
	own, other, f, sign := &p.a, &p.b, &p.featureA, 1.0
	if face == faceOfB {
		own, other, f, sign = &p.b, &p.a, &p.featureB, -1
	}
	if own.supportFeature(d.Scale(sign), f); !f.isFace() {
		return vec{}, 0, false
	}
	return f.normal.Scale(sign), -other.extent(f.normal.Neg()) - f.normal.Dot(f.points[0]), true
}

// restsOn clips against the face that faceAxis found, and reports whether a
// point of the result is about as deep as the given separation.
func (p *pair) tryFaceContact(n vec, separation float64, face faceOwner) bool {
	if face == faceOfA {
		p.b.supportFeature(n.Neg(), &p.featureB)
	} else {
		p.a.supportFeature(n, &p.featureA)
	}
	p.clip(n, -math.MaxFloat64, face)
	return p.count > 0 && p.minSeparation <= separation+p.tolerance
}

// shallow returns the overlap up to which the way out is plain without a search.
func (p *pair) shallowDepth() float64 { return float64(5 * p.tolerance) }
