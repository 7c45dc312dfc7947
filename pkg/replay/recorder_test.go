package replay_test

import (
	"errors"
	"testing"

	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

func TestARecorderNoticesAJumpBehindItsBack(t *testing.T) {
	for name, jump := range map[string]func(*runtime.World, *state.Frame) error{
		"a seek to the same tick": func(w *runtime.World, _ *state.Frame) error { return w.SeekTo(w.Tick()) },
		"a restore and a step": func(w *runtime.World, earlier *state.Frame) error {
			return errors.Join(w.Restore(earlier), w.Step(state.Input{}))
		},
	} {
		p := sampleProject(t)
		w := p.load(replay.Plan{}).World
		live, err := replay.NewLive(w, p.path("live.lsdt"), trace.Header{})
		p.must(err)
		seat, err := live.Connect(0)
		p.must(err)
		p.must(errors.Join(seat.Set("move_x", 1), live.Step()))
		earlier := w.Capture()
		p.must(errors.Join(seat.Set("move_y", 1), live.Step(), jump(w, earlier)))
		if name == "a restore and a step" && live.Step() == nil || live.Close() == nil {
			t.Errorf("%s goes unnoticed", name)
		}
		r := p.open(p.read("live.lsdt.partial"))
		if got := p.verify(r, replay.Check{}); r.Ending().Outcome != trace.Interrupted || !got.OK() || got.Tick != 2 {
			t.Errorf("%s: the ticks before it give %+v", name, got)
		}
	}
}
