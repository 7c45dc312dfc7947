package columnar

import (
	"bytes"
	"errors"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/ipc"

	"github.com/lsd/lsd/internal/formats/table/column"
)

// Arrow opens an Arrow IPC file or stream. It keeps data, and may change it.
func Arrow(data []byte) (source *column.Source, err error) {
	memory := new(limitedAllocator)
	defer func() {
		if memory.exceeded {
			err = tooMuchDecompressed()
		}
	}()
	defer recoverAsFault("Arrow", &err)
	read, checker := readStream, &ipcChecker{refused: refusals{}}
	if bytes.HasPrefix(data, ipc.Magic) {
		read = readFile
	}
	schema, batches, err := read(data, checker, ipc.WithAllocator(memory), ipc.WithBodySizeLimit(int64(len(data))))
	if err != nil {
		return nil, err
	}
	source = &column.Source{Format: "Arrow", MemoryBytes: checker.decompressed, Meta: schema.Metadata().ToMap()}
	for _, field := range schema.Fields() {
		source.Names = append(source.Names, field.Name)
	}
	for _, batch := range batches {
		if batch.NumRows() < 0 {
			return nil, errors.New("a batch has a negative length")
		}
		if batch.NumRows() > int64(column.MaxRows-source.Rows) {
			return nil, column.Exceeded("rows", column.MaxRows)
		}
		source.Rows += int(batch.NumRows())
	}
	source.Read = func(index int) ([]*column.Column, error) {
		if err := checker.refused[schema.Field(index).Name]; err != nil {
			return nil, err
		}
		return readBatches(batches, index)
	}
	addRangeIndex(source)
	return source, nil
}

func readBatches(batches []arrow.RecordBatch, index int) (chunks []*column.Column, err error) {
	defer recoverAsFault("Arrow", &err)
	v := &converter{dictionaries: map[arrow.ArrayData]*column.Column{}}
	for _, batch := range batches {
		values := batch.Column(index)
		if int64(values.Len()) != batch.NumRows() {
			return nil, errors.New("a column and its batch differ in length")
		}
		if values.Len() == 0 {
			continue
		}
		chunk, err := v.convert(values)
		if err != nil {
			return nil, err
		}
		chunks = append(chunks, chunk)
	}
	return chunks, nil
}

func readFile(data []byte, checker *ipcChecker, options ...ipc.Option) (*arrow.Schema, []arrow.RecordBatch, error) {
	checker.checkFile(data)
	reader, err := ipc.NewMappedFileReader(data, options...)
	if err != nil {
		return nil, nil, err
	}
	var batches []arrow.RecordBatch
	for i := range reader.NumRecords() {
		batch, err := reader.RecordBatchAt(i)
		if err != nil {
			return nil, nil, err
		}
		batches = append(batches, batch)
	}
	return reader.Schema(), batches, nil
}

func readStream(data []byte, checker *ipcChecker, options ...ipc.Option) (*arrow.Schema, []arrow.RecordBatch, error) {
	checker.checkStream(data)
	reader, err := ipc.NewReader(bytes.NewReader(data), options...)
	if err != nil {
		return nil, nil, err
	}
	var batches []arrow.RecordBatch
	for reader.Next() {
		batch := reader.RecordBatch()
		batch.Retain()
		batches = append(batches, batch)
	}
	return reader.Schema(), batches, reader.Err()
}
