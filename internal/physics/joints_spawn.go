package physics

import (
	"cmp"
	"slices"

	"github.com/lsd/lsd/internal/physics/joint"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// trackSpawns keeps the list of groups in play, so that the joints of free copies cost a step
// nothing. A step would do nothing for such a group, so the list affects no result. A restore
// lists every group, and the next step drops those that are not needed.
func (j *jointSolver) trackSpawns(l *runtime.Loader) {
	listAll := func() {
		j.inPlay = j.inPlay[:0]
		for k := range j.groups {
			j.inPlay = append(j.inPlay, &j.groups[k])
		}
	}
	listAll()
	j.set.OnRegroup(listAll)
	if j.bodies.free == nil {
		return
	}
	l.On(runtime.Reconstruct, func(*runtime.Tick) error {
		listAll()
		return nil
	})
	list := func(g *joint.Group) {
		at, found := slices.BinarySearchFunc(j.inPlay, g.Index(), func(listed *groupState, index int) int { return cmp.Compare(listed.joints.Index(), index) })
		if !found {
			j.inPlay = slices.Insert(j.inPlay, at, &j.groups[g.Index()])
		}
	}
	l.OnSpawn(func(_ *runtime.Tick, objects []scene.Row) {
		for _, object := range objects {
			j.set.GroupsAt(object, list)
		}
	})
}

// dropFreeGroups takes the groups that wait for a spawn off the list. Their joints must have been released.
func (j *jointSolver) dropFreeGroups() {
	if j.bodies.free != nil {
		j.inPlay = slices.DeleteFunc(j.inPlay, func(g *groupState) bool { return len(g.heldBodies) == 0 && g.joints.AwaitsSpawn(j.bodies.isFree) })
	}
}
