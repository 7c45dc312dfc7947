package trace

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

func eachDetail(t *testing.T, test func(*testing.T, Detail)) {
	for _, detail := range []Detail{Hashes, Checkpoints, Frames} {
		t.Run(string(detail), func(t *testing.T) { test(t, detail) })
	}
}

func must(t testing.TB, err error) {
	if err != nil {
		t.Helper()
		t.Fatal(err)
	}
}

func wantError(t testing.TB, err error, code fault.Code, text string) {
	t.Helper()
	var e *fault.Error
	if !errors.As(err, &e) || e.Code != code || !strings.Contains(e.Error(), text) {
		t.Fatalf("got %v, want a %s with %q", err, code, text)
	}
}

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 2)) }

func layout(kinds ...ecs.Kind) ecs.Layout {
	l := make(ecs.Layout, len(kinds))
	for i, k := range kinds {
		l[i] = ecs.Part{Name: fmt.Sprint(i), Kind: k}
	}
	return l
}

func floats(n int) ecs.Layout { return layout(slices.Repeat([]ecs.Kind{ecs.Float64}, n)...) }

// The fields of sampleHeader's schema.
const (
	fieldCache = iota
	fieldContacts
	fieldHit
	fieldMixed
	fieldClock
	fieldAlive
	fieldColor
	fieldPosition
	fieldRotation
)

// sampleHeader has a field of every extent and class, and a scalar of every size.
func sampleHeader(t testing.TB, detail Detail, objects int) Header {
	oids := make([]string, objects)
	for i := range oids {
		oids[i] = fmt.Sprint("crate_", i)
	}
	bundle := &scene.Bundle{Name: "yard", Up: scene.UpZ, Rate: 60, Substeps: 1, Members: []*scene.Member{{
		ID: "scene", Role: "scene",
		Objects: &scene.Data{Port: "objects", Rows: objects, Columns: []scene.Column{
			{Name: "oid", Type: scene.TypeText, Texts: oids},
			{Name: "name", Type: scene.TypeText, Texts: []string{""}},
			{Name: "position", Type: scene.TypeVector, Floats: []float64{1, 2, 3}},
			{Name: "rotation", Type: scene.TypeRotation, Floats: []float64{0, 0, 0, 1}},
			{Name: "scale", Type: scene.TypeVector, Floats: []float64{1, 1, 1}},
			{Name: "mesh", Type: scene.TypeText, Texts: []string{"box"}},
			{Name: "color", Type: scene.TypeColor, Floats: []float64{1, 1, 1, 1}},
			{Name: "shader", Type: scene.TypeText, Texts: []string{"lsd-shader/standard"}},
			{Name: "enabled", Type: scene.TypeBool, Bools: []bool{true}},
		}},
	}}}
	must(t, bundle.Index())
	all := state.Runs{{0, scene.Row(objects)}}
	claims := []state.Claim{{System: "game", Rows: state.Runs{{0, 1}}}, {System: "motion"}}
	return Header{Detail: detail, CheckpointEvery: 4, Bundle: bundle, Schema: &state.Schema{
		Version: 1,
		Systems: []state.System{{Name: "game", Version: 2}, {Name: "motion", Version: 1}}, RunOrder: []string{"motion", "game"},
		Fields: []state.Field{
			{Owner: "game", Name: "cache", Layout: floats(1), Extent: state.Table, Class: state.Derived},
			{Owner: "game", Name: "contacts", Layout: layout(ecs.Uint16), Extent: state.Table, Class: state.Hashed},
			{Owner: "game", Name: "hit", Layout: layout(ecs.Int32, ecs.Int32), Extent: state.Events, Class: state.Hashed},
			{Owner: "game", Name: "mixed", Layout: layout(ecs.Float32, ecs.Int16, ecs.Int8, ecs.Bool), Extent: state.PerEntity, Class: state.Hashed, World: "pool"},
			{Owner: "runtime", Name: "clock", Layout: layout(ecs.Int64), Extent: state.PerWorld, Class: state.Hashed},
			{Owner: "scene", Name: "alive", Layout: layout(ecs.Bool), Extent: state.PerObject, Class: state.Hashed, Rows: all},
			{Owner: "scene", Name: "color", Layout: layout(ecs.Float32), Extent: state.PerObject, Class: state.Unhashed, Rows: all},
			{Owner: "scene", Name: "position", Layout: floats(3), Extent: state.PerObject, Class: state.Hashed, Rows: all, Claims: claims},
			{Owner: "scene", Name: "rotation", Layout: floats(4), Extent: state.PerObject, Class: state.Hashed, Rows: all},
		},
		Actions:  []state.Action{{Seat: 0, Name: "jump", Kind: state.Button}, {Seat: 0, Name: "move_x", Kind: state.Axis}, {Seat: 2, Name: "jump", Kind: state.Button}},
		Commands: []string{"disable", "enable", "teleport"},
	}}
}

func newFrame(h Header) *state.Frame {
	frame := &state.Frame{Bundle: h.Bundle, Schema: h.Schema}
	for _, f := range h.Schema.Fields {
		rows := map[state.Extent]int{state.PerObject: h.Bundle.Len(), state.PerWorld: 1}[f.Extent]
		frame.Columns = append(frame.Columns, ecs.NewColumn(f.Layout, rows))
	}
	return frame
}

// randomize resizes and overwrites random parts of a frame, with arbitrary bit patterns.
func randomize(frame *state.Frame, random *rand.Rand) {
	for i, c := range frame.Columns {
		if extent := frame.Schema.Fields[i].Extent; extent != state.PerObject && extent != state.PerWorld && random.IntN(3) == 0 {
			c.Resize(random.IntN(frame.Bundle.Len() + 2))
		}
		for n := random.IntN(3); n > 0 && c.Len() > 0; n-- {
			lo := random.IntN(c.Len())
			for b := c.WriteBytes(lo, lo+random.IntN(c.Len()-lo+1)); len(b) > 0; {
				for _, part := range c.Layout() {
					var word [8]byte
					copy(word[:], b)
					value := binary.LittleEndian.Uint64(word[:]) + []uint64{0, 1, math.MaxUint64, random.Uint64()}[random.IntN(4)]
					if part.Kind == ecs.Bool {
						value &= 1
					}
					binary.LittleEndian.PutUint64(word[:], value)
					b = b[copy(b, word[:part.Kind.Size()]):]
				}
			}
		}
	}
}

func randomInput(s *state.Schema, random *rand.Rand) (in state.Input) {
	for random.IntN(3) == 0 {
		a := s.Actions[random.IntN(len(s.Actions))]
		in.Samples = append(in.Samples, state.Sample{Seat: a.Seat, Action: a.Name, Value: float64(random.IntN(99)-49) / 7})
	}
	for random.IntN(4) == 0 {
		in.Commands = append(in.Commands, []state.Command{
			{Name: "enable", Payload: []byte(`{ "object" : "<a>" }`)}, {Name: "teleport", Payload: []byte("\xff\x00")}, {Name: "un\xfeknown"},
		}[random.IntN(3)])
	}
	return in
}

// plan says what to record.
type plan struct {
	header       Header
	seed         uint64
	last         int64
	flushPercent int  // the chance of a Flush after each call
	stepFails    bool // the step from the last tick fails
}

// recording is a trace together with the data that was written to it.
type recording struct {
	plan
	data    []byte
	records []Record
	frames  []*state.Frame
	flushed []flush
	ending  Ending
}

// flush records the file's size after a Flush, and the number of Tick and Input calls before it.
type flush struct{ size, calls int }

func record(t testing.TB, p plan) *recording {
	var out bytes.Buffer
	w, err := NewWriter(&out, p.header)
	must(t, err)
	rec := &recording{plan: p, ending: Ending{Outcome: Complete, Tick: p.last}}
	random, calls := rand.New(rand.NewPCG(p.seed, 1)), 0
	called := func(err error) {
		must(t, err)
		calls++
		if random.IntN(100) < p.flushPercent {
			must(t, w.Flush())
			rec.flushed = append(rec.flushed, flush{out.Len(), calls})
		}
	}
	frame := newFrame(p.header)
	for ; ; frame.Tick++ {
		randomize(frame, random)
		frame.Hashes = frame.Rehash()
		r := Record{Tick: frame.Tick, Hashes: frame.Hashes, Stepped: frame.Tick < p.last || p.stepFails}
		for _, mark := range p.header.Schema.Marks() {
			r.Marks = append(r.Marks, uint16(state.HashColumn(frame.Columns[mark.Field])))
		}
		called(w.Tick(frame, r.Marks))
		if r.Stepped {
			r.Input = randomInput(p.header.Schema, random)
			called(w.Input(r.Input))
			rec.ending.Commands += int64(len(r.Input.Commands))
		}
		rec.records = append(rec.records, r)
		rec.frames = append(rec.frames, frame.Clone())
		if frame.Tick == p.last {
			break
		}
	}
	rec.ending.Hashes = frame.Hashes
	if p.stepFails {
		frame = nil
		rec.ending.Outcome = Failed
		rec.ending.Failure = &state.Failure{Kind: state.Panicked, Tick: p.last + 1, System: "game", Name: "n", Member: "scene", OID: "a\xff", Message: "\x80 & <"}
	}
	must(t, w.End(rec.ending.Outcome, rec.ending.Failure, frame))
	rec.data = out.Bytes()
	return rec
}

func (rec *recording) isCheckpoint(tick int64) bool {
	return rec.header.Detail != Hashes && (tick%rec.header.CheckpointEvery == 0 || tick == rec.last && !rec.stepFails)
}

func (rec *recording) checkRecord(t testing.TB, c *Cursor, tick int64) {
	t.Helper()
	if diff := cmp.Diff(&rec.records[tick], c.Record()); diff != "" {
		t.Fatalf("tick %d (-written +read):\n%s", tick, diff)
	}
}

func (rec *recording) checkFrame(t testing.TB, c *Cursor, whole bool) {
	t.Helper()
	tick := c.Record().Tick
	got, err := c.Frame()
	must(t, err)
	if stored := whole || rec.header.Detail == Frames; stored != (got != nil) {
		t.Fatalf("tick %d: has a frame: %v, want %v", tick, got != nil, stored)
	}
	if got == nil {
		return
	}
	want := rec.frames[tick]
	if got.Tick != tick || got.Hashes != want.Hashes {
		t.Fatalf("tick %d: the frame has tick %d and hashes %v", tick, got.Tick, got.Hashes)
	}
	for i, f := range rec.header.Schema.Fields {
		stored := f.Framed() || whole && f.Saved()
		if stored != (got.Columns[i] != nil) || stored && !bytes.Equal(got.Columns[i].Bytes(), want.Columns[i].Bytes()) {
			t.Fatalf("tick %d: field %s is not as written", tick, f.FullName())
		}
	}
}

func openBytes(data []byte) (*Reader, error) { return Open(bytes.NewReader(data), int64(len(data))) }

func salvageBytes(data []byte) (*Reader, error) {
	return Salvage(bytes.NewReader(data), int64(len(data)))
}

// readThrough returns the first error on the way from opening to the last tick.
func readThrough(data []byte, frames bool) error {
	r, err := openBytes(data)
	if err != nil {
		return err
	}
	return walk(r, 0, frames)
}

func walk(r *Reader, from int64, frames bool) error {
	c, err := r.From(from)
	if err != nil {
		return err
	}
	for c.Next() {
		if frames {
			_, _ = c.Frame() // its error stops the cursor
		}
	}
	return c.Err()
}
