package replay_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	goruntime "runtime"
	"strings"
	"testing"
	"time"

	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

// tailScene has the bank, and a system that a replay with other tick numbers would get wrong. From the
// tick slip on, that system counts differently. Its check at the end always fails.
func tailScene(t *testing.T, slip int64) testscene.Scene {
	stamp := runtime.System{Name: "stamp", Version: 1, Load: func(l *runtime.Loader) error {
		sum := runtime.PerWorld(l, "sum", int64(0))
		l.On(runtime.Step, func(t *runtime.Tick) error {
			*sum.Write(t) += t.Tick
			if t.Tick == slip {
				*sum.Write(t)++
			}
			return nil
		})
		l.OnEnd(func(*runtime.View) (string, scene.Row) { return "ended", scene.NoRow })
		return nil
	}}
	return testscene.Build(t, runtime.Registry{}.With(liveBank(func() {}), stamp), "rate: 10\nmembers: [{id: scene, objects: [{oid: vault}]}]")
}

// tailGame is a live recording of that scene, with one player.
type tailGame struct {
	liveGame
	seat    *replay.Seat
	options replay.Options
}

// startTail keeps the whole run if keep is 0.
func startTail(t *testing.T, s testscene.Scene, keep time.Duration, every int64) *tailGame {
	g := &tailGame{liveGame: liveGame{t: t, world: s.Load(t, 1).World, path: filepath.Join(t.TempDir(), "run.lsdt")}}
	g.options = replay.Options{Registry: s.Registry, Workers: 1}
	var err error
	if keep == 0 {
		g.Live, err = replay.NewLive(g.world, g.path, trace.Header{CheckpointEvery: every})
	} else {
		g.Live, err = replay.NewLiveTail(g.world, g.path, keep, trace.Header{CheckpointEvery: every})
	}
	g.must(err)
	g.seat = g.connect(1)
	return g
}

func (g *tailGame) playTo(last int64) *tailGame {
	for tick := g.world.Tick(); tick < last; tick++ {
		if tick%13 == 0 {
			g.must(g.seat.Set("lean", float64(1+tick)))
		}
		if tick%7 == 0 {
			g.Send(state.Command{Name: "bank.pay", Payload: fmt.Appendf(nil, `{"amount": %d}`, tick%5-2)})
		}
		g.must(g.Step())
	}
	return g
}

func (g *tailGame) open(path string) *trace.Reader {
	r, err := trace.OpenFile(path)
	g.must(err)
	g.t.Cleanup(func() { r.Close() })
	return r
}

func (g *tailGame) save() *trace.Reader {
	path := filepath.Join(g.t.TempDir(), "saved.lsdt")
	g.must(g.Save(path))
	return g.open(path)
}

func (g *tailGame) verify(r *trace.Reader, check replay.Check) *replay.Result {
	result, err := replay.Verify(g.t.Context(), r, check, g.options)
	g.must(err)
	return result
}

func TestLiveTailHoldsTheLastTicksUnderTheirOwnNumbers(t *testing.T) {
	s := tailScene(t, -1)
	const keep = 25 // ticks
	for _, every := range []int64{0, 4, 10, 60} {
		g := startTail(t, s, 2500*time.Millisecond, every)
		for _, tick := range []int64{0, 3, 25, 49, 50, 51, 84, 85, 120, 199} {
			r := g.playTo(tick).save()
			h := r.Header()
			if want := max(tick-keep, 0) / h.CheckpointEvery * h.CheckpointEvery; h.FirstTick != want || r.Ending().Tick != tick {
				t.Fatalf("every %d: ticks %d to %d are held, expected %d to %d", every, h.FirstTick, r.Ending().Tick, want, tick)
			}
			for _, check := range []replay.Check{{}, {Split: true}, {Scene: s.Project}} {
				result := g.verify(r, check)
				if !result.OK() || result.Checked != tick-h.FirstTick+1 || result.Hashes != g.world.Hashes() {
					t.Fatalf("every %d, tick %d: %+v gives %+v", every, tick, check, result)
				}
			}
			if result := g.verify(r, replay.Check{Seek: scene.Tick(h.FirstTick)}); !result.OK() || result.Tick != h.FirstTick {
				t.Fatalf("a seek to the first tick gives %+v", result)
			}
		}
		if _, err := os.Stat(g.path); err == nil || g.Path() != "" {
			t.Error("a run that has not failed has written a file")
		}
	}
}

func TestLiveTailIsWrittenWhenTheRunFails(t *testing.T) {
	for _, trap := range []string{"panic", "error", "check", "end"} {
		g := startTail(t, tailScene(t, -1), time.Second, 0).playTo(95)
		if trap == "end" {
			g.must(g.Close())
		} else {
			g.Send(state.Command{Name: "bank.pay", Payload: fmt.Appendf(nil, `{"amount": 1, "trap": %q}`, trap)})
			var failure *state.Failure
			if err := g.Step(); !errors.As(err, &failure) {
				t.Fatalf("%s gives %v", trap, err)
			}
		}
		for _, r := range []*trace.Reader{g.open(g.Path()), g.save()} {
			if result := g.verify(r, replay.Check{}); !result.Reproduced || r.Header().FirstTick != 80 {
				t.Errorf("%s: the replay from tick %d gives %+v", trap, r.Header().FirstTick, result)
			}
		}
		g.must(g.Close())
	}
}

func TestLiveTailShowsAChangeOfCode(t *testing.T) {
	g := startTail(t, tailScene(t, -1), 3*time.Second, 10).playTo(100)
	g.options.Registry = tailScene(t, 85).Registry
	d := g.verify(g.save(), replay.Check{}).Divergence
	if d == nil || d.Tick != 85 || d.Cause != replay.BehaviourChanged || d.Systems[0] != "stamp" || len(d.Differences) != 1 || len(d.Writers) != 1 {
		t.Errorf("the divergence is %+v", d)
	}
}

func TestLiveTailShowsAnEditToAStartingValue(t *testing.T) {
	s := tailScene(t, -1)
	g := startTail(t, s, 3*time.Second, 10).playTo(100)
	replayWith := func(object string) *replay.Result {
		today := testscene.Build(t, s.Registry, "rate: 10\nmembers: [{id: scene, objects: ["+object+"]}]")
		return g.verify(g.save(), replay.Check{Scene: today.Project})
	}
	d := replayWith("{oid: vault, position: [0, 0, 2]}").Divergence
	if d == nil || d.Tick != 0 || d.Cause != replay.SceneChanged || len(d.Scene) != 1 || d.Differing != 1 || d.Differences[0].Delta != 2 {
		t.Errorf("a move gives %+v", d)
	}
	if result := replayWith("{oid: vault, color: '#ff0000'}"); !result.OK() || result.Tick != 100 {
		t.Errorf("a colour gives %+v", result)
	}
}

func TestLiveTailIsComparedWhereBothTracesHaveTicks(t *testing.T) {
	s := tailScene(t, -1)
	whole := startTail(t, s, 0, 0).playTo(100)
	whole.must(whole.Close())
	diff := func(other *trace.Reader) *replay.Comparison {
		c, err := replay.Diff(t.Context(), whole.open(whole.path), other, whole.options)
		whole.must(err)
		return c
	}
	same := startTail(t, s, 3*time.Second, 10).playTo(100)
	same.must(same.Close())
	if c := diff(same.open(same.Path())); !c.OK() || c.FirstTick != 70 || len(c.Input) > 0 {
		t.Errorf("the same run gives %+v", c)
	}
	// The value that is let go was set before the tail starts.
	released := startTail(t, s, 3*time.Second, 10).playTo(72)
	released.must(released.seat.Set("lean", 0))
	if d := diff(released.playTo(100).save()).Divergence; d == nil || d.Tick != 73 || d.Cause != replay.InputsChanged || len(d.Input) != 1 {
		t.Errorf("another input gives %+v", d)
	}
	if d := diff(startTail(t, tailScene(t, 5), 3*time.Second, 10).playTo(100).save()).Divergence; d == nil || d.Tick != 70 || d.Cause != replay.DifferedEarlier {
		t.Errorf("an earlier difference gives %+v", d)
	}
	_, err := replay.Diff(t.Context(), whole.open(whole.path), startTail(t, s, time.Second, 0).playTo(200).save(), whole.options)
	whole.expectError(err, "no tick in common")
}

func TestLiveTailTakesBoundedMemory(t *testing.T) {
	g := startTail(t, tailScene(t, -1), 10*time.Second, 0)
	heapAt := func(tick int64) int64 {
		g.playTo(tick)
		goruntime.GC()
		var stats goruntime.MemStats
		goruntime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	early := heapAt(1000)
	if grown := heapAt(21_000) - early; grown > 1<<20 { // to keep every tick would take over 10 MB
		t.Errorf("the heap grew by %d bytes", grown)
	}
	goruntime.KeepAlive(g)
}

func TestLiveTailThatIsCutIsRecovered(t *testing.T) {
	g := startTail(t, tailScene(t, -1), 3*time.Second, 10).playTo(100)
	data, err := os.ReadFile(g.save().Name())
	g.must(err)
	if format := data[6]; format != 2 {
		t.Errorf("the format is %d, which release 1 would not refuse by name", format)
	}
	var out bytes.Buffer
	_, err = replay.Recover(t.Context(), bytes.NewReader(data), int64(len(data)-400), &out, g.options)
	g.must(err)
	r, err := trace.Open(bytes.NewReader(out.Bytes()), int64(out.Len()))
	g.must(err)
	if result := g.verify(r, replay.Check{}); !result.OK() || r.Header().FirstTick != 70 || result.Tick < 80 {
		t.Errorf("the recovered trace gives %+v", result)
	}
}

func TestLiveTailRefusesWhatItCannotKeep(t *testing.T) {
	s := tailScene(t, -1)
	whole := startTail(t, s, 0, 0)
	whole.expectError(whole.Save("other.lsdt"), "already being written")
	whole.must(whole.Close())
	for text, c := range map[string]struct {
		path   string
		keep   time.Duration
		header trace.Header
	}{
		"positive": {path: "x"}, "path": {keep: 1}, "detail": {"x", 1, trace.Header{Detail: trace.Frames}}, "apart": {"x", 1, trace.Header{CheckpointEvery: -1}},
	} {
		if _, err := replay.NewLiveTail(s.Load(t, 1).World, c.path, c.keep, c.header); err == nil || !strings.Contains(err.Error(), text) {
			t.Errorf("found %v, expected an error with %q", err, text)
		}
	}
}
