// Package broadphase is a bounding volume hierarchy of AABBs, for overlap queries and ray casts.
//
// The tree has eight children to a node, which are tested at once. It is refitted as its AABBs
// move, and rebuilt when queries have paid enough for its decay.
//
// The items that a query finds depend on their AABBs alone. The tree's topology depends on their
// history, but affects only the query's time and the order of its results. So a [Tree] is not part
// of the simulation's state, as long as its user sorts the results.
package broadphase

import "slices"

// branching is the number of children of a node.
const branching = 8

// visitsPerRebuild is how many nodes queries may visit for each item before a tree
// that has changed is rebuilt. A rebuild costs about a tenth of that.
const visitsPerRebuild = 300

// node is the AABBs of eight children, as a structure of arrays.
type node struct{ min, max [3][branching]float32 }

func (n *node) set(lane int, b *AABB) {
	n.min[0][lane], n.min[1][lane], n.min[2][lane] = b.Min[0], b.Min[1], b.Min[2]
	n.max[0][lane], n.max[1][lane], n.max[2][lane] = b.Max[0], b.Max[1], b.Max[2]
}

func (n *node) get(lane int) AABB {
	return AABB{[3]float32{n.min[0][lane], n.min[1][lane], n.min[2][lane]}, [3]float32{n.max[0][lane], n.max[1][lane], n.max[2][lane]}}
}

// level is the nodes at one height. The children of its node i are the nodes
// 8i to 8i+7 of the level below, or those leaves.
type level struct {
	nodes   []node
	isDirty []bool
	dirty   []int32 // the nodes whose own AABB, in the level above, is out of date
}

func (l *level) markDirty(node int32) {
	if !l.isDirty[node] {
		l.isDirty[node] = true
		l.dirty = append(l.dirty, node)
	}
}

// Tree holds an AABB for each of a fixed list of items.
type Tree struct {
	levels        []level // from the leaves up
	items         []int32 // the item in each leaf
	leafOf        []int32 // the leaf of each item
	buildItems    []buildItem
	visits        int  // by queries, since the last rebuild
	changed       bool // an AABB was set since the last rebuild
	overlapTester overlapTester
}

// NewTree returns a tree of items whose AABBs are empty. The items are numbers from
// 0, in rising order. plain turns SIMD off.
func NewTree(items []int32, plain bool) *Tree {
	t := &Tree{items: slices.Clone(items), buildItems: make([]buildItem, len(items))}
	t.overlapTester.init(plain)
	if len(items) == 0 {
		return t
	}
	t.leafOf = make([]int32, items[len(items)-1]+1)
	for leaf, item := range items {
		t.leafOf[item] = int32(leaf)
	}
	var blank node
	for lane, empty := 0, Empty(); lane < branching; lane++ {
		blank.set(lane, &empty)
	}
	for n := len(items); n > 1 || t.levels == nil; {
		n = (n + branching - 1) / branching
		t.levels = append(t.levels, level{slices.Repeat([]node{blank}, n), make([]bool, n), make([]int32, 0, n)})
	}
	return t
}

// Set gives an item an AABB. Call [Tree.Refit] before the next query.
func (t *Tree) Set(item int32, b *AABB) {
	leaf, leaves := uint32(t.leafOf[item]), &t.levels[0]
	leaves.nodes[leaf/branching].set(int(leaf%branching), b)
	leaves.markDirty(int32(leaf / branching))
	t.changed = true
}

// AddVisits tells the tree how many nodes queries have visited, which decides when it is rebuilt.
func (t *Tree) AddVisits(visits int) { t.visits += visits }

// Refit updates the ancestors of the AABBs that were set, in time proportional to their number.
func (t *Tree) Refit() {
	if t.changed && t.visits > visitsPerRebuild*len(t.items) {
		t.rebuild()
	}
	for height := range t.levels {
		l := &t.levels[height]
		for _, i := range l.dirty {
			l.isDirty[i] = false
			if height+1 < len(t.levels) {
				parents, b := &t.levels[height+1], l.nodes[i].bounds()
				parents.nodes[i/branching].set(int(i%branching), &b)
				parents.markDirty(i / branching)
			}
		}
		l.dirty = l.dirty[:0]
	}
}

// Build rebuilds the tree from the top down, and refits it.
func (t *Tree) Build() {
	t.rebuild()
	t.Refit()
}

func (n *node) bounds() (b AABB) {
	for axis := range 3 {
		lo, hi := &n.min[axis], &n.max[axis]
		b.Min[axis] = min(min(min(lo[0], lo[1]), min(lo[2], lo[3])), min(min(lo[4], lo[5]), min(lo[6], lo[7])))
		b.Max[axis] = -min(min(min(-hi[0], -hi[1]), min(-hi[2], -hi[3])), min(min(-hi[4], -hi[5]), min(-hi[6], -hi[7])))
	}
	return b
}
