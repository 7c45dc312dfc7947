package joint

import (
	"slices"

	"github.com/lsd/lsd/pkg/geom"
)

// All joints on one body are coupled, so a hub with k spokes would cost k³ to factorise. Mass
// splitting makes that linear. The factorisation sees the hub as several parts of equal mass, each
// with a few of the spokes, and with a weld from each part to the next. Welded parts move as the
// whole body does, so the spokes get the same impulses. A weld's own impulse acts on the same body
// twice, and cancels.
const (
	maxUnsplitJoints = 8
	jointsPerPart    = 4
)

// splitHubs splits the bodies of a group that have many joints, and returns the welds.
func (g *Group) splitHubs() (welds []*constraint) {
	ends := make([][]*end, len(g.bodies))
	for _, j := range g.joints {
		for _, e := range j.ends() {
			if e.dynamic {
				ends[e.localIndex] = append(ends[e.localIndex], e)
			}
		}
	}
	for _, spokes := range ends {
		if len(spokes) <= maxUnsplitJoints {
			continue
		}
		parts := slices.Collect(slices.Chunk(spokes, jointsPerPart))
		centre := end{body: spokes[0].body, localIndex: spokes[0].localIndex, dynamic: true, axes: geom.Identity(), parts: len(parts)}
		for part, own := range parts {
			for _, e := range own {
				e.part, e.parts = part, len(parts)
			}
			if part > 0 {
				weld := newJoint(Row{RowV1: RowV1{Kind: fixed}})
				weld.a, weld.b, weld.active = centre, centre, true
				weld.a.part, weld.b.part = part-1, part
				welds = append(welds, &constraint{joint: weld})
			}
		}
	}
	return welds
}

// bodyPart identifies a body, or a part of a hub.
type bodyPart struct{ body, part int }

func (e *end) bodyPart() bodyPart { return bodyPart{e.body, e.part} }

// isCoupledTo reports whether an impulse at another end changes the velocity at this one.
func (e *end) isCoupledTo(f *end) bool {
	return e.dynamic && e.localIndex == f.localIndex && e.part == f.part
}

// setWeldEquations starts a pass. The parts then have one velocity, so a weld has no error and no impulse.
func (j *constraint) setWeldEquations(bodies []Body) {
	hub := &bodies[j.a.localIndex]
	for i, axis := range [3]geom.Vec3{{X: 1}, {Y: 1}, {Z: 1}} {
		j.rows[i].setJacobian(hub, hub, axis, geom.Vec3{}, geom.Vec3{}, 0)
		j.rows[firstAngularRow+i].setJacobian(hub, hub, geom.Vec3{}, axis, axis, 0)
	}
	for i := range j.rows {
		j.rows[i].impulse = 0
		j.rows[i].constrainSpeed(0, treeCompliance)
	}
}
