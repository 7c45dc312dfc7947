package replay

import "github.com/lsd/lsd/pkg/scene"

// objectMatch pairs the objects of two scenes by member and oid.
type objectMatch struct {
	expected, actual *scene.Bundle
	rows             []scene.Row // for each expected row, the actual one or NoRow
	added            []scene.Row // actual rows with no partner
	identical        bool        // every object has the same row in both scenes
}

func matchObjects(expected, actual *scene.Bundle) *objectMatch {
	m := &objectMatch{expected: expected, actual: actual, rows: make([]scene.Row, expected.Len()), identical: expected.Len() == actual.Len()}
	taken := make([]bool, actual.Len())
	for _, member := range expected.Members {
		other := actual.Member(member.ID)
		lo, hi := member.Rows()
		for row := lo; row < hi; row++ {
			partner, oid := scene.NoRow, expected.OID(row)
			switch {
			case other == nil:
			case int(row) < actual.Len() && actual.MemberOf(row) == other && actual.OID(row) == oid:
				partner = row
			default:
				partner, _ = other.Row(oid)
			}
			m.rows[row] = partner
			m.identical = m.identical && partner == row
			if partner != scene.NoRow {
				taken[partner] = true
			}
		}
	}
	// Two unmatched objects in the same row are taken to be one object that was renamed.
	if !m.identical && expected.Len() == actual.Len() {
		m.identical = true
		for row, partner := range m.rows {
			if partner == scene.NoRow && !taken[row] {
				m.rows[row] = scene.Row(row)
				taken[row] = true
			}
			m.identical = m.identical && m.rows[row] == scene.Row(row)
		}
	}
	for row, has := range taken {
		if !has {
			m.added = append(m.added, scene.Row(row))
		}
	}
	return m
}
