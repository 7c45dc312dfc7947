package bench

import (
	"bytes"
	"testing"

	"github.com/lsd/lsd/examples"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/systems"
	"github.com/lsd/lsd/pkg/trace"
)

// BenchmarkSplit replays an hour of a nine-object scene on two workers. It alternates between a serial
// replay and a parallel one that is split at the checkpoints.
func BenchmarkSplit(b *testing.B) {
	const ticks = 216_000
	opts := replay.Options{Registry: systems.Builtin(), Workers: 2}
	project, err := scene.Build("yard", scene.Options{Roles: opts.Registry.Roles(), FS: examples.FS()})
	must(b, err)
	run, err := replay.Plan{Project: project, Header: trace.Header{Settings: trace.Settings{Length: scene.Tick(ticks)}}}.Load(b.Context(), opts)
	must(b, err)
	var file bytes.Buffer
	must(b, run.Record(&file))
	reader, err := trace.Open(bytes.NewReader(file.Bytes()), int64(file.Len()))
	must(b, err)
	verify := func(split bool) float64 {
		return millisEach(1, func() {
			result, err := replay.Verify(b.Context(), reader, replay.Check{Split: split}, opts)
			if err != nil || !result.OK() || result.Checked != ticks+1 {
				b.Fatal(result, err)
			}
		})
	}
	var straight, split []float64
	for b.Loop() {
		straight = append(straight, verify(false))
		split = append(split, verify(true))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(straight), "ms/straight")
	b.ReportMetric(median(split), "ms/split")
	b.ReportMetric(median(straight)/median(split), "speed-up")
}
