package physics

import (
	"cmp"
	"slices"

	"github.com/lsd/lsd/internal/physics/collide"
	"github.com/lsd/lsd/internal/physics/simd"
)

// recollide implements [solver.Recollide]. The call for a pair's first manifold finds all of them.
func (s *trackingSolver) recollide(first int32, movedA, movedB *simd.Body) {
	contacts := s.manifolds.contacts[first:]
	if contacts[0].Part > 0 {
		return
	}
	contacts = contacts[:s.manifolds.parts[first]]
	p := s.testers.get()
	defer s.testers.put(p)
	p.axis, p.triangles = contacts[0].Axis, nil
	found := s.collideNow(p, &contacts[0], movedA, movedB)
	slices.SortStableFunc(found, func(m, n collide.Manifold) int { return cmp.Compare(gapOf(&m), gapOf(&n)) })

	var before [collide.MaxMeshManifolds]contact
	old := before[:copy(before[:], contacts)]
	for part := range old {
		m := &s.solver.Manifolds[first+int32(part)]
		old[part].Normal, old[part].Grip, old[part].Impulses = m.Normal, m.Friction, [4]float32{m.Impulses.X, m.Impulses.Y, m.Impulses.Z, m.Impulses.W}
	}
	for part := range contacts {
		c, m := &contacts[part], &s.solver.Manifolds[first+int32(part)]
		m.Friction, m.Impulses, c.Features = simd.Quad{}, simd.Quad{}, [4]uint32{}
		if part >= len(found) {
			c.Points = 1
			new(anchors).write(m, &collide.Manifold{Normal: m.Normal.Vec()})
			continue
		}
		now, motion := &found[part], &p.motion
		motion.a.pose, motion.b.pose = motion.a.start, motion.b.start
		changed := s.ghosts.advanceManifold(motion, now, bearsLoad(now, old), &p.anchors[0])
		if !changed {
			motion.anchor(now, 0, &p.anchors[0])
		}
		p.anchors[0].write(m, now)
		c.Points, c.Axis = uint8(now.Count), p.axis
		for k := range now.Count {
			c.Features[k] = now.Points[k].ID
		}
		for i := range old {
			if was := &old[i]; was.Impulses != [4]float32{} && was.Normal.Vec().Dot(now.Normal) > sameFace {
				m.Friction, m.Impulses = was.Grip, warmStartImpulses(was, c, now)
				was.Impulses = [4]float32{}
				break
			}
		}
	}
}

// collideNow sets the tester's motion to that of a pair in the next substep, and returns the pair's manifolds as that begins.
func (s *trackingSolver) collideNow(p *pairTester, c *contact, movedA, movedB *simd.Body) []collide.Manifold {
	h, motion := s.bodies.dt/float64(s.bodies.substeps), &p.motion
	a, b := &motion.a, &motion.b
	a.resume(s.bodies, &s.bodies.colliders[s.bodies.colliderAt[c.A]], movedA, h)
	b.resume(s.bodies, &s.bodies.colliders[s.bodies.colliderAt[c.B]], movedB, h)
	return p.collideMoving(movedB.Velocity.Vec().Sub(movedA.Velocity.Vec()).Scale(h))
}
