// Package lsdtest runs lsd's checks inside `go test`: the gate, the self-test, and the check for
// fused multiply-add instructions. Each function reports through its [testing.TB], and also fails
// the test if the check cannot be run at all.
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

// Gate replays the golden traces under the paths (by default golden/) like `lsd gate`, and reports
// an error for each one that does not pass.
//
// With LSD_UPDATE=1 in the environment, it records the failing goldens again. With LSD_SHARD=I/N,
// it checks only that part of the traces.
func Gate(tb testing.TB, registry runtime.Registry, paths ...string) {
	tb.Helper()
	must(tb, registry.Err())
	gate := replay.Gate{Paths: paths, Examples: examples.FS()}
	var err error
	if text := os.Getenv("LSD_UPDATE"); text != "" {
		gate.Update, err = strconv.ParseBool(text)
		if err != nil {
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
		text := report.EscapeControls(v.Path+": "+report.Headline(v)) + "\n" + report.Text(report.Details(v, "run the test with LSD_UPDATE=1"))
		logf("%s", report.EscapeWorkflowCommands(strings.TrimSpace(text)))
	}
}

// SelfTest checks a scene or a trace like `lsd selftest`. If the run is not deterministic, it fails
// the test and names the system at fault.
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
		tb.Logf("warning: %s", report.EscapeWorkflowCommands(report.EscapeControls(w.Error())))
	}
	for _, t := range proof.Trials {
		if t.Skipped != "" {
			tb.Logf("skipped the trial %s: %s", t.Name, report.EscapeWorkflowCommands(report.EscapeControls(t.Skipped)))
		}
	}
	if !proof.OK() {
		text := report.EscapeControls(path+" "+report.SelfTestHeadline(proof)) + "\n" + report.Text([]report.Section{report.SelfTestValues(proof)})
		tb.Errorf("%s  hint: %s", report.EscapeWorkflowCommands(text), report.SelfTestHint(proof))
	}
}

// NoFusedMath reports an error for each place in the packages (by default the test's own) that
// could give a different result on another processor. That is a multiplication and an addition that
// the compiler fuses, or a call to an inexact function of package math. It runs the go command to
// compile the packages for arm64 and for amd64 v3.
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

// must ends the test with an error's message and hint, escaped for terminals and CI logs.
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
		lines[i] = report.EscapeControls(line)
	}
	tb.Fatalf("%s", report.EscapeWorkflowCommands(strings.Join(lines, "\n")))
}
