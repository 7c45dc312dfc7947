package state_test

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

func TestJSONOfValues(t *testing.T) {
	type joint struct {
		Anchor geom.Vec3
		Broken bool `lsd:"is \"broken\""`
		Turns  [7]int8
	}
	for want, v := range map[string]state.Value{
		`true`:                   valueOf(true),
		`-128`:                   valueOf(int8(-128)),
		`-2`:                     valueOf(int16(-2)),
		`4294967295`:             valueOf(uint32(math.MaxUint32)),
		`-9223372036854775808`:   valueOf(int64(math.MinInt64)),
		`"18446744073709551615"`: valueOf(uint64(math.MaxUint64)),
		`0.1`:                    valueOf(float32(0.1)),
		`-0`:                     valueOf(math.Copysign(0, -1)),
		`1e+21`:                  valueOf(1e21),
		`5e-324`:                 valueOf(5e-324),
		`["NaN","+Inf","-Inf"]`:  valueOf(geom.Vec3{X: math.NaN(), Y: math.Inf(1), Z: math.Inf(-1)}),
		`[0,0,0,1]`:              valueOf(geom.Quat{W: 1}),
		`[1,0.5,0,1]`:            valueOf(scene.Color{R: 1, G: 0.5, A: 1}),
		`[1,2,3,4,5]`:            valueOf([5]uint8{1, 2, 3, 4, 5}),
		`[7]`:                    valueOf([1]int32{7}),
		`{}`:                     valueOf(struct{}{}),
		`{"r":2}`:                valueOf(struct{ R int8 }{2}),
		`{"x":1,"y":2,"b":3}`:    valueOf(struct{ X, Y, B int8 }{1, 2, 3}),
		`{"anchor_x":0,"anchor_y":1,"anchor_z":0,"is \"broken\"":false}`: valueOf(joint{Anchor: geom.Vec3{Y: 1}}).Slice(0, 4),
	} {
		equal(t, "JSON", string(must(json.Marshal(v))), want)
	}
	equal(t, "text", valueOf(hit{1, -1, 2}).String(), `{"a": 1, "b": -1, "force": 2}`)
}

func TestFloatsRoundTripThroughJSON(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		want, got := math.Float64frombits(random.Uint64()), 0.0
		if math.IsNaN(want) {
			continue
		}
		if err := json.Unmarshal(must(json.Marshal(valueOf(want))), &got); err != nil || got != want {
			t.Fatalf("got %v, %v; want %v", got, err, want)
		}
	}
}

func TestPartsAsNumbers(t *testing.T) {
	v := valueOf(struct {
		A uint64
		B float32
		C int16
		D uint8
		E bool
	}{1 << 63, 1.5, -3, 255, true})
	equal(t, "numbers", []float64{v.Float(0), v.Float(1), v.Float(2), v.Float(3), v.Float(4)}, []float64{1 << 63, 1.5, -3, 255, 1})
	clone := v.Slice(2, 4).Clone()
	clear(v.Bytes)
	equal(t, "a clone", int64(clone.Uint(0)), -3)
}
