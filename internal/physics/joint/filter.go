package joint

import (
	"cmp"
	"slices"

	"github.com/lsd/lsd/pkg/runtime"
)

// collisionFilter is a joint that disables collision between its pair of bodies.
type collisionFilter struct {
	lesser, greater int32 // the bodies' indices
	joint           int32 // its index
}

// collisionFilters finds the filters of a pair of bodies.
type collisionFilters struct {
	all    []collisionFilter // sorted by pair
	starts []int32           // for each body, the first filter whose lesser body is not below it
	active []bool            // for each joint; a copy that the broad phase can keep in its cache
}

func newCollisionFilters(joints []*joint) (f collisionFilters) {
	f.active = make([]bool, len(joints))
	for _, j := range joints {
		if j.b.body != World && !j.Collide {
			f.all = append(f.all, collisionFilter{int32(min(j.a.body, j.b.body)), int32(max(j.a.body, j.b.body)), int32(j.index)})
		}
	}
	slices.SortFunc(f.all, func(a, b collisionFilter) int {
		return cmp.Or(cmp.Compare(a.lesser, b.lesser), cmp.Compare(a.greater, b.greater))
	})
	for i, filter := range f.all {
		for len(f.starts) <= int(filter.lesser) {
			f.starts = append(f.starts, int32(i))
		}
	}
	f.starts = append(f.starts, int32(len(f.all)))
	return f
}

// Jointed reports whether an active joint disables collision between two bodies. Call it after
// [Group.Begin].
func (s *Set) Jointed(a, b int) bool {
	f, lesser, greater := &s.filters, min(a, b), int32(max(a, b))
	if lesser+1 >= len(f.starts) {
		return false
	}
	own := f.all[f.starts[lesser]:f.starts[lesser+1]]
	i, _ := slices.BinarySearchFunc(own, greater, func(filter collisionFilter, body int32) int { return int(filter.greater - body) })
	for ; i < len(own) && own[i].greater == greater; i++ {
		if f.active[own[i].joint] {
			return true
		}
	}
	return false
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
