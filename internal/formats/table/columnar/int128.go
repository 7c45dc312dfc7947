package columnar

import "encoding/binary"

// int128Columns holds the names of the columns that contain polars' 128-bit integers. The
// library would refuse the whole file for one of them.
type int128Columns map[string]bool

// rewriteAsBinary patches an int128 field's type to FixedSizeBinary(16), and records its
// top-level column. Both types have the same layout, and keep their width in the first
// slot.
func (w int128Columns) rewriteAsBinary(field, top flatTable) {
	if field.typeKind() != integerType {
		return
	}
	width := field.table(fieldType).slot(0)
	if width == 0 || uint32At(field.data, width) != 128 {
		return
	}
	field.data[field.slot(fieldTypeKind)] = fixedSizeBinaryType
	binary.LittleEndian.PutUint32(field.data[width:], 16)
	w[string(top.bytes(fieldName))] = true
}

// refuse returns a fault if the named column holds 128-bit integers.
func (w int128Columns) refuse(name string) error {
	if w[name] {
		return unsupported("int128")
	}
	return nil
}
