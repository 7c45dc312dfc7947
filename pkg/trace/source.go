package trace

import (
	"errors"
	"fmt"
	"io"

	"github.com/lsd/lsd/pkg/fault"
)

// source is the file that a trace is read from. Its path is used in errors, and may be empty.
type source struct {
	r    io.ReaderAt
	size int64
	path string
}

func (s *source) readAt(b []byte, offset int64) error {
	n, err := s.r.ReadAt(b, offset)
	switch {
	case n == len(b):
		return nil
	case err == nil || errors.Is(err, io.EOF):
		return s.truncated(offset + int64(n))
	}
	return fault.File("read", s.path, err)
}

func (s *source) damaged(offset int64, format string, args ...any) error {
	return fault.New(fault.Trace, "the trace is damaged at byte %d: %s", offset, fmt.Sprintf(format, args...)).At(s.path).
		Hintf("fetch or record it again; the recover command saves the ticks before the damage")
}

func (s *source) truncated(offset int64) error {
	return fault.New(fault.Trace, "the trace stops at byte %d with no ending", offset).At(s.path).
		Hintf("the recording was cut short, or the file's end was changed; the recover command saves the ticks that it holds")
}
