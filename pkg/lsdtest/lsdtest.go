// Package lsdtest runs the gate, the self-test and the guard against fused
// instructions inside `go test`.
package lsdtest

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/lsd/lsd/examples"
	"github.com/lsd/lsd/internal/fused"
	"github.com/lsd/lsd/internal/report"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/trace"
)

// Gate does what `lsd gate` does with the traces under the paths (by default
// golden/), and fails the test for each that does not pass. With LSD_UPDATE=1 in
// the environment it records those again; LSD_SHARD=I/N takes a part of them.
func Gate(t testing.TB, registry runtime.Registry, paths ...string) {
	t.Helper()
	must(t, registry.Err())
	gate := replay.Gate{Paths: paths, Examples: examples.FS()}
	var err error
	if text := os.Getenv("LSD_UPDATE"); text != "" {
		if gate.Update, err = strconv.ParseBool(text); err != nil {
			t.Fatalf("LSD_UPDATE: expected 1 or 0, found %q", text)
		}
	}
	if text := os.Getenv("LSD_SHARD"); text != "" {
		gate.Shard, err = replay.ParseShard(text)
		must(t, err)
	}
	verdicts, err := gate.Run(t.Context(), replay.Options{Registry: registry})
	must(t, err)
	for _, v := range verdicts {
		tell := t.Errorf
		if v.OK {
			tell = t.Logf
		}
		text := report.Harmless(v.Path+": "+report.Headline(v)) + "\n" + report.Text(report.Details(v, "run the test with LSD_UPDATE=1"))
		tell("%s", report.Inert(strings.TrimSpace(text)))
	}
}

// SelfTest does what `lsd selftest` does with a scene or a trace, and fails the
// test with the name of the system at fault.
func SelfTest(t testing.TB, registry runtime.Registry, path string) {
	t.Helper()
	must(t, registry.Err())
	var plan replay.Plan
	if strings.EqualFold(filepath.Ext(path), replay.Extension) {
		reader, err := trace.OpenFile(path)
		must(t, err)
		defer reader.Close()
		plan = replay.PlanOf(reader)
	} else {
		project, err := scene.Build(path, scene.Options{Roles: registry.Roles()})
		must(t, err)
		plan.Project = project
	}
	proof, err := replay.SelfTest(t.Context(), plan, replay.Options{Registry: registry})
	must(t, err)
	for _, w := range proof.Warnings {
		t.Logf("warning: %s", report.Inert(report.Harmless(w.Error())))
	}
	must(t, report.Vacuous(proof))
	if !proof.OK() {
		text := report.Harmless(path+" "+report.Culprit(proof)) + "\n" + report.Text([]report.Section{report.Evidence(proof)})
		t.Errorf("%s  hint: %s", report.Inert(text), report.Remedy(proof))
	}
}

// NoFusedMath fails the test for each place in some packages (by default the
// test's own) that would give other bits on another processor: a multiplication
// and an addition that the compiler fuses, or an inexact function of package
// math. It runs the go command, to compile them for arm64 and for amd64 v3.
func NoFusedMath(t testing.TB, patterns ...string) {
	t.Helper()
	if len(patterns) == 0 {
		patterns = []string{"."}
	}
	findings, err := fused.Find(t.Context(), ".", patterns...)
	must(t, err)
	for _, f := range findings {
		t.Errorf("%v", f)
	}
	if len(findings) > 0 {
		t.Log("hint: write float64(x*y) + z, and take functions such as Sin from pkg/geom")
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err == nil {
		return
	}
	lines := strings.Split(err.Error(), "\n")
	if hint := fault.From(err, fault.Run).Hint; hint != "" {
		lines = append(lines, "hint: "+hint)
	}
	for i, line := range lines {
		lines[i] = report.Harmless(line)
	}
	t.Fatalf("%s", report.Inert(strings.Join(lines, "\n")))
}
