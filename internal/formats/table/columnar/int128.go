package columnar

import "encoding/binary"

// refusals holds, by a column's name, the error that reading it gives. The other columns can be read.
type refusals map[string]error

// rewriteAsBinary patches an int128 field's type to FixedSizeBinary(16), and records its
// top-level column. Both types have the same layout, and keep their width in the first
// slot. polars writes such integers, and the library would refuse the whole file for one.
func (w refusals) rewriteAsBinary(field, top flatTable) {
	if field.typeKind() != integerType {
		return
	}
	width := field.table(fieldType).slot(0)
	if width == 0 || uint32At(field.data, width) != 128 {
		return
	}
	field.data[field.slot(fieldTypeKind)] = fixedSizeBinaryType
	binary.LittleEndian.PutUint32(field.data[width:], 16)
	w[string(top.bytes(fieldName))] = unsupported("int128")
}
