//go:build linux

package bench

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"
)

// BenchmarkDay records, replays, seeks in and exports a day at 60 Hz, each in its own process, and
// compares that with an hour. A cost that is linear in the ticks has a ratio of 24, and a constant
// cost a ratio of 1.
func BenchmarkDay(b *testing.B) {
	const hour, day = 216_000, 5_184_000
	dir := b.TempDir()
	scene := filepath.Join(dir, "raft.csv")
	must(b, os.WriteFile(scene, []byte("oid,vx,vy,vz\nraft,0.1,0,0\n"), 0o666))
	path := func(ticks int) string { return filepath.Join(dir, strconv.Itoa(ticks)+".lsdt") }
	record := func(ticks int) []string {
		return []string{"run", scene, "--ticks", strconv.Itoa(ticks), "-o", path(ticks)}
	}
	for _, verb := range []struct {
		name string
		args func(ticks int) []string
	}{
		{"run", record},
		{"replay", func(ticks int) []string { return []string{"replay", path(ticks)} }},
		{"seek", func(ticks int) []string { return []string{"replay", path(ticks), "--seek", strconv.Itoa(ticks - 1)} }},
		{"export", func(ticks int) []string {
			return []string{"export", path(ticks), "-o", filepath.Join(dir, "poses.parquet")}
		}},
	} {
		b.Run(verb.name, func(b *testing.B) {
			for _, ticks := range []int{hour, day} {
				if _, err := os.Stat(path(ticks)); err != nil && verb.name != "run" {
					lsd(b, record(ticks)...)
				}
			}
			var times, peaks [2][]float64
			for b.Loop() {
				for i, ticks := range []int{hour, day} {
					before := childSeconds(b)
					_, peak := lsd(b, verb.args(ticks)...)
					times[i] = append(times[i], childSeconds(b)-before)
					peaks[i] = append(peaks[i], peak)
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(times[1]), "cpu-s")
			b.ReportMetric(median(times[1])/median(times[0]), "time-ratio")
			b.ReportMetric(median(peaks[1]), "peak-MB")
			b.ReportMetric(median(peaks[1])/median(peaks[0]), "memory-ratio")
		})
	}
}
