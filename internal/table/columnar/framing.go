package columnar

import (
	"encoding/binary"
	"errors"

	"github.com/apache/arrow-go/v18/arrow/ipc"

	"github.com/lsd/lsd/internal/table/column"
)

// The library allocates by the counts in an IPC file's metadata before it looks
// for what they count, so one damaged byte can exhaust memory, which no recover
// survives. The checks here go first. They read past a slice on damaged input,
// and rely on guard to turn that into a fault.

// Slots of the FlatBuffers tables in Arrow's File.fbs, Message.fbs and Schema.fbs.
const (
	footerSchema, footerDictionaries, footerBatches, footerMetadata = 1, 2, 3, 4
	messageType, messageHeader, messageBody, messageMetadata        = 1, 2, 3, 4
	schemaFields, schemaMetadata                                    = 1, 2
	fieldName, fieldTypeKind, fieldType                             = 0, 2, 3
	fieldChildren, fieldMetadata                                    = 5, 6
	batchBuffers, batchVariadicCounts                               = 2, 4
	dictionaryBatch                                                 = 1
)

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
	if n = uint32At(t.data, start-4); n > (len(t.data)-start)/elementSize {
		panic(errors.New("its metadata counts more than it holds"))
	}
	return start, n
}

// checkFile checks an IPC file's footer and the messages that it lists.
func checkFile(data []byte, wide wideIntegers) {
	const blockSize = 24
	end := len(data) - len(ipc.Magic) - 4
	if end < 0 || string(data[end+4:]) != string(ipc.Magic) {
		panic(errors.New("it has no footer"))
	}
	footer := follow(data[end-uint32At(data, end):end], 0)
	footer.vector(footerMetadata, 4)
	checkSchema(footer.table(footerSchema), wide)
	for _, blocks := range []int{footerDictionaries, footerBatches} {
		start, n := footer.vector(blocks, blockSize)
		for i := range n {
			checkMessage(data[uint64At(footer.data, start+i*blockSize):], wide)
		}
	}
}

// checkStream checks every message, and that the stream ends with its marker:
// the library takes one that is cut between messages for a shorter table.
func checkStream(data []byte, wide wideIntegers) {
	for ended := false; !ended; {
		if len(data) == 0 {
			panic(errors.New("the stream has no end marker"))
		}
		data, ended = checkMessage(data, wide)
	}
	if len(data) > 0 {
		panic(errors.New("bytes follow the end of the stream"))
	}
}

// checkMessage checks the message that data starts with, and returns what follows it.
func checkMessage(data []byte, wide wideIntegers) (rest []byte, isEndMarker bool) {
	const continuation = 0xffffffff
	if binary.LittleEndian.Uint32(data) == continuation {
		data = data[4:]
	}
	size := uint32At(data, 0)
	if rest = data[4:][size:]; size == 0 {
		return rest, true
	}
	message := follow(data[4:4+size], 0)
	message.vector(messageMetadata, 4)
	switch header := message.table(messageHeader); ipc.MessageType(message.data[message.slot(messageType)]) {
	case ipc.MessageSchema:
		checkSchema(header, wide)
	case ipc.MessageDictionaryBatch:
		checkBatch(header.table(dictionaryBatch))
	case ipc.MessageRecordBatch:
		checkBatch(header)
	}
	if at := message.slot(messageBody); at != 0 {
		rest = rest[uint64At(message.data, at):]
	}
	return rest, false
}

func checkBatch(batch flatTable) {
	_, buffers := batch.vector(batchBuffers, 16)
	start, n := batch.vector(batchVariadicCounts, 8)
	for i := range n {
		if uint64At(batch.data, start+8*i) > uint64(buffers) {
			panic(errors.New("a column counts more buffers than its batch has"))
		}
	}
}

func checkSchema(schema flatTable, wide wideIntegers) {
	room := len(schema.data) / 4 // tables may be shared, and so counted many times over
	var top flatTable
	var walk func(parent flatTable, children, metadata, depth int)
	walk = func(parent flatTable, children, metadata, depth int) {
		if depth > column.MaxDepth {
			panic(column.Exceeded("levels of nesting", column.MaxDepth))
		}
		_, entries := parent.vector(metadata, 4)
		start, n := parent.vector(children, 4)
		if room -= entries + n; room < 0 {
			panic(errors.New("its schema counts more fields than it holds"))
		}
		for i := range n {
			field := follow(parent.data, start+4*i)
			if depth == 0 {
				top = field
			}
			wide.disguise(field, top)
			walk(field, fieldChildren, fieldMetadata, depth+1)
		}
	}
	walk(schema, schemaFields, schemaMetadata, 0)
}
