package ecs_test

import (
	"encoding/binary"
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/fault"
)

// populated has 70 slots. Slot 1 is dead, and only slot 0 has a lamp.
func populated() fixture {
	f := newFixture()
	f.position.AddBatch(f.CreateN(70), vec{1, 2})
	f.lamp.Add(f.At(0), lamp{Level: 3, On: true})
	f.frozen.Add(f.At(69), frozen{})
	f.Destroy(f.At(1))
	return f
}

// exercise uses every part of a world whose contents are unknown.
func exercise(t testingT, f fixture) {
	f.lamp.AddBatch(f.CreateN(80), lamp{On: true})
	for run := range must(f.Query(f.position)).Runs() {
		clear(f.position.WriteRun(run))
	}
	f.sun.Write().Level++
	f.DestroyBatch(must(f.Query()).Entities())
	equal(t, "entities and components left", f.Describe().Entities+f.position.Len()+f.lamp.Len()+f.frozen.Len(), 0)
	check(f.Reindex())
}

func TestColumnsHaveStableNamesAndRoles(t *testing.T) {
	var got []string
	for _, c := range newFixture().Columns() {
		got = append(got, c.Name+" "+string(c.Role))
	}
	equal(t, "columns", got, []string{
		"entity:reuses bookkeeping", "entity:alive bookkeeping", "entity:counters bookkeeping",
		"position per_entity", "position:present bookkeeping",
		"lamp per_entity", "lamp:present bookkeeping",
		"frozen per_entity", "frozen:present bookkeeping",
		"sun per_world",
	})
}

func TestReindexRejectsCorruptColumns(t *testing.T) {
	set := func(at int, values ...byte) func([]byte) []byte {
		return func(b []byte) []byte { copy(b[at:], values); return b }
	}
	cut := func(n int) func([]byte) []byte {
		return func(b []byte) []byte { return b[:len(b)-n] }
	}
	for _, c := range []struct {
		column string
		damage func([]byte) []byte
		want   string
	}{
		{"entity:reuses", set(8, 255, 255, 255, 255), "slot 2 has generation 0"},
		{"entity:reuses", cut(4), "alive beyond the 69 slots"},
		{"entity:alive", cut(8), "1 rows, expected 2"},
		{"entity:alive", set(0, 255), "but 70 alive"},
		{"entity:counters", cut(32), "0 rows, expected 1"},
		{"position", cut(16), "69 rows, expected 70"},
		{"position", set(31, 128), "row 1 is not zero"},
		{"position:present", cut(8), "1 rows, expected 2"},
		{"frozen:present", set(0, 2), "not alive has the component"},
		{"lamp", set(1, 2), "row 0 has the boolean 2"},
		{"sun", set(1, 7), "row 0 has the boolean 7"},
		{"sun", cut(2), "0 rows, expected 1"},
	} {
		t.Run(c.column+" "+c.want, func(t *testing.T) {
			f := populated()
			good, bad := capture(f.World), capture(f.World)
			bad[c.column] = c.damage(bad[c.column])
			err := restore(f.World, bad)
			wantError(t, err, c.want)
			equal(t, "code", fault.From(err, fault.Run).Code, fault.Trace)
			equal(t, "entities and slots", [2]int{f.Len(), f.Slots()}, [2]int{0, 70})
			exercise(t, f)
			check(restore(f.World, good))
			sameState(t, capture(f.World), good)
		})
	}
}

func TestAnyBytesLeaveAUsableWorld(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f := populated()
		state := capture(f.World)
		for range rapid.IntRange(1, 3).Draw(t, "faults") {
			c := rapid.SampledFrom(f.Columns()).Draw(t, "column")
			if b := state[c.Name]; len(b) > 0 && rapid.Bool().Draw(t, "flip") {
				b[rapid.IntRange(0, len(b)-1).Draw(t, "at")] ^= rapid.Byte().Draw(t, "bits")
			} else {
				n := rapid.IntRange(0, 80).Draw(t, "rows") * c.Column.RowSize()
				state[c.Name] = append(b, make([]byte, n)...)[:n]
			}
		}
		if restore(f.World, state) == nil {
			sameState(t, capture(f.World), state)
		}
		exercise(t, f)
	})
}

func TestReindexDropsDeferredChanges(t *testing.T) {
	f := populated()
	state := capture(f.World)
	inSystem(f.World, func() {
		f.Destroy(f.At(0))
		f.Create()
		check(restore(f.World, state))
	})
	sameState(t, capture(f.World), state)
	equal(t, "next entity", f.Create(), ecs.Entity{Index: 1, Generation: 2})
}

func TestReindexIsRefusedDuringIteration(t *testing.T) {
	f := populated()
	for range must(f.Query()).Runs() {
		wantIs(t, f.Reindex(), ecs.ErrBusy)
	}
}

func TestGenerationSkipsZero(t *testing.T) {
	f := populated()
	state := capture(f.World)
	binary.LittleEndian.PutUint32(state["entity:reuses"], math.MaxUint32-1)
	check(restore(f.World, state))
	equal(t, "last generation", f.At(0), ecs.Entity{Generation: math.MaxUint32})
	f.Destroy(f.At(0))
	equal(t, "next generation", f.Create(), ecs.Entity{Generation: 1})
}
