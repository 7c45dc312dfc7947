package simd

// Head is what [One] and [Four] share. The caller sets the indices, and
// [Prepare] the rest. No body may be in two lanes, unless the stage is one way
// and has it as B. Lanes that are not in use come last.
type Head struct {
	A, B, Manifold [Width]int32

	normal, tangent1, tangent2                     [3]Vector
	anchorA, anchorB                               [3]Vector
	invMassA, invMassB                             Vector    // inverse
	invInertiaA, invInertiaB                       [6]Vector // inverse
	frictionImpulse                                [2]Vector // the impulse of friction
	tangentMass                                    [3]Vector
	normalToTangent                                [2]Vector
	friction, maxNormalImpulse                     Vector
	restitution, twiceAcceleration, minNormalSpeed Vector
}

// Clear puts every lane out of use.
func (h *Head) Clear() {
	h.A = [Width]int32{IdleBody, IdleBody, IdleBody, IdleBody, IdleBody, IdleBody, IdleBody, IdleBody}
	h.B, h.Manifold = h.A, [Width]int32{}
}

type point struct{ impulse, normalMass, separation, baseSeparation, impactSpeedSq Vector }

// One is eight manifolds of one point.
type One struct {
	Head
	points [1]point
}

// Four is eight manifolds of up to four points.
type Four struct {
	Head
	points                          [4]point
	u, v, lever, invNormalMass      [4]Vector
	coupling                        [6]Vector
	toTwist, toTangent1, toTangent2 [3]Vector
	twistImpulse, twistMass         Vector
}

// Load returns the impulse along the normal that a lane bears in a substep, as the last pass left it.
func (c *One) Load(lane int) float32 { return c.points[0].impulse[lane] }

// Load is like [One.Load], for all points together.
func (c *Four) Load(lane int) float32 {
	return c.points[0].impulse[lane] + c.points[1].impulse[lane] + c.points[2].impulse[lane] + c.points[3].impulse[lane]
}
