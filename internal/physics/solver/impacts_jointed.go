package solver

import (
	"cmp"
	"math"
	"slices"

	"github.com/lsd/lsd/internal/physics/simd"
	"github.com/lsd/lsd/pkg/geom"
)

const (
	// leastResponse is the share of the free bodies' response below which a hit counts as moving nothing, as between two motors of unlimited force.
	leastResponse = 1e-4
	// A search for an impulse ends after searchRounds, or within searchTolerance times the closing speed.
	searchRounds    = 4
	searchTolerance = 1e-4
)

// jointedImpacts solves the hits on bodies whose joints are solved exactly, one after another in the
// order of their times. A hit must feel all that is behind the joints: a ball bounces off a light plate
// that is welded to a wall as off the wall. So each impulse is found by trial, with the joints solved
// after every try, and they bear it as they would any other load.
type jointedImpacts struct {
	hits   []pendingHit
	moved  []int32     // the bodies that the present hit may move
	before []simd.Body // those bodies, before it
}

// jointedHit is the point at which two bodies hit.
type jointedHit struct {
	solver     *Solver
	joints     Joints
	ref        *laneRef
	armA, armB geom.Vec3
	tolerance  float64 // m/s
}

// resolve follows the pass Warm, because the joints can be solved only once they have their warm start.
func (ji *jointedImpacts) resolve(s *Solver, joints Joints, substep int) {
	for range maxBounces {
		ji.hits = ji.hits[:0]
		for i := range s.refs {
			if r := &s.refs[i]; r.Flags&Impacts != 0 && s.Extras[r.manifold].ThroughJoints {
				ji.hits = s.appendHit(ji.hits, int32(i))
			}
		}
		slices.SortStableFunc(ji.hits, func(a, b pendingHit) int { return cmp.Compare(a.time, b.time) })
		anyBounced := false
		for _, hit := range ji.hits {
			bounced := ji.bounce(s, joints, hit, substep)
			anyBounced = anyBounced || bounced
		}
		if !anyBounced {
			return
		}
	}
}

// bounce solves one hit. It reports false if the joints or an earlier hit have averted it.
func (ji *jointedImpacts) bounce(s *Solver, joints Joints, pending pendingHit, substep int) bool {
	r := &s.refs[pending.ref]
	m, extra := &s.Manifolds[r.manifold], &s.Extras[r.manifold]
	joints.SolveAround(r.A)
	joints.SolveAround(r.B)
	arm, normal := s.firstToTouch(r, pending.time), m.Normal.Vec()
	hit := jointedHit{solver: s, joints: joints, ref: r, armA: arm, armB: arm.Sub(m.Offset.Vec())}
	closing := -hit.velocity().Dot(normal)
	if closing <= float64(extra.Threshold) {
		return false
	}
	hit.tolerance = searchTolerance * closing
	ji.rememberBodies(s, joints, r)
	s.noteBounce(r, float64(float64(substep)*s.substep), pending.time, closing)

	parting := float64(float64(extra.Restitution) * closing)
	impulse := hit.search(normal, parting, 0, math.MaxFloat32)
	brokeA, brokeB := joints.BreakAround(r.A), joints.BreakAround(r.B)
	if brokeA || brokeB { // what has come loose needs less
		impulse += hit.search(normal, parting, -impulse, math.MaxFloat32)
	}
	slip := hit.velocity().Add(s.beltVelocity(r))
	slip = slip.AddScaled(normal, -slip.Dot(normal))
	if slip.Len() > hit.tolerance {
		against := slip.Unit().Neg()
		hit.search(against, -s.beltVelocity(r).Dot(against), 0, float64(m.Normal.W)*impulse)
	}
	extra.Hit.Impulse += float32(impulse)
	ji.moveBack(s, pending.time)
	return true
}

// firstToTouch returns the mean of a contact's points that are deepest at a time in the substep, from A's centre.
func (s *Solver) firstToTouch(r *laneRef, time float64) geom.Vec3 {
	m, a, b := &s.Manifolds[r.manifold], &s.Bodies[r.A], &s.Bodies[r.B]
	gaps := s.gaps(r)
	for k := range int(r.Points) {
		gaps[k] += float64(separating(m, k, a.Velocity, a.Spin, b.Velocity, b.Spin) * time)
	}
	return meanPointWithin(m, &gaps, simultaneousGap)
}

func (ji *jointedImpacts) rememberBodies(s *Solver, joints Joints, r *laneRef) {
	ji.moved = joints.AppendAround(joints.AppendAround(ji.moved[:0], r.A), r.B)
	slices.Sort(ji.moved)
	ji.moved, ji.before = slices.Compact(ji.moved), ji.before[:0]
	for _, i := range ji.moved {
		ji.before = append(ji.before, s.Bodies[i])
	}
}

// moveBack makes the remembered bodies' changes of velocity count from a time in the substep on. See [impactSolver].
func (ji *jointedImpacts) moveBack(s *Solver, time float64) {
	for k, i := range ji.moved {
		now := s.Bodies[i]
		s.Bodies[i] = ji.before[k]
		setMotionAt(&s.Bodies[i], now.Velocity.Vec(), now.Spin.Vec(), time)
	}
	if !s.impacts.linked {
		s.impacts.link(s)
	}
	for _, body := range ji.moved {
		s.impacts.eachContact(s, body, func(i int32) { s.updateSeparations(&s.refs[i]) })
	}
}

// velocity returns that of B relative to A, at the point.
func (h *jointedHit) velocity() geom.Vec3 {
	return h.relative(&h.solver.Bodies[h.ref.A], &h.solver.Bodies[h.ref.B])
}

func (h *jointedHit) relative(a, b *simd.Body) geom.Vec3 {
	return b.Velocity.Vec().Add(b.Spin.Vec().Cross(h.armB)).Sub(a.Velocity.Vec()).Sub(a.Spin.Vec().Cross(h.armA))
}

// search applies the impulse along a direction, from least to most, that brings the point's speed
// along it to a target. It returns that impulse.
//
// Each round tries the impulse that free bodies would need. What the joints leave of its effect gives
// the true effective mass. That changes where a motor or a limit gives way, so it may take several rounds.
func (h *jointedHit) search(direction geom.Vec3, target, least, most float64) (total float64) {
	var a, b simd.Body
	h.apply(direction, &a, &b)
	freeResponse := h.relative(&a, &b).Dot(direction)
	lack := func() float64 { return target - h.velocity().Dot(direction) }
	push := func(impulse float64) float64 {
		impulse = min(max(impulse, least-total), most-total)
		total += impulse
		h.push(direction.Scale(impulse))
		return impulse
	}
	for range searchRounds {
		before := lack()
		if math.Abs(before) <= h.tolerance || before > 0 && total >= most || before < 0 && total <= least {
			break
		}
		trial := push(before / freeResponse)
		response := (before - lack()) / trial
		if !(response >= leastResponse*freeResponse) {
			break
		}
		push(lack() / min(response, freeResponse))
	}
	return total
}

// push applies an impulse to B and its opposite to A, and solves their joints.
func (h *jointedHit) push(impulse geom.Vec3) {
	s, r := h.solver, h.ref
	h.apply(impulse, &s.Bodies[r.A], &s.Bodies[r.B])
	s.addToTotal(r, impulse)
	h.joints.SolveAround(r.A)
	h.joints.SolveAround(r.B)
}

// apply gives a and b the changes of velocity that an impulse on B gives the contact's bodies if they are free.
func (h *jointedHit) apply(impulse geom.Vec3, a, b *simd.Body) {
	addImpulse(a, &h.solver.Masses[h.ref.A], h.armA, impulse.Neg())
	addImpulse(b, &h.solver.Masses[h.ref.B], h.armB, impulse)
}

func addImpulse(to *simd.Body, mass *simd.Mass, arm, impulse geom.Vec3) {
	inverse := inverseOf(mass)
	to.Velocity = simd.Narrow(to.Velocity.Vec().AddScaled(impulse, float64(mass.Diagonal.W)), 0)
	to.Spin = simd.Narrow(to.Spin.Vec().Add(inverse.Apply(arm.Cross(impulse))), 0)
}
