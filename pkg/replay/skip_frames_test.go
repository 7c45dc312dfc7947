package replay_test

import (
	"bytes"
	"testing"

	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

// movingBall returns a scene with only the motion system, whose ball is at x = tick.
func movingBall(t *testing.T) *project {
	t.Helper()
	return newProject(t, "objects.csv", "oid,vx,vy,vz\nball,64,0,0\n",
		"scene.yaml", "rate: 64\nticks: 200\nmembers: [{id: scene, objects: objects.csv}, {id: motion, motion: objects.csv}]\n")
}

func TestOnlyASeekSkipsStoredFrames(t *testing.T) {
	p := movingBall(t)
	w := p.load(replay.Plan{}).World
	var file bytes.Buffer
	writer, err := trace.NewWriter(&file, trace.Header{Detail: trace.Frames, CheckpointEvery: 60, Schema: w.Schema(), Bundle: w.Bundle()})
	p.must(err)
	p.must(writer.Tick(w.Frame(), w.Marks()))
	for w.Tick() < 100 {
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
