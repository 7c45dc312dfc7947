package scene

// directory finds an oid in any member. A search of each would make a scene of
// many small members cost their number squared, so those share a map.
type directory struct {
	searched []*Member
	listed   map[string]listing
}

// listing is the objects that have one oid.
type listing struct {
	first   Row
	matches int
}

func newDirectory(members []*Member) directory {
	const fewMembers, fewObjects = 16, 1024
	d := directory{listed: map[string]listing{}}
	for _, m := range members {
		lo, hi := m.Rows()
		if len(members) <= fewMembers || hi-lo > fewObjects {
			d.searched = append(d.searched, m)
			continue
		}
		for row := lo; row < hi; row++ {
			oid := m.oids.Text(int(row - lo))
			d.listed[oid] = d.listed[oid].with(row)
		}
	}
	return d
}

func (l listing) with(row Row) listing {
	if l.matches == 0 || row < l.first {
		l.first = row
	}
	l.matches++
	return l
}

func (d directory) find(oid string) (first Row, matches int) {
	found := d.listed[oid]
	for _, m := range d.searched {
		if row, ok := m.Row(oid); ok {
			found = found.with(row)
		}
	}
	return found.first, found.matches
}
