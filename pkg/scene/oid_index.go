package scene

// oidIndex looks up an oid across all members. Large members are binary-searched one by
// one. That would take quadratic time in a scene of many small members, so those share a
// map.
type oidIndex struct {
	large []*Member
	small map[string]oidMatches
}

// oidMatches is the first object with some oid, and how many objects have it.
type oidMatches struct {
	first   Row
	matches int
}

func newOIDIndex(members []*Member) oidIndex {
	const fewMembers, fewObjects = 16, 1024
	d := oidIndex{small: map[string]oidMatches{}}
	for _, m := range members {
		lo, hi := m.Rows()
		if len(members) <= fewMembers || hi-lo > fewObjects {
			d.large = append(d.large, m)
			continue
		}
		for row := lo; row < hi; row++ {
			oid := m.oids.Text(int(row - lo))
			d.small[oid] = d.small[oid].with(row)
		}
	}
	return d
}

func (l oidMatches) with(row Row) oidMatches {
	if l.matches == 0 || row < l.first {
		l.first = row
	}
	l.matches++
	return l
}

func (d oidIndex) find(oid string) (first Row, matches int) {
	found := d.small[oid]
	for _, m := range d.large {
		if row, ok := m.Row(oid); ok {
			found = found.with(row)
		}
	}
	return found.first, found.matches
}
