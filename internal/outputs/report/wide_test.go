package report_test

import (
	"encoding/binary"
	"math"
	"strconv"
	"testing"

	"github.com/lsd/lsd/internal/outputs/report"
	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/state"
)

func list(numbers ...float64) *state.Value {
	var v state.Value
	for i, x := range numbers {
		v.Layout = append(v.Layout, ecs.Part{Name: strconv.Itoa(i), Kind: ecs.Float64})
		v.Bytes = binary.LittleEndian.AppendUint64(v.Bytes, math.Float64bits(x))
	}
	return &v
}

func TestALongListShowsTheNumberThatDiffersMost(t *testing.T) {
	for want, actual := range map[string]*state.Value{
		"sim qpos[2]": list(0, 1, 9, 1, 0),
		"sim qpos[1]": list(0, math.NaN(), 9, 1, 0),
	} {
		d := &replay.Divergence{ValuesTick: new(int64), Differing: 1}
		d.Differences = []replay.Difference{{Member: "sim", Field: "qpos", Expected: list(0, 0, 0, 0, 0), Actual: actual}}
		if got := report.Values(d, report.ReplayLabels()).Rows[0][0]; got != want {
			t.Errorf("found %q, expected %q", got, want)
		}
	}
}
