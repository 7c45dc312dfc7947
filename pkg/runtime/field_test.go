package runtime_test

import (
	"slices"
	"testing"

	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

func TestEveryWorldHasTheseFields(t *testing.T) {
	type shape struct {
		Name   string
		Extent state.Extent
		Class  state.Class
		Bytes  int
	}
	var got []shape
	for _, f := range (testScene{}).load(t).Schema().Fields {
		got = append(got, shape{f.FullName(), f.Extent, f.Class, f.Layout.Size()})
	}
	equal(t, "fields", got, []shape{
		{"runtime.clock", "world", "state", 8}, {"runtime.paused", "table", "state", 8}, {"runtime.seats", "table", "state", 24},
		{"scene.alive", "object", "state", 1}, {"scene.color", "object", "unhashed", 16}, {"scene.enabled", "object", "state", 1},
		{"scene.position", "object", "state", 24}, {"scene.rotation", "object", "state", 32}, {"scene.scale", "object", "state", 24},
	})
}

func TestClassesOfField(t *testing.T) {
	paint := func(tint int64) runtime.System {
		return system("paint", func(l *runtime.Loader) {
			count := runtime.PerWorld(l, "count", int64(0))
			shade := runtime.PerWorld(l, "shade", tint, runtime.Unhashed())
			shown := runtime.PerWorld(l, "shown", int64(0), runtime.Derived())
			on(l, runtime.Step, func(t *runtime.Tick) { *count.Write(t)++; *shade.Write(t) += tint })
			on(l, runtime.Reconstruct, func(t *runtime.Tick) { *shown.Write(t) = tint * count.Read() })
		})
	}
	a, b := testScene{}.load(t, paint(10)), testScene{}.load(t, paint(7))
	ok(t, a.Wake(3, nil))
	ok(t, b.Wake(3, nil))
	equal(t, "hashes", a.Hashes(), b.Hashes())
	capture := a.Capture()
	equal(t, "a derived field is left out", capture.Column("paint", "shown") == nil, true)
	ok(t, b.Restore(capture))
	equal(t, "restored", read[int64](t, b, "paint", "shade"), []int64{40})
	equal(t, "rebuilt", read[int64](t, b, "paint", "shown"), []int64{21})
}

func TestTablesGrowAndShrinkAcrossBlocks(t *testing.T) {
	lengths := []int{0, 1, 127, 128, 129, 128, 127, 300, 256, 0, 256, 257, 5, 5}
	ledger := system("ledger", func(l *runtime.Loader) {
		rows := runtime.NewTable[float64](l, "rows")
		on(l, runtime.Step, func(t *runtime.Tick) {
			want := lengths[t.Play]
			rows.Resize(t, min(want, rows.Len()+1))
			for rows.Len() < want {
				rows.Append(t, float64(t.Play))
			}
		})
	})
	w := testScene{}.load(t, ledger)
	publication := w.Publication()
	var model []float64
	for tick := 1; tick < len(lengths); tick++ {
		model = append(model, 0)[:min(lengths[tick], len(model)+1)]
		model = append(model, slices.Repeat([]float64{float64(tick)}, lengths[tick]-len(model))...)
		ok(t, w.Step(state.Input{}))
		equal(t, "rows", read[float64](t, w, "ledger", "rows"), model)
		equal(t, "hashes", w.Hashes(), w.Frame().Rehash())
		publication.Read(func(f *state.Frame) { equal(t, "published", f.Rehash(), w.Hashes()) })
	}
	checkRestorable(t, func() *runtime.World { return testScene{}.load(t, ledger) }, int64(len(lengths)-1), nil)
}

func TestFieldsCarryTagsAndAreFoundByName(t *testing.T) {
	type engine struct {
		Thrust float64 `label:"Thrust" unit:"N" min:"0" max:"9" widget:"slider" group:"Drive"`
		Mode   int32   `lsd:"gear,readonly,runtime,hidden" choices:"low high"`
		Spare  int32
	}
	var raw runtime.RawField
	w := testScene{}.load(t, system("ship", func(l *runtime.Loader) {
		runtime.PerObject(setOf(l, 2), "engine", func(scene.Row) engine { return engine{Thrust: 1.5, Mode: -1} }, runtime.Tags(`label:"Engine"`))
	}), system("reader", func(l *runtime.Loader) {
		raw, _ = l.Field("ship", "engine")
		_, found := l.Field("ship", "wing")
		equal(t, "a field that is not there", found, false)
		equal(t, "fields", len(l.Fields()), 10)
		for i, f := range l.Fields() {
			equal(t, "index", f.Index(), i)
		}
	}))
	equal(t, "field", fieldOf(t, w, "ship", "engine"), state.Field{
		Owner: "ship", Name: "engine", Extent: state.PerObject, Class: state.Hashed,
		Layout: ecs.Layout{{Name: "thrust", Kind: ecs.Float64}, {Name: "gear", Kind: ecs.Int32}, {Name: "spare", Kind: ecs.Int32}},
		Rows:   state.Runs{{2, 3}}, Claims: []state.Claim{{System: "ship", Rows: state.Runs{{2, 3}}}},
		Info: scene.Info{Label: "Engine"},
		Parts: []scene.NamedInfo{
			{Name: "thrust", Info: scene.Info{Label: "Thrust", Unit: "N", Min: new(0.0), Max: new(9.0), Widget: "slider", Group: "Drive"}},
			{Name: "gear", Info: scene.Info{Choices: []string{"low", "high"}, ReadOnly: true, Runtime: true, Hidden: true}},
		},
	})
	equal(t, "raw", []any{raw.Info().Name, raw.Len(), raw.Value(2).String()}, []any{"engine", 4, `{"thrust": 1.5, "gear": -1, "spare": 0}`})
}
