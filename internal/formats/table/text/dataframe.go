package text

import (
	"slices"
	"strings"

	"github.com/lsd/lsd/internal/formats/table/literal"
	"github.com/lsd/lsd/pkg/fault"
)

// addDataFrame adds the rows of a file whose single object holds a whole table, in one of
// the layouts that data frames are saved in. It reports false if the object is just one
// row.
func (j *jsonFile) addDataFrame(object jsonValue) bool {
	var keys []string
	var properties []jsonValue
	for key, property := range object.properties() {
		keys = append(keys, key)
		properties = append(properties, property)
	}
	data, names := slices.Index(keys, "data"), slices.Index(keys, "columns")
	switch {
	case len(keys) == 0:
		return false
	case isGLTF(keys, properties):
		j.fail(object.offset, FoundMesh())
	case data >= 0 && names >= 0 && properties[names].isArray() && isArrayOf(properties[data], jsonValue.isArray):
		j.addSplit(properties[names], properties[data])
		// pandas drops the index's name here. It is declared so as to be reported as unread.
		if i := slices.Index(keys, "index"); i >= 0 && !isArrayOf(properties[i], func(v jsonValue) bool { return isRowNumber(v.text) }) {
			_, err := j.declare("index")
			j.fail(properties[i].offset, err)
		}
	case data >= 0 && isArrayOf(properties[data], jsonValue.isObject):
		j.addObjects(properties[data])
		if i, ok := j.indexes["index"]; ok && slices.Contains(keys, "schema") {
			j.names[i] = "" // what pandas calls an index that has no name
		}
	case len(keys) == 1 && isArrayOf(properties[0], jsonValue.isObject):
		j.addObjects(properties[0])
	case all(keys, isRowNumber) && all(properties, jsonValue.isObject):
		for _, row := range properties {
			j.addObject(row)
		}
	default:
		if j.addColumns(keys, properties) {
			return true
		}
		if !all(properties, jsonValue.isObject) || all(properties, isVector) {
			return false
		}
		j.fail(object.offset, fault.New(fault.Scene, "expected rows or columns, found an object of objects, whose keys (%s first) may name either", literal.Quote(keys[0])).
			Hintf(`write an array of rows, as in [{"oid": "crate"}]; in pandas, reset_index() and orient='records'`))
	}
	return true
}

func isGLTF(keys []string, properties []jsonValue) bool {
	asset := slices.Index(keys, "asset")
	return asset >= 0 && properties[asset].isObject() && (slices.Contains(keys, "nodes") || slices.Contains(keys, "meshes"))
}

// FoundMesh returns the fault for a mesh that is given as a table.
func FoundMesh() *fault.Error {
	return literal.Expected("a table", "a mesh").
		Hintf("name it in an object's mesh column, or give a glTF file to a member as {animation: FILE}")
}

// isRowNumber reports whether an index label could be a data frame's default row number.
func isRowNumber(label string) bool {
	return literal.AllDigits(label) && (label == "0" || label[0] != '0')
}

// isVector reports whether an object's keys are the parts of a vector or a colour.
func isVector(object jsonValue) bool {
	for key, part := range object.properties() {
		if len(key) != 1 || !strings.ContainsAny(key, "xyzwrgbaXYZWRGBA") || part.isObject() || part.isArray() {
			return false
		}
	}
	return true
}

// addSplit reads {"columns": [names], "data": [[cells]]}.
func (j *jsonFile) addSplit(header, data jsonValue) {
	var names []string
	for name := range header.children() {
		names = append(names, name.entry().text)
		_, err := j.declare(name.entry().text)
		j.fail(name.offset, err)
	}
	for row := range data.children() {
		cells := slices.Collect(row.children())
		if len(cells) != len(names) {
			j.fail(row.offset, fault.New(fault.Scene, "expected %d cells as in \"columns\", found %d", len(names), len(cells)).
				Hintf("write null for an empty cell"))
			continue
		}
		j.fail(row.offset, j.addRow(j.lineAt(row.offset)))
		for c, cell := range cells {
			j.fail(cell.offset, j.set(names[c], cell.entry()))
		}
	}
}

// addColumns reads {name: [cells]} and pandas' {name: {"0": cell}}. It reports false for
// any other object, and for one with only arrays of up to four numbers, which is one row
// of vectors.
func (j *jsonFile) addColumns(names []string, properties []jsonValue) bool {
	const longestVector = 4
	columns, vectors := make([][]jsonValue, len(properties)), true
	var firstLabels []string
	for c, property := range properties {
		var labels []string
		switch {
		case property.isArray():
			columns[c] = slices.Collect(property.children())
			vectors = vectors && len(columns[c]) > 0 && len(columns[c]) <= longestVector &&
				all(columns[c], func(v jsonValue) bool { return literal.IsNumber(v.text) })
		case property.isObject():
			for label, cell := range property.properties() {
				labels = append(labels, label)
				columns[c] = append(columns[c], cell)
			}
			vectors = false
		default:
			return false
		}
		if c == 0 {
			firstLabels = labels
		}
		if len(columns[c]) != len(columns[0]) || !slices.Equal(labels, firstLabels) || !all(labels, isRowNumber) {
			return false
		}
	}
	if vectors {
		return false
	}
	for c, name := range names {
		_, err := j.declare(name)
		j.fail(properties[c].offset, err)
	}
	for row, first := range columns[0] {
		j.fail(first.offset, j.addRow(j.lineAt(first.offset)))
		for c, name := range names {
			j.fail(first.offset, j.set(name, columns[c][row].entry()))
		}
	}
	return true
}

func isArrayOf(v jsonValue, is func(jsonValue) bool) bool {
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
