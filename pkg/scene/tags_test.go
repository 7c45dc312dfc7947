package scene

import (
	"reflect"
	"strings"
	"testing"

	"github.com/lsd/lsd/pkg/geom"
)

func TestMistakesInTags(t *testing.T) {
	for _, c := range []struct {
		value     any
		tag, want string
	}{
		{0, `lsd:"a,keys"`, `unknown option "keys"`},
		{0, `lsd:"Speed"`, "not in lower case"},
		{0, `deffault:"1"`, "did you mean default?"},
		{0, `min:"0",max:"1"`, "malformed"},
		{0, `default:1`, "malformed"},
		{0, `default:"x"`, "its default tag: a: expected"},
		{0, `default:"5" max:"4"`, "its default tag: a: expected at most 4"},
		{0, `lsd:",required" default:"1"`, "has no default"},
		{0, `min:"low"`, "not a finite number"},
		{0, `min:"2" max:"1"`, "is above"},
		{0, `min:"1"`, "an empty cell would be 0"},
		{0, `choices:"1 2"`, "an empty cell would be 0"},
		{0, `choices:"0 many"`, `"many" is not a number`},
		{0, `lsd:",uniform"`, "is for geom.Vec3"},
		{0, `lsd:",runtime,required"`, "never stored"},
		{0, `lsd:",skip,key"`, "never stored"},
		{0, `parts:"x"`, "has no parts"},
		{0.0, `since:"timestamp"`, "is for scene.Seconds"},
		{"", `min:"0"`, "has no min or max"},
		{true, `choices:"yes"`, "has no choices"},
		{true, `lsd:",order"`, "cannot be sorted by a bool"},
		{geom.Vec3{}, `lsd:",key"`, "cannot be sorted by a vector"},
		{geom.Vec3{}, `parts:"x y"`, "needs 3 names"},
		{Row(0), `default:"a"`, "has no default"},
		{Opt[int]{}, `default:"1"`, "has no default"},
		{Opt[Opt[int]]{}, ``, "a column cannot be"},
	} {
		_, err := columnSpecOf(reflect.StructField{Name: "A", Type: reflect.TypeOf(c.value), Tag: reflect.StructTag(c.tag)})
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%T `%s`: got %v, want %q", c.value, c.tag, err, c.want)
		}
	}
}

func TestTwoFieldsCannotShareAName(t *testing.T) {
	type alias struct {
		A int `alias:"B"`
		B int
	}
	type part struct {
		Position  geom.Vec3
		PositionX float64
	}
	for _, err := range []error{Params[alias]().Err(), Params[part]().Err()} {
		if err == nil || !strings.Contains(err.Error(), "is taken") {
			t.Errorf("got %v", err)
		}
	}
}
