package trace

import (
	"bytes"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// fullHeader is the header of the traces in testdata. It sets every field that a header had when
// they were written, with awkward values.
func fullHeader(t testing.TB, detail Detail) Header {
	h := sampleHeader(t, detail, 3)
	length, err := scene.ParseMoment("2.5s")
	must(t, err)
	h.Settings = Settings{"../sc\xe8ne.yaml", "yard", []string{"a.b=<1>", "\xff"}, 120, length, true, true, true}
	h.Labels = []Label{{"z", "\u2028 é"}, {"a\xc3", ""}, {"z", "again"}}
	low := -1.5
	h.Schema.Fields[fieldMixed].Info = scene.Info{Label: "Mixed", Min: &low}
	h.Schema.Fields[fieldMixed].Parts = []scene.NamedInfo{{Name: "0", Info: scene.Info{Unit: "m"}}}
	h.Schema.Fields[fieldColor].Rows = state.Runs{{0, 1}, {2, 3}}
	h.Schema.Actions[2].Name = "j\xfcmp"
	h.Bundle.Members[0].Objects.Columns[0].Texts = []string{"\x00", "\xff", "a/\"b\n"}
	h.Bundle.Files = []scene.File{{Name: "a.obj", Data: []byte("v 0 0 0\xff")}, {Name: "meshes/b.obj", Data: []byte{}}}
	h.Bundle.Members = append(h.Bundle.Members, &scene.Member{
		ID: "game", Role: "game", Version: 2, Window: scene.Window{Start: scene.Tick(0), End: length},
		Params: &scene.Data{Port: "params", Rows: 1, Columns: []scene.Column{{Name: "n", Type: scene.TypeInteger, Ints: []int64{math.MinInt64}}}},
		Tables: []*scene.Data{
			{Port: "things", Rows: 3, Columns: []scene.Column{
				{Name: "x", Type: scene.TypeNumber, Floats: []float64{math.Copysign(0, -1), 5e-324, 0.1}, Set: []bool{true, false, true}},
				{Name: "of", Type: scene.TypeObject, Ints: []int64{-1}, Set: []bool{false}},
				{Name: "on", Type: scene.TypeBool, Bools: []bool{true, false, false}},
			}},
			{Port: "none", Columns: []scene.Column{{Name: "a", Type: scene.TypeText}, {Name: "b", Type: scene.TypeText, Texts: []string{}, Set: []bool{}}}},
		},
		Paths: []scene.PathRef{{Port: "mesh", File: "a.obj"}},
	})
	must(t, h.Bundle.Index())
	return h
}

// currentFullHeader is fullHeader with the fields that were added later.
func currentFullHeader(t testing.TB) Header {
	h := fullHeader(t, Frames)
	h.Bundle.Edition = 2
	h.Bundle.Members[1].Program = &scene.Program{}
	h.Schema.Actions[2].Low, h.Schema.Actions[2].High = -0.5, 3
	h.Schema.Actions[2].Initial = 0.25
	h.Bundle.Compare = scene.Compare{Tolerance: map[string]float64{"*": 0.1, "a.b": 0}, Resync: 10}
	h.Schema.Fields[fieldMixed].SolverMemory = true
	h.Schema.Fields[fieldMixed].EveryFrame = true
	h.Schema.Fields[fieldMixed].Subsystem = "combat"
	h.Schema.Subsystems = []string{"game/movement", "game/combat"}
	h.Schema.Fields[fieldMixed].Info.Step = 1.0 / 65536
	h.Schema.Fields[fieldPosition].Claims[0].Subsystem = "movement"
	h.Schema.Fields = append(h.Schema.Fields, state.Field{
		Owner: "zoo", Name: "units", Layout: ecs.Layout{{Name: "id", Kind: ecs.Int32}}, Extent: state.Table, Class: state.Derived, Key: "id",
	})
	return h
}

func checkHeader(t *testing.T, want, got Header) {
	t.Helper()
	if diff := cmp.Diff(want, got,
		cmpopts.IgnoreUnexported(scene.Bundle{}, scene.Member{}, scene.Data{}, scene.Program{}), cmpopts.EquateComparable(scene.Moment{}),
		cmp.Comparer(func(a, b float64) bool { return math.Float64bits(a) == math.Float64bits(b) }),
	); diff != "" {
		t.Errorf("header (-written +read):\n%s", diff)
	}
}

func TestTheHeaderSurvivesBitForBit(t *testing.T) {
	h := currentFullHeader(t)
	r, err := openBytes(record(t, plan{header: h}).data)
	must(t, err)
	checkHeader(t, h, r.Header())
	if row, err := r.Header().Bundle.Find("\xff"); row != 1 || err != nil {
		t.Errorf("the bundle is not indexed: %d, %v", row, err)
	}
}

// A field that is added to one of these types must be stored too, and then set in
// currentFullHeader.
func TestTheFullHeaderSetsEveryField(t *testing.T) {
	h := currentFullHeader(t)
	m := *h.Bundle.Members[1]
	m.Objects = h.Bundle.Members[0].Objects
	field := h.Schema.Fields[fieldMixed]
	field.Rows, field.Claims = h.Schema.Fields[fieldPosition].Rows, h.Schema.Fields[fieldPosition].Claims
	field.Key = h.Schema.Fields[len(h.Schema.Fields)-1].Key
	column := m.Tables[0].Columns[0]
	column.Ints, column.Bools, column.Texts = []int64{}, []bool{}, []string{}
	failure := *record(t, plan{header: h, stepFails: true}).ending.Failure
	failure.Stack, failure.Nested, failure.AtEnd = "never stored", "never stored", true // pkg/replay records a check at the end
	h.FirstTick = 3                                                                     // which the next test stores
	for _, v := range []any{
		h, h.Settings, *h.Schema, field, field.Claims[0], h.Schema.Actions[2], failure,
		*h.Bundle, h.Bundle.Files[0], m, m.Paths[0], *m.Params, column,
	} {
		for f, value := range reflect.ValueOf(v).Fields() {
			if f.IsExported() && value.IsZero() {
				t.Errorf("%T.%s is not known to be stored", v, f.Name)
			}
		}
	}
}

func TestATraceCanStartAtALaterCheckpoint(t *testing.T) {
	whole, err := openBytes(record(t, plan{header: sampleHeader(t, Frames, 3)}).data)
	must(t, err)
	from, err := whole.From(0)
	must(t, err)
	from.Next()
	stored, err := from.Frame()
	must(t, err)

	h, frame := whole.Header(), *stored
	h.CheckpointEvery, h.FirstTick = 4, 1<<40
	var file bytes.Buffer
	w, err := NewWriter(&file, h)
	must(t, err)
	for frame.Tick = h.FirstTick; frame.Tick < h.FirstTick+10; frame.Tick++ {
		must(t, w.Tick(&frame, from.Record().Marks))
		must(t, w.Input(state.Input{}))
	}
	must(t, w.End(Interrupted, nil, nil))
	r, err := openBytes(file.Bytes())
	must(t, err)
	checkHeader(t, h, r.Header())
	for tick := h.FirstTick; tick < h.FirstTick+10; tick++ {
		cursor, err := r.From(tick)
		must(t, err)
		cursor.Next()
		got, err := cursor.Frame()
		if err != nil || got.Tick != tick || !slices.Equal(got.Positions(), frame.Positions()) {
			t.Fatalf("tick %d gives %v, %v", tick, got, err)
		}
	}
	_, err = r.From(h.FirstTick - 1)
	wantError(t, err, fault.Usage, "holds ticks 1099511627776 to")
	for _, first := range []int64{-4, 5} {
		h.FirstTick = first
		_, err = NewWriter(&file, h)
		wantError(t, err, fault.Usage, "the first tick is")
	}
}

func TestAnEmptyDetailAndIntervalTakeTheDefaults(t *testing.T) {
	h := sampleHeader(t, "", 1)
	h.CheckpointEvery = 0
	r, err := openBytes(record(t, plan{header: h}).data)
	must(t, err)
	if got := r.Header(); got.Detail != Checkpoints || got.CheckpointEvery != 300 {
		t.Errorf("the detail is %q, with checkpoints every %d", got.Detail, got.CheckpointEvery)
	}
}

func TestLargeSectionsAreSplit(t *testing.T) {
	h := sampleHeader(t, Frames, 40_000)
	noise := make([]byte, 2*maxChunkBytes)
	for i, random := 0, seeded(1); i < len(noise); i++ {
		noise[i] = byte(random.Uint32())
	}
	h.Bundle.Files = []scene.File{{Name: "noise", Data: noise}, {Name: "zeros", Data: make([]byte, 3*maxChunkBytes)}}
	var out bytes.Buffer
	w, err := NewWriter(&out, h)
	must(t, err)
	frame, marks := newFrame(h), make([]uint16, len(h.Schema.Marks()))
	payload := []byte(strings.Repeat("ab", maxChunkBytes))
	must(t, w.Tick(frame, marks))
	must(t, w.Input(state.Input{Commands: []state.Command{{Name: "restore", Payload: payload}}}))
	frame.Tick++
	copy(frame.Columns[fieldRotation].WriteBytes(0, h.Bundle.Len()), noise)
	must(t, w.Tick(frame, marks))
	must(t, w.End(Complete, nil, nil))

	chunks := map[kind]int{}
	for _, chunk := range chunksOf(out.Bytes()) {
		chunks[kind(chunk[0])]++
	}
	for _, k := range []kind{kindHeader, kindCheckpoint, kindFrames, kindTicks} {
		if chunks[k] < 2 {
			t.Errorf("there are %d chunks of kind %q", chunks[k], k)
		}
	}
	r, err := openBytes(out.Bytes())
	must(t, err)
	if !reflect.DeepEqual(r.Header().Bundle.Files, h.Bundle.Files) {
		t.Error("the files differ")
	}
	c, err := r.From(0)
	must(t, err)
	if !c.Next() || !bytes.Equal(c.Record().Input.Commands[0].Payload, payload) || !c.Next() {
		t.Fatalf("the payload differs, or: %v", c.Err())
	}
	got, err := c.Frame()
	must(t, err)
	if got.Rehash().Pose != frame.Rehash().Pose {
		t.Error("the poses differ")
	}
}
