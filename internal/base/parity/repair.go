package parity

import (
	"bytes"
	"crypto/subtle"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// resizeBudget bounds the bytes that [InsertOrRemoveRow] hashes, since each trial hashes the whole table.
const resizeBudget = 1 << 30

// Repair changes one row among the runs of data by XOR with delta, such that the
// runs then have the check and confirm agrees. It reports whether there is such a
// row, and otherwise leaves data as it was. confirm is given the runs' new sum.
func Repair(data []byte, runs state.Runs, delta []byte, check uint32, confirm func(sum uint64) bool) bool {
	size := len(delta)
	_, sum := Of(data, size, runs)
	for lo, hi := range Pieces(runs, 0, len(data)/size) {
		piece := data[lo*size : hi*size]
		others := sum - Term(xxh3.Hash(piece), lo)
		for row := range slices.Chunk(piece, size) {
			subtle.XORBytes(row, row, delta)
			tried := others + Term(xxh3.Hash(piece), lo)
			if Check(tried) == check && confirm(tried) {
				return true
			}
			subtle.XORBytes(row, row, delta)
		}
	}
	return false
}

// InsertOrRemoveRow reports whether putting the row delta into a table, or taking it out,
// gives a table that has the check and that confirm accepts. That table is the last that confirm is given.
func InsertOrRemoveRow(data, delta []byte, check uint32, confirm func(table []byte) bool) bool {
	size := len(delta)
	var table []byte
	fits := func(parts ...[]byte) bool {
		table = table[:0]
		for _, part := range parts {
			table = append(table, part...)
		}
		_, sum := Of(table, size, All(len(table)/size))
		return Check(sum) == check && confirm(table)
	}
	if len(data)/size*len(data) > resizeBudget {
		return false
	}
	for at := 0; at <= len(data); at += size {
		if fits(data[:at], delta, data[at:]) || bytes.HasPrefix(data[at:], delta) && fits(data[:at], data[at+size:]) {
			return true
		}
	}
	return false
}

// All returns the one run that covers a number of rows.
func All(rows int) state.Runs { return state.Runs{{0, scene.Row(rows)}} }
