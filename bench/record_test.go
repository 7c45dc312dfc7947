package bench

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/lsd/lsd/internal/testing/benchscenes"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/systems"
	"github.com/lsd/lsd/pkg/trace"
)

// BenchmarkRecord plays a physics scene in three ways on two workers: with no hash and no trace,
// recording to a file at the default detail, and replaying such a file. The three alternate every few
// ticks, because the machine's speed drifts by more than they differ. The times include loading, and
// opening and syncing the file.
func BenchmarkRecord(b *testing.B) {
	for _, c := range []struct {
		name, table string
		ticks, turn int64
	}{
		{"pile", benchscenes.Pile(16, 16), 600, 10},
		{"spheres", benchscenes.Spheres(16, 16), 300, 10},
		{"pyramid", benchscenes.Pyramid(20, geom.Vec3{}), 1800, 50},
		{"ten_boxes", benchscenes.Pyramid(4, geom.Vec3{}), 18_000, 500},
	} {
		b.Run(c.name, func(b *testing.B) {
			bundle := physicsScene(b, c.table, false).Bundle
			recorded := recording(b, replay.Plan{Project: &scene.Project{Bundle: bundle}}, c.ticks, trace.Checkpoints)
			var plays, overheads, replays []float64
			for b.Loop() {
				play, record, replaying := playThreeWays(b, bundle, recorded, c.ticks, c.turn)
				plays = append(plays, play/float64(c.ticks))
				overheads = append(overheads, 100*(record/play-1))
				replays = append(replays, replaying/record)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(plays), "ms/played-tick")
			b.ReportMetric(median(overheads), "%-added")
			b.ReportMetric(median(replays), "replay-ratio")
		})
	}
}

// playThreeWays returns the milliseconds of playing, recording and replaying.
func playThreeWays(b *testing.B, bundle *scene.Bundle, recorded string, ticks, turn int64) (play, record, replaying float64) {
	b.Helper()
	var plain, recordedWorld, replayed *runtime.World
	var recorder *replay.Recorder
	var reader *trace.Reader
	var player *replay.Player
	var err error
	opts := twoWorkers()
	addTime := func(total *float64, times int64, do func() error) {
		*total += float64(times) * millisEach(int(times), func() {
			if err := do(); err != nil {
				b.Fatal(err)
			}
		})
	}
	load := func(w **runtime.World) func() error {
		return func() error {
			*w, err = runtime.Load(b.Context(), bundle, opts.Registry, runtime.Options{Workers: opts.Workers})
			return err
		}
	}
	path := filepath.Join(b.TempDir(), "again.lsdt")
	addTime(&play, 1, load(&plain))
	addTime(&record, 1, load(&recordedWorld))
	addTime(&record, 1, func() error { recorder, err = replay.Create(recordedWorld, path, trace.Header{}); return err })
	addTime(&replaying, 1, func() error { reader, err = trace.OpenFile(recorded); return err })
	defer reader.Close()
	player = replay.NewPlayer(b.Context(), reader, opts)
	defer player.Close()
	var at int64 // advanced one tick at a time, or the player would skip ahead to checkpoints
	ways := []func(){
		func() { addTime(&play, turn, func() error { return plain.Step(state.Input{}) }) },
		func() { addTime(&record, turn, func() error { return recorder.Step(state.Input{}) }) },
		func() { addTime(&replaying, turn, func() error { at++; replayed, err = player.World(at); return err }) },
	}
	for round := range int(ticks / turn) {
		for i := range ways {
			ways[(round+i)%len(ways)]()
		}
	}
	addTime(&record, 1, recorder.Close)
	if plain.Hashes() != recordedWorld.Hashes() || plain.Hashes() != replayed.Hashes() {
		b.Fatal("the three ways end in different states")
	}
	return play, record, replaying
}

// BenchmarkSmallScene times lsd from start to exit on ten objects that all move and spin. It
// alternates with a plain loop that does only their arithmetic.
func BenchmarkSmallScene(b *testing.B) {
	const ticks = million
	crowd, lsd := newCrowd(10, 10), buildProgram(b, lsdPackage)
	table, path := crowd.parquet(b, false), filepath.Join(b.TempDir(), "ten.lsdt")
	var plain, recording, replaying []float64
	for b.Loop() {
		plain = append(plain, 1000/millisEach(ticks, func() { crowd.step(1.0 / 60) }))
		recording = append(recording, ticks*1000/timeProgram(b, lsd, "run", table, "--ticks", strconv.Itoa(ticks), "--detail", "hashes", "-o", path))
		replaying = append(replaying, ticks*1000/timeProgram(b, lsd, "replay", path))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(plain), "plain-ticks/s")
	b.ReportMetric(median(recording), "recorded-ticks/s")
	b.ReportMetric(median(recording)/median(replaying), "replay-ratio")
	b.ReportMetric(fileSize(b, path)/ticks, "bytes/tick")
}

// BenchmarkFrameBytes measures how many bytes the detail frames adds to checkpoints alone, per object
// and tick, over ten seconds. The fixed cost of a tick is measured on one object at rest, and
// subtracted.
func BenchmarkFrameBytes(b *testing.B) {
	const objects, ticks, pose = 2000, 600, 56
	added := func(b *testing.B, plan replay.Plan) float64 {
		bare := newBareRecorder(b, plan.Project.Bundle)
		for range ticks {
			bare.step(b)
		}
		return (fileSize(b, recording(b, plan, ticks, trace.Frames)) - bare.close(b)) / ticks
	}
	for _, c := range []struct {
		name    string
		objects int
		plan    func(*testing.B) replay.Plan
	}{
		{"at_rest", objects, func(b *testing.B) replay.Plan { return newCrowd(objects, 0).plan(b) }},
		{"moving", objects, func(b *testing.B) replay.Plan { return newCrowd(objects, objects).plan(b) }},
		{"ten_moving", 10, func(b *testing.B) replay.Plan { return newCrowd(10, 10).plan(b) }},
		{"colliding", 512, func(b *testing.B) replay.Plan {
			return replay.Plan{Project: &scene.Project{Bundle: physicsScene(b, benchscenes.Spheres(8, 8), false).Bundle}}
		}},
	} {
		b.Run(c.name, func(b *testing.B) {
			var fixed, each float64
			for b.Loop() {
				fixed = added(b, newCrowd(1, 0).plan(b))
				each = (added(b, c.plan(b)) - fixed) / float64(c.objects)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(fixed, "bytes/tick")
			b.ReportMetric(each, "bytes/object")
			b.ReportMetric(100*each/pose, "%-of-pose")
		})
	}
}

func twoWorkers() replay.Options { return replay.Options{Registry: systems.Builtin(), Workers: 2} }

// plan returns a run of the crowd with no input.
func (c *crowd) plan(b *testing.B) replay.Plan {
	b.Helper()
	project, err := scene.Build(c.parquet(b, false), scene.Options{Roles: systems.Builtin().Roles()})
	must(b, err)
	return replay.Plan{Project: project}
}

// recording records a plan, and returns the trace's path.
func recording(b *testing.B, plan replay.Plan, ticks int64, detail trace.Detail) string {
	b.Helper()
	plan.Header = trace.Header{Detail: detail, Settings: trace.Settings{Length: scene.Tick(ticks)}}
	run, err := plan.Load(b.Context(), twoWorkers())
	must(b, err)
	defer run.World.Close()
	path, err := run.RecordFile(filepath.Join(b.TempDir(), "run.lsdt"))
	must(b, err)
	return path
}

func fileSize(b *testing.B, path string) float64 {
	b.Helper()
	info, err := os.Stat(path)
	must(b, err)
	return float64(info.Size())
}
