package replay_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math"
	"math/rand/v2"
	goruntime "runtime"
	"slices"
	"strconv"
	"testing"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

// hashesOfEveryTick plays the scene without recording it, and returns the hashes of every tick.
func (p *project) hashesOfEveryTick() []state.Hashes {
	p.Helper()
	run := p.load(replay.Plan{})
	var hashes []state.Hashes
	for tick := range run.Ticks + 1 {
		p.must(run.PlayTo(tick))
		hashes = append(hashes, run.World.Frame().Rehash())
	}
	return hashes
}

func TestAReplayChecksEveryTick(t *testing.T) {
	p := sampleProject(t)
	want := p.hashesOfEveryTick()[400]
	for _, detail := range details() {
		for _, check := range []replay.Check{{}, {Split: true}, p.againstToday()} {
			if r := p.verify(p.trace(detail), check); !r.OK() || r.Tick != 400 || r.Checked != 401 || r.Hashes != want {
				t.Errorf("%s, %+v: got %+v", detail, check, r)
			}
		}
	}
}

func TestSeekingInAnyOrderMatchesSequentialPlay(t *testing.T) {
	p := sampleProject(t)
	want := p.hashesOfEveryTick()
	for _, detail := range details() {
		r := p.trace(detail)
		player := replay.NewPlayer(t.Context(), r, p.options())
		defer player.Close()
		for i, tick := range rand.New(rand.NewPCG(1, 1)).Perm(len(want)) {
			frame, err := player.Frame(int64(tick))
			p.must(err)
			if got := frame.Rehash(); got.Pose != want[tick].Pose || frame.Hashes != want[tick] {
				t.Fatalf("%s: the frame of tick %d differs", detail, tick)
			}
			w, err := player.World(int64(tick))
			p.must(err)
			if w.Frame().Rehash() != want[tick] {
				t.Fatalf("%s: the world at tick %d differs", detail, tick)
			}
			if i%10 != 0 {
				continue
			}
			played := int64(tick)
			if detail != trace.Hashes && tick > 0 {
				played = (played-1)%60 + 1 // from the last checkpoint before it
			}
			if got := p.verify(r, replay.Check{Seek: scene.Tick(int64(tick))}); !got.OK() || got.Hashes != want[tick] || got.Checked != played+1 {
				t.Fatalf("%s: a seek to tick %d gives %+v", detail, tick, got)
			}
		}
	}
}

func TestASeekInAPureSceneSkipsTicks(t *testing.T) {
	p := newProject(t, "scene.yaml", `ticks: 50000
members:
  - objects: [{oid: a}]
  - {timeline: [{time: 0, oid: a, x: 0, y: 0, z: 0}, {time: 1000, oid: a, x: 60000, y: 0, z: 0}]}`)
	steps := 0
	p = p.with(system("counter", 1, func(l *runtime.Loader) {
		l.Pure()
		l.On(runtime.Step, func(*runtime.Tick) error { steps++; return nil })
	}))
	r := p.trace(trace.Hashes)
	steps = 0
	if got := p.verify(r, replay.Check{Seek: scene.Tick(49_000)}); !got.OK() || got.Tick != 49_000 || steps > 3 {
		t.Errorf("%d steps gave %+v", steps, got)
	}
}

func TestASeekPastTheEndIsRefused(t *testing.T) {
	p := sampleProject(t)
	_, err := replay.Verify(t.Context(), p.trace(trace.Hashes), replay.Check{Seek: scene.Tick(401)}, p.options())
	if err == nil || fault.From(err, fault.Run).Code != fault.Usage {
		t.Errorf("got %v", err)
	}
}

func TestOneUnitInTheLastPlaceFailsAtItsTick(t *testing.T) {
	p := sampleProject(t)
	for detail, valuesTick := range map[trace.Detail]int64{trace.Hashes: -1, trace.Checkpoints: 137, trace.Frames: 137} {
		r := p.with(rockMover(1, noMove)).trace(detail)
		for _, check := range []replay.Check{{}, {Split: true}, {Seek: scene.Tick(150)}} {
			d := p.with(rockMover(1, nudgeAt(137))).expectDivergence(r, check, 137, replay.BehaviourChanged)
			if !slices.Equal(d.Systems, []string{"roller"}) || !slices.Equal(d.Fields, []string{"position"}) {
				t.Errorf("%s: names %v and %v", detail, d.Systems, d.Fields)
			}
			if valuesTick < 0 {
				if d.ValuesTick != nil || d.Differing != 0 {
					t.Errorf("values from a trace that stores none: %+v", d)
				}
				continue
			}
			// The rock was teleported to x = 1, where floats are 2⁻⁵² apart.
			got := d.Differences[0]
			if *d.ValuesTick != valuesTick || d.Differing != 1 || got.OID != "rock" || got.ULPs != 1 || got.Delta != 0x1p-52 || got.Unit != "m" ||
				got.Expected.Float(0) != 1 || got.Actual.Float(0) != 1+0x1p-52 {
				t.Errorf("%s: at tick %d, %d differ: %+v", detail, *d.ValuesTick, d.Differing, got)
			}
		}
	}
}

func TestADamagedTraceNeverPasses(t *testing.T) {
	p := sampleProject(t)
	p.edit("scene.yaml", "ticks: 400", "ticks: 12")
	passes := func(data []byte, check replay.Check) bool {
		r, err := trace.Open(bytes.NewReader(data), int64(len(data)))
		if err == nil {
			_, err = replay.Verify(t.Context(), r, check, replay.Options{Registry: p.registry, Workers: 1})
		}
		if err != nil && fault.From(err, fault.Run).Code != fault.Trace {
			t.Fatalf("damage is reported as %v", err)
		}
		return err == nil
	}
	for _, detail := range details() {
		whole := p.record(trace.Header{Detail: detail, CheckpointEvery: 5})
		if !passes(whole, replay.Check{}) {
			t.Fatal("the whole trace does not pass")
		}
		for i := 0; i < len(whole); i += 7 { // pkg/trace tries every byte
			changed := slices.Clone(whole)
			changed[i] ^= 1 << (i % 8)
			if passes(whole[:i], replay.Check{}) || passes(changed, replay.Check{Split: i%2 == 0}) {
				t.Fatalf("%s: passes with damage at byte %d of %d", detail, i, len(whole))
			}
		}
	}
}

func TestATraceHasTheSameBytesOnAnyWorkers(t *testing.T) {
	p := sampleProject(t)
	var first []byte
	for _, workers := range []int{1, 2, 7} {
		run, err := replay.Plan{Project: p.build(trace.Settings{}), Header: trace.Header{Detail: trace.Frames}}.
			Load(t.Context(), replay.Options{Registry: p.registry, Workers: workers})
		p.must(err)
		var out bytes.Buffer
		p.must(errors.Join(run.Record(&out), run.World.Close()))
		if first == nil {
			first = out.Bytes()
		}
		if !bytes.Equal(first, out.Bytes()) {
			t.Errorf("%d workers write other bytes", workers)
		}
	}
}

func TestAnHourLongRunKeepsExactTimeAndConstantMemory(t *testing.T) {
	p := sampleProject(t)
	p.edit("scene.yaml", "rate: 64\nticks: 400", "duration: 1h")
	p.edit("inputs.csv", "80,,,,pause,\n85,,,,resume,\n250,,,1,,\n250,,,0,,\n", "")
	var heaps []float64
	opts := p.options()
	opts.Progress = func(done, _ int64) {
		if done == 21_600 || done == 216_000 {
			var stats goruntime.MemStats
			goruntime.GC()
			goruntime.ReadMemStats(&stats)
			heaps = append(heaps, float64(stats.HeapAlloc))
		}
	}
	run, err := replay.Plan{Project: p.build(trace.Settings{})}.Load(t.Context(), opts)
	p.must(err)
	defer run.World.Close()
	path, err := run.RecordFile(p.path("hour.lsdt"))
	p.must(err)
	if f := run.World.Frame(); f.Tick != 216_000 || f.Micros() != 3_600_000_000 {
		t.Errorf("ends at tick %d and %d µs", f.Tick, f.Micros())
	}
	r, err := trace.OpenFile(path)
	p.must(err)
	defer r.Close()
	result, err := replay.Verify(t.Context(), r, replay.Check{}, opts)
	p.must(err)
	if !result.OK() || heaps[1] > 1.2*heaps[0] || heaps[3] > 1.2*heaps[2] {
		t.Errorf("%+v, with heaps of %v", result, heaps)
	}
}

func TestARecordedFailureIsReproduced(t *testing.T) {
	for kind, fail := range map[state.FailureKind]func(*runtime.Tick, *geom.Vec3){
		state.Panicked:    func(*runtime.Tick, *geom.Vec3) { panic("no") },
		state.NotFinite:   func(_ *runtime.Tick, p *geom.Vec3) { p.Y = math.NaN() },
		state.FailedCheck: func(t *runtime.Tick, _ *geom.Vec3) { t.FailCheck("calm", scene.NoRow) },
	} {
		at := func(tick int64) runtime.System {
			return rockMover(1, func(t *runtime.Tick, p *geom.Vec3) {
				if t.Tick == tick {
					fail(t, p)
				}
			})
		}
		p := sampleProject(t).with(at(130))
		r := p.trace(trace.Checkpoints)
		for _, check := range []replay.Check{{}, {Split: true}} {
			if got := p.verify(r, check); got.OK() || !got.Reproduced || got.Divergence != nil || got.Failure.Kind != kind || got.Failure.Tick != 130 {
				t.Errorf("%s: got %+v", kind, got)
			}
		}
		if d := p.with(at(-1)).expectDivergence(r, replay.Check{}, 130, replay.BehaviourChanged); d.Unmet == nil || d.Unmet.Kind != kind {
			t.Errorf("%s: once mended, got %+v", kind, d)
		}
		if got := p.with(at(100)).verify(r, replay.Check{}); got.OK() || got.Reproduced || got.Failure.Tick != 100 {
			t.Errorf("%s: an earlier failure gives %+v", kind, got)
		}
	}
}

func TestACancelledRecordingIsWholeUnderItsPartialName(t *testing.T) {
	p := sampleProject(t)
	ctx, cancel := context.WithCancel(t.Context())
	opts := p.options()
	opts.Progress = func(done, _ int64) {
		if done == 77 {
			cancel()
		}
	}
	run, err := replay.Plan{Project: p.build(trace.Settings{})}.Load(ctx, opts)
	p.must(err)
	defer run.World.Close()
	path, err := run.RecordFile(p.path("a.lsdt"))
	if !errors.Is(err, context.Canceled) || path != p.path("a.lsdt.partial") {
		t.Fatalf("got %q, %v", path, err)
	}
	r := p.open(p.read("a.lsdt.partial"))
	if got := p.verify(r, replay.Check{}); !got.OK() || got.Tick != 77 || r.Ending().Outcome != trace.Interrupted {
		t.Errorf("got %+v of a trace that is %s", got, r.Ending().Outcome)
	}
}

func TestARecorderTakesOnlyWhatItCanReplay(t *testing.T) {
	p := sampleProject(t)
	w := p.load(replay.Plan{}).World
	var out bytes.Buffer
	recorder, err := replay.NewRecorder(w, &out, trace.Header{})
	p.must(err)
	if recorder.Step(state.Input{Samples: []state.Sample{{Seat: 3, Action: "move_x", Value: 1}}}) == nil {
		t.Error("a sample that nothing reads was taken")
	}
	p.must(recorder.Step(state.Input{Commands: []state.Command{{Name: "unheard_of"}}}))
	p.must(w.Step(state.Input{}))
	if recorder.Step(state.Input{}) == nil {
		t.Error("a step that was not recorded went unnoticed")
	}
	if _, err := replay.NewRecorder(w, io.Discard, trace.Header{}); err == nil {
		t.Error("a recording started at tick 2")
	}
	p.must(recorder.Close())
	if r := p.open(out.Bytes()); !p.verify(r, replay.Check{}).OK() || r.Ending().Tick != 1 || r.Ending().Outcome != trace.Interrupted {
		t.Errorf("the trace ends as %+v", r.Ending())
	}
}

func TestShardsCheckEveryTickOnce(t *testing.T) {
	p := sampleProject(t)
	r := p.with(rockMover(1, noMove)).trace(trace.Checkpoints)
	for _, n := range []int{1, 3, 7, 401} {
		next, failing := int64(0), 0
		for i := 1; i <= n; i++ {
			shard, err := replay.ParseShard(strconv.Itoa(i) + "/" + strconv.Itoa(n))
			p.must(err)
			got := p.with(rockMover(1, noMove)).verify(r, replay.Check{Shard: shard, Split: i%2 == 0})
			if even := int64(401 / n); !got.OK() || got.Tick-got.Checked+1 != next || got.Checked < even || got.Checked > even+1 {
				t.Fatalf("shard %v, which should start at tick %d, gives %+v", shard, next, got)
			}
			// The nudge is undone by no later tick, but a later shard restores a checkpoint without it.
			if next <= 179 && 179 <= got.Tick && !p.with(rockMover(1, nudgeAt(179))).verify(r, replay.Check{Shard: shard}).OK() {
				failing++
			}
			next = got.Tick + 1
		}
		if next != 401 || failing != 1 {
			t.Errorf("%d shards reach tick %d, and %d find the fault", n, next-1, failing)
		}
	}
	for _, text := range []string{"0/2", "3/2", "2", "a/b", "-1/2"} {
		if _, err := replay.ParseShard(text); err == nil {
			t.Errorf("%q was taken as a shard", text)
		}
	}
}
