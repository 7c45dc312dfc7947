package joint

import "github.com/lsd/lsd/pkg/geom"

// A joint's rows are linear, but its anchors move on arcs. So a group that follows arcs aims each
// substep at the end of the arc, and damps just what would shake.

const (
	// A pass is repeated arcRefinements times if a lever turns by more than wideArc radians in a
	// substep, because the pass itself changes the spins that its arcs were predicted from.
	wideArc        = 0.1
	arcRefinements = 2
	// That suits a crank or a linkage. In a longer chain that whips, each repetition can make the error greater.
	mostRefinedJoints = 4
	// Beyond wildArc radians that repetition diverges, so the group predicts nothing.
	wildArc = 1.3

	// waveMargin is a quarter of the load at which waves along a chain grow; see [constraint.leverDamping].
	waveMargin = 8
)

// predictArcs finds how far each joint's anchors would part in a substep, although their velocities
// agree. The pass with bias makes up for that in advance, as in the RATTLE integrator. If they parted
// first, the joint's force would have a lever about its own axis, and would brake it.
func (g *Group) predictArcs(bodies []Body) {
	g.widestArcSq = 0
	for _, j := range g.constraints {
		if j.active && j.Kind != slider && j.Kind != distance {
			a, b := j.bodies(bodies)
			j.arcSpeed = g.arcSpeed(b.Spin, j.b.lever).Sub(g.arcSpeed(a.Spin, j.a.lever))
		}
	}
	if g.widestArcSq > wildArc*wildArc {
		g.widestArcSq = 0
		for _, j := range g.constraints {
			j.arcSpeed = geom.Vec3{}
		}
	}
}

// arcSpeed returns the mean velocity at which the end of a lever leaves its tangent in a substep.
func (g *Group) arcSpeed(spin, lever geom.Vec3) geom.Vec3 {
	tangent := spin.Cross(lever)
	if tangent.LenSq() < epsilon*epsilon {
		return geom.Vec3{}
	}
	angleSq := spin.LenSq() * g.h * g.h
	g.widestArcSq = max(g.widestArcSq, angleSq)
	if angleSq <= wideArc*wideArc { // two terms of the series will do
		return spin.Cross(tangent).Scale(g.h/2).AddScaled(tangent, -angleSq/6)
	}
	return geom.Identity().Integrate(spin, g.h).Rotate(lever).Sub(lever).Scale(1 / g.h).Sub(tangent)
}

// refineArcs follows a pass with bias.
func (g *Group) refineArcs(bodies []Body) {
	if len(g.joints) > mostRefinedJoints {
		return
	}
	for i := 0; i < arcRefinements && g.widestArcSq > wideArc*wideArc; i++ {
		g.predictArcs(bodies)
		g.solvePass(bodies, true)
	}
}

// leverDamping returns the damping that an angular row needs for the geometric stiffness K = f·r of
// both levers. load is h²f. It corrects the rule of [constraint.updateDamping] in two ways.
//
// A body cannot turn without moving the anchor, so the mass there adds to its inertia. A small
// ball on a long lever from a fixed point therefore needs no damping.
//
// The damping acts on the difference of two spins, so a smooth wave along a chain gets little of
// it. For links of mass m and lever r, waves of every length are stable only if D ≥ (h²K)²/(32·m·r²).
// That counts under loads of thousands of times a link's weight. The longest wave that a group's
// joints can form bounds it.
func (j *constraint) leverDamping(r *constraintRow, a, b *Body, load float64, joints int) (damping float64) {
	arms := [2]float64{j.a.lever.Cross(r.angularA).Len(), j.b.lever.Cross(r.angularB).Len()}
	invInertias := [2]float64{r.angularA.Dot(r.responseA), r.angularB.Dot(r.responseB)}
	longestWave := max(float64(joints)*float64(joints)/waveMargin, 1)
	for side, body := range [2]*Body{a, b} {
		arm, invInertia, other := arms[side], invInertias[side], 1-side
		if arm == 0 || invInertia == 0 {
			continue
		}
		anchorInvMass := a.InvMass + b.InvMass + float64(arms[other]*arms[other]*invInertias[other])
		local := phasedDamping(load*arm, invInertia/(1+invInertia*arm*arm/anchorInvMass))
		damping += float64(local * min(max(load*body.InvMass/(waveMargin*arm), 1), longestWave))
	}
	return damping
}
