package replay_test

import (
	"bytes"
	"testing"

	"github.com/lsd/lsd/internal/systems/motion"
	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

// flight is a scene of motion alone, whose ball is at x = tick.
func flight(t *testing.T) *project {
	t.Helper()
	return newProject(t, "objects.csv", "oid,vx,vy,vz\nball,64,0,0\n",
		"scene.yaml", "rate: 64\nticks: 200\nmembers: [{id: scene, objects: objects.csv}, {id: motion, motion: objects.csv}]\n")
}

func TestLongSeeksPlayMotionAndFallBackOnFrames(t *testing.T) {
	p := flight(t)
	r := p.trace(trace.Frames)
	for name, differs := range map[string]bool{"as recorded": false, "changed since": true} {
		loads, system := 0, motion.System()
		load := system.Load
		system.Load = func(l *runtime.Loader) error {
			if loads++; differs {
				return nil
			}
			return load(l)
		}
		player := replay.NewPlayer(t.Context(), r, replay.Options{Registry: runtime.Registry{}.With(system)})
		for i, tick := range []int64{59, 61, 170, 171, 50, 3, 200, 119} {
			frame, err := player.Frame(tick)
			if p.must(err); frame.Tick != tick || frame.Positions()[0].X != float64(tick) || loads != min(i/2, 1) {
				t.Errorf("%s: tick %d has the ball at %v, after %d loads", name, tick, frame.Positions()[0], loads)
			}
		}
		p.must(player.Close())
	}
}

func TestOnlyASeekPassesOverFrames(t *testing.T) {
	p := flight(t)
	w := p.load(replay.Plan{}).World
	var file bytes.Buffer
	writer, err := trace.NewWriter(&file, trace.Header{Detail: trace.Frames, CheckpointEvery: 60, Schema: w.Schema(), Bundle: w.Bundle()})
	p.must(err)
	for p.must(writer.Tick(w.Frame(), w.Marks())); w.Tick() < 100; {
		p.must(writer.Input(state.Input{}))
		p.must(w.Step(state.Input{}))
		frame := w.Capture()
		if w.Tick() == 70 {
			ecs.Dense[geom.Vec3]{Column: frame.Column("scene", "position")}.At(0).X = 999
		}
		p.must(writer.Tick(frame, w.Marks()))
	}
	p.must(writer.End(trace.Complete, nil, w.Frame()))
	r := p.open(file.Bytes())
	if result := p.verify(r, replay.Check{Seek: scene.Tick(90)}); !result.OK() {
		t.Errorf("the seek gives %+v", result)
	}
	for _, check := range []replay.Check{{}, {Split: true}} {
		if _, err := replay.Verify(t.Context(), r, check, p.options()); err == nil {
			t.Errorf("%+v passes over a wrong frame", check)
		}
	}
}
