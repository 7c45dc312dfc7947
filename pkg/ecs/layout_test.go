package ecs_test

import (
	"reflect"
	"testing"
	"unsafe"

	"github.com/lsd/lsd/pkg/ecs"
)

func TestLayoutOf(t *testing.T) {
	type metres float32
	type joint struct {
		Anchor  vec
		Impulse [2]metres
		Body    uint32 `lsd:"oid,key"`
		RestID  int16
		Tag     frozen
		Awake   bool
		spare   int8
	}
	layout := must(ecs.LayoutOf[joint]())
	equal(t, "layout", layout, ecs.Layout{
		{Name: "anchor_x", Kind: ecs.Float64}, {Name: "anchor_y", Kind: ecs.Float64},
		{Name: "impulse_0", Kind: ecs.Float32}, {Name: "impulse_1", Kind: ecs.Float32},
		{Name: "oid", Kind: ecs.Uint32}, {Name: "rest_id", Kind: ecs.Int16},
		{Name: "awake", Kind: ecs.Bool}, {Name: "spare", Kind: ecs.Int8},
	})
	equal(t, "size", layout.Size(), int(unsafe.Sizeof(joint{spare: 0})))
	equal(t, "scalar", must(ecs.LayoutOf[uint64]()), ecs.Layout{{Kind: ecs.Uint64}})
	equal(t, "tag", must(ecs.LayoutOf[frozen]()), ecs.Layout{})
}

func TestLayoutOfRefusesWhatIsNotPlain(t *testing.T) {
	type gap struct {
		A int8
		B int32
	}
	type tail struct {
		A int32
		B int8
	}
	wantError(t, errOf(ecs.LayoutOf[gap]()), "padding before B")
	wantError(t, errOf(ecs.LayoutOf[[2]tail]()), "ends in 3 bytes of padding")
	wantError(t, errOf(ecs.LayoutOf[struct{ Count int }]()), "count int")
	wantError(t, errOf(ecs.LayoutOf[*vec]()), "not plain data")
	wantError(t, errOf(ecs.LayoutOf[[]vec]()), "slice")
	wantError(t, errOf(ecs.LayoutOf[error]()), "interface")
	wantError(t, errOf(ecs.NewDense[uintptr](1)), "uintptr")
}

func TestPartName(t *testing.T) {
	for name, want := range map[string]string{
		"X": "x", "ID": "id", "LocalPosition": "local_position", "HTTPPort": "http_port", "Axis2Min": "axis2_min",
	} {
		equal(t, name, ecs.PartName(reflect.StructField{Name: name, Tag: `lsd:",key"`}), want)
	}
}
