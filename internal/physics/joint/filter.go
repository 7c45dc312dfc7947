package joint

import (
	"cmp"
	"slices"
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
