package broadphase

// buildItem is an item during a rebuild.
type buildItem struct {
	centre [3]float32 // see sortKey
	item   int32
	box    AABB
}

// rebuild assigns the items to new leaves, by recursive median splits along the
// longest axis. Those with empty AABBs come last.
func (t *Tree) rebuild() {
	full, end := 0, len(t.items)
	for leaf, item := range t.items {
		b := t.levels[0].nodes[leaf/branching].get(leaf % branching)
		e := buildItem{sortKey(&b), item, b}
		if b.isEmpty() {
			end--
			t.buildItems[end] = e
		} else {
			t.buildItems[full] = e
			full++
		}
	}
	split(t.buildItems[:full])
	for leaf := range t.buildItems {
		e := &t.buildItems[leaf]
		t.items[leaf], t.leafOf[e.item] = e.item, int32(leaf)
		t.Set(e.item, &e.box)
	}
	t.visits, t.changed = 0, false
}

// sortKey returns twice an AABB's centre, on slightly sheared axes. The shear breaks ties
// between items on a grid, so that a split keeps neighbours together.
func sortKey(b *AABB) [3]float32 {
	const shear = 1.0 / 64
	along := func(main, second, third float32) float32 { return main + float32(shear*(second+float32(shear*third))) }
	x, y, z := b.Min[0]+b.Max[0], b.Min[1]+b.Max[1], b.Min[2]+b.Max[2]
	return [3]float32{along(x, y, z), along(y, z, x), along(z, x, y)}
}

// split orders the entries by recursive median splits. It cuts only between whole subtrees,
// so that no node has items from both sides.
func split(entries []buildItem) {
	for len(entries) > branching {
		subtree := branching
		for subtree*branching < len(entries) {
			subtree *= branching
		}
		cut := (len(entries) + subtree - 1) / subtree / 2 * subtree
		partition(entries, cut, longestAxis(entries))
		split(entries[:cut])
		entries = entries[cut:]
	}
}

func longestAxis(entries []buildItem) (longest int) {
	lo, hi := entries[0].centre, entries[0].centre
	for i := range entries {
		for axis, x := range &entries[i].centre {
			if x < lo[axis] {
				lo[axis] = x
			} else if x > hi[axis] {
				hi[axis] = x
			}
		}
	}
	for axis := range 3 {
		if hi[axis]-lo[axis] > hi[longest]-lo[longest] {
			longest = axis
		}
	}
	return longest
}

// partition is quickselect. It moves the entries so that none before the cut lies further along the axis than any after it.
func partition(entries []buildItem, cut, axis int) {
	for lo, hi := 0, len(entries)-1; lo < hi; {
		pivot, i, j := entries[cut].centre[axis], lo, hi
		for i <= j {
			for entries[i].centre[axis] < pivot {
				i++
			}
			for entries[j].centre[axis] > pivot {
				j--
			}
			if i <= j {
				entries[i], entries[j] = entries[j], entries[i]
				i, j = i+1, j-1
			}
		}
		if j < cut {
			lo = i
		}
		if cut < i {
			hi = j
		}
	}
}
