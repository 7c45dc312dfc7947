package physics

import (
	"math"

	"github.com/lsd/lsd/internal/physics/collide"
	"github.com/lsd/lsd/internal/physics/simd"
	"github.com/lsd/lsd/internal/physics/solver"
	"github.com/lsd/lsd/pkg/geom"
)

// sameFace is the least cosine between the normals of two manifolds that are taken for the same.
const sameFace = 0.9

// draft hands the solver a pair's manifolds from the place first on, and starts their contacts.
func (w *world) draft(first int32, p *prober, a, b *collider, manifolds []collide.Manifold, old []contact) {
	bodyA, bodyB := &w.bodies[a.body], &w.bodies[b.body]
	origin := a.pose.Position.Sub(bodyA.centre)
	friction, restitution := a.friction, -lesser(-a.restitution, -b.restitution)
	if friction != b.friction {
		friction = math.Sqrt(a.friction * b.friction)
	}
	var inherited uint // a bit for each of the old contacts
	for part := range manifolds {
		found, at := &manifolds[part], first+int32(part)
		c, m := &w.drafts[at], &w.solver.Manifolds[at]
		c.A, c.B, c.Part, c.Points, c.Axis = a.row, b.row, uint8(part), uint8(found.Count), p.axis
		c.Touching, c.Features = len(old) > 0 && old[0].Touching, [4]uint32{}

		// Friction will act once the gap has closed, so its arms end at the surfaces.
		ahead := found.Normal.Dot(p.shift)
		var apart geom.Vec3
		if bodyB.slot != simd.FixedBody {
			apart = bodyB.centre.Sub(bodyA.centre).Add(p.shift).AddScaled(found.Normal, lesser(-gapOf(found)-ahead, 0))
		}
		m.Normal, m.Apart = simd.Narrow(found.Normal, friction), simd.Narrow(apart, restitution)
		m.Grip, m.Impulses, m.Outcome = simd.Quad{}, simd.Quad{}, simd.Quad{}
		if restitution > 0 {
			m.Outcome.W = float32(bodyA.gravity.Sub(bodyB.gravity).Dot(found.Normal))
		}
		for k := range m.Points {
			if point := &found.Points[k]; k < found.Count {
				arm := origin.Add(point.Offset).AddScaled(found.Normal, lesser(-point.Separation-ahead, 0)/2)
				m.Points[k], c.Features[k] = simd.Narrow(arm, point.Separation), point.ID
			} else {
				m.Points[k] = simd.Quad{W: simd.NoPoint}
			}
		}
		link := solver.Edge{A: bodyA.slot, B: bodyB.slot, Colour: solver.NoColour, Points: c.Points, Bouncy: restitution > 0}
		for i := range old {
			if was := &old[i]; inherited>>i&1 == 0 && was.Normal.Vec().Dot(found.Normal) > sameFace {
				inherited, link.Colour = inherited|1<<i, was.Colour
				m.Grip, m.Impulses = was.Grip, carried(was, c, found)
				break
			}
		}
		if w.solver.Edges[at] = link; w.resists {
			w.solver.Rolling[at] = w.rollOf(c, a, b)
		}
	}
}

// carried returns the impulses that a contact's points start with: those of
// the same features in the last tick. What the features that have gone bore is
// shared among the new ones that touch, so that a stack keeps its support.
func carried(was, now *contact, found *collide.Manifold) simd.Quad {
	impulses := was.Impulses
	if was.Features != now.Features || was.Points != now.Points {
		left, heirs := was.Impulses, make([]int, 0, 4)
		impulses = [4]float32{}
		for k := range found.Count {
			i := 0
			for i < int(was.Points) && was.Features[i] != now.Features[k] {
				i++
			}
			if i < int(was.Points) {
				impulses[k], left[i] = left[i], 0
			} else if found.Points[k].Separation < solver.Slop {
				heirs = append(heirs, k)
			}
		}
		for _, k := range heirs {
			impulses[k] = (left[0] + left[1] + left[2] + left[3]) / float32(len(heirs))
		}
	}
	return simd.Quad{X: impulses[0], Y: impulses[1], Z: impulses[2], W: impulses[3]}
}
