// Package lsdtest runs the gate, the self-test and the guard against fused
// instructions inside `go test`.
package lsdtest

import (
	"os"
	"path/filepath"
	"strconv"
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
		tell("%s: %s\n%s", report.Harmless(v.Path), report.Harmless(report.Headline(v)), report.Text(report.Details(v, "run the test with LSD_UPDATE=1")))
	}
}

// SelfTest does what `lsd selftest` does with a scene or a trace, and fails the
// test with the name of the system at fault.
func SelfTest(t testing.TB, registry runtime.Registry, path string) {
	t.Helper()
	var plan replay.Plan
	if filepath.Ext(path) == replay.Extension {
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
	if !proof.OK() {
		values := report.Values(proof.Divergence, report.Sides{Expected: "first", Actual: "second"})
		t.Errorf("%s %s\n%shint: %s", path, report.Harmless(report.Culprit(proof)), report.Text([]report.Section{values}), report.Remedy(proof))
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
	if hint := fault.From(err, fault.Run).Hint; hint != "" {
		t.Fatalf("%v\nhint: %s", err, hint)
	}
	t.Fatalf("%v", err)
}
