package physics

import (
	"math"

	"github.com/lsd/lsd/internal/physics/collide"
	"github.com/lsd/lsd/pkg/geom"
)

// isBall reports whether a collider is a sphere that its body's rotation leaves in place.
func (c *collider) isBall() bool {
	return c.kind == collide.KindSphere && c.leverArm == 0 && !c.tracked
}

// collideBalls is collideSwept for two balls, in closed form. Their manifold is that of their time of
// impact. If they miss, it is that of their closest approach, whose plane they never reach.
func (n *narrowPhase) collideBalls(p *pairTester, a, b *collider) []collide.Manifold {
	offset, path, touching := b.centroid.Sub(a.centroid), b.path.Sub(a.path), a.outerRadius+b.outerRadius
	closing, distanceSq := -offset.Dot(path), offset.LenSq()
	var time float64
	if apart := distanceSq - float64(touching*touching); closing > 0 && apart > 0 {
		time = timeOfApproach(closing, path.LenSq(), apart)
		offset = offset.AddScaled(path, time)
		distanceSq = offset.LenSq()
	}
	if reach := touching + speculativeMargin; distanceSq > reach*reach {
		return nil
	}
	distance, m := math.Sqrt(distanceSq), &p.manifolds[0]
	m.Normal, m.Count = geom.Vec3{Y: 1}, 1
	if distance > 1e-12 {
		m.Normal = offset.Scale(1 / distance)
	}
	p.axis, p.shift = 0, path.Scale(time)
	point, gap := &m.Points[0], distance-touching
	point.Offset, point.Separation, point.ID = m.Normal.Scale(a.outerRadius+float64(gap/2)), gap-m.Normal.Dot(p.shift), 0
	return p.manifolds[:1]
}

// timeOfApproach returns when two spheres touch, or else come nearest, but no later than 1. For the offset d
// between their centres, their relative path v and the sum r of their radii, it takes −d·v > 0, v·v and d·d − r².
func timeOfApproach(closing, lengthSq, apart float64) float64 {
	if discriminant := float64(closing*closing) - float64(lengthSq*apart); discriminant > 0 {
		closing -= math.Sqrt(discriminant)
	}
	if closing >= lengthSq {
		return 1
	}
	return closing / lengthSq
}
