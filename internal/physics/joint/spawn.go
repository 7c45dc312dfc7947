package joint

import (
	"slices"

	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// Forget gives the joints at a copy's objects the state that they were authored with. It wakes the dynamic bodies that they held.
func (s *Set) Forget(t *runtime.Tick, objects []scene.Row, wake Waker) {
	s.DetachFrom(t, objects, wake)
	s.ClearWarmStarts(t, objects, wake)
	s.eachAt(objects, func(j *joint) {
		s.readings.Write(t, j.index, j.index+1)[0] = Reading{Position: j.initialPosition}
		s.extension.reset(t, j)
	})
}

// ClearWarmStarts makes the joints at some objects start the next step with no impulses. It wakes the dynamic bodies that they held.
func (s *Set) ClearWarmStarts(t *runtime.Tick, objects []scene.Row, wake Waker) {
	s.eachAt(objects, func(j *joint) {
		if s.states.Read()[j.index].On == 1 {
			j.wakeEnds(t, wake)
		}
		s.clearWarmStart(t, j)
	})
}

func (s *Set) clearWarmStart(t *runtime.Tick, j *joint) {
	clear(s.states.Write(t, j.index, j.index+1))
	j.group.release(t, j)
	j.group.upToDate = false
	s.revision++
}

// eachAt calls visit for each joint that names one of some objects as an end.
func (s *Set) eachAt(objects []scene.Row, visit func(*joint)) {
	if s.states.Len() == 0 {
		return // there are no joints, or this is Start and they have yet to get their state
	}
	for _, object := range objects {
		body, found := s.bodies.Index(object)
		if !found {
			continue
		}
		for _, j := range s.jointsAt(body) {
			if j.A == object || j.B.Set && j.B.Value == object {
				visit(j)
			}
		}
	}
}

// GroupsAt calls visit with the group of each joint at an object's body. It may give a group more than once.
func (s *Set) GroupsAt(object scene.Row, visit func(*Group)) {
	if body, found := s.bodies.Index(object); found {
		for _, j := range s.jointsAt(body) {
			visit(j.group)
		}
	}
}

// AwaitsSpawn reports whether each of the group's joints has an end in a free copy, so that only a spawn can make one active.
func (g *Group) AwaitsSpawn(isFree func(scene.Row) bool) bool {
	return !slices.ContainsFunc(g.joints, func(j *joint) bool { return !isFree(j.A) && (!j.B.Set || !isFree(j.B.Value)) })
}
