package runtime

import (
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/lsd/lsd/internal/base/finite"
	"github.com/lsd/lsd/internal/base/workers"
	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// sweepBlocks is how many blocks one worker checks or hashes at a time.
const sweepBlocks = 512

// tracker is what is known of a field's blocks. A block has been checked, or
// hashed, as long as its stamp is the one noted here: every look at a column is
// followed by a Mark, so the next write gives it another.
type blockCache struct {
	scanner                 finite.Scanner
	checkedAt, hashedAt     []uint64
	checkedUpTo, hashedUpTo uint64 // the same for the column as a whole
	blockHashes             []uint64
	partialMarks            [][]uint16 // of a shared field: for each claim, its part of the mark in each block
	hashIndex, markIndex    int        // its places among the hashes and the marks
}

// digest checks the saved fields for NaNs and keeps the hashes up to date,
// reading only the blocks that were written.
type hasher struct {
	pool            *workers.Pool
	checked, hashed []*field
	fieldHashes     []uint64
	oneBlockHash    [1]uint64 // scratch space, as is pose
	pose            [2]uint64
	marks           []uint16
	hashes          state.Hashes

	// eager has spans hash a block while it is in cache. It is on while
	// somebody asks for the hashes of every tick.
	eager, requested bool

	sweeping          *field
	checkJob, hashJob func(int)
	nonFinite         atomic.Bool
}

func (d *hasher) init(fields []*field, c *workers.Pool) {
	d.pool = c
	for _, f := range fields {
		if f.scanner = finite.For(f.Layout); f.Saved() && f.scanner.HasFloats() {
			d.checked = append(d.checked, f)
		}
		if f.Class == state.Hashed {
			f.hashIndex, f.markIndex = len(d.hashed), len(d.marks)
			if len(f.Claims) > 1 {
				f.partialMarks = make([][]uint16, len(f.Claims))
			}
			d.hashed, d.fieldHashes = append(d.hashed, f), append(d.fieldHashes, xxh3.Hash(nil))
			d.marks = append(d.marks, uint16(xxh3.Hash(nil)))
			d.marks = append(d.marks, make([]uint16, len(f.partialMarks))...)
		}
		f.resizeCache()
	}
	d.checkJob = func(job int) {
		if !d.sweeping.checkBlocks(job*sweepBlocks, (job+1)*sweepBlocks) {
			d.nonFinite.Store(true)
		}
	}
	d.hashJob = func(job int) { d.sweeping.hashBlocks(job*sweepBlocks, (job+1)*sweepBlocks) }
}

// fit gives the tracker an entry for each block. A block that a table gains has
// a new stamp, so whatever its entry holds is out of date.
func (f *field) resizeCache() {
	n := len(f.column.Stamps())
	if n == len(f.checkedAt) {
		return
	}
	f.checkedAt, f.hashedAt, f.blockHashes = resized(f.checkedAt, n), resized(f.hashedAt, n), resized(f.blockHashes, n)
	for i := range f.partialMarks {
		f.partialMarks[i] = resized(f.partialMarks[i], n)
	}
}

func resized[T any](s []T, n int) []T { return slices.Grow(s, max(n-len(s), 0))[:n] }

// whileCached checks and hashes one block of some fields. It leaves a block
// that is not finite for check to find.
func (d *hasher) processBlock(fields []*field, block int) {
	for _, f := range fields {
		// Only a field with floats is marked after each task, which is what makes an early hash safe.
		if f.scanner.HasFloats() && f.checkBlocks(block, block+1) && d.eager && f.Class == state.Hashed {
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
		}
	}
}

// share returns a claim's part of its mark in one block: the sum, over its runs
// there, of the run's hash times an odd number that says where the run is.
func (f *field) partialMark(rows state.Runs, block int) (sum uint16) {
	first, end := block*ecs.BlockRows, min((block+1)*ecs.BlockRows, f.column.Len())
	for _, run := range rows.From(scene.Row(first)) {
		lo, hi := max(int(run[0]), first), min(int(run[1]), end)
		if lo >= hi {
			break
		}
		hash := f.blockHashes[block]
		if size := f.column.RowSize(); hi-lo < end-first {
			hash = xxh3.Hash(f.column.Bytes()[lo*size : hi*size])
		}
		sum += uint16(hash) * uint16(2*lo+1)
	}
	return sum
}

func (d *hasher) sweep(f *field, job func(int)) {
	f.resizeCache()
	d.sweeping = f
	d.pool.Run((len(f.checkedAt)+sweepBlocks-1)/sweepBlocks, job)
}

// oneBlock reports whether the field is one block that needs no tracking of its
// own. Sweeping so little would cost more than reading it.
func (f *field) oneBlock() bool { return len(f.column.Stamps()) == 1 && f.partialMarks == nil }

// finite reports whether all that was written to a field is finite.
func (d *hasher) finite(f *field) bool {
	if f.oneBlock() {
		_, _, found := f.scanner.Find(f.column.Bytes())
		return !found
	}
	d.nonFinite.Store(false)
	d.sweep(f, d.checkJob)
	return !d.nonFinite.Load()
}

// hash returns a field's hash, and sets the marks of its claims.
func (d *hasher) hash(f *field) uint64 {
	if f.oneBlock() {
		d.oneBlockHash[0] = xxh3.Hash(f.column.Bytes())
		return hashWords(d.oneBlockHash[:])
	}
	d.sweep(f, d.hashJob)
	for i, shares := range f.partialMarks {
		var sum uint16
		for _, share := range shares {
			sum += share
		}
		d.marks[f.markIndex+1+i] = sum
	}
	return hashWords(f.blockHashes)
}

// check returns the first field that has turned NaN or infinite, or nil.
func (d *hasher) check() *field {
	for _, f := range d.checked {
		if f.column.Latest() <= f.checkedUpTo {
			continue
		}
		if !d.finite(f) {
			return f
		}
		f.checkedUpTo = f.column.Mark()
	}
	return nil
}

// update brings the hashes up to date.
func (d *hasher) update(position, rotation *field) {
	changed := false
	for _, f := range d.hashed {
		if f.column.Latest() <= f.hashedUpTo {
			continue
		}
		hash := d.hash(f)
		d.fieldHashes[f.hashIndex], d.marks[f.markIndex] = hash, uint16(hash)
		f.hashedUpTo, changed = f.column.Mark(), true
	}
	if d.requested = true; changed {
		d.pose = [2]uint64{d.fieldHashes[position.hashIndex], d.fieldHashes[rotation.hashIndex]}
		d.hashes = state.Hashes{Pose: state.Hash(hashWords(d.pose[:])), State: state.Hash(hashWords(d.fieldHashes))}
	}
}

// hashWords hashes words as they lie in memory: every supported processor is little-endian.
func hashWords(words []uint64) uint64 {
	return xxh3.Hash(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(words))), 8*len(words)))
}
