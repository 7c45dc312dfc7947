package ecs

import (
	"bytes"
	"fmt"
	"slices"
	"sync/atomic"
	"unsafe"
)

// BlockRows is the granularity of change detection: the rows of one block share one stamp.
const BlockRows = 128

// Blocks returns how many blocks hold the given number of rows.
func Blocks(rows int) int { return (rows + BlockRows - 1) / BlockRows }

// Column is an array of plain values, stored as bytes, with change detection. Every method that
// returns writable memory stamps the blocks that it covers with the current value of an increasing
// counter. A reader who keeps a [Column.Mark] can later tell which blocks may have changed: those with
// a greater stamp.
//
// Goroutines may write different blocks of one column concurrently. Every other change needs exclusive access.
type Column struct {
	layout       Layout
	size         int
	rows         int
	data         []byte // 8-byte aligned; zero beyond its length
	stamps       []uint64
	currentStamp uint64
	latest       atomic.Uint64
}

// NewColumn returns a column of zeroed rows.
func NewColumn(layout Layout, rows int) *Column {
	c := &Column{layout: layout, size: layout.Size(), currentStamp: 1}
	c.Resize(rows)
	return c
}

// Layout returns the layout of one row.
func (c *Column) Layout() Layout { return c.layout }

// RowSize returns the bytes of one row.
func (c *Column) RowSize() int { return c.size }

// Len returns the number of rows.
func (c *Column) Len() int { return c.rows }

// Bytes returns all rows, for reading only.
func (c *Column) Bytes() []byte { return slices.Clip(c.data) }

// Block returns the rows of one block, for reading only.
func (c *Column) Block(b int) []byte {
	return slices.Clip(c.data[b*BlockRows*c.size : min((b+1)*BlockRows, c.rows)*c.size])
}

// WriteBytes stamps rows [lo, hi) and returns them for writing.
func (c *Column) WriteBytes(lo, hi int) []byte {
	rows := c.Bytes()[lo*c.size : hi*c.size : hi*c.size]
	c.stamp(lo, hi)
	return rows
}

// Stamps returns the stamp of each block, for reading only.
func (c *Column) Stamps() []uint64 { return c.stamps }

// Latest returns the stamp of the last write or change of length.
func (c *Column) Latest() uint64 { return c.latest.Load() }

// Mark returns a stamp that divides past writes from future ones: earlier writes have stamps up to it,
// and later writes have greater ones.
func (c *Column) Mark() uint64 {
	c.currentStamp++
	return c.currentStamp - 1
}

func (c *Column) stamp(lo, hi int) {
	if lo >= hi {
		return
	}
	for b := lo / BlockRows; b <= (hi-1)/BlockRows; b++ {
		c.stamps[b] = c.currentStamp
	}
	c.updateLatest()
}

func (c *Column) updateLatest() {
	if c.latest.Load() != c.currentStamp { // reading first keeps the cache line shared among workers
		c.latest.Store(c.currentStamp)
	}
}

// Resize sets the number of rows. New rows are zero. Growing may reallocate, which invalidates slices
// taken earlier.
func (c *Column) Resize(rows int) {
	if rows == c.rows {
		return
	}
	length := rows * c.size
	if length > cap(c.data) {
		words := make([]uint64, (max(length, 2*cap(c.data))+7)/8)
		grown := unsafe.Slice((*byte)(unsafe.Pointer(&words[0])), 8*len(words))
		copy(grown, c.data)
		c.data = grown[:len(c.data)]
	}
	if length < len(c.data) {
		clear(c.data[length:])
	}
	c.data = c.data[:length]
	for len(c.stamps) < Blocks(rows) {
		c.stamps = append(c.stamps, 0)
	}
	c.stamps = c.stamps[:Blocks(rows)]
	first := min(rows, c.rows) / BlockRows * BlockRows
	c.rows = rows
	c.stamp(first, rows)
	c.updateLatest()
}

// Load makes the column a copy of data, and stamps only the blocks that differ.
func (c *Column) Load(data []byte) error {
	if c.size == 0 && len(data) == 0 {
		return nil
	}
	if c.size == 0 || len(data)%c.size != 0 {
		return fmt.Errorf("%d bytes are not a whole number of rows of %d", len(data), c.size)
	}
	c.Resize(len(data) / c.size)
	for lo := 0; lo < c.rows; lo += BlockRows {
		hi := min(lo+BlockRows, c.rows)
		if block := data[lo*c.size : hi*c.size]; !bytes.Equal(block, c.data[lo*c.size:hi*c.size]) {
			copy(c.WriteBytes(lo, hi), block)
		}
	}
	return nil
}

// Dense is a typed view of a column, whose rows are values of T.
type Dense[T any] struct{ *Column }

// NewDense returns a column of zero values, or an error if T is not plain data.
func NewDense[T any](rows int) (Dense[T], error) {
	layout, err := LayoutOf[T]()
	if err != nil {
		return Dense[T]{}, err
	}
	return Dense[T]{NewColumn(layout, rows)}, nil
}

// Read returns all rows, without a copy, for reading only.
func (d Dense[T]) Read() []T {
	if d.size == 0 {
		return make([]T, d.rows) // allocates nothing
	}
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(d.data))), d.rows)
}

// Write stamps rows [lo, hi) and returns them for writing.
func (d Dense[T]) Write(lo, hi int) []T {
	rows := d.Read()[lo:hi:hi]
	d.stamp(lo, hi)
	return rows
}

// At stamps one row and returns it for writing.
func (d Dense[T]) At(row int) *T {
	value := &d.Read()[row]
	d.stamps[uint(row)/BlockRows] = d.currentStamp
	d.updateLatest()
	return value
}

// Append adds one row at the end.
func (d Dense[T]) Append(value T) {
	d.Resize(d.rows + 1)
	*d.At(d.rows - 1) = value
}
