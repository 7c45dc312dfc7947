package ecs_test

import (
	"testing"

	"github.com/lsd/lsd/pkg/ecs"
)

func TestQueryTerms(t *testing.T) {
	f := newFixture()
	q := must(f.Query(f.position, f.lamp, ecs.Without(f.frozen)))
	if must(f.Query(ecs.Without(f.frozen.ID()), ecs.Without(ecs.Without(f.lamp)), f.position.ID())) != q {
		t.Error("the same terms gave another query")
	}
	for _, term := range []ecs.Term{
		nil, ecs.Without(nil), ecs.ComponentID(0), ecs.ComponentID(4), ecs.Component[vec]{}, newFixture().position,
	} {
		wantIs(t, errOf(f.Query(term)), ecs.ErrNotFound)
	}
	wantError(t, errOf(f.Query(f.lamp, f.lamp)), `"lamp" twice`)
	wantError(t, errOf(f.Query(ecs.Without(f.lamp), f.lamp)), `"lamp" twice`)
}

func TestOnlyWritesStamp(t *testing.T) {
	f := newFixture()
	f.position.AddBatch(f.CreateN(4*ecs.BlockRows), vec{})
	column := f.position.Dense().Column
	mark := column.Mark()
	for run := range must(f.Query(f.position)).Runs() {
		f.position.ReadRun(run)
		f.position.Get(f.At(run.Lo))
	}
	equal(t, "blocks stamped by reading", stampedSince(column, mark), nil)
	f.position.WriteRun(ecs.Run{Lo: ecs.BlockRows, Hi: 2 * ecs.BlockRows})
	f.position.Write(f.At(3 * ecs.BlockRows))
	equal(t, "blocks stamped by writing", stampedSince(column, mark), []int{1, 3})
}

func TestWriteRunRefusesAbsentRows(t *testing.T) {
	for _, absent := range []int{10, 63, 64, 100, 128, 189} {
		f := newFixture()
		f.position.AddBatch(f.CreateN(200), vec{})
		f.position.Remove(f.At(absent))
		wantPanic(t, func() { f.position.WriteRun(ecs.Run{Lo: 10, Hi: 190}) })
		f.position.WriteRun(ecs.Run{Lo: 10, Hi: absent})
		f.position.WriteRun(ecs.Run{Lo: absent + 1, Hi: 200})
	}
}

func TestSlicesOutliveChangesDuringIteration(t *testing.T) {
	f := newFixture()
	f.position.Add(f.Create(), vec{})
	q := must(f.Query(f.position))
	for run := range q.Runs() {
		rows := f.position.WriteRun(run)
		for range q.Entities() {
			f.position.AddBatch(f.CreateN(1000), vec{})
		}
		f.Flush()
		equal(t, "matches within the outer loop", q.Len(), 1)
		rows[0].X = 7
	}
	equal(t, "matches after it", q.Len(), 1001)
	equal(t, "value", f.position.Dense().Read()[0], vec{X: 7})
}

func TestPanicEndsIteration(t *testing.T) {
	f := populated()
	wantPanic(t, func() {
		for range must(f.Query()).Entities() {
			panic("in the loop")
		}
	})
	equal(t, "a creation is immediate again", f.Alive(f.Create()), true)
}

func TestFlushShowsASystemItsChanges(t *testing.T) {
	f := newFixture()
	inSystem(f.World, func() {
		e := f.Create()
		equal(t, "alive before", f.Alive(e), false)
		f.Flush()
		equal(t, "alive after", f.Alive(e), true)
		equal(t, "the next is deferred", f.Alive(f.Create()), false)
	})
}

func TestSteadyStateAllocatesNothing(t *testing.T) {
	f := populated()
	q := must(f.Query(f.position, ecs.Without(f.frozen)))
	sum := 0.0
	equal(t, "allocations", testing.AllocsPerRun(20, func() {
		for run := range q.Runs() {
			sum += f.position.ReadRun(run)[0].X
			f.position.WriteRun(run)[0].Y++
		}
		for e := range q.Entities() {
			if e.Index < 5 {
				f.Destroy(e)
			}
		}
		for f.Len() < f.Slots() {
			f.position.Add(f.Create(), vec{X: sum})
		}
	}), 0)
}

func TestBreakEndsIteration(t *testing.T) {
	f := populated()
	created := f.CreateN(3)
	for _, last := range []uint32{1, 70} { // a reused slot and a new one
		for e := range created {
			if e.Index == last {
				break
			}
		}
	}
	for e := range must(f.Query()).Entities() {
		f.Destroy(e)
		break
	}
	equal(t, "entities", f.Len(), 71)
}
