//go:build linux

package bench

import (
	"syscall"
	"testing"
	"time"
)

// childSeconds returns the processor time of the child processes that have ended.
func childSeconds(b *testing.B) float64 {
	b.Helper()
	var usage syscall.Rusage
	must(b, syscall.Getrusage(syscall.RUSAGE_CHILDREN, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano()).Seconds()
}

// BenchmarkScale loads shuffled Parquet rows, all with a velocity and a spin, and plays 10 ticks. It
// compares ten million rows with one million, so linear scaling gives a ratio of 10.
func BenchmarkScale(b *testing.B) {
	var paths [2]string
	for i, objects := range []int{million, 10 * million} {
		paths[i] = newCrowd(objects, objects).parquet(b, true)
	}
	var times, peaks [2][]float64
	for b.Loop() {
		for i, path := range paths {
			before := childSeconds(b)
			_, peak := lsd(b, "run", path, "--ticks", "10", "--workers", "2")
			times[i] = append(times[i], childSeconds(b)-before)
			peaks[i] = append(peaks[i], peak)
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(times[1]), "cpu-s")
	b.ReportMetric(median(times[1])/median(times[0]), "cpu-ratio")
	b.ReportMetric(median(peaks[1]), "peak-MB")
	b.ReportMetric(median(peaks[1])/median(peaks[0]), "peak-ratio")
}
