package trace

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/lsd/lsd/pkg/fault"
)

func TestFaultsOfAFileCarryItsPath(t *testing.T) {
	dir, data := t.TempDir(), smallRecording(t, Frames).data
	path := filepath.Join(dir, "a.lsdt")
	_, err := OpenFile(path)
	wantError(t, err, fault.IO, path+": ")
	_, err = OpenFile(dir)
	wantError(t, err, fault.IO, dir+": ")

	must(t, os.WriteFile(path, data[:100], 0o600))
	_, err = OpenFile(path)
	wantError(t, err, fault.Trace, path+": ")

	data[len(data)/2]++
	must(t, os.WriteFile(path, data, 0o600))
	r, err := OpenFile(path)
	must(t, err)
	wantError(t, walk(r, 0, false), fault.Trace, path+": ")
	if r.Size() != int64(len(data)) {
		t.Errorf("the size is %d, want %d", r.Size(), len(data))
	}
	for _, tick := range []int64{-1, 11} {
		wantError(t, walk(r, tick, false), fault.Usage, "holds ticks 0 to 10")
	}
	must(t, r.Close())
	wantError(t, walk(r, 0, false), fault.IO, path+": ")
}

// countingReader counts the bytes read, and fails any read that overlaps the range bad.
type countingReader struct {
	io.ReaderAt
	bytes int
	bad   [2]int64
}

func (m *countingReader) ReadAt(b []byte, offset int64) (int, error) {
	m.bytes += len(b)
	if offset < m.bad[1] && offset+int64(len(b)) > m.bad[0] {
		return 0, errors.New("the network is down")
	}
	return m.ReaderAt.ReadAt(b, offset)
}

func TestAReadErrorIsNotDamage(t *testing.T) {
	data := smallRecording(t, Frames).data
	size := int64(len(data))
	m := &countingReader{ReaderAt: bytes.NewReader(data), bad: [2]int64{size - 1, size}}
	_, err := Open(m, size)
	wantError(t, err, fault.IO, "the network is down")
	_, err = Salvage(m, size)
	wantError(t, err, fault.IO, "the network is down")
}

func TestASeekReadsLittleOfALongTrace(t *testing.T) {
	const ticks = 5 * 2 * maxIndexEntries
	m := newMovingScene(t, Checkpoints, 1, 1)
	m.header.CheckpointEvery = 2
	data := m.record(t, ticks, false)
	file := &countingReader{ReaderAt: bytes.NewReader(data)}
	r, err := Open(file, int64(len(data)))
	must(t, err)
	if n := len(r.index); n > maxIndexEntries || n < maxIndexEntries/2 || file.bytes > 40<<10 {
		t.Errorf("the index has %d entries, and opening read %d bytes", n, file.bytes)
	}
	random := seeded(1)
	for i := range int64(300) {
		tick := []int64{i / 3, ticks - i/3, random.Int64N(ticks)}[i%3]
		file.bytes = 0
		c, err := r.From(tick)
		must(t, err)
		if !c.Next() || c.Record().Tick != tick || c.Record().Hashes != fakeHashes(tick) || file.bytes > 8<<10 {
			t.Fatalf("seeking to %d gave %+v, %v after %d bytes", tick, c.Record(), c.Err(), file.bytes)
		}
	}
	must(t, walk(r, 0, false))
	must(t, walk(r, ticks-101, true))
}

func TestASeekFollowsKeyLinksWhereTheIndexIsSparse(t *testing.T) {
	f := forgeryOf(t, newMovingScene(t, Hashes, 1, 1).record(t, 20*batchTicks, true))
	f.index = func(x index) index { return index{x[0], x[len(x)-1]} }
	data := f.bytes()
	file := &countingReader{ReaderAt: bytes.NewReader(data)}
	r, err := Open(file, int64(len(data)))
	must(t, err)
	const tick = 10*batchTicks + 1
	c, err := r.From(tick)
	must(t, err)
	if !c.Next() || c.Record().Hashes != fakeHashes(tick) || file.bytes > len(data)/10 {
		t.Errorf("the seek gave %+v, %v after %d bytes of %d", c.Record(), c.Err(), file.bytes, len(data))
	}
}

func TestTheIndexStaysEvenAndEndsAtTheLastKey(t *testing.T) {
	var x indexer
	for n := range int64(5 * maxIndexEntries) {
		x.add(location{n, n})
		last, gap := len(x.index)-1, int64(1)<<x.strideLog2
		if last >= maxIndexEntries || x.index[last].tick != n || last > 0 && (x.index[last-1].tick != int64(last-1)*gap || n-x.index[last-1].tick > gap) {
			t.Fatalf("after key %d the index has %d entries and ends in %v", n, last+1, x.index[max(last-1, 0):])
		}
	}
}

func TestStampsTellWhatAFrameChanged(t *testing.T) {
	m := newMovingScene(t, Frames, 300, 1)
	m.header.CheckpointEvery = 4
	r, err := openBytes(m.record(t, 9, false))
	must(t, err)
	c, err := r.From(0)
	must(t, err)
	var seen uint64
	for c.Next() {
		frame, err := c.Frame()
		must(t, err)
		position := frame.Columns[fieldPosition]
		changed := mapSlice(position.Stamps(), func(stamp uint64) bool { return stamp > seen })
		if first := frame.Tick == 0; !slices.Equal(changed, []bool{true, first, first}) {
			t.Errorf("tick %d: the blocks that changed are %v", frame.Tick, changed)
		}
		seen = position.Mark()
	}
	if frame, err := c.Frame(); frame != nil || err != nil {
		t.Errorf("past the end, Frame gave %v, %v", frame, err)
	}
}

func TestCursorsRunInParallel(t *testing.T) {
	rec := record(t, plan{header: sampleHeader(t, Frames, 200), seed: 1, last: 30})
	r, err := openBytes(rec.data)
	must(t, err)
	var group sync.WaitGroup
	for from := range int64(8) {
		group.Go(func() {
			if err := walk(r, 3*from, true); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
}
