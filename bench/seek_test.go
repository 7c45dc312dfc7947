package bench

import (
	"math/rand/v2"
	goruntime "runtime"
	"testing"

	"github.com/lsd/lsd/examples"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/systems"
	"github.com/lsd/lsd/pkg/trace"
)

const (
	hour     = 216_000 // ticks
	interval = trace.DefaultCheckpointEvery
)

// BenchmarkSeek seeks in a trace of one hour, always to the tick that is farthest from its checkpoint.
// The baseline is a world that only steps and hashes the same interval, with the inputs in memory.
//
// It takes the median for each interval, and reports the worst interval. It does so for a player that
// is already open, and for a cold one that must first open the file and load the scene.
func BenchmarkSeek(b *testing.B) {
	driven := func(b *testing.B) replay.Plan {
		project, err := scene.Build("cartpole", scene.Options{Roles: systems.Builtin().Roles(), FS: examples.FS()})
		must(b, err)
		return replay.Plan{Project: project, Seed: new(uint64(1))}
	}
	flying := func(b *testing.B) replay.Plan { return newCrowd(10, 10).plan(b) }
	for _, c := range []struct {
		name   string
		plan   func(*testing.B) replay.Plan
		detail trace.Detail
	}{
		{"physics", driven, trace.Checkpoints}, {"physics_frames", driven, trace.Frames},
		{"motion", flying, trace.Checkpoints}, {"motion_frames", flying, trace.Frames},
	} {
		b.Run(c.name, func(b *testing.B) {
			path := recording(b, c.plan(b), hour, c.detail)
			reader, err := trace.OpenFile(path)
			must(b, err)
			defer reader.Close()
			opts := twoWorkers()
			player := replay.NewPlayer(b.Context(), reader, opts)
			defer player.Close()
			w, err := runtime.Load(b.Context(), reader.Header().Bundle, opts.Registry, runtime.Options{Workers: 2})
			must(b, err)
			intervals := []*seekInterval{intervalAt(b, reader, 0), intervalAt(b, reader, hour-interval)}
			for _, i := range rand.New(rand.NewPCG(5, 6)).Perm(hour / interval)[:14] {
				intervals = append(intervals, intervalAt(b, reader, int64(i)*interval))
			}
			for b.Loop() {
				for _, p := range intervals {
					p.time(b, w, player, path, opts)
				}
			}
			var open, cold, longest float64
			for _, p := range intervals {
				open, cold = max(open, median(p.open)/median(p.played)), max(cold, median(p.cold)/median(p.played))
				longest = max(longest, median(p.open))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(longest, "ms")
			b.ReportMetric(open, "ratio")
			b.ReportMetric(cold, "cold-ratio")
		})
	}
}

// seekInterval is the ticks from one checkpoint to the next, and the milliseconds that each way of
// playing them took.
type seekInterval struct {
	checkpoint         *state.Frame
	inputs             []state.Input
	played, open, cold []float64
}

func intervalAt(b *testing.B, reader *trace.Reader, tick int64) *seekInterval {
	b.Helper()
	cursor, err := reader.From(tick)
	must(b, err)
	p := &seekInterval{}
	for len(p.inputs) < interval && cursor.Next() {
		if p.checkpoint == nil {
			frame, err := cursor.Frame()
			must(b, err)
			p.checkpoint = frame.Clone()
		}
		p.inputs = append(p.inputs, state.Input{Samples: append([]state.Sample{}, cursor.Record().Input.Samples...)})
	}
	must(b, cursor.Err())
	return p
}

func (p *seekInterval) time(b *testing.B, w *runtime.World, player *replay.Player, path string, opts replay.Options) {
	b.Helper()
	var want state.Hashes
	goruntime.GC() // collect what the previous cold seek loaded
	must(b, w.Restore(p.checkpoint))
	p.played = append(p.played, millisEach(1, func() {
		for _, in := range p.inputs {
			want = w.Hashes()
			if err := w.Step(in); err != nil {
				b.Fatal(err)
			}
		}
	}))
	seek := func(player *replay.Player) {
		if frame, err := player.Frame(p.checkpoint.Tick + interval - 1); err != nil || frame.Hashes != want {
			b.Fatal("the seek ends in another state: ", err)
		}
	}
	p.open = append(p.open, millisEach(1, func() { seek(player) }))
	p.cold = append(p.cold, millisEach(1, func() {
		reader, err := trace.OpenFile(path)
		must(b, err)
		defer reader.Close()
		fresh := replay.NewPlayer(b.Context(), reader, opts)
		defer fresh.Close()
		seek(fresh)
	}))
}
