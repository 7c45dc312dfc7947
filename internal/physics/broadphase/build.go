package broadphase

// entry is an item while the items are being put in order.
type buildItem struct {
	centre [3]float32 // see slanted
	item   int32
	box    AABB
}

// arrange gives the items new places, by halving them along their longest
// side again and again. Those with empty boxes come last.
func (t *Tree) rebuild() {
	full, end := 0, len(t.items)
	for place, item := range t.items {
		b := t.levels[0].nodes[place/branching].get(place % branching)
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
	for place := range t.buildItems {
		e := &t.buildItems[place]
		t.items[place], t.leafOf[e.item] = e.item, int32(place)
		t.Set(e.item, &e.box)
	}
	t.visits, t.changed = 0, false
}

// slanted returns twice a box's centre, on axes that lean a little. A cut through
// a wall of items that stand in line then parts it cleanly, and not at random.
func sortKey(b *AABB) [3]float32 {
	const lean = 1.0 / 64
	along := func(main, second, third float32) float32 { return main + float32(lean*(second+float32(lean*third))) }
	x, y, z := b.Min[0]+b.Max[0], b.Min[1]+b.Max[1], b.Min[2]+b.Max[2]
	return [3]float32{along(x, y, z), along(y, z, x), along(z, x, y)}
}

// halve cuts only between whole subtrees, so that no node has items from both sides.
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

// partition moves the entries so that none before the cut lies further along the axis than any after it.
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
