package bench

import (
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// BenchmarkTraining steps 64 A1s from Python at 50 control steps a simulated second, in lsd and in MuJoCo by
// turns, at one timestep and on two threads. A tick of lsd is one timestep of MuJoCo.
func BenchmarkTraining(b *testing.B) {
	const rate, threads = "500", "2"
	python := findPython(b)
	self, err := os.Executable()
	must(b, err)
	sdk, err := filepath.Abs("../sdk/python/src")
	must(b, err)
	for _, substeps := range []string{"1", "4"} {
		b.Run(substeps+"_substeps", func(b *testing.B) {
			script := exec.CommandContext(b.Context(), python, "testdata/step_a1.py", rate, substeps, threads, b.TempDir())
			script.Env = append(os.Environ(), "PYTHONPATH="+sdk, "LSD_PROGRAM="+self, childEnvVar+"=1", "OPENBLAS_NUM_THREADS=1")
			script.Stderr = os.Stderr
			rounds, err := script.StdinPipe()
			must(b, err)
			results, err := script.StdoutPipe()
			must(b, err)
			must(b, script.Start())
			decoder := json.NewDecoder(results)
			var ours, threaded, rolledOut []float64
			for b.Loop() {
				_, err := io.WriteString(rounds, "\n")
				must(b, err)
				var round map[string]struct{ Rate, Height float64 }
				must(b, decoder.Decode(&round))
				for name, r := range round { // a robot that has fallen, or fallen through, is other work
					if !(r.Height > 0.2 && r.Height < 0.3) {
						b.Fatalf("%s: the trunks are at a height of %.3f m", name, r.Height)
					}
				}
				ours = append(ours, round["lsd"].Rate)
				threaded = append(threaded, round["threads"].Rate)
				rolledOut = append(rolledOut, round["rollout"].Rate)
			}
			must(b, rounds.Close())
			must(b, script.Wait())
			theirs := max(median(threaded), median(rolledOut))
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(ours), "steps/s")
			b.ReportMetric(theirs, "mujoco-steps/s")
			b.ReportMetric(median(ours)/theirs, "ratio")
		})
	}
}
