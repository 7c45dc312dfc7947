package joint

import (
	"cmp"
	"slices"
)

// widestFront is the most joints that one may be coupled to when its turn comes
// to be eliminated. It bounds the cost for each joint: a hub with more spokes,
// or a wide net, is cut into blocks that are solved one after the other.
const widestFront = 16

// blocksOf returns joints as one block if they fit, and otherwise those of each half.
func blocksOf(joints []*joint) []*block {
	if k := orderForElimination(joints); k != nil {
		return []*block{k}
	}
	half := len(joints) / 2
	return append(blocksOf(joints[:half]), blocksOf(joints[half:])...)
}

// plan orders joints for elimination, and returns nil if the front grows too wide.
//
// Two joints are coupled if they share a dynamic body, and eliminating one
// couples all of its neighbours. The next to go is always one with the fewest
// neighbours, and a joint whose neighbours are coupled already is preferred, as
// it adds no coupling. A chain or a tree always has such a joint.
func orderForElimination(joints []*joint) *block {
	neighbours := adjacency(joints)
	if neighbours == nil {
		return nil
	}
	// queues[rank] has the joints that have had that rank, the latest last.
	var queues [2 * (widestFront + 1)][]int
	ranks := make([]int, len(joints))
	enqueue := func(i int) {
		if ranks[i] = none; len(neighbours[i]) > widestFront {
			return
		}
		if ranks[i] = len(neighbours[i]); !isClique(neighbours, neighbours[i]) {
			ranks[i] += widestFront + 1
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
		if queues[rank] = queues[rank][:n-1]; ranks[i] != rank {
			continue
		}
		order, ranks[i], rank = append(order, i), none, 0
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
	k := &block{nodes: make([]node, len(joints)), bounded: make([]*joint, 0, len(joints))}
	for to, from := range order {
		below := make([]offDiagonal, len(neighbours[from]))
		for i, p := range neighbours[from] {
			below[i].to = position[p]
		}
		slices.SortFunc(below, func(a, b offDiagonal) int { return cmp.Compare(a.to, b.to) })
		k.nodes[to] = node{joint: joints[from], below: below}
	}
	return k
}

// couplings returns each joint's neighbours, or nil if a body has too many joints.
func adjacency(joints []*joint) [][]int {
	at := map[int][]int{}
	for i, j := range joints {
		for _, e := range j.ends() {
			if e.dynamic {
				at[e.body] = append(at[e.body], i)
			}
		}
	}
	neighbours := make([][]int, len(joints))
	for i, j := range joints {
		for _, e := range j.ends() {
			if len(at[e.body]) > widestFront+1 {
				return nil
			}
			neighbours[i] = append(neighbours[i], at[e.body]...)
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
