package physics

import (
	"cmp"
	"slices"

	"github.com/lsd/lsd/internal/physics/collide"
	"github.com/lsd/lsd/internal/physics/simd"
	"github.com/lsd/lsd/internal/physics/solver"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
)

// A fast body has a speculative contact with everything along its predicted path, even beyond the first
// wall. The solver takes contacts one at a time, so a far one could push before the wall has stopped the
// body. This file disables the contacts with what is in cover behind such a wall.

// coverMassRatio is how many times heavier than a fast body a dynamic one must be to count as a wall.
const coverMassRatio = 4

// obstacle says that a wall is in the way of a fast collider in this tick.
type obstacle struct {
	body       int32 // the fast one's index in the solver
	fast, wall *collider
}

// obstacleSet is all the obstacles of a tick.
type obstacleSet struct {
	list  []obstacle // sorted by body
	first []int32    // by the solver's index, 1 + the index of a body's first obstacle, or 0
}

// of returns the obstacles of the body with an index in the solver.
func (s *obstacleSet) of(body int32) []obstacle {
	if s.first[body] == 0 {
		return nil
	}
	list, count := s.list[s.first[body]-1:], 1
	for count < len(list) && list[count].body == body {
		count++
	}
	return list[:count]
}

// noteObstacle adds a pair to a batch's obstacles if one of the two is about to stop the other.
func (n *sweptNarrowPhase) noteObstacle(result *narrowResult, manifolds []simd.Manifold, a, b *collider) {
	bodyA, bodyB := &n.bodies.all[a.body], &n.bodies.all[b.body]
	fast, wall, leastClosing := a, b, speculativeMargin
	if bodyB.kind == dynamic {
		switch {
		case bodyB.inverseMass >= coverMassRatio*bodyA.inverseMass:
			fast, wall = b, a
		case bodyA.inverseMass < coverMassRatio*bodyB.inverseMass:
			return
		}
		if n.joints.held[fast.body] { // it may have a greater mass behind it
			return
		}
		leastClosing = max(leastClosing, 2*wall.innerRadius) // a slower one cannot reach the far side
	}
	for i := range manifolds {
		closing := closingInTick(bodyA, bodyB, &manifolds[i])
		if closing > leastClosing && closing > float64(manifolds[i].LeastSeparation()) {
			result.obstacles = append(result.obstacles, obstacle{n.bodies.all[fast.body].solverIndex, fast, wall})
			return
		}
	}
}

// dropCovered disables the manifolds of every pair that an obstacle keeps apart.
func (n *sweptNarrowPhase) dropCovered(t *runtime.Tick) {
	s := &n.obstacles
	s.list = s.list[:0]
	for job := range n.results {
		s.list = append(s.list, n.results[job].obstacles...)
	}
	if len(s.list) == 0 {
		return
	}
	slices.SortFunc(s.list, func(p, q obstacle) int { return cmp.Compare(p.body, q.body) })
	s.first = resized(s.first, len(n.solver.Bodies))
	clear(s.first)
	for i, o := range slices.Backward(s.list) {
		s.first[o.body] = int32(i + 1)
	}
	t.Parallel(jobCount(len(n.manifolds.ranges), rangesPerJob), n.coverJob)
}

func (n *sweptNarrowPhase) dropCoveredJob(job int) {
	tester := n.testers.get()
	defer n.testers.put(tester)
	contacts, edges, obstacles := n.manifolds.contacts, n.solver.Edges, n.obstacles.first
	for _, r := range jobSlice(n.manifolds.ranges, job, rangesPerJob) {
		for at := r.Lo; at < r.Hi; at++ {
			if obstacles[edges[at].A]|obstacles[edges[at].B] == 0 || contacts[at].Part > 0 {
				continue
			}
			end := at + 1
			for end < r.Hi && contacts[end].Part > 0 {
				end++
			}
			if !n.isCovered(tester, at, end) {
				continue
			}
			for part := at; part < end; part++ {
				clearPoints(&n.solver.Manifolds[part])
				edges[part].Flags &^= solver.Tracked // or the next substep would find it again
			}
		}
	}
}

// isCovered reports whether an obstacle keeps apart the pair whose manifolds run from first to below end.
func (n *sweptNarrowPhase) isCovered(p *pairTester, first, end int32) bool {
	c, edge, manifolds := &n.manifolds.contacts[first], &n.solver.Edges[first], n.solver.Manifolds[first:end]
	if c.Touching {
		return false
	}
	a, b := &n.bodies.colliders[n.bodies.colliderAt[c.A]], &n.bodies.colliders[n.bodies.colliderAt[c.B]]
	for _, o := range n.obstacles.of(edge.A) {
		if o.wall.body != b.body && n.runsInto(o.wall, a, manifolds, false) && n.missesAfter(p, o, a, b) {
			return true
		}
	}
	for _, o := range n.obstacles.of(edge.B) {
		if o.wall.body != a.body && n.runsInto(o.wall, b, manifolds, true) && n.missesAfter(p, o, b, a) {
			return true
		}
	}
	return false
}

// runsInto reports whether the point of a fast collider that leads in one of some manifolds is headed into
// a wall. If it is not, it may swing past, as the free end of a plank does when the other lands on a step.
// isB says which of the manifolds' two colliders the fast one is.
func (n *sweptNarrowPhase) runsInto(wall, fast *collider, manifolds []simd.Manifold, isB bool) bool {
	b := &n.bodies.all[fast.body]
	path := b.displacement.Sub(n.bodies.all[wall.body].displacement)
	direction := path.Unit()
	for i := range manifolds {
		m := &manifolds[i]
		lead := slices.MinFunc(m.Points[:], func(p, q simd.Quad) int { return cmp.Compare(p.W, q.W) })
		arm, normal := lead.Vec(), m.Normal.Vec()
		if isB {
			arm, normal = arm.Sub(m.Offset.Vec()), normal.Neg()
		}
		if normal.Dot(direction) < -levelSlope {
			continue
		}
		// The ray starts behind the point, which may touch the wall already. It ends beyond, as another point may touch first.
		from := b.centre.Add(arm).AddScaled(direction, -fast.outerRadius)
		_, hits := wall.shape.Ray(&wall.pose, from, direction, path.Len()+float64(3*fast.outerRadius))
		if hits {
			return true
		}
	}
	return false
}

// missesAfter reports whether a fast collider misses a target both on its way to an obstacle and as it
// slides on along that. A bounce is left to [moveClamp.stopRebounds].
func (n *sweptNarrowPhase) missesAfter(p *pairTester, o obstacle, fast, target *collider) bool {
	if p.within(fast, target, speculativeMargin) { // another contact may push them together
		return false
	}
	time, lost := n.hitObstacle(p, o)
	if time == never {
		return false
	}
	s, bodyA, bodyB := &p.motion, &n.bodies.all[fast.body], &n.bodies.all[target.body]
	path := bodyB.displacement.Sub(bodyA.displacement)
	s.a.set(fast, bodyA, bodyA.turn.Scale(time))
	s.b.set(target, bodyB, bodyB.turn.Scale(time))
	if p.firstHit(path.Scale(time), false) != never {
		return false
	}
	s.moveTo(1)
	if p.within(&s.a.collider, &s.b.collider, solver.Slop) {
		return false
	}
	// The rest of the tick starts from there. The wall keeps the fast one from turning on into it.
	atA, atB, centreB := s.a.collider, s.b.collider, s.b.centre.Add(s.path)
	s.a.set(&atA, bodyA, geom.Vec3{})
	s.b.set(&atB, bodyB, bodyB.turn.Scale(1-time))
	s.b.centre = centreB
	return p.firstHit(path.Add(lost).Scale(1-time), false) == never
}

// hitObstacle returns the time, from 0 to 1, at which a fast collider hits its obstacle, or never.
// lost is what an inelastic hit takes from its displacement over a whole tick.
func (n *sweptNarrowPhase) hitObstacle(p *pairTester, o obstacle) (time float64, lost geom.Vec3) {
	s, fast, wall := &p.motion, &n.bodies.all[o.fast.body], &n.bodies.all[o.wall.body]
	path := wall.displacement.Sub(fast.displacement)
	s.a.set(o.fast, fast, fast.turn)
	s.b.set(o.wall, wall, wall.turn)
	p.axis, p.triangles, time = 0, nil, never
	manifolds := p.collideMoving(path)
	for i := range manifolds {
		m := &manifolds[i]
		s.a.pose, s.b.pose = s.a.start, s.b.start
		found := s.findImpact(m)
		if !found.hit || found.time >= time || m.Normal.Dot(path) >= 0 {
			continue
		}
		share := fast.inverseMass / (fast.inverseMass + n.wallResponse(s, m, found.time, wall))
		time, lost = found.time, m.Normal.Scale(-m.Normal.Dot(path)*share)
	}
	return time, lost
}

// wallResponse returns the speed at which a wall gives way at a hit, for each unit of impulse.
func (n *sweptNarrowPhase) wallResponse(s *pairMotion, m *collide.Manifold, time float64, wall *body) float64 {
	if wall.kind != dynamic {
		return 0
	}
	inverse := n.solver.InverseInertia(wall.solverIndex)
	_, arm := s.arms(m, 0, time)
	lever := arm.Cross(m.Normal)
	return wall.inverseMass + lever.Dot(inverse.Apply(lever))
}
