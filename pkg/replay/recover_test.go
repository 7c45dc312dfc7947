package replay_test

import (
	"bytes"
	"errors"
	"slices"
	"syscall"
	"testing"

	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

// recovered recovers a trace, and checks that the result replays up to the reported tick. It
// returns nils if nothing can be recovered.
func (p *project) recovered(data []byte) (*replay.Recovery, *trace.Reader) {
	p.Helper()
	var out bytes.Buffer
	recovery, err := replay.Recover(p.Context(), bytes.NewReader(data), int64(len(data)), &out, replay.Options{}) // with no system
	if err != nil {
		return nil, nil
	}
	r := p.open(out.Bytes())
	if got := p.verify(r, replay.Check{}); got.Divergence != nil || got.Tick != recovery.Tick {
		p.Fatalf("%+v replays as %+v", recovery, got)
	}
	return recovery, r
}

func TestRecoverySavesAllBeforeTheDamage(t *testing.T) {
	p := sampleProject(t)
	for _, detail := range details() {
		whole := p.record(trace.Header{Detail: detail, CheckpointEvery: 60})
		if got, _ := p.recovered(whole); !got.Whole || got.Tick != 400 || got.LostFrom != nil {
			t.Errorf("%s: a whole trace gives %+v", detail, got)
		}
		saved, told := int64(-1), false
		for at := 0; at < len(whole); at += len(whole)/40 + 1 {
			cut, r := p.recovered(whole[:at])
			changed := slices.Clone(whole)
			changed[at]++
			damaged, _ := p.recovered(changed)
			if cut == nil && damaged == nil && saved < 0 {
				continue // tick 0 is lost
			}
			if cut.Tick < saved || damaged.Tick != cut.Tick || *cut.LostFrom != cut.Tick+1 || r.Ending().Outcome != trace.Recovered {
				t.Fatalf("%s: at byte %d, a cut gives %+v and a change %+v, after tick %d", detail, at, cut, damaged, saved)
			}
			saved, told = cut.Tick, told || damaged.LostTo != nil && *damaged.LostTo == 400
		}
		if got, _ := p.recovered(whole[:len(whole)-1]); got.Tick != 400 || detail != trace.Hashes && !told {
			t.Errorf("%s: got %+v; told the last lost tick: %v", detail, got, told)
		}
	}
}

// smallDisk is a writer that fails with ENOSPC once it holds capacity bytes.
type smallDisk struct {
	bytes.Buffer
	capacity int
}

func (d *smallDisk) Write(p []byte) (int, error) {
	n, _ := d.Buffer.Write(p[:min(len(p), d.capacity-d.Len())])
	if n < len(p) {
		return n, syscall.ENOSPC
	}
	return n, nil
}

func TestRecoveryAfterAFullDisk(t *testing.T) {
	p := sampleProject(t)
	p.edit("scene.yaml", "ticks: 400", "ticks: 20000")
	disk := &smallDisk{capacity: 200_000}
	if err := p.load(replay.Plan{}).Record(disk); !errors.Is(err, syscall.ENOSPC) {
		t.Fatalf("got %v", err)
	}
	if got, _ := p.recovered(disk.Bytes()); got.Tick < 3000 || got.LostTo != nil {
		t.Errorf("got %+v", got)
	}
}

func TestAJournalledInputIsSavedAndPlayed(t *testing.T) {
	var file bytes.Buffer
	var atCrash []byte
	p := sampleProject(t).with(system("crash", 1, func(l *runtime.Loader) {
		boom := l.Button(0, "boom")
		l.On(runtime.Step, func(t *runtime.Tick) error {
			if boom.Pressed(t) {
				atCrash = slices.Clone(file.Bytes()) // what a kill would leave
				panic("boom")
			}
			return nil
		})
	}))
	recorder, err := replay.NewRecorder(p.load(replay.Plan{}).World, &file, trace.Header{Settings: trace.Settings{Live: true}})
	p.must(err)
	for range 7 {
		p.must(recorder.Step(state.Input{}))
	}
	_ = recorder.Step(state.Input{Samples: []state.Sample{{Action: "boom", Value: 1}}})
	got, r := p.recovered(atCrash)
	if failure := p.verify(r, replay.Check{}).Failure; got.Tick != 7 || !got.Journalled || failure == nil || failure.Tick != 8 {
		t.Errorf("got %+v, and on replay %v", got, failure)
	}
}

func TestARecoveredFileStillFindsItsScene(t *testing.T) {
	p := sampleProject(t)
	whole := p.record(trace.Header{Settings: trace.Settings{Scene: "scene.yaml"}})
	for _, data := range [][]byte{whole, whole[:len(whole)-9]} {
		p.write("a.partial", string(data))
		got, err := replay.RecoverFile(t.Context(), p.path("a.partial"), p.path("out/a.lsdt"), replay.Options{})
		p.must(err)
		if r := p.open(p.read("out/a.lsdt")); r.Header().Settings.Scene != "../scene.yaml" || got.Whole != (r.Ending().Outcome == trace.Complete) {
			t.Errorf("%+v has the scene %q and is %s", got, r.Header().Settings.Scene, r.Ending().Outcome)
		}
	}
}
