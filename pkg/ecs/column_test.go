package ecs_test

import (
	"bytes"
	"slices"
	"sync"
	"testing"
	"unsafe"

	"pgregory.net/rapid"

	"github.com/lsd/lsd/pkg/ecs"
)

func stampedSince(c *ecs.Column, mark uint64) []int {
	var blocks []int
	for b, stamp := range c.Stamps() {
		if stamp > mark {
			blocks = append(blocks, b)
		}
	}
	return blocks
}

func TestColumnAgainstSlice(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := must(ecs.NewDense[[3]byte](0))
		var model, seen [][3]byte
		mark := d.Mark()
		rows := rapid.OneOf(rapid.IntRange(0, 400), rapid.SampledFrom([]int{127, 128, 129, 256}))
		resize := func(n int) { model = append(model, make([][3]byte, n)...)[:n] }
		block := func(rows [][3]byte, b int) [][3]byte {
			return rows[min(b*ecs.BlockRows, len(rows)):min((b+1)*ecs.BlockRows, len(rows))]
		}
		flat := func(rows [][3]byte) (data []byte) {
			for _, row := range rows {
				data = append(data, row[:]...)
			}
			return data
		}
		t.Repeat(map[string]func(*rapid.T){
			"resize": func(t *rapid.T) {
				resize(rows.Draw(t, "rows"))
				d.Resize(len(model))
			},
			"append": func(*rapid.T) {
				model = append(model, [3]byte{1, 2, 3})
				d.Append([3]byte{1, 2, 3})
			},
			"write": func(t *rapid.T) {
				lo := rapid.IntRange(0, len(model)).Draw(t, "lo")
				hi := rapid.IntRange(lo, len(model)).Draw(t, "hi")
				typed, raw := d.Write(lo, hi), d.WriteBytes(lo, hi)
				for i := range typed {
					typed[i][0]++
					raw[3*i+2]++
					model[lo+i][0]++
					model[lo+i][2]++
				}
			},
			"load": func(t *rapid.T) {
				resize(rows.Draw(t, "rows"))
				if len(model) > 0 {
					model[rapid.IntRange(0, len(model)-1).Draw(t, "row")][1]++
				}
				check(d.Load(flat(model)))
			},
			"": func(t *rapid.T) {
				if !slices.Equal(d.Read(), model) || !bytes.Equal(d.Bytes(), flat(model)) || len(d.Stamps()) != ecs.Blocks(len(model)) {
					t.Fatalf("the column holds %v in %d blocks, want %v", d.Read(), len(d.Stamps()), model)
				}
				for b, stamp := range d.Stamps() {
					if !bytes.Equal(d.Block(b), flat(block(model, b))) || stamp <= mark && !slices.Equal(block(model, b), block(seen, b)) {
						t.Fatalf("block %d is wrong, or changed with no stamp", b)
					}
				}
				if d.Latest() <= mark && !slices.Equal(model, seen) {
					t.Fatalf("Latest missed a change")
				}
				seen, mark = slices.Clone(model), d.Mark()
			},
		})
	})
}

func TestLoadStampsOnlyWhatDiffers(t *testing.T) {
	d := must(ecs.NewDense[uint16](3 * ecs.BlockRows))
	data, mark := bytes.Clone(d.Bytes()), d.Mark()
	check(d.Load(data))
	equal(t, "changed by an equal load", d.Latest() > mark, false)
	data[2*ecs.BlockRows] = 1
	check(d.Load(data))
	equal(t, "stamped", stampedSince(d.Column, mark), []int{1})
	wantError(t, d.Load(data[:5]), "5 bytes are not a whole number of rows of 2")
	equal(t, "rows after a refusal", d.Len(), 3*ecs.BlockRows)
}

func TestSpareCapacityStaysZero(t *testing.T) {
	d := must(ecs.NewDense[uint8](8))
	d.Resize(2)
	_ = append(d.Bytes(), 1)
	_ = append(d.Block(0), 1)
	_ = append(d.Read(), 1)
	wantPanic(t, func() { d.WriteBytes(0, 3) })
	wantPanic(t, func() { d.Write(0, 3) })
	d.Resize(8)
	equal(t, "bytes", d.Bytes(), make([]byte, 8))
}

func TestColumnIsAligned(t *testing.T) {
	for rows := 1; rows < 20; rows++ {
		d := must(ecs.NewDense[uint8](rows))
		equal(t, "address modulo 8", uintptr(unsafe.Pointer(d.At(0)))%8, 0)
	}
}

func TestColumnOfTags(t *testing.T) {
	d := must(ecs.NewDense[frozen](3))
	d.Append(frozen{})
	check(d.Load(nil))
	equal(t, "rows and bytes", [2]int{len(d.Read()), len(d.Bytes())}, [2]int{4, 0})
	wantError(t, d.Load([]byte{0}), "whole number")
}

func TestWorkersWriteDifferentBlocks(t *testing.T) {
	d := must(ecs.NewDense[int64](4 * ecs.BlockRows))
	mark := d.Mark()
	var workers sync.WaitGroup
	for b := range 4 {
		workers.Go(func() { d.Write(b*ecs.BlockRows, (b+1)*ecs.BlockRows)[0] = 1 })
	}
	workers.Wait()
	equal(t, "stamped", stampedSince(d.Column, mark), []int{0, 1, 2, 3})
}
