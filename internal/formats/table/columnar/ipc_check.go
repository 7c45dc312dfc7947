package columnar

import (
	"encoding/binary"
	"errors"

	"github.com/apache/arrow-go/v18/arrow/ipc"

	"github.com/lsd/lsd/internal/formats/table/column"
)

// The library allocates by the counts in an IPC file's metadata without checking them. One
// damaged byte can therefore exhaust memory, which Go cannot recover from. The checks in
// this file run first. On damaged input they panic, often by indexing past a slice, and
// recoverAsFault turns that into a fault.

// ipcChecker checks one IPC file or stream, and holds what it finds.
type ipcChecker struct {
	refused      refusals
	decompressed int64 // the total size of its compressed buffers once decompressed
}

// checkFile checks an IPC file's footer and the messages that it lists.
func (s *ipcChecker) checkFile(data []byte) {
	const blockSize = 24
	end := len(data) - len(ipc.Magic) - 4
	if end < 0 || string(data[end+4:]) != string(ipc.Magic) {
		panic(errors.New("it has no footer"))
	}
	footer := follow(data[end-uint32At(data, end):end], 0)
	footer.vector(footerMetadata, 4)
	s.checkSchema(footer.table(footerSchema))
	for _, blocks := range []int{footerDictionaries, footerBatches} {
		start, n := footer.vector(blocks, blockSize)
		for i := range n {
			s.checkMessage(data[uint64At(footer.data, start+i*blockSize):])
		}
	}
}

// checkStream checks every message, and that the stream has its end marker. The library
// would read a stream that is truncated between messages as a shorter table.
func (s *ipcChecker) checkStream(data []byte) {
	for ended := false; !ended; {
		if len(data) == 0 {
			panic(errors.New("the stream has no end marker"))
		}
		data, ended = s.checkMessage(data)
	}
	if len(data) > 0 {
		panic(errors.New("bytes follow the end of the stream"))
	}
}

// splitMessage returns the metadata of the message that data starts with, and what follows that.
func splitMessage(data []byte) (header, rest []byte) {
	const continuation = 0xffffffff
	if binary.LittleEndian.Uint32(data) == continuation {
		data = data[4:]
	}
	end := 4 + uint32At(data, 0)
	return data[4:end], data[end:]
}

// checkMessage checks the message that data starts with, and returns what follows it.
func (s *ipcChecker) checkMessage(data []byte) (rest []byte, isEndMarker bool) {
	metadata, rest := splitMessage(data)
	if len(metadata) == 0 {
		return rest, true
	}
	message := follow(metadata, 0)
	message.vector(messageMetadata, 4)
	switch header := message.table(messageHeader); ipc.MessageType(message.data[message.slot(messageType)]) {
	case ipc.MessageSchema:
		s.checkSchema(header)
	case ipc.MessageDictionaryBatch:
		s.checkBatch(header.table(dictionaryBatch), rest)
	case ipc.MessageRecordBatch:
		s.checkBatch(header, rest)
	}
	if at := message.slot(messageBody); at != 0 {
		rest = rest[uint64At(message.data, at):]
	}
	return rest, false
}

func (s *ipcChecker) checkBatch(batch flatTable, body []byte) {
	first, buffers := batch.vector(batchBuffers, 16)
	for i := 0; i < buffers && batch.slot(batchCompression) != 0; i++ {
		offset, size := uint64At(batch.data, first+16*i), uint64At(batch.data, first+16*i+8)
		if size == 0 {
			continue
		}
		// A buffer starts with its decompressed size, or with −1 if it is stored as it is.
		s.decompressed += min(max(int64(uint64At(body[offset:], 0)), 0), column.MaxBytes+1)
		if s.decompressed > column.MaxBytes {
			panic(tooMuchDecompressed())
		}
	}
	start, n := batch.vector(batchVariadicCounts, 8)
	for i := range n {
		if uint64At(batch.data, start+8*i) > uint64(buffers) {
			panic(errors.New("a column counts more buffers than its batch has"))
		}
	}
}

func (s *ipcChecker) checkSchema(schema flatTable) {
	if tooDeep := walkSchema(schema, s.refused); tooDeep {
		panic(column.Exceeded("levels of nesting", column.MaxDepth))
	}
}

// libraryDepth is how many levels of nesting the Arrow libraries read and write.
const libraryDepth = 64

// walkSchema checks a schema's counts, and notes the columns that cannot be read. It reports
// whether it has left out levels that are too deep for the library.
func walkSchema(schema flatTable, refused refusals) (tooDeep bool) {
	budget := len(schema.data) / 4 // tables may be shared, and so counted many times over
	var top flatTable
	var walk func(parent flatTable, children, metadata, depth int)
	walk = func(parent flatTable, children, metadata, depth int) {
		if depth == column.MaxDepth+1 {
			refused[string(top.bytes(fieldName))] = column.Exceeded("levels of nesting", column.MaxDepth)
		}
		if depth > libraryDepth {
			tooDeep = true
			return
		}
		_, entries := parent.vector(metadata, 4)
		start, n := parent.vector(children, 4)
		budget -= entries + n
		if budget < 0 {
			panic(errors.New("its schema counts more fields than it holds"))
		}
		for i := range n {
			field := follow(parent.data, start+4*i)
			if depth == 0 {
				top = field
			}
			refused.rewriteAsBinary(field, top)
			hideExtension(field)
			walk(field, fieldChildren, fieldMetadata, depth+1)
		}
	}
	walk(schema, schemaFields, schemaMetadata, 0)
	return tooDeep
}

// hideExtension patches a field's metadata so that the library reads an extension type as its storage.
// It would refuse the whole file for one that it knows in another form. Only a UUID is worth more than its storage.
func hideExtension(field flatTable) {
	for entry := range field.tables(fieldMetadata) {
		key, name := entry.bytes(entryKey), entry.bytes(entryValue)
		isUUID := string(name) == "arrow.uuid" && field.typeKind() == fixedSizeBinaryType
		if string(key) == ipc.ExtensionTypeKeyName && !isUUID {
			key[0] = '_'
		}
	}
}
