package runtime

import (
	"github.com/lsd/lsd/internal/base/parity"
	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/state"
)

// KeepParity makes the world keep the parity of the hashed fields that keep
// chooses, as it keeps their hashes. It returns one entry for each of
// [state.Schema.Marks], for reading only, which every later call of Hashes or
// Frame brings up to date. Calling it again ends that for the earlier result.
func (w *World) KeepParity(keep func(*state.Field) bool) []state.Parity {
	all := make([]state.Parity, len(w.hasher.marks))
	for _, f := range w.hasher.hashed {
		f.parity = nil
		if !keep(&f.Field) {
			continue
		}
		marks := all[f.markIndex:][:1+len(f.partialMarks)]
		for i := range marks {
			marks[i].XOR = make([]byte, f.column.RowSize())
		}
		f.parity = &parityCache{marks: marks, xors: make([][]byte, len(marks))}
		f.resizeCache()
		f.resizeParity()
		f.hashedUpTo = 0 // so that every block is read again
		clear(f.hashedAt)
	}
	w.Hashes()
	return all
}

// parityCache holds a field's parity by block, so that a tick costs what changed in it.
type parityCache struct {
	marks []state.Parity // that of the whole field, then one for each claim if there are several
	xors  [][]byte       // for each of those, one row for each block
}

// resizeParity makes room for every block.
func (f *field) resizeParity() {
	if f.parity != nil {
		for i := range f.parity.xors {
			f.parity.xors[i] = resized(f.parity.xors[i], len(f.column.Stamps())*f.column.RowSize())
		}
	}
}

// foldBlock notes the XOR of one block, and of each claim's rows in it.
func (f *field) foldBlock(block int) {
	size, data := f.column.RowSize(), f.column.Bytes()
	for i, xors := range f.parity.xors {
		xor := xors[block*size:][:size]
		clear(xor)
		if i == 0 {
			parity.Fold(xor, f.column.Block(block))
			continue
		}
		for lo, hi := range parity.Pieces(f.Claims[i-1].Rows, block*ecs.BlockRows, (block+1)*ecs.BlockRows) {
			parity.Fold(xor, data[lo*size:hi*size])
		}
	}
}

// sumParity works out the field's parity from that of its blocks.
func (f *field) sumParity() {
	whole := &f.parity.marks[0]
	for i, xors := range f.parity.xors {
		mark := &f.parity.marks[i]
		clear(mark.XOR)
		parity.Fold(mark.XOR, xors)
		var sum uint64
		if i == 0 {
			for block, hash := range f.blockHashes {
				sum += parity.Term(hash, block*ecs.BlockRows)
			}
		} else {
			for _, term := range f.partialMarks[i-1] {
				sum += term
			}
			parity.Fold(whole.XOR, mark.XOR) // which takes the claim's rows out again
		}
		mark.Check = parity.Check(sum)
	}
}

// setParityOfOneBlock is sumParity for a field that is too small to be cached by block.
func (f *field) setParityOfOneBlock(hash uint64) {
	whole := &f.parity.marks[0]
	clear(whole.XOR)
	parity.Fold(whole.XOR, f.column.Bytes())
	whole.Check = parity.Check(parity.Term(hash, 0))
}
