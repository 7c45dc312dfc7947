// Package skirmish writes the trace of a made-up game, as a program named sim would leave it, for
// tests of what is shown from stored frames alone. It has one of each thing that a program can
// declare: shapes, subsystems, fixed-point numbers, arrays and a keyed table.
package skirmish

import (
	"bytes"
	"encoding/binary"
	"math"
	"strconv"
	"testing"
	"testing/fstest"

	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

const (
	// LastTick ends the trace, which has 10 ticks a second.
	LastTick = 8
	// One is 1 in the fixed-point columns of a [Unit].
	One = 256
)

// Unit is a row of the table units, which is drawn as a blue cube of 1 m.
type Unit struct {
	Heat     float64
	ID       int32
	HP, X, Y int32
}

// State is the game at one tick.
type State struct {
	Tick    int64
	Tower   geom.Vec3 // its position
	Armor   []int16   // of the rock and the tower, in halves
	Gold    int32     // in quarters
	Heights []float64
	Grid    [][8]int32
	Units   []Unit
}

// At returns the state at a tick. The tower rises by 0.25 m a tick. Unit −3 leaves after tick 3,
// unit 7 walks along x at 0.5 m a tick, and unit 4711 arrives at tick 2.
func At(tick int64) *State {
	s := &State{Tick: tick, Tower: geom.Vec3{Z: float64(tick) / 4}, Armor: []int16{3, 5}, Gold: int32(tick), Grid: make([][8]int32, 3)}
	for i := range 40 {
		s.Heights = append(s.Heights, float64(i)+float64(tick)/8)
	}
	if tick <= 3 {
		s.Units = append(s.Units, Unit{ID: -3, HP: One, X: -2 * One, Y: -3 * One})
	}
	s.Units = append(s.Units, Unit{ID: 7, HP: 10 * One, X: int32(tick) * One / 2, Y: -3 * One, Heat: 0.5})
	if tick >= 2 {
		s.Units = append(s.Units, Unit{ID: 4711, HP: 99*One + One/2, X: 4 * One, Y: 3 * One})
	}
	return s
}

// Trace returns the trace. edit, unless nil, may change the state of each tick.
func Trace(t testing.TB, edit func(*State)) []byte {
	t.Helper()
	return write(t, &state.Frame{Bundle: bundle(t), Schema: schema()}, edit)
}

// TraceWithoutObjects is like [Trace], for a game that lacks the rock and the tower.
func TraceWithoutObjects(t testing.TB, edit func(*State)) []byte {
	t.Helper()
	frame := &state.Frame{Bundle: bundle(t), Schema: schema()}
	sim := frame.Bundle.Members[0]
	sim.Objects, sim.Tables = nil, sim.Tables[1:]
	must(t, frame.Bundle.Index())
	for i := range frame.Schema.Fields {
		frame.Schema.Fields[i].Rows, frame.Schema.Fields[i].Claims = nil, nil
	}
	return write(t, frame, edit)
}

func write(t testing.TB, frame *state.Frame, edit func(*State)) []byte {
	t.Helper()
	var file bytes.Buffer
	w, err := trace.NewWriter(&file, trace.Header{Bundle: frame.Bundle, Schema: frame.Schema, Detail: trace.Frames})
	must(t, err)
	for tick := range int64(LastTick + 1) {
		s := At(tick)
		if edit != nil {
			edit(s)
		}
		if tick > 0 {
			must(t, w.Input(state.Input{}))
		}
		frame.Tick, frame.Columns = tick, columns(t, s, frame)
		frame.Hashes = frame.Rehash()
		var marks []uint16
		for _, c := range frame.Columns {
			marks = append(marks, uint16(state.HashColumn(c)))
		}
		must(t, w.Tick(frame, marks))
	}
	must(t, w.End(trace.Complete, nil, nil))
	return file.Bytes()
}

// Open returns a reader of [Trace].
func Open(t testing.TB, edit func(*State)) *trace.Reader {
	t.Helper()
	data := Trace(t, edit)
	r, err := trace.Open(bytes.NewReader(data), int64(len(data)))
	must(t, err)
	return r
}

// bundle has a rock at x = −4, and a tower that is turned by 90° about z. The tower's shapes are a red
// cube of 1 m at 2 m along its own x, which is the world's y, and a green ball of 1 m at its origin.
func bundle(t testing.TB) *scene.Bundle {
	const manifest = `
name: skirmish
rate: 10
members:
- id: sim
  objects:
  - {oid: rock, position: [-4, 0, 0]}
  - {oid: tower, scale: [3, 3, 3], rotation: [0, 0, 0.7071068, 0.7071068]}
`
	project, err := scene.Build("scene.yaml", scene.Options{FS: fstest.MapFS{"scene.yaml": {Data: []byte(manifest)}}})
	must(t, err)
	sim := project.Bundle.Members[0]
	sim.Role, sim.Program, sim.Params = "program", &scene.Program{}, nil
	unit := scene.Column{Name: "scale", Type: scene.TypeVector, Floats: []float64{1, 1, 1}}
	sim.Tables = []*scene.Data{
		{Port: "shapes", Rows: 2, Columns: []scene.Column{
			{Name: "oid", Type: scene.TypeObject, Ints: []int64{1}}, unit,
			{Name: "mesh", Type: scene.TypeText, Texts: []string{"box", "sphere"}},
			{Name: "position", Type: scene.TypeVector, Floats: []float64{2, 0, 0, 0, 0, 0}},
			{Name: "rotation", Type: scene.TypeRotation, Floats: []float64{0, 0, 0, 1}},
			{Name: "color", Type: scene.TypeColor, Floats: []float64{1, 0, 0, 1, 0, 1, 0, 1}},
		}},
		{Port: "entities", Rows: 1, Columns: []scene.Column{
			{Name: "name", Type: scene.TypeText, Texts: []string{"units"}}, unit,
			{Name: "mesh", Type: scene.TypeText, Texts: []string{"box"}},
			{Name: "color", Type: scene.TypeColor, Floats: []float64{0, 0, 1, 1}},
		}},
	}
	must(t, project.Bundle.Index())
	return project.Bundle
}

func schema() *state.Schema {
	of := func(kind ecs.Kind, names ...string) (layout ecs.Layout) {
		for _, name := range names {
			layout = append(layout, ecs.Part{Name: name, Kind: kind})
		}
		return layout
	}
	var indices []string
	for i := range 8 {
		indices = append(indices, strconv.Itoa(i))
	}
	both := state.Runs{{0, 2}}
	s := &state.Schema{
		Version: 1, Systems: []state.System{{Name: "sim", Version: 1}}, RunOrder: []string{"sim"},
		Subsystems: []string{"sim/movement", "sim/economy", "sim/combat"},
		Fields: []state.Field{
			{Owner: "runtime", Name: "clock", Extent: state.PerWorld, Layout: of(ecs.Int64, "")},
			{Owner: "scene", Name: "alive", Extent: state.PerObject, Layout: of(ecs.Bool, ""), Rows: both},
			{
				Owner: "scene", Name: "position", Extent: state.PerObject, Layout: of(ecs.Float64, "x", "y", "z"), Rows: both,
				Claims: []state.Claim{{System: "sim", Subsystem: "movement", Rows: both}},
			},
			{Owner: "scene", Name: "rotation", Extent: state.PerObject, Layout: of(ecs.Float64, "x", "y", "z", "w"), Rows: both},
			{
				Owner: "sim", Name: "armor", Extent: state.PerObject, Layout: of(ecs.Int16, ""), Rows: both, Info: scene.Info{Step: 0.5},
				Subsystem: "combat", Claims: []state.Claim{{System: "sim", Rows: both}},
			},
			{Owner: "sim", Name: "gold", Extent: state.PerWorld, Layout: of(ecs.Int32, ""), Info: scene.Info{Step: 0.25}, Subsystem: "economy"},
			{Owner: "sim", Name: "grid", Extent: state.Table, World: "sim", Layout: of(ecs.Int32, indices...)},
			{Owner: "sim", Name: "heights", Extent: state.Table, World: "sim", Layout: of(ecs.Float64, ""), Info: scene.Info{Unit: "m"}},
			{
				Owner: "sim", Name: "units", Extent: state.Table, World: "sim", Key: "id", Subsystem: "combat",
				Layout: append(of(ecs.Float64, "heat"), of(ecs.Int32, "id", "hp", "position.x", "position.y")...),
				Parts: []scene.NamedInfo{
					{Name: "heat"}, {Name: "id"}, {Name: "hp", Info: scene.Info{Step: 1.0 / One}},
					{Name: "position", Info: scene.Info{Unit: "m", Step: 1.0 / One}},
				},
			},
		},
	}
	for i := range s.Fields {
		s.Fields[i].Class = state.Hashed
	}
	return s
}

// columns returns a state in the order of the schema's fields.
func columns(t testing.TB, s *State, frame *state.Frame) (all []*ecs.Column) {
	n := frame.Bundle.Len()
	alive, positions := []bool{true, true}, []geom.Vec3{{X: -4}, s.Tower}
	rotations := []geom.Quat{{W: 1}, {Z: math.Sqrt2 / 2, W: math.Sqrt2 / 2}}
	for i, rows := range []any{s.Tick, alive[:n], positions[:n], rotations[:n], s.Armor[:n], s.Gold, s.Grid, s.Heights, s.Units} {
		data, err := binary.Append(nil, binary.LittleEndian, rows)
		must(t, err)
		column := ecs.NewColumn(frame.Schema.Fields[i].Layout, 0)
		must(t, column.Load(data))
		all = append(all, column)
	}
	return all
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
