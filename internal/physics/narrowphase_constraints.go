package physics

import (
	"math"

	"github.com/lsd/lsd/internal/physics/collide"
	"github.com/lsd/lsd/internal/physics/simd"
	"github.com/lsd/lsd/internal/physics/solver"
	"github.com/lsd/lsd/pkg/geom"
)

// Two manifolds count as the same face if the cosine between their normals is above sameFace.
const sameFace = 0.9

// writeConstraints writes a pair's manifolds into the solver from the index first
// on, and starts their contacts. It warm starts them from old, the pair's contacts of the last tick.
// It returns their number.
func (n *narrowPhase) writeConstraints(first int32, p *pairTester, a, b *collider, manifolds []collide.Manifold, old []contact) int32 {
	if len(manifolds) == 0 {
		return 0
	}
	s := n.solver
	bodyA, bodyB := &n.bodies.all[a.body], &n.bodies.all[b.body]
	origin := a.pose.Position.Sub(bodyA.centre)
	friction, restitution := mixMaterials(a.colliderProps, b.colliderProps)
	if a.walking || b.walking {
		friction = n.bodies.walkingFrictionOf(a, b)
	}
	var matched uint // has a bit for each old contact that a manifold has been warm started from
	for part := range manifolds {
		found, at := &manifolds[part], first+int32(part)
		c, m := &n.manifolds.contacts[at], &s.Manifolds[at]
		c.A, c.B, c.Part, c.Points, c.Axis = a.row, b.row, uint8(part), uint8(found.Count), p.axis
		c.Touching = len(old) > 0 && old[0].Touching
		c.Features = [4]uint32{}

		// Friction acts only once the gap has closed, so its lever arms are measured with the surfaces touching.
		ahead := found.Normal.Dot(p.shift)
		var apart geom.Vec3
		if bodyB.solverIndex != simd.FixedBody {
			apart = bodyB.centre.Sub(bodyA.centre).Add(p.shift).AddScaled(found.Normal, fastMin(-gapOf(found)-ahead, 0))
		}
		m.Normal, m.Offset = simd.Narrow(found.Normal, friction), simd.Narrow(apart, restitution)
		m.Friction, m.Impulses, m.Outcome = simd.Quad{}, simd.Quad{}, simd.Quad{}
		if restitution > 0 {
			m.Outcome.W = float32(bodyA.gravity.Sub(bodyB.gravity).Dot(found.Normal))
		}
		for k := range m.Points {
			if k >= found.Count {
				m.Points[k] = simd.Quad{W: simd.NoPoint}
				continue
			}
			point := &found.Points[k]
			arm := origin.Add(point.Offset).AddScaled(found.Normal, fastMin(-point.Separation-ahead, 0)/2)
			m.Points[k] = simd.Narrow(arm, point.Separation)
			c.Features[k] = point.ID
		}
		edge := solver.Edge{A: bodyA.solverIndex, B: bodyB.solverIndex, Colour: solver.NoColour, Points: c.Points}
		if restitution > 0 {
			edge.Flags = solver.Bouncy
		}
		for i := range old {
			was := &old[i]
			if matched>>i&1 == 0 && was.Normal.Vec().Dot(found.Normal) > sameFace {
				matched |= 1 << i
				edge.Colour = was.Colour
				m.Friction, m.Impulses = was.Grip, warmStartImpulses(was, c, found)
				break
			}
		}
		s.Edges[at] = edge
		if n.bodies.anyRollingResistance {
			s.Rolling[at] = n.contacts.warmStartRolling(c, a, b)
		}
	}
	return int32(len(manifolds))
}

// mixMaterials returns a pair's friction, which is the geometric mean, and its restitution, which is the greater.
func mixMaterials(a, b *colliderProps) (friction, restitution float64) {
	friction = a.friction
	if friction != b.friction {
		friction = math.Sqrt(a.friction * b.friction)
	}
	return friction, -fastMin(-a.restitution, -b.restitution)
}

// warmStartImpulses returns the normal impulses that a contact's points start with:
// those of the points with the same feature IDs in the last tick. The load on points
// that have gone is shared among the new points that touch, so that a stack keeps its support.
func warmStartImpulses(was, now *contact, found *collide.Manifold) simd.Quad {
	impulses := was.Impulses
	if was.Features != now.Features || was.Points != now.Points {
		unmatched, newPoints := was.Impulses, make([]int, 0, 4)
		impulses = [4]float32{}
		for k := range found.Count {
			i := 0
			for i < int(was.Points) && was.Features[i] != now.Features[k] {
				i++
			}
			if i < int(was.Points) {
				impulses[k] = unmatched[i]
				unmatched[i] = 0
			} else if found.Points[k].Separation < solver.Slop {
				newPoints = append(newPoints, k)
			}
		}
		for _, k := range newPoints {
			impulses[k] = (unmatched[0] + unmatched[1] + unmatched[2] + unmatched[3]) / float32(len(newPoints))
		}
	}
	return simd.Quad{X: impulses[0], Y: impulses[1], Z: impulses[2], W: impulses[3]}
}
