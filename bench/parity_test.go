package bench

import (
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/lsd/lsd/internal/testing/benchscenes"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

// bareRecorder writes a trace of checkpoints with no parity, as release 1 did.
type bareRecorder struct {
	world  *runtime.World
	writer *trace.Writer
	file   *os.File
}

func newBareRecorder(b *testing.B, bundle *scene.Bundle) *bareRecorder {
	b.Helper()
	r := &bareRecorder{world: twoWorkerWorld(b, bundle)}
	var err error
	r.file, err = os.Create(filepath.Join(b.TempDir(), "bare.lsdt"))
	must(b, err)
	r.writer, err = trace.NewWriter(r.file, trace.Header{Schema: r.world.Schema(), Bundle: bundle})
	must(b, err)
	must(b, r.writer.Tick(r.world.Frame(), r.world.Marks()))
	return r
}

func (r *bareRecorder) step(b *testing.B) {
	must(b, r.writer.Input(state.Input{}))
	must(b, r.world.Step(state.Input{}))
	must(b, r.writer.Tick(r.world.Frame(), r.world.Marks()))
}

// close returns the size of the file.
func (r *bareRecorder) close(b *testing.B) float64 {
	must(b, r.writer.End(trace.Complete, nil, r.world.Frame()))
	must(b, r.file.Close())
	return fileSize(b, r.file.Name())
}

func twoWorkerWorld(b *testing.B, bundle *scene.Bundle) *runtime.World {
	w, err := runtime.Load(b.Context(), bundle, twoWorkers().Registry, runtime.Options{Workers: 2})
	must(b, err)
	return w
}

// BenchmarkParityCost records the pile with and without parity. The two take turns at every
// tick, because the machine's speed drifts by more than they differ.
func BenchmarkParityCost(b *testing.B) {
	const ticks = 600
	bundle := physicsScene(b, benchscenes.Pile(16, 16), false).Bundle
	var added []float64
	var bytes float64
	for b.Loop() {
		bare := newBareRecorder(b, bundle)
		recorder, err := replay.Create(twoWorkerWorld(b, bundle), filepath.Join(b.TempDir(), "parity.lsdt"), trace.Header{})
		must(b, err)
		var times [2]float64
		ways := [2]func(){func() { bare.step(b) }, func() { must(b, recorder.Step(state.Input{})) }}
		for tick := range ticks {
			for _, way := range [2]int{tick % 2, 1 - tick%2} {
				times[way] += millisEach(1, ways[way])
			}
		}
		must(b, recorder.Close())
		added = append(added, 100*(times[1]/times[0]-1))
		bytes = (fileSize(b, recorder.Path()) - bare.close(b)) / ticks
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(added), "%-added")
	b.ReportMetric(bytes, "bytes/tick")
}

// BenchmarkParitySearch times a whole replay of a million moving objects, of which the last is off by one
// unit in the last place at tick 5 of 10, with all the experiments that find the cause.
func BenchmarkParitySearch(b *testing.B) {
	const last = million - 1
	heater := func(slip bool) replay.Options {
		opts := twoWorkers()
		opts.Registry = opts.Registry.With(runtime.System{Name: "heater", Version: 1, Load: func(l *runtime.Loader) error {
			heat := runtime.PerObject[float64](runtime.Select(l, l.Bundle().Match("*"), func(r scene.Row) scene.Row { return r }), "heat", nil)
			l.On(runtime.Step, func(t *runtime.Tick) error {
				if slip && t.Tick == 5 {
					*heat.At(t, last) = math.SmallestNonzeroFloat64
				}
				return nil
			})
			return nil
		}})
		return opts
	}
	plan := newCrowd(million, million).plan(b)
	plan.Header.Settings.Length = scene.Tick(10)
	run, err := plan.Load(b.Context(), heater(false))
	must(b, err)
	path, err := run.RecordFile(filepath.Join(b.TempDir(), "million.lsdt"))
	must(b, err)
	var failing, passing []float64
	seconds := func(slip bool) float64 {
		return millisEach(1, func() {
			reader, err := trace.OpenFile(path)
			must(b, err)
			defer reader.Close()
			result, err := replay.Verify(b.Context(), reader, replay.Check{}, heater(slip))
			must(b, err)
			d := result.Divergence
			if result.OK() == slip || slip && (d.ValuesFrom != replay.FromParity || d.Differences[0].OID != plan.Project.Bundle.OID(last)) {
				b.Fatalf("got %+v", d)
			}
		}) / 1000
	}
	for b.Loop() {
		failing = append(failing, seconds(true))
		passing = append(passing, seconds(false))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(failing), "s")
	b.ReportMetric(median(passing), "s/passing")
}
