package serve

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"strconv"
)

// line is one line of the input, with the bytes that it announces, if any.
type line struct {
	text    []byte
	arrays  []byte // nil unless the request is binary
	tooLong bool
	err     error
}

// readLines reads on a goroutine of its own, so that an interrupt need not wait for a line.
func readLines(ctx context.Context, in io.Reader) <-chan line {
	lines, reader := make(chan line, 1), bufio.NewReaderSize(in, 64<<10)
	go func() {
		for {
			l := readLine(reader)
			l.readArrays(reader)
			select {
			case lines <- l:
			case <-ctx.Done():
				return
			}
			if l.err != nil {
				return
			}
		}
	}()
	return lines
}

func readLine(reader *bufio.Reader) (l line) {
	for {
		part, err := reader.ReadSlice('\n')
		l.tooLong = l.tooLong || len(l.text)+len(part) > MaxRequestBytes
		if !l.tooLong {
			l.text = append(l.text, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			l.err = err
			return l
		}
	}
}

// readArrays reads the bytes of a binary request, if the line announces one. It skips those of one that
// is too long, so that the next request is read from its start.
func (l *line) readArrays(reader *bufio.Reader) {
	digits, found := bytes.CutPrefix(l.text, []byte(arraysPrefix))
	if !found || l.err != nil {
		return
	}
	size, err := strconv.ParseUint(string(bytes.TrimSpace(digits)), 10, 63)
	if err != nil {
		return
	}
	if size > MaxRequestBytes {
		l.tooLong = true
		_, l.err = io.CopyN(io.Discard, reader, int64(size))
		return
	}
	var arrays bytes.Buffer
	arrays.Grow(int(size) + bytes.MinRead)
	_, l.err = io.CopyN(&arrays, reader, int64(size))
	l.arrays = arrays.Bytes()
}
