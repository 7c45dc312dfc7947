// Package parity recovers one changed row of a field without the old values.
//
// A trace stores, for a set of rows, their XOR and a 32-bit check. If one row
// differs between two runs, the XOR of the two runs' parities is that row's old
// bytes XOR its new ones. Trying that on each row in turn gives the recorded
// check at just one. The check is a sum over blocks, so that a trial hashes one
// block and not the whole field.
package parity

import (
	"crypto/subtle"
	"iter"
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// Term returns what one piece of a block adds to a sum, given the piece's hash and
// its first row. The odd factor makes the sum depend on where the piece is.
func Term(hash uint64, first int) uint64 { return hash * uint64(2*first+1) }

// Check returns the bits of a sum that a trace stores. The low 16 are left out,
// since for a claim they are its mark.
func Check(sum uint64) uint32 { return uint32(sum >> 16) }

// Pieces yields the ranges [lo, hi) that runs have among the rows [first, end),
// cut at the edges of blocks.
func Pieces(runs state.Runs, first, end int) iter.Seq2[int, int] {
	return func(yield func(lo, hi int) bool) {
		for _, run := range runs.From(scene.Row(first)) {
			lo, stop := max(int(run[0]), first), min(int(run[1]), end)
			if lo >= stop {
				return
			}
			for lo < stop {
				hi := min((lo/ecs.BlockRows+1)*ecs.BlockRows, stop)
				if !yield(lo, hi) {
					return
				}
				lo = hi
			}
		}
	}
}

// Of returns the XOR and the sum of some rows of data, whose rows have size bytes.
func Of(data []byte, size int, runs state.Runs) (xor []byte, sum uint64) {
	xor = make([]byte, size)
	for lo, hi := range Pieces(runs, 0, len(data)/size) {
		Fold(xor, data[lo*size:hi*size])
		sum += Term(xxh3.Hash(data[lo*size:hi*size]), lo)
	}
	return xor, sum
}

// Fold XORs each of the rows into xor, which is as long as one row.
func Fold(xor, rows []byte) {
	const wide = 128 // from here on, a call of the vector code for each row beats a loop for each column
	switch size := len(xor); {
	case size >= wide:
		for ; len(rows) > 0; rows = rows[size:] {
			subtle.XORBytes(xor, xor, rows[:size])
		}
	case aligned(xor, 8) && aligned(rows, 8):
		foldColumns(words[uint64](xor), words[uint64](rows))
	case aligned(xor, 4) && aligned(rows, 4):
		foldColumns(words[uint32](xor), words[uint32](rows))
	default:
		foldColumns(xor, rows)
	}
}

type word interface{ byte | uint32 | uint64 }

func foldColumns[W word](xor, rows []W) {
	stride := len(xor)
	for column := range xor {
		var even, odd W
		i := column
		for ; i+stride < len(rows); i += 2 * stride {
			even ^= rows[i]
			odd ^= rows[i+stride]
		}
		if i < len(rows) {
			even ^= rows[i]
		}
		xor[column] ^= even ^ odd
	}
}

func aligned(b []byte, to uintptr) bool {
	return (uintptr(unsafe.Pointer(unsafe.SliceData(b)))|uintptr(len(b)))%to == 0
}

func words[W word](b []byte) []W {
	return unsafe.Slice((*W)(unsafe.Pointer(unsafe.SliceData(b))), len(b)/int(unsafe.Sizeof(W(0))))
}
