package broadphase

import (
	"math/bits"
	"slices"

	"github.com/lsd/lsd/internal/physics/simd"
)

// Query is the scratch memory with which one goroutine queries trees.
type Query struct {
	// Visits counts the nodes that were tested; see [Tree.AddVisits].
	Visits int

	open, next []int32 // the nodes to test at this level of the breadth-first traversal, and at the next
}

// Overlapping appends to found the items whose AABBs overlap b, in no fixed order.
func (q *Query) Overlapping(t *Tree, b *AABB, found []int32) []int32 {
	if len(t.levels) == 0 {
		return found
	}
	open, next := q.open[:0], q.next
	open = append(open, 0)
	for height := len(t.levels) - 1; height >= 0 && len(open) > 0; height-- {
		q.Visits += len(open)
		next = slices.Grow(next[:0], branching*len(open))[:branching*len(open)]
		count := t.overlapTester.overlappingChildren(t.levels[height].nodes, open, b, next)
		open, next = next[:count], open
	}
	for _, leaf := range open {
		found = append(found, t.items[leaf])
	}
	q.open, q.next = open, next
	return found
}

// overlapTester finds the children of some nodes that overlap an AABB.
type overlapTester struct {
	vector bool
	lanes  [1 << branching][branching]uint8 // the set bits of each mask, in rising order
}

func (s *overlapTester) init(plain bool) {
	s.vector = !plain && simd.HasVectors()
	for mask := range s.lanes {
		for i, rest := 0, uint(mask); rest != 0; i, rest = i+1, rest&(rest-1) {
			s.lanes[mask][i] = uint8(bits.TrailingZeros(rest))
		}
	}
}

// overlappingChildrenPlain is the scalar code. It writes the children to out, which has room for all, and returns their number.
func overlappingChildrenPlain(nodes []node, open []int32, b *AABB, out []int32) (count int) {
	for _, i := range open {
		n := &nodes[i]
		for lane := range branching {
			if n.min[0][lane] <= b.Max[0] && n.max[0][lane] >= b.Min[0] &&
				n.min[1][lane] <= b.Max[1] && n.max[1][lane] >= b.Min[1] &&
				n.min[2][lane] <= b.Max[2] && n.max[2][lane] >= b.Min[2] {
				out[count] = branching*i + int32(lane)
				count++
			}
		}
	}
	return count
}
