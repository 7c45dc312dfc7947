package fault

import (
	"cmp"
	"slices"
	"strings"
)

const digits = "0123456789"

// insert adds a new fault in order, and drops the last one if there are too many.
func (l *List) insert(e *Error) {
	l.Faults = slices.Insert(l.Faults, l.insertionIndex(e), e)
	if last := len(l.Faults) - 1; last >= MaxListed {
		l.seen[l.Faults[last].key()] = true
		l.Faults, l.More = l.Faults[:last], l.More+1
	}
}

// insertionIndex returns where e belongs: in order among the faults of its table, or else at the end.
func (l *List) insertionIndex(e *Error) int {
	at := len(l.Faults)
	if e.Code != Scene || e.Place == "" {
		return at
	}
	table := tableKey(e.Place)
	for i, listed := range slices.Backward(l.Faults) {
		if listed.Code != Scene || tableKey(listed.Place) != table {
			continue
		}
		if comparePlaces(listed.Place, e.Place) <= 0 {
			return min(at, i+1)
		}
		at = i
	}
	return at
}

// tableKey returns a key that all the places in one table share. It drops the line and
// row. It also drops digits and Hive partition values, which are what differs among the
// part files of a folder, so "t/mesh=box/part-1.csv:7" gives "t/mesh/part-.csv".
//
// It has to parse text, because [Error.Place] is a string that any caller may set or edit.
// A wrong guess, such as a1.csv and a2.csv for one table, affects only the order of
// faults.
func tableKey(place string) string {
	file := strings.TrimSuffix(strings.TrimRight(place, digits), ": row ")
	file = strings.TrimSuffix(strings.TrimRight(file, digits), ":")
	inValue := false
	return strings.Map(func(r rune) rune {
		inValue = r == '=' || inValue && r != '/'
		if inValue || '0' <= r && r <= '9' {
			return -1
		}
		return r
	}, file)
}

// comparePlaces compares in natural order, so that a:9 comes before a:10.
func comparePlaces(a, b string) int {
	for a != "" && b != "" {
		m, n := len(a)-len(strings.TrimLeft(a, digits)), len(b)-len(strings.TrimLeft(b, digits))
		if m == 0 || n == 0 {
			m, n = 1, 1
		}
		if order := cmp.Or(cmp.Compare(m, n), cmp.Compare(a[:m], b[:n])); order != 0 {
			return order
		}
		a, b = a[m:], b[n:]
	}
	return cmp.Compare(len(a), len(b))
}
