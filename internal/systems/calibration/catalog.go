package calibration

import (
	"slices"
	"strings"
)

// catalog finds quantities by name, so that a wide log of a scene with many fields loads in linear time.
type catalog struct {
	all    []*quantity
	byName map[string][]int // indices into all, by name and by owner.name
}

func newCatalog(all []*quantity) catalog {
	c := catalog{all: all, byName: map[string][]int{}}
	for i, q := range all {
		c.byName[q.name] = append(c.byName[q.name], i)
		c.byName[q.fullName()] = append(c.byName[q.fullName()], i)
	}
	return c
}

// candidates returns the quantities that a column may name: those whose name it starts with.
func (c catalog) candidates(column string) (found []*quantity) {
	var indices []int
	for _, name := range []string{column, standardSpelling(column)} {
		for end := len(name); end > 0; end = strings.LastIndexAny(name[:end], partSeparators) {
			indices = append(indices, c.byName[name[:end]]...)
		}
	}
	slices.Sort(indices)
	for _, i := range slices.Compact(indices) {
		found = append(found, c.all[i])
	}
	return found
}
