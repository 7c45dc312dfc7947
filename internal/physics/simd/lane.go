package simd

import "github.com/lsd/lsd/pkg/geom"

// Lane is one contact of a wide contact, for scalar code that solves it further between the passes.
type Lane struct {
	Axes             [3]geom.Vec3 // the normal and the two tangents
	AnchorA, AnchorB geom.Vec3    // from each centre of mass to the manifold's centre
	SurfaceSpeed     [3]float64   // along the axes
	Friction         float64      // the coefficient

	Count  int // of the points that the wide contact has room for; an unused one is [NoPoint] apart
	Points [4]LanePoint

	Grip [3]float64 // the friction impulses: along the two tangents, and about the normal
}

// LanePoint is a point of a [Lane].
type LanePoint struct {
	U, V, Lever float64 // its tangent coordinates, and its distance from the manifold's centre
	Separation  float64 // before the bodies' Moved and Turned
	Impulse     float64
}

// touching is a separation that [Push] takes as a gap, and so solves rigidly, but that is too small to matter.
const touching = 1e-12

func laneOf(v *[3]Vector, lane int) geom.Vec3 {
	return Quad{X: v[0][lane], Y: v[1][lane], Z: v[2][lane]}.Vec()
}

func (h *Head) read(lane int, points []point, to *Lane) {
	to.Axes = [3]geom.Vec3{laneOf(&h.normal, lane), laneOf(&h.tangent1, lane), laneOf(&h.tangent2, lane)}
	to.AnchorA, to.AnchorB = laneOf(&h.anchorA, lane), laneOf(&h.anchorB, lane)
	for i := range to.SurfaceSpeed {
		to.SurfaceSpeed[i] = float64(h.surfaceSpeed[i][lane])
	}
	to.Friction, to.Count = float64(h.friction[lane]), len(points)
	to.Grip = [3]float64{float64(h.frictionImpulse[0][lane]), float64(h.frictionImpulse[1][lane])}
	for p := range points {
		to.Points[p] = LanePoint{Separation: float64(points[p].baseSeparation[lane]), Impulse: float64(points[p].impulse[lane])}
	}
}

func (h *Head) writeImpulses(lane int, points []point, from *Lane) {
	var sum float32
	for p := range points {
		points[p].impulse[lane] = float32(from.Points[p].Impulse)
		sum += points[p].impulse[lane]
	}
	h.maxNormalImpulse[lane] = max(h.maxNormalImpulse[lane], sum)
	h.frictionImpulse[0][lane], h.frictionImpulse[1][lane] = float32(from.Grip[0]), float32(from.Grip[1])
}

// Read copies a lane out.
func (c *One) Read(lane int, to *Lane) { c.read(lane, c.points[:], to) }

// Read copies a lane out.
func (c *Four) Read(lane int, to *Lane) {
	c.read(lane, c.points[:], to)
	to.Grip[2] = float64(c.twistImpulse[lane])
	for p := range to.Points {
		point := &to.Points[p]
		point.U, point.V, point.Lever = float64(c.u[p][lane]), float64(c.v[p][lane]), float64(c.lever[p][lane])
	}
}

// WriteImpulses replaces a lane's impulses. The caller must have applied the difference to the bodies.
func (c *One) WriteImpulses(lane int, from *Lane) { c.writeImpulses(lane, c.points[:], from) }

// WriteImpulses replaces a lane's impulses. The caller must have applied the difference to the bodies.
func (c *Four) WriteImpulses(lane int, from *Lane) {
	c.writeImpulses(lane, c.points[:], from)
	c.twistImpulse[lane] = float32(from.Grip[2])
}

// Exceeds reports whether a lane's impulse alone would part its bodies at more than a speed, if they were free.
func (c *One) Exceeds(lane int, speed float32) bool { return c.points[0].exceeds(lane, speed) }

// Exceeds reports whether the impulse at one of a lane's points would part its bodies at more than a speed, if they were free.
func (c *Four) Exceeds(lane int, speed float32) bool {
	p := &c.points
	return p[0].exceeds(lane, speed) || p[1].exceeds(lane, speed) || p[2].exceeds(lane, speed) || p[3].exceeds(lane, speed)
}

func (p *point) exceeds(lane int, speed float32) bool {
	return p.impulse[lane] > speed*p.normalMass[lane]
}

// MakeRigid makes the next [Push] take a lane as rigid, and leave its overlap as it is.
func (c *One) MakeRigid(lane int) { c.points[0].makeRigid(lane) }

// MakeRigid makes the next [Push] take a lane as rigid, and leave its overlap as it is.
func (c *Four) MakeRigid(lane int) {
	for p := range c.points {
		c.points[p].makeRigid(lane)
	}
}

func (p *point) makeRigid(lane int) { p.separation[lane] = max(p.separation[lane], touching) }
