package state_test

import (
	"encoding/binary"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func columnOf[T any](rows ...T) *ecs.Column {
	d := must(ecs.NewDense[T](len(rows)))
	copy(d.Write(0, len(rows)), rows)
	return d.Column
}

func valueOf[T any](value T) state.Value {
	return state.Value{Layout: must(ecs.LayoutOf[T]()), Bytes: must(binary.Append(nil, binary.LittleEndian, value))}
}

type hit struct {
	A, B  int32
	Force float64
}

// sample returns a frame of two objects with a field of each class and extent.
func sample() *state.Frame {
	files := fstest.MapFS{"objects.csv": {Data: []byte("oid\nball\ncrate\n")}}
	f := &state.Frame{Bundle: must(scene.Build("objects.csv", scene.Options{FS: files})).Bundle, Tick: 100, Schema: &state.Schema{
		Actions: []state.Action{{Name: "fire", Kind: state.Button}, {Name: "steer", Kind: state.Axis}, {Seat: 2, Name: "fire", Kind: state.Button}},
	}}
	add := func(field state.Field, column *ecs.Column) {
		field.Layout = column.Layout()
		if field.Class == "" {
			field.Class = state.Hashed
		}
		f.Schema.Fields = append(f.Schema.Fields, field)
		f.Columns = append(f.Columns, column)
	}
	both, first, second := state.Runs{{0, 2}}, state.Runs{{0, 1}}, state.Runs{{1, 2}}
	add(state.Field{Owner: "game", Name: "ammo", Extent: state.PerObject, Class: state.Unhashed, Rows: second}, columnOf[int32](0, 6))
	add(state.Field{Owner: "game", Name: "hit", Extent: state.Events}, columnOf(hit{1, -1, 2.5}, hit{0, 2, 4}))
	add(state.Field{Owner: "game", Name: "hud", Extent: state.Table, Class: state.Derived}, columnOf(0.5))
	add(state.Field{Owner: "game", Name: "sparks.entity:alive", Extent: state.Table, World: "sparks"}, columnOf[uint64](0b101, 0b10))
	add(state.Field{Owner: "game", Name: "sparks.life", Extent: state.PerEntity, World: "sparks"}, columnOf(make([]float64, 66)...))
	add(state.Field{Owner: "game", Name: "sparks.life:present", Extent: state.Table, World: "sparks"}, columnOf[uint64](0b100, 0))
	add(state.Field{Owner: "runtime", Name: "clock", Extent: state.PerWorld}, columnOf[int64](7))
	add(state.Field{Owner: "scene", Name: "alive", Extent: state.PerObject, Rows: both}, columnOf(true, false))
	add(state.Field{Owner: "scene", Name: "position", Extent: state.PerObject, Rows: both, Claims: []state.Claim{{System: "wind", Rows: second}, {System: "game", Rows: first}}},
		columnOf(geom.Vec3{X: 1}, geom.Vec3{Z: 0.5}))
	add(state.Field{Owner: "scene", Name: "rotation", Extent: state.PerObject, Rows: both, Claims: []state.Claim{{System: "game", Rows: first}}},
		columnOf(geom.Quat{W: 1}, geom.Quat{X: 1}))
	return f
}

// The indices of some of the sample's fields.
const (
	ammo     = 0
	hits     = 1
	hud      = 2
	life     = 4
	clock    = 6
	position = 8
)
