package physics

import (
	"math"

	"github.com/lsd/lsd/internal/physics/broadphase"
	"github.com/lsd/lsd/internal/physics/simd"
	"github.com/lsd/lsd/internal/physics/solver"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
)

// ignoredOverlap is the overlap, in metres, below which no body is held back. It is what any soft contact may have.
const ignoredOverlap = 0.0003

// moveClamp is the [correctionStage] that shortens the moves which the contacts could not stop.
// It changes no velocity, so the next tick's contacts go on from there.
type moveClamp struct {
	bodies  *bodySet
	active  *activeSet
	trees   *aabbTrees
	joints  *jointSet
	solver  *solver.Solver
	testers *testerPool

	rebounds []rebound   // by the solver's index
	shifts   []geom.Vec3 // likewise, how far keepOutside has moved each body
	shifted  []int32
	searches []reboundSearch // for each body that has bounced
	job      func(int)       // searchJob, bound once so that a step allocates nothing
}

// reboundSearch is the job of finding what is in the way of one body's rebound.
type reboundSearch struct {
	body  *body
	query broadphase.Query
	found []int32
	_     cacheLinePad
}

// rebound is a body's way from its last bounce to the end of the tick.
type rebound struct {
	bounced  bool
	time     float32
	from     simd.Quad // how far the body had moved by then
	fraction float64   // of the way that is clear
}

func newMoveClamp(bodies *bodySet, active *activeSet, trees *aabbTrees, joints *jointSet, s *solver.Solver, testers *testerPool) *moveClamp {
	mc := &moveClamp{bodies: bodies, active: active, trees: trees, joints: joints, solver: s, testers: testers}
	mc.job = mc.searchJob
	return mc
}

func (mc *moveClamp) correct(t *runtime.Tick, manifolds *manifoldSet) {
	if manifolds.flags&solver.Impacts != 0 {
		mc.stopRebounds(t, manifolds)
	}
	// Static colliders come last, so that a kinematic one cannot crush a body through them.
	mc.shifts = resized(mc.shifts, len(mc.solver.Bodies))
	if len(mc.active.movingKinematics) > 0 {
		mc.keepAllOutside(manifolds, mc.active.solverEnd(), math.MaxInt32)
	}
	mc.keepAllOutside(manifolds, simd.FixedBody, simd.FixedBody)
	for _, i := range mc.shifted {
		mc.shifts[i] = geom.Vec3{}
	}
	mc.shifted = mc.shifted[:0]
}

// keepAllOutside calls keepOutside for the contacts whose B is from one of the solver's indices to another.
func (mc *moveClamp) keepAllOutside(manifolds *manifoldSet, first, last int32) {
	for _, r := range manifolds.ranges {
		for at := r.Lo; at < r.Hi; at++ {
			if edge := &mc.solver.Edges[at]; edge.B >= first && edge.B <= last && (mc.solver.Manifolds[at].Outcome.Y < -ignoredOverlap || len(mc.shifted) > 0) {
				mc.keepOutside(at, &manifolds.contacts[at])
			}
		}
	}
}

// keepOutside keeps the centroid of a collider on its own side of a static or kinematic one. Contacts
// are soft, so a great load could press it through a mesh or a thin wall, which would then push it out at the back.
func (mc *moveClamp) keepOutside(at int32, c *contact) {
	m, edge, a := &mc.solver.Manifolds[at], &mc.solver.Edges[at], &mc.bodies.colliders[mc.bodies.colliderAt[c.A]]
	coreRadius, depth := float64(a.innerRadius/2), mc.shifts[edge.A].Dot(m.Normal.Vec())-float64(m.Outcome.Y)
	if depth <= coreRadius || !edge.Pushed && mc.shifts[edge.A] == (geom.Vec3{}) {
		return
	}
	normal, centroid := m.Normal.Vec(), a.centroid.Sub(mc.bodies.all[a.body].centre)
	extent := a.innerRadius // from the centroid to the surface, along the normal
	for _, point := range m.Points[:c.Points] {
		if point.W < simd.NoPoint/2 {
			extent = max(extent, point.Vec().Sub(centroid).Dot(normal)+float64(max(-float64(point.W), 0)/2))
		}
	}
	bodyA, bodyB := &mc.solver.Bodies[edge.A], &mc.solver.Bodies[edge.B]
	inward := bodyA.Moved.Vec().Sub(bodyB.Moved.Vec()).Sub(bodyB.Turned.Vec().Cross(m.Points[0].Vec().Sub(m.Offset.Vec()))).Dot(normal)
	if back := min(depth-(extent-coreRadius), inward); back > 0 {
		bodyA.Moved = simd.Narrow(bodyA.Moved.Vec().AddScaled(normal, -back), 0)
		mc.shifts[edge.A] = mc.shifts[edge.A].AddScaled(normal, -back)
		mc.shifted = append(mc.shifted, edge.A)
	}
}

// stopRebounds stops each body that has bounced at the first thing in its way. The tick's contacts
// were found along the predicted paths, so there is none for what lies along the new ones.
func (mc *moveClamp) stopRebounds(t *runtime.Tick, manifolds *manifoldSet) {
	s := mc.solver
	mc.rebounds = resized(mc.rebounds, len(s.Bodies))
	clear(mc.rebounds)
	for at := range manifolds.flagged(s, solver.Impacts) {
		hit, edge := &s.Extras[at].Hit, &s.Edges[at]
		if hit.Bounces > 0 {
			mc.rebounds[edge.A].note(hit.Time, hit.MovedA)
			mc.rebounds[edge.B].note(hit.Time, hit.MovedB)
		}
	}
	mc.searches = mc.searches[:0]
	for k, i := range mc.active.awake {
		if mc.rebounds[simd.FirstBody+k].bounced {
			mc.searches = resized(mc.searches, len(mc.searches)+1)
			mc.searches[len(mc.searches)-1].body = &mc.bodies.all[i]
		}
	}
	t.Parallel(len(mc.searches), mc.job)
	for k := range mc.searches {
		at := mc.searches[k].body.solverIndex
		if r, b := &mc.rebounds[at], &s.Bodies[at]; r.fraction < 1 {
			b.Moved = simd.Narrow(r.from.Vec().Lerp(b.Moved.Vec(), r.fraction), 0)
		}
	}
}

func (mc *moveClamp) searchJob(job int) {
	tester := mc.testers.get()
	defer mc.testers.put(tester)
	search := &mc.searches[job]
	r := &mc.rebounds[search.body.solverIndex]
	r.fraction = mc.clearFraction(tester, search, r)
}

func (r *rebound) note(time float32, from simd.Quad) {
	if !r.bounced || time > r.time {
		r.bounced, r.time, r.from = true, time, from
	}
}

// clearFraction returns how much of a rebound a body can make.
func (mc *moveClamp) clearFraction(tester *pairTester, search *reboundSearch, r *rebound) float64 {
	b := search.body
	bodies, motion, solved := mc.bodies, &tester.motion, mc.solver.Bodies[b.solverIndex]
	way, fraction := solved.Moved.Vec().Sub(r.from.Vec()), 1.0
	if way.LenSq() <= speculativeMargin*speculativeMargin {
		return 1
	}
	solved.Moved = r.from
	for _, i := range b.colliders {
		c := &bodies.colliders[i]
		if !c.present || c.sensor {
			continue
		}
		motion.a.resume(bodies, c, &solved, 0)
		bounds := c.shape.Bounds(motion.a.pose)
		box := broadphase.NewAABB(bounds.Min.Min(bounds.Min.Add(way)), bounds.Max.Max(bounds.Max.Add(way)))
		search.found = search.query.Overlapping(mc.trees.static, &box, search.found[:0])
		search.found = search.query.Overlapping(mc.trees.moving, &box, search.found)
		for _, j := range mc.trees.keepOverlapping(search.found, &box) {
			other := &bodies.colliders[j]
			if other.body == c.body || !other.present || other.sensor || !c.layersMatch(other.colliderProps) || mc.joints.preventsCollision(c.body, other.body) {
				continue
			}
			fraction = min(fraction, mc.clearOf(tester, other, way, bodies.dt-float64(r.time)))
		}
	}
	return fraction
}

// clearOf returns how much of its way the tester's moving collider a can go without running into a collider. The way takes the tick's last seconds.
func (mc *moveClamp) clearOf(tester *pairTester, other *collider, way geom.Vec3, seconds float64) float64 {
	end := &mc.solver.Bodies[mc.bodies.all[other.body].solverIndex]
	start, otherWay := *end, end.Velocity.Vec().Scale(seconds)
	start.Moved, start.Turned = simd.Narrow(end.Moved.Vec().Sub(otherWay), 0), simd.Narrow(end.Turned.Vec().AddScaled(end.Spin.Vec(), -seconds), 0)
	tester.motion.b.resume(mc.bodies, other, &start, seconds)
	fraction := tester.firstHit(otherWay.Sub(way), true)
	if fraction == never || start == *end {
		return fraction
	}
	// The other does not stop at the hit, so stay clear of where it ends too.
	tester.motion.b.resume(mc.bodies, other, end, 0)
	return min(fraction, tester.firstHit(way.Neg(), true))
}
