package text

import (
	"slices"

	"github.com/lsd/lsd/internal/table/literal"
	"github.com/lsd/lsd/pkg/fault"
)

// addFrame adds the rows of a file that is one object holding a whole table,
// as data frames are saved. It reports false if the object is just one row.
func (j *jsonFile) addFrame(object value) bool {
	var keys []string
	var members []value
	for key, member := range object.members() {
		keys, members = append(keys, key), append(members, member)
	}
	data, names := slices.Index(keys, "data"), slices.Index(keys, "columns")
	switch {
	case len(keys) == 0:
		return false
	case data >= 0 && names >= 0 && members[names].isArray() && isArrayOf(members[data], value.isArray):
		j.addSplit(members[names], members[data])
	case data >= 0 && isArrayOf(members[data], value.isObject):
		j.addObjects(members[data])
	case len(keys) == 1 && isArrayOf(members[0], value.isObject):
		j.addObjects(members[0])
	case all(keys, literal.AllDigits) && all(members, value.isObject):
		for _, row := range members {
			j.addObject(row)
		}
	default:
		return j.addColumns(keys, members)
	}
	return true
}

// addSplit reads {"columns": [names], "data": [[cells]]}.
func (j *jsonFile) addSplit(header, data value) {
	var names []string
	for name := range header.children() {
		names = append(names, name.entry().text)
		_, err := j.declare(name.entry().text)
		j.fail(name.at, err)
	}
	for row := range data.children() {
		cells := slices.Collect(row.children())
		if len(cells) != len(names) {
			j.fail(row.at, fault.New(fault.Scene, "expected %d cells as in \"columns\", found %d", len(names), len(cells)).
				Hintf("write null for an empty cell"))
			continue
		}
		j.fail(row.at, j.addRow(j.lineAt(row.at)))
		for c, cell := range cells {
			j.fail(cell.at, j.set(names[c], cell.entry()))
		}
	}
}

// addColumns reads {name: [cells]} and pandas' {name: {"0": cell}}. Arrays of
// up to four numbers and nothing else are the vectors of one row.
func (j *jsonFile) addColumns(names []string, members []value) bool {
	const longestVector = 4
	columns, vectors := make([][]value, len(members)), true
	var firstLabels []string
	for c, member := range members {
		var labels []string
		switch {
		case member.isArray():
			columns[c] = slices.Collect(member.children())
			vectors = vectors && len(columns[c]) > 0 && len(columns[c]) <= longestVector &&
				all(columns[c], func(v value) bool { return literal.IsNumber(v.text) })
		case member.isObject():
			for label, cell := range member.members() {
				labels, columns[c] = append(labels, label), append(columns[c], cell)
			}
			vectors = false
		default:
			return false
		}
		if c == 0 {
			firstLabels = labels
		}
		if len(columns[c]) != len(columns[0]) || !slices.Equal(labels, firstLabels) || !all(labels, literal.AllDigits) {
			return false
		}
	}
	if vectors {
		return false
	}
	for c, name := range names {
		_, err := j.declare(name)
		j.fail(members[c].at, err)
	}
	for row, first := range columns[0] {
		j.fail(first.at, j.addRow(j.lineAt(first.at)))
		for c, name := range names {
			j.fail(first.at, j.set(name, columns[c][row].entry()))
		}
	}
	return true
}

func isArrayOf(v value, is func(value) bool) bool {
	if !v.isArray() {
		return false
	}
	for element := range v.children() {
		if !is(element) {
			return false
		}
	}
	return true
}

func all[T any](values []T, is func(T) bool) bool {
	return !slices.ContainsFunc(values, func(v T) bool { return !is(v) })
}
