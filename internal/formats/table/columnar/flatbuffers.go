package columnar

import (
	"encoding/binary"
	"errors"
	"iter"
)

// Slots of the FlatBuffers tables in Arrow's File.fbs, Message.fbs and Schema.fbs.
const (
	footerSchema, footerDictionaries, footerBatches, footerMetadata = 1, 2, 3, 4
	messageType, messageHeader, messageBody, messageMetadata        = 1, 2, 3, 4
	schemaFields, schemaMetadata                                    = 1, 2
	fieldName, fieldTypeKind, fieldType                             = 0, 2, 3
	fieldChildren, fieldMetadata                                    = 5, 6
	batchBuffers, batchCompression, batchVariadicCounts             = 2, 3, 4
	entryKey, entryValue                                            = 0, 1
	dictionaryBatch                                                 = 1
)

// Members of the union Type, in Schema.fbs.
const integerType, fixedSizeBinaryType, durationType = 2, 15, 18

// flatTable is a table in a FlatBuffers buffer.
type flatTable struct {
	data []byte
	at   int
}

func uint32At(data []byte, at int) int { return int(binary.LittleEndian.Uint32(data[at:])) }

func uint64At(data []byte, at int) uint64 { return binary.LittleEndian.Uint64(data[at:]) }

// follow returns the table that the offset at data[at] points to.
func follow(data []byte, at int) flatTable { return flatTable{data, at + uint32At(data, at)} }

// slot returns where a field is stored, or 0 if it is absent.
func (t flatTable) slot(index int) int {
	vtable := t.at - int(int32(uint32At(t.data, t.at)))
	entry := 4 + 2*index
	if entry >= int(binary.LittleEndian.Uint16(t.data[vtable:])) {
		return 0
	}
	if offset := int(binary.LittleEndian.Uint16(t.data[vtable+entry:])); offset != 0 {
		return t.at + offset
	}
	return 0
}

func (t flatTable) table(index int) flatTable {
	if t.slot(index) == 0 {
		panic(errors.New("its metadata is incomplete"))
	}
	return follow(t.data, t.slot(index))
}

// vector returns the start and length of a vector, which must fit the buffer.
func (t flatTable) vector(index, elementSize int) (start, n int) {
	if t.slot(index) == 0 {
		return 0, 0
	}
	start = follow(t.data, t.slot(index)).at + 4
	n = uint32At(t.data, start-4)
	if n > (len(t.data)-start)/elementSize {
		panic(errors.New("its metadata counts more than it holds"))
	}
	return start, n
}

func (t flatTable) bytes(index int) []byte {
	start, n := t.vector(index, 1)
	return t.data[start : start+n]
}

// typeKind returns which member of the union Type a field has, or 0.
func (t flatTable) typeKind() byte {
	if at := t.slot(fieldTypeKind); at != 0 {
		return t.data[at]
	}
	return 0
}

// tables yields the tables of a vector.
func (t flatTable) tables(index int) iter.Seq[flatTable] {
	return func(yield func(flatTable) bool) {
		start, n := t.vector(index, 4)
		for i := range n {
			if !yield(follow(t.data, start+4*i)) {
				return
			}
		}
	}
}
