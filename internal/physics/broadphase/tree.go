// Package broadphase finds which of many boxes a box or a ray meets.
//
// What a [Tree] finds depends on its boxes alone. Its shape, which follows from
// their history, decides only how long that takes and the order of the answers.
// So a tree is no state, as long as its user sorts what it finds.
package broadphase

import "slices"

const branching = 8

// patience is how many nodes searches may visit for each item before a tree
// that has changed is built again. A build costs about a tenth of that.
const visitsPerRebuild = 300

// node is the boxes of eight children, one axis at a time.
type node struct{ min, max [3][branching]float32 }

func (n *node) set(lane int, b *AABB) {
	n.min[0][lane], n.min[1][lane], n.min[2][lane] = b.Min[0], b.Min[1], b.Min[2]
	n.max[0][lane], n.max[1][lane], n.max[2][lane] = b.Max[0], b.Max[1], b.Max[2]
}

func (n *node) get(lane int) AABB {
	return AABB{[3]float32{n.min[0][lane], n.min[1][lane], n.min[2][lane]}, [3]float32{n.max[0][lane], n.max[1][lane], n.max[2][lane]}}
}

// level is the nodes at one height. The children of its node i are the nodes
// 8i to 8i+7 of the level below, or the items in those places.
type level struct {
	nodes   []node
	isDirty []bool
	dirty   []int32 // the nodes whose own box, in the level above, is out of date
}

func (l *level) markDirty(node int32) {
	if !l.isDirty[node] {
		l.isDirty[node], l.dirty = true, append(l.dirty, node)
	}
}

// Tree holds a box for each of a fixed list of items.
type Tree struct {
	levels        []level // from the leaves up
	items         []int32 // by place
	leafOf        []int32 // by item
	buildItems    []buildItem
	visits        int
	changed       bool
	overlapTester overlapTester
}

// NewTree returns a tree of items whose boxes are empty. They are numbers from
// 0, in rising order. plain keeps it from using vector code.
func NewTree(items []int32, plain bool) *Tree {
	t := &Tree{items: slices.Clone(items), buildItems: make([]buildItem, len(items))}
	t.overlapTester.init(plain)
	if len(items) == 0 {
		return t
	}
	t.leafOf = make([]int32, items[len(items)-1]+1)
	for place, item := range items {
		t.leafOf[item] = int32(place)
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

// Set gives an item a box. Call [Tree.Refit] before the next search.
func (t *Tree) Set(item int32, b *AABB) {
	place, leaves := uint32(t.leafOf[item]), &t.levels[0]
	leaves.nodes[place/branching].set(int(place%branching), b)
	leaves.markDirty(int32(place / branching))
	t.changed = true
}

// Charge tells the tree how many nodes searches have visited.
func (t *Tree) AddVisits(visits int) { t.visits += visits }

// Refit makes the tree fit its boxes, in a time that goes with how many were set.
func (t *Tree) Refit() {
	if t.changed && t.visits > visitsPerRebuild*len(t.items) {
		t.rebuild()
	}
	for height := range t.levels {
		l := &t.levels[height]
		for _, i := range l.dirty {
			if l.isDirty[i] = false; height+1 < len(t.levels) {
				roundUp, b := &t.levels[height+1], l.nodes[i].bounds()
				roundUp.nodes[i/branching].set(int(i%branching), &b)
				roundUp.markDirty(i / branching)
			}
		}
		l.dirty = l.dirty[:0]
	}
}

// Build is like [Tree.Refit], but first puts items that are near each other in the same nodes.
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
