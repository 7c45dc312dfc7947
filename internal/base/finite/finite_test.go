package finite_test

import (
	"encoding/binary"
	"math"
	"slices"
	"testing"

	"github.com/lsd/lsd/internal/base/finite"
	"github.com/lsd/lsd/pkg/ecs"
)

func bytesOf(t *testing.T, rows any) []byte {
	t.Helper()
	b, err := binary.Append(nil, binary.LittleEndian, rows)
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func scannerOf(kinds ...ecs.Kind) finite.Scanner {
	var layout ecs.Layout
	for _, kind := range kinds {
		layout = append(layout, ecs.Part{Kind: kind})
	}
	return finite.For(layout)
}

// The lengths cover the vector loop, its tail, and both.
func TestEveryPositionInAColumnIsChecked(t *testing.T) {
	s := scannerOf(ecs.Float64, ecs.Float64, ecs.Float64)
	extremes := []float64{math.MaxFloat64, -math.MaxFloat64, math.SmallestNonzeroFloat64, math.Copysign(0, -1), 1}
	signalling := math.Float64frombits(0xfff0000000000001)
	for _, rows := range []int{0, 1, 5, 6, 16, 23, 128} {
		values := slices.Repeat(extremes, rows)[:3*rows]
		if row, part, found := s.Find(bytesOf(t, values)); found {
			t.Fatalf("%d finite rows: found row %d, part %d", rows, row, part)
		}
		for i := range values {
			for _, bad := range []float64{math.NaN(), signalling, math.Inf(1), math.Inf(-1)} {
				corrupted := slices.Clone(values)
				corrupted[i] = bad
				if row, part, found := s.Find(bytesOf(t, corrupted)); !found || row != i/3 || part != i%3 {
					t.Fatalf("%v at %d of %d: got row %d, part %d, %v", bad, i, len(values), row, part, found)
				}
			}
		}
	}
}

func TestOnlyFloatsCountInAMixedRow(t *testing.T) {
	type mixed struct {
		Bits   uint64
		Narrow float32
		Flag   int8
		Wide   float64
	}
	s := scannerOf(ecs.Uint64, ecs.Float32, ecs.Int8, ecs.Float64)
	rows := slices.Repeat([]mixed{{math.MaxUint64, math.MaxFloat32, -1, math.MaxFloat64}}, 9)
	expect := func(wantRow, wantPart int, want bool) {
		t.Helper()
		if row, part, found := s.Find(bytesOf(t, rows)); row != wantRow || part != wantPart || found != want {
			t.Errorf("got row %d, part %d, %v; want %d, %d, %v", row, part, found, wantRow, wantPart, want)
		}
	}
	expect(0, 0, false)
	rows[8].Wide = math.NaN()
	expect(8, 3, true)
	rows[4].Narrow = float32(math.Inf(-1))
	expect(4, 1, true)
}

func TestRowsWithoutFloats(t *testing.T) {
	for _, s := range []finite.Scanner{{}, scannerOf(ecs.Int64)} {
		if _, _, found := s.Find(bytesOf(t, math.NaN())); found || s.HasFloats() {
			t.Error("found a float where there is none")
		}
	}
}

// The lengths cover whole periods of the masks, the rows after them, and both.
func TestEveryFloatOfAlignedMixedRowsIsChecked(t *testing.T) {
	type mixed struct {
		Wide   float64
		Bits   uint32
		Narrow float32
		More   uint32
	}
	s := scannerOf(ecs.Float64, ecs.Uint32, ecs.Float32, ecs.Uint32)
	for _, n := range []int{7, 8, 21, 128} {
		rows := slices.Repeat([]mixed{{-math.MaxFloat64, math.MaxUint32, math.MaxFloat32, 0x7f800000}}, n)
		if _, _, found := s.Find(bytesOf(t, rows)); found {
			t.Fatalf("found something in %d finite rows", n)
		}
		for i := range 2 * n {
			corrupted := slices.Clone(rows)
			if i%2 == 0 {
				corrupted[i/2].Wide = math.Inf(1)
			} else {
				corrupted[i/2].Narrow = float32(math.NaN())
			}
			if row, part, found := s.Find(bytesOf(t, corrupted)); !found || row != i/2 || part != i%2*2 {
				t.Fatalf("float %d of %d rows: got row %d, part %d, %v", i, n, row, part, found)
			}
		}
	}
}
