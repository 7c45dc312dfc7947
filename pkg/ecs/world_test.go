package ecs_test

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/fault"
)

func TestCreateNTenMillion(t *testing.T) {
	const n = 10_000_000
	w := ecs.NewWorld()
	w.CreateN(n)
	equal(t, "runs", slices.Collect(must(w.Query()).Runs()), []ecs.Run{{Hi: n}})
	equal(t, "ends", []ecs.Entity{w.At(-1), w.At(n - 1), w.At(n)}, []ecs.Entity{{}, {Index: n - 1, Generation: 1}, {}})
}

func TestCreateNRefusesImpossibleCounts(t *testing.T) {
	f := populated()
	before := capture(f.World)
	wantPanic(t, func() { f.CreateN(-1) })
	wantPanic(t, func() { f.CreateN(ecs.MaxEntities) })
	f.Flush()
	sameState(t, capture(f.World), before)
}

func TestRegistrationErrors(t *testing.T) {
	f := populated()
	column := must(ecs.NewDense[int32](70)).Column
	must(ecs.RegisterResource(f.World, "x:present", true))
	wantError(t, errOf(ecs.Register[vec](f.World, "")), "needs a name")
	wantError(t, errOf(ecs.Register[vec](f.World, "sun")), `already has a column "sun"`)
	wantError(t, errOf(ecs.Register[vec](f.World, "x")), `already has a column "x:present"`)
	wantError(t, errOf(ecs.Register[string](f.World, "name")), "not plain data")
	wantError(t, errOf(ecs.RegisterResource(f.World, "lamp", true)), `already has a column "lamp"`)
	wantError(t, errOf(ecs.RegisterResource(f.World, "list", []int8{})), "not plain data")
	wantError(t, errOf(f.Adopt("a", nil, nil)), "70 rows")
	wantError(t, errOf(f.Adopt("a", must(ecs.NewDense[int32](69)).Column, nil)), "70 rows")
	wantError(t, errOf(f.Adopt("a", f.lamp.Dense().Column, nil)), `as "lamp"`)
	f.Seal()
	wantIs(t, errOf(ecs.Register[vec](f.World, "a")), ecs.ErrSealed)
	wantIs(t, errOf(ecs.RegisterResource(f.World, "a", true)), ecs.ErrSealed)
	wantIs(t, errOf(f.Adopt("a", column, nil)), ecs.ErrSealed)
	equal(t, "columns", len(f.Columns()), 11)
}

func TestAdopt(t *testing.T) {
	f := populated()
	mass := must(ecs.NewDense[int32](70))
	copy(mass.Write(0, 4), []int32{10, 11, 12, 13})
	id := must(f.Adopt("mass", mass.Column, func(i int) bool { return i < 3 }))
	equal(t, "living and present", slices.Collect(must(f.Query(id)).Runs()), []ecs.Run{{Lo: 0, Hi: 1}, {Lo: 2, Hi: 3}})
	all := must(f.Adopt("all", must(ecs.NewDense[bool](70)).Column, nil))
	equal(t, "present by default", must(f.Query(all)).Len(), 69)

	typed := must(ecs.FindComponent[int32](f.World, "mass"))
	equal(t, "id", typed.ID(), id)
	equal(t, "name", typed.Name(), "mass")
	*typed.Write(f.At(0)) = 20
	f.Destroy(f.At(2))
	f.CreateN(5)
	equal(t, "rows", mass.Read()[:4], []int32{20, 11, 0, 13})
	equal(t, "length", mass.Len(), 73)
	check(restore(f.World, capture(f.World)))
}

func TestFind(t *testing.T) {
	f := populated()
	must(ecs.FindResource[lamp](f.World, "sun")).Write().Level++
	equal(t, "sun", f.sun.Get(), lamp{Level: 10})
	wantError(t, errOf(ecs.FindResource[int16](f.World, "sun")), "has the layout")
	wantError(t, errOf(ecs.FindComponent[int](f.World, "lamp")), "not plain data")
	wantIs(t, errOf(ecs.FindResource[lamp](f.World, "lamp")), ecs.ErrNotFound)
	err := errOf(ecs.FindComponent[vec](f.World, "positoin"))
	wantIs(t, err, ecs.ErrNotFound)
	equal(t, "hint", fault.From(err, fault.Run).Hint, `did you mean "position"?`)
}

func TestDescribe(t *testing.T) {
	w := ecs.NewWorld()
	hp := must(ecs.Register[int32](w, "hp"))
	tag := must(ecs.Register[frozen](w, "tag"))
	must(ecs.RegisterResource(w, "tick", uint16(0)))
	must(w.Query(hp, ecs.Without(tag)))
	hp.AddBatch(w.CreateN(4), 5)
	hp.RemoveBatch(slices.Values([]ecs.Entity{w.At(3)}))
	tag.Add(w.At(1), frozen{})
	w.Destroy(w.At(0))
	// 16 bytes of generations, 32 of counters, three words of bits, 16 of hp and 2 of tick.
	equal(t, "description", string(must(json.Marshal(w.Describe()))), `{"entities":3,"slots":4,"bytes":90,`+
		`"components":[{"id":1,"name":"hp","layout":[{"name":"","kind":"int32"}],"count":2,"bytes":16},`+
		`{"id":2,"name":"tag","layout":[],"count":1,"bytes":0}],`+
		`"queries":[{"id":1,"required":["hp"],"excluded":["tag"],"matches":1}],`+
		`"resources":[{"name":"tick","layout":[{"name":"","kind":"uint16"}],"bytes":2}],`+
		`"counters":{"created":4,"destroyed":1,"added":5,"removed":2}}`)
}
