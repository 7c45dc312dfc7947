package replay_test

import (
	"bytes"
	"context"
	"strings"
	"testing"

	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

func TestStoredStateMustHaveItsTicksHashes(t *testing.T) {
	for detail, wrong := range map[trace.Detail]int64{trace.Checkpoints: 60, trace.Frames: 77} {
		p := sampleProject(t)
		w := p.load(replay.Plan{}).World
		var file bytes.Buffer
		writer, err := trace.NewWriter(&file, trace.Header{Detail: detail, CheckpointEvery: 60, Schema: w.Schema(), Bundle: w.Bundle()})
		p.must(err)
		for {
			frame := w.Capture()
			if w.Tick() == wrong {
				ecs.Dense[geom.Vec3]{Column: frame.Column("scene", "position")}.At(0).X = 999
			}
			p.must(writer.Tick(frame, w.Marks()))
			if w.Tick() == 100 {
				break
			}
			p.must(writer.Input(state.Input{}))
			p.must(w.Step(state.Input{}))
		}
		p.must(writer.End(trace.Complete, nil, w.Frame()))

		r := p.open(file.Bytes())
		_, err = replay.Verify(t.Context(), r, replay.Check{}, p.options())
		_, frameErr := replay.NewPlayer(t.Context(), r, replay.Options{}).Frame(wrong)
		for _, err := range []error{err, frameErr} {
			if err == nil || !strings.Contains(err.Error(), "does not have that tick's hashes") {
				t.Errorf("%s: got %v", detail, err)
			}
		}
	}
}

func TestTheWriterRejectsAnInconsistentFailure(t *testing.T) {
	p := sampleProject(t)
	w := p.load(replay.Plan{}).World
	for _, failure := range []state.Failure{{Kind: "bogus", Tick: 1}, {Kind: state.Panicked, Tick: -5}, {Kind: state.FailedCheck, Tick: 1}} {
		writer, err := trace.NewWriter(&bytes.Buffer{}, trace.Header{Schema: w.Schema(), Bundle: w.Bundle()})
		p.must(err)
		p.must(writer.Tick(w.Frame(), w.Marks()))
		if writer.End(trace.Failed, &failure, nil) == nil {
			t.Errorf("%+v ends a trace of tick 0", failure)
		}
	}
}

func TestAStepThatIsNotTakenIsNotRecorded(t *testing.T) {
	p := sampleProject(t)
	ctx, cancel := context.WithCancel(t.Context())
	w, err := runtime.Load(ctx, p.build(trace.Settings{}).Bundle, p.registry, runtime.Options{})
	p.must(err)
	defer w.Close()
	var file bytes.Buffer
	recorder, err := replay.NewRecorder(w, &file, trace.Header{})
	p.must(err)
	w.Schedule("k", func(*runtime.Tick) bool { panic("aside") })
	if err := recorder.Step(state.Input{}); err == nil || w.Tick() != 1 {
		t.Errorf("scheduled work that panics gives %v, at tick %d", err, w.Tick())
	}
	cancel()
	if recorder.Step(state.Input{Commands: []state.Command{{Name: "pause"}}}) == nil {
		t.Error("a cancelled world stepped")
	}
	p.must(recorder.Close())
	if r := p.open(file.Bytes()); r.Ending().Tick != 1 || r.Ending().Commands != 0 || !p.verify(r, replay.Check{}).OK() {
		t.Errorf("the trace ends as %+v", r.Ending())
	}
}

func TestRecordedInputsThatNothingReadsAreRefusedAtLoad(t *testing.T) {
	p := sampleProject(t)
	r := p.trace(trace.Hashes)
	p.edit("scene.yaml", "speed: 2", "seat: 1")
	_, err := replay.Plan{Project: p.build(trace.Settings{}), Trace: r}.Load(t.Context(), p.options())
	if err == nil || !strings.Contains(err.Error(), "tick 10") {
		t.Errorf("got %v", err)
	}
}

func TestACheckAtTheEndIsRecordedAndReproduced(t *testing.T) {
	ends := func(check string) runtime.System {
		return system("referee", 1, func(l *runtime.Loader) {
			l.OnEnd(func(*runtime.View) (string, scene.Row) { return check, 1 })
		})
	}
	p := sampleProject(t).with(ends("arrived"))
	r := p.trace(trace.Checkpoints)
	want := state.Failure{Kind: state.FailedCheck, Tick: 400, System: "referee", Name: "arrived", Member: "scene", OID: "ball", AtEnd: true}
	if got := p.verify(r, replay.Check{}); !got.Reproduced || *got.Failure != want {
		t.Errorf("got %+v", got.Failure)
	}
	p.with(ends("")).expectDivergence(r, replay.Check{}, 400, replay.BehaviourChanged)
	if got := p.verify(p.with(ends("")).trace(trace.Hashes), replay.Check{}); got.OK() || got.Reproduced {
		t.Errorf("a check that fails only today gives %+v", got)
	}
}
