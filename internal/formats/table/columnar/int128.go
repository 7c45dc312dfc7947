package columnar

import "encoding/binary"

// int128Columns holds the names of the columns with polars' 128-bit integers, for
// which the library would refuse the whole file.
type int128Columns map[string]bool

// rewriteAsBinary rewrites such a field, in its column top, as 16 bytes a value. The two
// types have one layout, and each has its width in its first slot.
func (w int128Columns) rewriteAsBinary(field, top flatTable) {
	const integer, fixedSizeBinary = 2, 15 // of the union Type, in Schema.fbs
	kind := field.slot(fieldTypeKind)
	if kind == 0 || field.data[kind] != integer {
		return
	}
	width := field.table(fieldType).slot(0)
	if width == 0 || uint32At(field.data, width) != 128 {
		return
	}
	field.data[kind] = fixedSizeBinary
	binary.LittleEndian.PutUint32(field.data[width:], 16)
	start, n := top.vector(fieldName, 1)
	w[string(top.data[start:start+n])] = true
}

// refuse returns the fault for reading a column that was disguised.
func (w int128Columns) refuse(name string) error {
	if w[name] {
		return unsupported("int128")
	}
	return nil
}
