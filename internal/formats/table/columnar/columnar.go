// Package columnar reads Parquet and Arrow IPC files into plain columns, using arrow-go
// (called the library below).
//
// Any file, however damaged, gives columns of the right length or a fault. To that end the
// package checks sizes before the library allocates, recovers the library's panics, and
// validates its results.
package columnar

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"runtime"

	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/lsd/lsd/internal/formats/table/column"
	"github.com/lsd/lsd/pkg/fault"
)

// recoverAsFault must be deferred. It turns a panic or a library error into a fault.
func recoverAsFault(format string, err *error) {
	if recovered := recover(); recovered != nil {
		cause, ok := recovered.(error)
		if !ok {
			cause = fmt.Errorf("%v", recovered)
		} else if errors.As(cause, new(runtime.Error)) {
			cause = errors.New("its offsets and lengths do not fit its content")
		}
		*err = cause
	}
	var known *fault.Error
	var onPath *fs.PathError
	switch {
	case *err == nil:
	case errors.As(*err, &known):
		*err = known
	case errors.As(*err, &onPath):
		*err = fault.File("read", "", onPath)
	default:
		*err = fault.New(fault.Scene, "the %s file is damaged or cut short: %w", format, *err).
			Hintf("write or copy the file again, and check that its writer was closed")
	}
}

// unsupportedError says why a sound column cannot be read. It matches [errors.ErrUnsupported].
type unsupportedError string

func (e unsupportedError) Error() string      { return string(e) }
func (unsupportedError) Is(target error) bool { return target == errors.ErrUnsupported }

func cannotRead(reason string) *fault.Error {
	return fault.New(fault.Scene, "the column cannot be read: %w", unsupportedError(reason)).
		Hintf("write the column as plain numbers or text, with your writer's default settings")
}

func unsupported(name string) error {
	return fault.New(fault.Scene, "expected numbers, text, times, lists or structs, %w", unsupportedError("found the type "+name)).
		Hintf("cast the column to one of those; a number may have up to 64 bits")
}

func tooMuchDecompressed() error { return column.Exceeded("bytes once decompressed", column.MaxBytes) }

// limitedAllocator allocates at most [column.MaxBytes] in total. Past that it panics,
// since an allocator cannot return an error.
type limitedAllocator struct {
	used     int64
	exceeded bool
}

func (b *limitedAllocator) Allocate(size int) []byte {
	if size > column.MaxBytes-int(b.used) {
		b.exceeded = true
		panic("past the memory limit")
	}
	b.used += int64(size)
	return memory.NewGoAllocator().Allocate(size)
}

func (b *limitedAllocator) Reallocate(size int, old []byte) []byte {
	grown := b.Allocate(size)
	copy(grown, old)
	return grown
}

func (*limitedAllocator) Free([]byte) {}

// addRangeIndex adds a column for a named pandas RangeIndex, which pandas stores only as a
// start, a stop and a step in the metadata.
func addRangeIndex(source *column.Source) {
	var pandas struct {
		Indexes []json.RawMessage `json:"index_columns"`
	}
	if json.Unmarshal([]byte(source.Meta["pandas"]), &pandas) != nil {
		return
	}
	for _, raw := range pandas.Indexes {
		var index struct {
			Kind, Name        string
			Start, Stop, Step int64
		}
		if json.Unmarshal(raw, &index) != nil || index.Kind != "range" || index.Name == "" || index.Step == 0 {
			continue
		}
		// The metadata survives when other tools filter the rows, and is then stale.
		count := (index.Stop - index.Start) / index.Step
		if (index.Stop-index.Start)%index.Step != 0 {
			count++
		}
		if count != int64(source.Rows) {
			continue
		}
		source.Add(index.Name, func() *column.Column {
			values := make([]int64, source.Rows)
			for i := range values {
				values[i] = index.Start + int64(i)*index.Step
			}
			return &column.Column{Kind: column.Int, Len: len(values), Ints: values}
		})
	}
}
