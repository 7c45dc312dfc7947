package simd

import "github.com/lsd/lsd/pkg/geom"

// Head is the part of a wide contact that [One] and [Four] share. The caller sets the indices, and
// [Prepare] sets the rest. Unused lanes come last.
//
// No body may appear in two lanes, because their writes would conflict. The exception is body B
// under [Settings.OneWay], which is never written.
//
// gen/contact.go explains the axes that the other fields refer to.
type Head struct {
	A, B, Manifold [Width]int32

	normal, tangent1, tangent2                     [3]Vector
	anchorA, anchorB                               [3]Vector // from each centre of mass to the manifold's centre
	invMassA, invMassB                             Vector
	invInertiaA, invInertiaB                       [6]Vector // xx, yy, zz, xy, xz, yz
	frictionImpulse                                [2]Vector // along the two tangents
	tangentMass                                    [3]Vector // the symmetric 2 × 2 effective mass of friction
	normalToTangent                                [2]Vector // the change of each tangent speed for a unit normal impulse
	friction, maxNormalImpulse                     Vector
	restitution, twiceAcceleration, minNormalSpeed Vector

	// Only the extended kernels use these.
	slidingMass  Vector    // the lesser eigenvalue of tangentMass
	surfaceSpeed [3]Vector // of B's surface relative to A's, along the normal and the tangents
	totalImpulse [3]Vector // on B since [Head.ClearTotals], in the world's axes
}

// SetSurfaceVelocity adds a velocity to that of B relative to A, as one lane sees it, until the next [Prepare].
func (h *Head) SetSurfaceVelocity(lane int, v geom.Vec3) {
	for i, axis := range [...]*[3]Vector{&h.normal, &h.tangent1, &h.tangent2} {
		h.surfaceSpeed[i][lane] = float32(v.Dot(Quad{X: axis[0][lane], Y: axis[1][lane], Z: axis[2][lane]}.Vec()))
	}
}

// Clear makes every lane unused.
func (h *Head) Clear() {
	h.A = [Width]int32{IdleBody, IdleBody, IdleBody, IdleBody, IdleBody, IdleBody, IdleBody, IdleBody}
	h.B, h.Manifold = h.A, [Width]int32{}
}

// ClearTotals starts every lane's total impulse at zero.
func (h *Head) ClearTotals() { h.totalImpulse = [3]Vector{} }

// AddToTotal adds an impulse that no kernel has applied to a lane's total.
func (h *Head) AddToTotal(lane int, impulse geom.Vec3) {
	h.totalImpulse[0][lane] += float32(impulse.X)
	h.totalImpulse[1][lane] += float32(impulse.Y)
	h.totalImpulse[2][lane] += float32(impulse.Z)
}

// StoreTotals writes each lane's total impulse on B at the index of its manifold. W is the greatest closing speed as of [Prepare].
func (h *Head) StoreTotals(totals []Quad) {
	for lane := 0; lane < Width && h.Manifold[lane] != IdleManifold; lane++ {
		to := &totals[h.Manifold[lane]]
		to.X, to.Y, to.Z, to.W = h.totalImpulse[0][lane], h.totalImpulse[1][lane], h.totalImpulse[2][lane], -h.minNormalSpeed[lane]
	}
}

// point is one contact point in each lane. Its baseSeparation is the separation at the start of the
// tick.
type point struct{ impulse, normalMass, separation, baseSeparation, impactSpeedSq Vector }

// One is a wide contact of eight manifolds with one point each.
type One struct {
	Head
	points [1]point
}

// Four is a wide contact of eight manifolds with up to four points each.
type Four struct {
	Head
	points                          [4]point
	u, v, lever, invNormalMass      [4]Vector // of each point; u and v are its tangent coordinates, and lever is √(u² + v²)
	coupling                        [6]Vector // of each pair of points: one's change of speed for a unit impulse at the other
	toTwist, toTangent1, toTangent2 [3]Vector // the change of those speeds for unit impulses on other axes
	twistImpulse, twistMass         Vector
}

// Separate adds a distance to a lane's separation, from the next [Relax] on.
func (c *One) Separate(lane int, distance float32) { c.points[0].baseSeparation[lane] += distance }

// Separate adds a distance to a lane's separations, from the next [Relax] on.
func (c *Four) Separate(lane int, distance float32) {
	for p := range c.points {
		c.points[p].baseSeparation[lane] += distance
	}
}

// SetSeparation replaces the separation that the next [Push] uses. An overlap is made no deeper than it was.
func (c *One) SetSeparation(lane int, gaps *[4]float64) { c.points[0].setSeparation(lane, gaps[0]) }

// SetSeparation replaces the separations that the next [Push] uses. An overlap is made no deeper than it was.
func (c *Four) SetSeparation(lane int, gaps *[4]float64) {
	for p := range c.points {
		c.points[p].setSeparation(lane, gaps[p])
	}
}

func (p *point) setSeparation(lane int, gap float64) {
	p.separation[lane] = max(float32(gap), min(p.separation[lane], 0))
}

// NormalImpulse returns a lane's normal impulse in a substep, as of the last pass.
func (c *One) NormalImpulse(lane int) float32 { return c.points[0].impulse[lane] }

// NormalImpulse returns the sum of a lane's normal impulses in a substep, as of the last pass.
func (c *Four) NormalImpulse(lane int) float32 {
	return c.points[0].impulse[lane] + c.points[1].impulse[lane] + c.points[2].impulse[lane] + c.points[3].impulse[lane]
}
