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
	"github.com/lsd/lsd/internal/outputs/report"
	"github.com/lsd/lsd/internal/testing/fused"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/trace"
)

// Gate does what `lsd gate` does with the traces under the paths (by default
// golden/), and fails the test for each that does not pass. With LSD_UPDATE=1 in
// the environment it records those again; LSD_SHARD=I/N takes a part of them.
func Gate(tb testing.TB, registry runtime.Registry, paths ...string) {
	tb.Helper()
	must(tb, registry.Err())
	gate := replay.Gate{Paths: paths, Examples: examples.FS()}
	var err error
	if text := os.Getenv("LSD_UPDATE"); text != "" {
		if gate.Update, err = strconv.ParseBool(text); err != nil {
			tb.Fatalf("LSD_UPDATE: expected 1 or 0, found %q", text)
		}
	}
	if text := os.Getenv("LSD_SHARD"); text != "" {
		gate.Shard, err = replay.ParseShard(text)
		must(tb, err)
	}
	verdicts, err := gate.Run(tb.Context(), replay.Options{Registry: registry})
	must(tb, err)
	for _, v := range verdicts {
		logf := tb.Errorf
		if v.OK {
			logf = tb.Logf
		}
		text := report.Harmless(v.Path+": "+report.Headline(v)) + "\n" + report.Text(report.Details(v, "run the test with LSD_UPDATE=1"))
		logf("%s", report.EscapeWorkflowCommands(strings.TrimSpace(text)))
	}
}

// SelfTest does what `lsd selftest` does with a scene or a trace, and fails the
// test with the name of the system at fault.
func SelfTest(tb testing.TB, registry runtime.Registry, path string) {
	tb.Helper()
	must(tb, registry.Err())
	var plan replay.Plan
	if strings.EqualFold(filepath.Ext(path), replay.Extension) {
		reader, err := trace.OpenFile(path)
		must(tb, err)
		defer reader.Close()
		plan = replay.PlanOf(reader)
	} else {
		project, err := scene.Build(path, scene.Options{Roles: registry.Roles()})
		must(tb, err)
		plan.Project = project
	}
	proof, err := replay.SelfTest(tb.Context(), plan, replay.Options{Registry: registry})
	must(tb, err)
	for _, w := range proof.Warnings {
		tb.Logf("warning: %s", report.EscapeWorkflowCommands(report.Harmless(w.Error())))
	}
	if !proof.OK() {
		text := report.Harmless(path+" "+report.SelfTestHeadline(proof)) + "\n" + report.Text([]report.Section{report.SelfTestValues(proof)})
		tb.Errorf("%s  hint: %s", report.EscapeWorkflowCommands(text), report.SelfTestHint(proof))
	}
}

// NoFusedMath fails the test for each place in some packages (by default the
// test's own) that would give other bits on another processor: a multiplication
// and an addition that the compiler fuses, or an inexact function of package
// math. It runs the go command, to compile them for arm64 and for amd64 v3.
func NoFusedMath(tb testing.TB, patterns ...string) {
	tb.Helper()
	if len(patterns) == 0 {
		patterns = []string{"."}
	}
	findings, err := fused.Find(tb.Context(), ".", patterns...)
	must(tb, err)
	for _, f := range findings {
		tb.Errorf("%v", f)
	}
	if len(findings) > 0 {
		tb.Log("hint: write float64(x*y) + z, and take functions such as Sin from pkg/geom")
	}
}

func must(tb testing.TB, err error) {
	tb.Helper()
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
	tb.Fatalf("%s", report.EscapeWorkflowCommands(strings.Join(lines, "\n")))
}
