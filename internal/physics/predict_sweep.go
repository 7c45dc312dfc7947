package physics

import (
	"github.com/lsd/lsd/internal/physics/collide"
	"github.com/lsd/lsd/pkg/geom"
)

// sweeper is a version's way to do [bodySet.sweepAABB], for a collider that is present.
type sweeper func(s *bodySet, c *collider, b *body)

// sweepWithBody moves the collider with its body's centre of mass, and pads it on every side for the body's rotation.
func sweepWithBody(_ *bodySet, c *collider, b *body) {
	bounds := c.shape.Bounds(c.pose)
	c.setSweptAABB(&bounds, b.displacement, c.angularMargin)
}

// sweepAlongOwnPath moves the collider along the path of its own centroid, and pads it only for its
// rotation about that. For a part far out on a turning body, this is a much smaller volume.
func sweepAlongOwnPath(s *bodySet, c *collider, b *body) {
	const (
		slightMargin = 0.002 // m, below which a tighter bound is not worth its cost
		straightTurn = 0.5   // rad, up to which an arc is close to its tangent
	)
	c.path, c.spinMargin = b.displacement, c.angularMargin
	c.tracked = (c.leverArm > 0 || b.anisotropic) && b.turnsFast()
	if c.angularMargin > slightMargin {
		arm, angle := c.centroid.Sub(b.centre), b.turn.Len()
		deviation := fastMin(angle, 2) * arm.Len() // how far the centroid gets from c.path
		if angle < straightTurn {
			c.path = c.path.Add(b.turn.Cross(arm))
			deviation *= angle / 2
		}
		c.spinMargin = float64(deviation) + c.shape.SpinMargin(c.pose.Rotation.Conj().Rotate(b.turn))
	}
	var bounds collide.AABB
	if c.kind == collide.KindSphere || c.kind == collide.KindBox {
		reach := c.shape.Reach(&c.pose.Rotation)
		bounds.Min, bounds.Max = c.centroid.Sub(reach), c.centroid.Add(reach)
	} else {
		bounds.SetBounds(c.shape, &c.pose, s.simd)
	}
	c.setSweptAABB(&bounds, c.path, c.spinMargin)
}

func (c *collider) setSweptAABB(bounds *collide.AABB, path geom.Vec3, margin float64) {
	pad := speculativeMargin/2 + margin
	back := geom.Vec3{X: min(path.X, 0) - pad, Y: min(path.Y, 0) - pad, Z: min(path.Z, 0) - pad}
	c.aabb.Set(bounds.Min.Add(back), bounds.Max.Add(path.Sub(back)))
}
