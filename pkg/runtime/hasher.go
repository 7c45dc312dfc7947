package runtime

import (
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/lsd/lsd/internal/base/finite"
	"github.com/lsd/lsd/internal/base/parity"
	"github.com/lsd/lsd/internal/base/workers"
	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/state"
)

// sweepBytes is about how much of a field one worker checks or hashes at a time.
const sweepBytes = 128 << 10

// blockCache caches the NaN check and the hash of each block of a field. An entry is valid while
// the block's change stamp equals the stamp stored with it. That works because every pass over a
// column ends with Column.Mark, so the next write gets a new stamp.
type blockCache struct {
	scanner                 finite.Scanner
	checkedAt, hashedAt     []uint64 // by block: its stamp when it was last checked or hashed
	checkedUpTo, hashedUpTo uint64   // the same for the column as a whole
	blockHashes             []uint64
	parity                  *parityCache // nil unless the field's parity is kept
	partialMarks            [][]uint64   // by claim and block: the block's part of the claim's mark; nil with fewer than two claims
	hashIndex, markIndex    int          // the field's indices in hasher.fieldHashes and hasher.marks
}

// hasher checks the saved fields for NaNs and infinities, and updates the hashes incrementally. It
// reads only the blocks that were written.
type hasher struct {
	pool            *workers.Pool
	checked, hashed []*field
	writes          writeList
	chosenHashes    []uint64 // scratch space for HashOf
	fieldHashes     []uint64
	oneBlockHash    [1]uint64 // scratch space, as is pose
	pose            [2]uint64
	marks           []uint16
	hashes          state.Hashes

	// With eager set, a span's block is hashed right after it is written, while it is still in the
	// CPU cache. A step is eager if the hashes were requested since the previous step.
	eager, requested bool

	sweeping          *field
	sweepBlocks       int // for each job
	checkJob, hashJob func(int)
	nonFinite         atomic.Bool
}

func (h *hasher) init(fields []*field, pool *workers.Pool, mustBeFinite bool) {
	h.pool = pool
	for _, f := range fields {
		if mustBeFinite {
			f.scanner = finite.For(f.Layout)
		}
		if f.Saved() && f.scanner.HasFloats() {
			h.checked = append(h.checked, f)
		}
		if f.Class == state.Hashed {
			f.hashIndex, f.markIndex = len(h.hashed), len(h.marks)
			if len(f.Claims) > 1 {
				f.partialMarks = make([][]uint64, len(f.Claims))
			}
			h.hashed = append(h.hashed, f)
			h.fieldHashes = append(h.fieldHashes, xxh3.Hash(nil))
			h.marks = append(h.marks, uint16(xxh3.Hash(nil)))
			h.marks = append(h.marks, make([]uint16, len(f.partialMarks))...)
		}
		f.resizeCache()
	}
	h.writes.init(h.checked)
	h.checkJob = func(job int) {
		if !h.sweeping.checkBlocks(job*h.sweepBlocks, (job+1)*h.sweepBlocks) {
			h.nonFinite.Store(true)
		}
	}
	h.hashJob = func(job int) { h.sweeping.hashBlocks(job*h.sweepBlocks, (job+1)*h.sweepBlocks) }
}

// resizeCache gives the cache one entry for each block. A block that is added to a table has a new
// stamp, so any old entry for it is already invalid.
func (f *field) resizeCache() {
	n := len(f.column.Stamps())
	if n == len(f.checkedAt) {
		return
	}
	f.checkedAt, f.hashedAt, f.blockHashes = resized(f.checkedAt, n), resized(f.hashedAt, n), resized(f.blockHashes, n)
	for i := range f.partialMarks {
		f.partialMarks[i] = resized(f.partialMarks[i], n)
	}
	f.resizeParity()
}

func resized[T any](s []T, n int) []T { return slices.Grow(s, max(n-len(s), 0))[:n] }

// processBlock checks and hashes one block of the given fields while it is still in the CPU cache.
// If the block is not finite, it stays unchecked, and check reports it later.
func (h *hasher) processBlock(fields []*field, block int) {
	for _, f := range fields {
		// An early hash is safe only if Column.Mark is called after each task, and check does that
		// only for fields with floats.
		if f.scanner.HasFloats() && f.checkBlocks(block, block+1) && h.eager && f.Class == state.Hashed {
			f.hashBlocks(block, block+1)
		}
	}
}

func (f *field) checkBlocks(lo, hi int) bool {
	stamps := f.column.Stamps()
	for b := lo; b < min(hi, len(stamps)); b++ {
		if stamps[b] != f.checkedAt[b] {
			if _, _, found := f.scanner.Find(f.column.Block(b)); found {
				return false
			}
			f.checkedAt[b] = stamps[b]
		}
	}
	return true
}

func (f *field) hashBlocks(lo, hi int) {
	stamps := f.column.Stamps()
	for b := lo; b < min(hi, len(stamps)); b++ {
		if stamps[b] != f.hashedAt[b] {
			f.blockHashes[b], f.hashedAt[b] = xxh3.Hash(f.column.Block(b)), stamps[b]
			for i := range f.partialMarks {
				f.partialMarks[i][b] = f.partialMark(f.Claims[i].Rows, b)
			}
			if f.parity != nil {
				f.foldBlock(b)
			}
		}
	}
}

// partialMark returns one block's contribution to a claim's mark. That is the sum, over the claim's
// runs in the block, of the run's hash times an odd number that encodes the run's position.
// The mark is the low 16 bits of the sum over all blocks.
func (f *field) partialMark(rows state.Runs, block int) (sum uint64) {
	first, end := block*ecs.BlockRows, min((block+1)*ecs.BlockRows, f.column.Len())
	for lo, hi := range parity.Pieces(rows, first, end) {
		hash := f.blockHashes[block]
		if size := f.column.RowSize(); hi-lo < end-first {
			hash = xxh3.Hash(f.column.Bytes()[lo*size : hi*size])
		}
		sum += parity.Term(hash, lo)
	}
	return sum
}

// sweep runs job over all blocks of a field on the worker pool, sweepBytes at a time.
func (h *hasher) sweep(f *field, job func(int)) {
	f.resizeCache()
	h.sweeping, h.sweepBlocks = f, 1+sweepBytes/max(ecs.BlockRows*f.column.RowSize(), 1)
	h.pool.Run((len(f.checkedAt)+h.sweepBlocks-1)/h.sweepBlocks, job)
}

// oneBlock reports whether the field is a single block without per-claim marks. Reading such a
// field directly is cheaper than a sweep.
func (f *field) oneBlock() bool { return len(f.column.Stamps()) == 1 && f.partialMarks == nil }

// finite reports whether all that was written to a field is finite.
func (h *hasher) finite(f *field) bool {
	if f.oneBlock() {
		_, _, found := f.scanner.Find(f.column.Bytes())
		return !found
	}
	h.nonFinite.Store(false)
	h.sweep(f, h.checkJob)
	return !h.nonFinite.Load()
}

// hash returns a field's hash, and sets the marks of its claims.
func (h *hasher) hash(f *field) uint64 {
	if f.oneBlock() {
		h.oneBlockHash[0] = xxh3.Hash(f.column.Bytes())
		if f.parity != nil {
			f.setParityOfOneBlock(h.oneBlockHash[0])
		}
		return hashWords(h.oneBlockHash[:])
	}
	h.sweep(f, h.hashJob)
	for i, parts := range f.partialMarks {
		var sum uint64
		for _, part := range parts {
			sum += part
		}
		h.marks[f.markIndex+1+i] = uint16(sum)
	}
	if f.parity != nil {
		f.sumParity()
	}
	return hashWords(f.blockHashes)
}

// check returns the first field that has turned NaN or infinite, or nil.
func (h *hasher) check() *field {
	list := &h.writes
	allFinite := list.complete && h.firstNotFinite(list.unlisted) == nil && h.firstNotFinite(list.written) == nil
	list.written = list.written[:0]
	if allFinite {
		return nil
	}
	f := h.firstNotFinite(h.checked)
	list.complete = list.inUse && f == nil
	return f
}

func (h *hasher) firstNotFinite(fields []*field) *field {
	for _, f := range fields {
		if f.column.Latest() <= f.checkedUpTo {
			continue
		}
		if !h.finite(f) {
			return f
		}
		f.checkedUpTo = f.column.Mark()
	}
	return nil
}

// update brings the hashes up to date.
func (h *hasher) update(position, rotation *field) {
	changed := false
	for _, f := range h.hashed {
		if f.column.Latest() <= f.hashedUpTo {
			continue
		}
		hash := h.hash(f)
		h.fieldHashes[f.hashIndex], h.marks[f.markIndex] = hash, uint16(hash)
		f.hashedUpTo = f.column.Mark()
		changed = true
	}
	h.requested = true
	if changed {
		h.pose = [2]uint64{h.fieldHashes[position.hashIndex], h.fieldHashes[rotation.hashIndex]}
		h.hashes = state.Hashes{Pose: state.Hash(hashWords(h.pose[:])), State: state.Hash(hashWords(h.fieldHashes))}
	}
}

// hashWords hashes the words' bytes in memory. That is portable because every supported processor
// is little-endian.
func hashWords(words []uint64) uint64 {
	return xxh3.Hash(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(words))), 8*len(words)))
}
