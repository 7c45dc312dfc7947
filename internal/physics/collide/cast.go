package collide

import "github.com/lsd/lsd/pkg/geom"

const (
	// castGap is the gap at which a cast has arrived. It keeps two boxes far enough apart for GJK to find their normal.
	castGap = 1e-6
	// grazing is the sine of the angle to a surface below which a cast counts as moving along it.
	grazing = 1e-6
)

// CastHit is where a moving shape first touches another.
type CastHit struct {
	Hit
	Point geom.Vec3 // on the shape that is hit, in the world
}

// Cast moves the convex shape b along a unit direction, and returns where it first touches a within
// a distance. If they overlap at the start, that is a hit only if the move leads deeper. Each
// triangle of a mesh counts as a shape of its own.
func Cast(a *Shape, pa *geom.Pose, b *Shape, pb *geom.Pose, direction geom.Vec3, distance float64, s *Scratch) (first CastHit, found bool) {
	p, local := s.readyQuery(a, pa, b, pb)
	d, origin := pa.Rotation.Conj().Rotate(direction), vec{}
	if a.kind != KindMesh {
		first, found = p.advance(local.Position, d, distance)
	} else {
		origin = local.Position
		box := sweptBox{direction: d, limit: minOrFirst(distance, origin.Sub(a.boundsCenter).Len()+a.outerRadius+b.boundingRadius())}
		bounds := b.Bounds(local)
		box.center, box.half = bounds.CenterAndHalf()
		for i := range a.mesh.query(&box) {
			if !a.mesh.loadTriangle(&p.a, &a.mesh.triangles[i], origin, &box) {
				continue
			}
			hit, ok := p.advance(vec{}, d, box.limit)
			if ok && (!found || hit.Distance < first.Distance) {
				first, found, box.limit = hit, true, hit.Distance
			}
		}
	}
	first.Point, first.Normal = pa.Apply(first.Point.Add(origin)), pa.Rotation.Rotate(first.Normal)
	return first, found
}

// Overlaps reports whether the convex shape b touches or overlaps a. A mesh is a surface, and not a solid.
func Overlaps(a *Shape, pa *geom.Pose, b *Shape, pb *geom.Pose, s *Scratch) bool {
	p, local := s.readyQuery(a, pa, b, pb)
	if a.kind != KindMesh {
		return p.gap(0).separation <= 0
	}
	var box sweptBox
	bounds := b.Bounds(local)
	box.center, box.half = bounds.CenterAndHalf()
	p.b.transform.origin = vec{}
	for i := range a.mesh.query(&box) {
		if a.mesh.loadTriangle(&p.a, &a.mesh.triangles[i], local.Position, &box) && p.gap(0).separation <= 0 {
			return true
		}
	}
	return false
}

// readyQuery places two shapes in a's space, and returns b's pose there.
func (s *Scratch) readyQuery(a *Shape, pa *geom.Pose, b *Shape, pb *geom.Pose) (*pair, geom.Pose) {
	p := s.readyPair()
	p.setUp(a, pa, b, pb, 0)
	return p, geom.Pose{Position: p.b.transform.origin, Rotation: pa.Rotation.Conj().Mul(pb.Rotation)}
}

// advance casts b from a start, by conservative advancement. The shapes cannot touch before b has
// crossed the plane that separates them, so each step moves it up to that plane.
func (p *pair) advance(start, d vec, limit float64) (CastHit, bool) {
	travelled := 0.0
	for step := 0; travelled <= limit; step++ {
		p.b.transform.origin = start.AddScaled(d, travelled)
		axis := p.gap(hugeLength)
		closing := -axis.normal.Dot(d)
		if !(closing > grazing) {
			break
		}
		if axis.separation > castGap && step < maxSteps {
			travelled += (axis.separation - castGap/2) / closing
			continue
		}
		point := axis.point.AddScaled(axis.normal, -axis.separation/2)
		if rest := axis.separation / closing; rest > 0 && rest < 100*castGap { // at a shallow angle, the plane says little about the rest
			travelled += rest
			point = point.AddScaled(tangential(d, axis.normal), rest)
		}
		return CastHit{Hit{travelled, axis.normal}, point}, travelled <= limit
	}
	return CastHit{}, false
}

// gap returns the axis of greatest separation. It may stop early at any axis whose separation exceeds a margin.
func (p *pair) gap(margin float64) separatingAxis {
	if p.a.kind == KindPlane {
		n := p.a.shape.axis
		lowest := p.b.support(n.Neg())
		return p.addRadii(n, lowest.Dot(n), lowest)
	}
	guess := unitOr(p.b.center().Sub(p.a.center()), vec{Y: 1})
	n, distance, apart := p.gjk(guess, margin+p.a.radius+p.b.radius)
	if !apart {
		n, distance = p.epa(guess)
	}
	return p.addRadii(n, distance, p.simplex.witnessOnB())
}
