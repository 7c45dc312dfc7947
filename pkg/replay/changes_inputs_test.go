package replay_test

import (
	"bytes"
	"testing"

	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

func TestSettingAnAxisFromItsInitialValueToZeroIsAChangeOfInput(t *testing.T) {
	p := sampleProject(t).with(system("valve", 1, func(l *runtime.Loader) {
		l.DeclareAxis(state.Action{Name: "opening", Initial: 0.5})
	}))
	record := func(samples ...state.Sample) *trace.Reader {
		var out bytes.Buffer
		recorder, err := replay.NewRecorder(p.load(replay.Plan{}).World, &out, trace.Header{})
		p.must(err)
		p.must(recorder.Step(state.Input{Samples: samples}))
		p.must(recorder.Close())
		return p.open(out.Bytes())
	}
	c, err := replay.Diff(t.Context(), record(), record(state.Sample{Action: "opening"}), p.options())
	p.must(err)
	if d := c.Divergence; d == nil || d.Cause != replay.InputsChanged || len(d.Input) != 1 || string(d.Input[0].Expected) != "0.5" {
		t.Errorf("the divergence is %+v", d)
	}
}
