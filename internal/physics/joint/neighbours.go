package joint

import (
	"iter"
	"slices"

	"github.com/lsd/lsd/pkg/runtime"
)

// jointsAt returns the joints that have an end on a body of any kind.
func (s *Set) jointsAt(body int) []*joint {
	if s.atBody == nil {
		s.atBody = map[int][]*joint{}
		for _, j := range s.joints {
			for _, e := range j.ends() {
				s.atBody[e.body] = append(s.atBody[e.body], j)
			}
		}
	}
	return s.atBody[body]
}

// Neighbours yields the other end of each joint that holds a body. A joint between two absent
// bodies counts, so that a robot which is switched off as a whole can be moved as a whole.
func (s *Set) Neighbours(v *runtime.View, body int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for _, j := range s.jointsAt(body) {
			bothAbsent := !s.bodies.Present(v, j.A) && (!j.B.Set || !s.bodies.Present(v, j.B.Value))
			holds := s.isActive(v, j) || bothAbsent && s.extension.isEnabled(j)
			if holds && !yield(j.otherBody(body)) {
				return
			}
		}
	}
}

// AppendJointed appends the bodies that an active joint keeps a body from colliding with. It reads
// only the fields, so it may be called between steps.
func (s *Set) AppendJointed(v *runtime.View, list []int, body int) []int {
	for _, j := range s.jointsAt(body) {
		if !j.Collide && s.isActive(v, j) {
			list = append(list, j.otherBody(body))
		}
	}
	return list
}

// AppendWelded is like [Set.AppendJointed], for fixed joints alone.
func (s *Set) AppendWelded(v *runtime.View, list []int, body int) []int {
	for _, j := range s.jointsAt(body) {
		if j.Kind == fixed && !j.Collide && s.isActive(v, j) {
			list = append(list, j.otherBody(body))
		}
	}
	return list
}

// IsHeld reports whether a body has an active joint. It too may be called between steps.
func (s *Set) IsHeld(v *runtime.View, body int) bool {
	return slices.ContainsFunc(s.jointsAt(body), func(j *joint) bool { return s.isActive(v, j) })
}
