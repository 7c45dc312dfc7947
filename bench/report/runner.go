package main

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

// measurements is what one table's benchmarks reported.
type measurements struct {
	metrics map[string]map[string]float64 // by "Benchmark/case", and then by unit
	skipped string                        // why there is none
	machine string
}

// runner runs benchmarks, and builds each package's once.
type runner struct {
	folder string
	rounds int // 0 for each table's own
	built  []string
}

func (r *runner) measure(ctx context.Context, t table) (measurements, error) {
	pkg := t.folder()
	program := filepath.Join(r.folder, filepath.Base(pkg)+".exe")
	if !slices.Contains(r.built, pkg) {
		if out, err := exec.CommandContext(ctx, "go", "test", "-c", "-o", program, pkg).CombinedOutput(); err != nil {
			return measurements{}, fmt.Errorf("%w\n%s", err, out)
		}
		r.built = append(r.built, pkg)
	}
	cmd := exec.CommandContext(ctx, program, "-test.run=^$", "-test.v", // without -v, a skip is silent
		"-test.bench=^Benchmark("+strings.Join(t.benchmarks(), "|")+")$", fmt.Sprintf("-test.benchtime=%dx", cmp.Or(max(r.rounds, 0), t.rounds)))
	cmd.Dir = pkg
	out, err := cmd.CombinedOutput()
	if err != nil {
		return measurements{}, fmt.Errorf("%w\n%s", err, out)
	}
	return parse(string(out), runtime.GOMAXPROCS(0)), nil
}

// parse reads the output of Go benchmarks, whose names end in the number of processors unless that is 1.
func parse(output string, processors int) measurements {
	m, cpu := measurements{metrics: map[string]map[string]float64{}}, "an unnamed processor"
	for line := range strings.Lines(output) {
		if name, ok := strings.CutPrefix(line, "cpu: "); ok {
			cpu = strings.TrimSpace(name)
		}
		words := strings.Fields(line)
		if len(words) < 4 || !strings.HasPrefix(line, "Benchmark") {
			continue
		}
		metrics := map[string]float64{}
		for pair := range slices.Chunk(words[2:], 2) {
			if value, err := strconv.ParseFloat(pair[0], 64); err == nil && len(pair) == 2 {
				metrics[pair[1]] = value
			}
		}
		m.metrics[strings.TrimSuffix(strings.TrimPrefix(words[0], "Benchmark"), fmt.Sprint("-", processors))] = metrics
	}
	m.machine = fmt.Sprintf("Measured on %d cores of %s, %s/%s, with %s.", processors, cpu, runtime.GOOS, runtime.GOARCH, runtime.Version())
	switch reason := regexp.MustCompile(`\.go:\d+: (.*?)\r?\n\s*--- SKIP`).FindStringSubmatch(output); {
	case len(m.metrics) > 0:
	case reason != nil:
		m.skipped = reason[1]
	case runtime.GOOS != "linux":
		m.skipped = "the benchmark needs Linux"
	}
	return m
}
