package physics

import (
	"slices"

	"github.com/lsd/lsd/internal/physics/simd"
	"github.com/lsd/lsd/pkg/state"
)

// activeSet lists the bodies that a step has work for, so that it need not look at the others.
type activeSet struct {
	bodies *bodySet

	// After refresh, awake holds the awake bodies in rising order, which is also their order in the solver.
	awake          []int32
	awakeRows      state.Runs
	awakeColliders []int32 // their present colliders, in rising order
	colliderIndex  []int32 // for each collider, its index in awakeColliders, or none
	stale          bool    // a body may have woken or fallen asleep since the last refresh
	revision       uint64  // counts the times that refresh has rebuilt the lists

	spinners []int32 // the awake bodies that [body.isSpinner] holds for in this tick, in rising order

	changed          []int32 // the bodies that something other than the solver has moved, enabled or disabled in this tick
	movingKinematics []int32 // the kinematic ones among them that have a velocity
}

func newActiveSet(bodies *bodySet) *activeSet {
	return &activeSet{bodies: bodies, colliderIndex: slices.Repeat([]int32{none}, len(bodies.colliders))}
}

// reconstruct lists the bodies that the fields show to be moving.
func (a *activeSet) reconstruct() {
	a.clearChanged()
	a.awake, a.movingKinematics = a.awake[:0], a.movingKinematics[:0]
	a.stale = true
	for i := range a.bodies.all {
		b := &a.bodies.all[i]
		if a.bodies.isAwake(b) {
			a.awake = append(a.awake, int32(i))
		}
		if b.kind == kinematic && a.bodies.motionOf(b) != (motion{}) {
			a.movingKinematics = append(a.movingKinematics, int32(i))
		}
	}
}

// addAwake notes a body that may have woken. The next refresh drops it if it is not awake, or is listed twice.
func (a *activeSet) addAwake(i int32) {
	a.awake = append(a.awake, i)
	a.stale = true
}

// refresh brings the lists of awake bodies, rows and colliders up to date.
func (a *activeSet) refresh() {
	if !a.stale {
		return
	}
	a.stale = false
	a.revision++
	bodies := a.bodies
	slices.Sort(a.awake)
	a.awake = slices.DeleteFunc(slices.Compact(a.awake), func(i int32) bool { return !bodies.isAwake(&bodies.all[i]) })
	for _, c := range a.awakeColliders {
		a.colliderIndex[c] = none
	}
	a.awakeRows, a.awakeColliders = a.awakeRows[:0], a.awakeColliders[:0]
	for _, i := range a.awake {
		b := &bodies.all[i]
		a.awakeRows = a.awakeRows.With(b.row)
		for _, c := range b.colliders {
			if bodies.colliders[c].present {
				a.awakeColliders = append(a.awakeColliders, c)
			}
		}
	}
	slices.Sort(a.awakeColliders)
	for k, c := range a.awakeColliders {
		a.colliderIndex[c] = int32(k)
	}
}

// bodiesPerJob returns how many awake bodies one worker takes at a time. It is fewer where they are compounds.
func (a *activeSet) bodiesPerJob() int {
	return max(collidersPerJob*len(a.awake)/max(len(a.awakeColliders), len(a.awake), 1), 1)
}

// solverEnd returns the solver's index after the last awake body. The moving kinematic bodies start there.
func (a *activeSet) solverEnd() int32 { return int32(simd.FirstBody + len(a.awake)) }

func (a *activeSet) markChanged(i int32) {
	if b := &a.bodies.all[i]; !b.changed {
		b.changed = true
		a.changed = append(a.changed, i)
	}
}

func (a *activeSet) clearChanged() {
	for _, i := range a.changed {
		a.bodies.all[i].changed = false
	}
	a.changed = a.changed[:0]
}
