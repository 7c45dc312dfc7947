package replay_test

import (
	"errors"
	"testing"

	"github.com/lsd/lsd/internal/base/objectids"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

// The two objects start in the same state, so only their names tell that they have swapped rows.
func TestInputsThatRestoreOtherObjectsAreRefused(t *testing.T) {
	for _, fingerprint := range []bool{true, false} { // release 1 recorded none
		p := newProject(t, "scene.yaml", "members: [{id: scene, objects: [{oid: b}, {oid: d}]}]")
		w := p.load(replay.Plan{}).World
		capture := w.Capture()
		capture.Positions()[0].X = 7
		if !fingerprint {
			capture.Bundle = nil
		}
		recorder, err := replay.Create(w, p.path("golden/a.lsdt"), trace.Header{Settings: trace.Settings{Scene: "..", Live: true, OwnInputs: true}})
		p.must(err)
		for _, commands := range [][]state.Command{{runtime.RestoreCommand(nil)}, {runtime.RestoreCommand(capture)}, nil} {
			p.must(recorder.Step(state.Input{Commands: commands}))
		}
		p.must(recorder.Close())
		r := p.open(p.read("golden/a.lsdt"))

		p.edit("scene.yaml", "oid: b", "oid: c")
		p.expectFailing(p.gate(replay.Gate{Strict: true}))

		p.edit("scene.yaml", "oid: c", "oid: e")
		_, loadErr := replay.Plan{Project: p.build(trace.Settings{}), Trace: r}.Load(t.Context(), p.options())
		_, verifyErr := replay.Verify(t.Context(), r, p.againstToday(), p.options())
		v := p.gate(replay.Gate{Update: true})["a"]
		for _, err := range []error{loadErr, verifyErr, v.Err} {
			if !errors.Is(err, objectids.ErrOtherObjects) {
				t.Errorf("fingerprint %v: got %v", fingerprint, err)
			}
		}
		if v.OK || v.Trouble() || !p.verify(r, replay.Check{}).OK() {
			t.Errorf("fingerprint %v: got %+v", fingerprint, v)
		}
		// A run that ends before the capture is restored is sound.
		p.must(p.load(replay.Plan{Trace: r, Header: trace.Header{Settings: trace.Settings{Length: scene.Tick(1)}}}).Play())
	}
}
