package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/lsd/lsd/internal/testing/cprogram"
)

// cFields is testdata/fields.c, compiled: a program with ten fields of `length` doubles each.
type cFields struct {
	path   string
	length int
}

func newCFields(b *testing.B, length int) cFields {
	return cFields{cprogram.Compile(b, cprogram.Compiler(), "fields", "-std=c99", "-O2", "testdata/fields.c"), length}
}

// manifest writes a scene that plays the program for so many ticks, and returns its path.
func (c cFields) manifest(b *testing.B, ticks int) string {
	path := filepath.Join(filepath.Dir(c.path), "scene.yaml")
	text := fmt.Sprintf("{edition: 2, ticks: %d, members: [{id: sim, program: [./fields, '%d', '%d']}]}", ticks, c.length, ticks)
	must(b, os.WriteFile(path, []byte(text), 0o666))
	return path
}

// start times the program when no lsd starts it. With a trace and a detail, it records on its own.
func (c cFields) start(b *testing.B, lsdPath string, ticks int, traceAndDetail ...string) (seconds float64) {
	cmd := exec.CommandContext(b.Context(), c.path, append([]string{strconv.Itoa(c.length), strconv.Itoa(ticks)}, traceAndDetail...)...)
	cmd.Env = append(os.Environ(), "LSD_PROGRAM="+lsdPath)
	start := time.Now()
	out, err := cmd.CombinedOutput()
	if err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	return time.Since(start).Seconds()
}

// BenchmarkC times a C program three ways: with no lsd, recorded by `lsd run`, and recording on
// its own. Each time is that of whole processes, with the trace synced.
func BenchmarkC(b *testing.B) {
	lsdPath := filepath.Join(b.TempDir(), "lsd")
	out, err := exec.CommandContext(b.Context(), "go", "build", "-o", lsdPath, "../cmd/lsd").CombinedOutput()
	if err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	const largeLength = 100_000
	for _, c := range []struct {
		name, detail  string
		length, ticks int
		unit          string
		perTick       float64 // of the unit
	}{
		{"small", "hashes", 3, 200_000, "ticks/s", 1},
		{"small_frames", "frames", 3, 200_000, "ticks/s", 1},
		{"large", "hashes", largeLength, 300, "GB/s", 10 * largeLength * 8 / 1e9},
	} {
		b.Run(c.name, func(b *testing.B) {
			program := newCFields(b, c.length)
			scene, trace := program.manifest(b, c.ticks), filepath.Join(b.TempDir(), "run.lsdt")
			var plain, run, own []float64
			for b.Loop() {
				plain = append(plain, program.start(b, lsdPath, c.ticks))
				seconds, _ := lsd(b, "run", scene, "--detail", c.detail, "-o", trace)
				run = append(run, seconds)
				own = append(own, program.start(b, lsdPath, c.ticks, trace, c.detail))
			}
			total := float64(c.ticks) * c.perTick
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(total/median(plain), "plain-"+c.unit)
			b.ReportMetric(total/median(run), "run-"+c.unit)
			b.ReportMetric(total/median(own), "own-"+c.unit)
		})
	}
}

// BenchmarkCMemory compares lsd's peak memory for a long run of a C program with that for a tenth of it.
func BenchmarkCMemory(b *testing.B) {
	for _, c := range []struct {
		name, detail  string
		length, ticks int
	}{
		{"small_frames", "frames", 3, 500_000},
		{"large", "hashes", 100_000, 500},
	} {
		b.Run(c.name, func(b *testing.B) {
			program := newCFields(b, c.length)
			var peaks [2][]float64
			for b.Loop() {
				for i, ticks := range []int{c.ticks / 10, c.ticks} {
					_, peak := lsd(b, "run", program.manifest(b, ticks), "--detail", c.detail, "-o", filepath.Join(b.TempDir(), "run.lsdt"))
					peaks[i] = append(peaks[i], peak)
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(peaks[1]), "peak-MB")
			b.ReportMetric(median(peaks[1])/median(peaks[0]), "ratio")
		})
	}
}
