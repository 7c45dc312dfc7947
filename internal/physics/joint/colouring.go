package joint

import (
	"cmp"
	"slices"

	"github.com/lsd/lsd/internal/physics/simd"
)

// partitionSize is how many joints one worker takes at a time. Their data fit in a core's own cache.
const partitionSize = 512

// iterativeState is what a group has for the iterative solver. It is empty if the group is authored as a direct one.
//
// The joints are graph-coloured on two levels. Within a partition, the joints of one colour share no
// dynamic body, so they can share a wide joint. The partitions of one round share none either, so
// they can run on different workers. Both depend on the group alone, and so does the result.
type iterativeState struct {
	partitions   []partition
	unevenMasses bool // its bodies have been given masses that this solver does not suit, so it is solved directly for now
}

// partition is a run of neighbouring joints.
type partition struct {
	round     int
	pushTwice bool
	joints    []colouredJoint
}

type colouredJoint struct {
	*joint
	softness *softness
	split    [2]float64 // for each end; see [massSplit]
	colour   int
	kind     simd.JointKind
}

// compareColoured puts the joints together that can share a wide joint.
func compareColoured(a, b colouredJoint) int {
	return cmp.Or(cmp.Compare(a.colour, b.colour), cmp.Compare(a.kind, b.kind), cmp.Compare(a.index, b.index))
}

// useIterativeSolver cuts the group into partitions, and colours them.
func (g *Group) useIterativeSolver(soft softness) {
	rounds, colours := make(takenColours, len(g.bodies)), make(takenColours, len(g.bodies))
	at := byBody(g.joints)
	for joints := range slices.Chunk(g.joints, partitionSize) {
		p := partition{round: rounds.assign(joints...), pushTwice: soft.pushTwice}
		for _, j := range joints {
			split := [2]float64{massSplit(len(at[j.a.body])), massSplit(len(at[j.b.body]))}
			p.joints = append(p.joints, colouredJoint{j, &soft, split, colours.assign(j), j.wideKind()})
		}
		colours.release(joints)
		g.partitions = append(g.partitions, p)
	}
}

// massSplit returns how many times lighter a body with some joints seems to each of them.
//
// A Gauss–Seidel sweep over many joints on one body turns their errors round as it reduces them.
// Warm starting amplifies that, and from some six joints on the body would shake itself apart.
// Mass splitting (Tonge and others, 2012) makes each joint take a shorter step, which is stable.
func massSplit(joints int) float64 { return float64(max(joints-2, 2)) / 2 }

// takenColours lists the colours that each body of a group has.
type takenColours [][]int

// assign returns the least colour that no dynamic body of some joints has, and gives it to them all.
func (c takenColours) assign(joints ...*joint) int {
	var bodies, taken []int
	for _, j := range joints {
		for _, e := range j.ends() {
			if e.dynamic {
				bodies = append(bodies, e.localIndex)
			}
		}
	}
	bodies = sortedSet(bodies)
	for _, i := range bodies {
		taken = append(taken, c[i]...)
	}
	colour := 0
	for _, next := range sortedSet(taken) {
		if next == colour {
			colour++
		}
	}
	for _, i := range bodies {
		c[i] = append(c[i], colour)
	}
	return colour
}

// release takes all colours from the bodies of some joints.
func (c takenColours) release(joints []*joint) {
	for _, j := range joints {
		for _, e := range j.ends() {
			if e.dynamic {
				c[e.localIndex] = nil
			}
		}
	}
}

// wideKind returns the cheapest kind of wide joint that can solve a joint.
func (j *joint) wideKind() simd.JointKind {
	switch {
	case j.Kind == distance:
		return simd.DistanceJoint
	case j.Kind == ball && !j.Max.Set && !j.hasSpring() && !j.isDrivenBall():
		return simd.PointJoint
	}
	return simd.AngularJoint
}
