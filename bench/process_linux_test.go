package bench

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/lsd/lsd/pkg/cli"
	"github.com/lsd/lsd/pkg/systems"
)

const childEnvVar = "BENCH_AS_LSD"

// TestMain lets the test binary stand in for lsd, and then report its own peak
// memory. (A child's rusage would start from its parent's size.)
func TestMain(m *testing.M) {
	if os.Getenv(childEnvVar) == "" {
		os.Exit(m.Run())
	}
	status := cli.Run(context.Background(), systems.Builtin(), os.Args[1:], os.Stdout, os.Stderr)
	if figures, err := os.ReadFile("/proc/self/status"); err == nil {
		_, _ = os.Stdout.Write(figures)
	}
	os.Exit(status)
}

// lsd runs a command line in a process of its own.
func lsd(b *testing.B, args ...string) (seconds, peakMB float64) {
	b.Helper()
	self, err := os.Executable()
	must(b, err)
	cmd := exec.CommandContext(b.Context(), self, args...)
	cmd.Env = append(os.Environ(), childEnvVar+"=1")
	start := time.Now()
	out, err := cmd.CombinedOutput()
	seconds = time.Since(start).Seconds()
	if err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	kB, err := strconv.ParseFloat(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(out)[1]), 64)
	must(b, err)
	return seconds, kB * 1024 / 1e6
}

// BenchmarkLoad times loading a million Parquet rows, all with a velocity and a spin, up to tick 0.
func BenchmarkLoad(b *testing.B) {
	for _, order := range []string{"sorted", "shuffled"} {
		b.Run(order, func(b *testing.B) {
			path := newCrowd(million, million).parquet(b, order == "shuffled")
			var times, peaks []float64
			for b.Loop() {
				seconds, peak := lsd(b, "run", path, "--ticks", "0", "--workers", "2")
				times = append(times, seconds)
				peaks = append(peaks, peak)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(times), "s")
			b.ReportMetric(slices.Max(peaks), "peak-MB")
		})
	}
}

// BenchmarkMemory compares the peak memory of an hour's run with that of a tenth of it.
func BenchmarkMemory(b *testing.B) {
	for _, detail := range []string{"hashes", "checkpoints", "frames"} {
		b.Run(detail, func(b *testing.B) {
			var recording, replaying [2][]float64
			for b.Loop() {
				for i, ticks := range []string{"21600", "216000"} {
					path := filepath.Join(b.TempDir(), "yard.lsdt")
					_, peak := lsd(b, "run", "--example", "yard", "--ticks", ticks, "--detail", detail, "-o", path)
					recording[i] = append(recording[i], peak)
					_, peak = lsd(b, "replay", path)
					replaying[i] = append(replaying[i], peak)
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(recording[1]), "record-MB")
			b.ReportMetric(median(recording[1])/median(recording[0]), "record-ratio")
			b.ReportMetric(median(replaying[1]), "replay-MB")
			b.ReportMetric(median(replaying[1])/median(replaying[0]), "replay-ratio")
		})
	}
}
