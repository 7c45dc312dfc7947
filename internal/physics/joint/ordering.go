package joint

import (
	"cmp"
	"slices"
)

// maxFrontSize is the greatest number of neighbours that a joint may have when it is eliminated. It
// bounds the cost for each joint. A hub with more spokes than that, or a wide net, is cut into
// blocks that are solved one after the other.
const maxFrontSize = 16

// Gears couple joints that are far apart, so each of a group's first gears allows a wider front.
const (
	frontPerGear     = 4
	maxWideningGears = 32
)

// blocksOf returns the joints as one block if they fit, and otherwise the blocks of each half.
func blocksOf(joints []*constraint, maxFront int) []*block {
	if k := orderForElimination(joints, maxFront); k != nil {
		return []*block{k}
	}
	half := len(joints) / 2
	return append(blocksOf(joints[:half], maxFront), blocksOf(joints[half:], maxFront)...)
}

// orderForElimination orders the joints by the minimum degree heuristic, and lays out the sparse
// factor. It returns nil if a joint would have more than maxFront neighbours.
//
// Two joints are neighbours if they share a dynamic body. Eliminating a joint makes all its
// neighbours neighbours of each other, which is fill-in. So a joint whose neighbours already form a
// clique goes first, since it causes no fill-in; a chain or a tree always has one. Among equals,
// the joint with the fewest neighbours goes first.
func orderForElimination(joints []*constraint, maxFront int) *block {
	neighbours := adjacency(joints, maxFront)
	if neighbours == nil {
		return nil
	}
	// queues[rank] is a stack of the joints that were given that rank. An entry is stale if the
	// joint's rank has changed since.
	queues := make([][]int, 2*(maxFront+1))
	ranks := make([]int, len(joints))
	enqueue := func(i int) {
		ranks[i] = none
		if len(neighbours[i]) > maxFront {
			return
		}
		ranks[i] = len(neighbours[i])
		if !isClique(neighbours, neighbours[i]) {
			ranks[i] += maxFront + 1
		}
		queues[ranks[i]] = append(queues[ranks[i]], i)
	}
	for i := range joints {
		enqueue(i)
	}
	var order []int
	for rank := 0; rank < len(queues); {
		n := len(queues[rank])
		if n == 0 {
			rank++
			continue
		}
		i := queues[rank][n-1]
		queues[rank] = queues[rank][:n-1]
		if ranks[i] != rank {
			continue
		}
		order = append(order, i)
		ranks[i] = none
		rank = 0
		for _, p := range neighbours[i] {
			neighbours[p] = sortedSet(slices.DeleteFunc(append(neighbours[p], neighbours[i]...), func(q int) bool { return q == i || q == p }))
		}
		for _, p := range neighbours[i] {
			enqueue(p)
		}
	}
	if len(order) < len(joints) {
		return nil
	}

	position := make([]int, len(joints))
	for to, from := range order {
		position[from] = to
	}
	k := &block{nodes: make([]node, len(joints)), bounded: make([]boundedRow, 0, len(joints))}
	for to, from := range order {
		below := make([]offDiagonal, len(neighbours[from]))
		for i, p := range neighbours[from] {
			below[i].to = position[p]
		}
		slices.SortFunc(below, func(a, b offDiagonal) int { return cmp.Compare(a.to, b.to) })
		k.nodes[to] = node{constraint: joints[from], below: below}
	}
	return k
}

// adjacency returns each joint's neighbours, or nil if a body has too many joints.
func adjacency(joints []*constraint, maxFront int) [][]int {
	at := map[bodyPart][]int{}
	for i, j := range joints {
		for _, e := range j.touchedEnds() {
			if listed := at[e.bodyPart()]; e.dynamic && (listed == nil || listed[len(listed)-1] != i) {
				at[e.bodyPart()] = append(listed, i)
			}
		}
	}
	neighbours := make([][]int, len(joints))
	for i, j := range joints {
		for _, e := range j.touchedEnds() {
			if len(at[e.bodyPart()]) > maxFront+1 {
				return nil
			}
			neighbours[i] = append(neighbours[i], at[e.bodyPart()]...)
		}
		neighbours[i] = sortedSet(slices.DeleteFunc(neighbours[i], func(p int) bool { return p == i }))
	}
	return neighbours
}

func isClique(neighbours [][]int, some []int) bool {
	for i, p := range some {
		for _, q := range some[:i] {
			if _, found := slices.BinarySearch(neighbours[p], q); !found {
				return false
			}
		}
	}
	return true
}

func sortedSet(values []int) []int {
	slices.Sort(values)
	return slices.Compact(values)
}
