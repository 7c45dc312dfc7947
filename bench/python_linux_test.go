package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
)

// BenchmarkPython times the loop of a Python program that steps MuJoCo's humanoid. It alternates
// between a run with no lsd and one that lsd records.
func BenchmarkPython(b *testing.B) {
	const totalTimesteps, timestepMillis = 10_000, 3
	python := findPython(b)
	script, err := filepath.Abs("testdata/step_humanoid.py")
	must(b, err)
	sdk, err := filepath.Abs("../sdk/python/src")
	must(b, err)
	b.Setenv("PYTHONPATH", sdk)
	for _, timesteps := range []int{5, 1} {
		b.Run(fmt.Sprint(timesteps, "_timesteps"), func(b *testing.B) {
			folder, ticks := b.TempDir(), totalTimesteps/timesteps
			result := filepath.Join(folder, "seconds")
			args := []string{script, strconv.Itoa(ticks), strconv.Itoa(timesteps), result}
			manifest := fmt.Sprintf("edition: 2\nstep: %dms\nmembers: [{id: sim, program: [%q, %q, %q, %q, %q]}]\n",
				timesteps*timestepMillis, python, args[0], args[1], args[2], args[3])
			must(b, os.WriteFile(filepath.Join(folder, "scene.yaml"), []byte(manifest), 0o600))
			microsPerTick := func() float64 {
				text, err := os.ReadFile(result)
				must(b, err)
				must(b, os.Remove(result)) // so that a run which writes none cannot pass
				seconds, err := strconv.ParseFloat(string(text), 64)
				must(b, err)
				return 1e6 * seconds / float64(ticks)
			}
			var plain, recorded []float64
			for b.Loop() {
				must(b, exec.CommandContext(b.Context(), python, args...).Run())
				plain = append(plain, microsPerTick())
				lsd(b, "run", folder, "-o", filepath.Join(folder, "run.lsdt"))
				recorded = append(recorded, microsPerTick())
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(plain), "µs/plain-tick")
			b.ReportMetric(median(recorded), "µs/recorded-tick")
			b.ReportMetric(median(recorded)/median(plain), "ratio")
		})
	}
}

// findPython returns a Python that has the humanoid: the one that .ci/python installs, or else python3.
func findPython(b *testing.B) string {
	b.Helper()
	cache, _ := os.UserCacheDir() // without one, only python3 is found
	for _, python := range []string{filepath.Join(cache, "lsd-ci/python/bin/python3"), "python3"} {
		if exec.CommandContext(b.Context(), python, "-c", "import mujoco, gymnasium").Run() == nil {
			return python
		}
	}
	b.Skip("it needs a Python with mujoco and gymnasium, which .ci/python installs")
	return ""
}
