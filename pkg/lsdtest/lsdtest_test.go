package lsdtest_test

import (
	"context"
	"fmt"
	"io"
	"os"
	goruntime "runtime"
	"strings"
	"testing"

	"github.com/lsd/lsd/pkg/cli"
	"github.com/lsd/lsd/pkg/lsdtest"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/systems"
)

// fakeTB is a testing.TB that collects its messages.
type fakeTB struct {
	testing.TB
	logs, errors string
}

func (*fakeTB) Helper()                             {}
func (*fakeTB) Context() context.Context            { return context.Background() }
func (t *fakeTB) Log(args ...any)                   { t.logs += fmt.Sprintln(args...) }
func (t *fakeTB) Logf(format string, args ...any)   { t.logs += fmt.Sprintf(format+"\n", args...) }
func (t *fakeTB) Errorf(format string, args ...any) { t.errors += fmt.Sprintf(format+"\n", args...) }

func (t *fakeTB) Fatalf(format string, args ...any) {
	t.Errorf(format, args...)
	goruntime.Goexit()
}

// runWithFakeTB runs a test on a goroutine of its own, because Fatalf ends the goroutine.
func runWithFakeTB(test func(testing.TB)) *fakeTB {
	t, done := &fakeTB{}, make(chan struct{})
	go func() {
		defer close(done)
		test(t)
	}()
	<-done
	return t
}

func gate(registry runtime.Registry, paths ...string) *fakeTB {
	return runWithFakeTB(func(tb testing.TB) { tb.Helper(); lsdtest.Gate(tb, registry, paths...) })
}

func selfTest(path string) *fakeTB {
	return runWithFakeTB(func(tb testing.TB) { tb.Helper(); lsdtest.SelfTest(tb, systems.Builtin(), path) })
}

func noFusedMath(patterns ...string) *fakeTB {
	return runWithFakeTB(func(tb testing.TB) { tb.Helper(); lsdtest.NoFusedMath(tb, patterns...) })
}

func expectPass(t *testing.T, got *fakeTB, logs ...string) {
	t.Helper()
	expectContains(t, got.logs, logs)
	if got.errors != "" {
		t.Errorf("it failed:\n%s", got.errors)
	}
}

func expectErrors(t *testing.T, got *fakeTB, errors ...string) {
	t.Helper()
	expectContains(t, got.errors, errors)
}

func expectContains(t *testing.T, text string, parts []string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("there is no %q in:\n%s", part, text)
		}
	}
}

func writeScene(t *testing.T, path string, ticks, speed int) {
	t.Helper()
	const manifest = `{ticks: %d, rate: 4, members: [{id: scene, objects: [{oid: "a\e##["}]}, {id: motion, motion: [{oid: "a\e##[", velocity: [%d, 0, 0]}]}]}`
	if err := os.WriteFile(path, fmt.Appendf(nil, manifest, ticks, speed), 0o666); err != nil {
		t.Fatal(err)
	}
}

// enterProject changes to a new folder that has the scenes a and b, and a golden of each.
func enterProject(t *testing.T) {
	t.Helper()
	t.Chdir(t.TempDir())
	t.Setenv("LSD_UPDATE", "")
	t.Setenv("LSD_SHARD", "")
	for _, name := range []string{"a", "b"} {
		writeScene(t, name+".yaml", 8, 1)
		if cli.Run(t.Context(), systems.Builtin(), []string{"run", name + ".yaml", "-o", "golden/" + name + ".lsdt"}, io.Discard, t.Output()) != 0 {
			t.Fatal("the golden was not recorded")
		}
	}
}

func TestTheGatePassesFailsAndUpdates(t *testing.T) {
	enterProject(t)
	expectPass(t, gate(systems.Builtin()), "golden/a.lsdt: 9 ticks checked", "golden/b.lsdt: 9 ticks checked")

	writeScene(t, "a.yaml", 8, 3)
	for _, update := range []string{"", "0"} {
		t.Setenv("LSD_UPDATE", update)
		got := gate(systems.Builtin())
		expectErrors(t, got, "golden/a.lsdt: diverges at tick 0 in motion (scene_changed)", `up to 4 m (scene/a\x1b#\u0023[ at tick 8)`, "LSD_UPDATE=1")
		expectContains(t, got.logs, []string{"golden/b.lsdt: 9 ticks checked"})
	}
	expectPass(t, gate(systems.Builtin(), "golden/b.lsdt"))

	t.Setenv("LSD_UPDATE", "1")
	expectPass(t, gate(systems.Builtin()), "golden/a.lsdt: recorded again", "up to 4 m")
	t.Setenv("LSD_UPDATE", "")
	expectPass(t, gate(systems.Builtin()), "golden/a.lsdt: 9 ticks checked")
}

func TestShardsDivideTheGate(t *testing.T) {
	enterProject(t)
	for shard, want := range map[string]string{"1/2": "golden/a.lsdt", "2/2": "golden/b.lsdt"} {
		t.Setenv("LSD_SHARD", shard)
		if got := gate(systems.Builtin()); got.logs != want+": 9 ticks checked\n" {
			t.Errorf("shard %s: %+v", shard, got)
		}
	}
}

func TestAGateThatCannotRunFails(t *testing.T) {
	enterProject(t)
	expectErrors(t, gate(systems.Builtin(), t.TempDir()), "there is no golden trace here", "hint: record one")
	expectErrors(t, gate(systems.Builtin().With(runtime.System{Name: "mine"})), "system mine has version 0")
	t.Setenv("LSD_SHARD", "3/2")
	expectErrors(t, gate(systems.Builtin()), `found "3/2"`)
	t.Setenv("LSD_UPDATE", "please")
	expectErrors(t, gate(systems.Builtin()), `LSD_UPDATE: expected 1 or 0, found "please"`)
}

func TestTheSelfTestTakesScenesAndTraces(t *testing.T) {
	enterProject(t)
	expectPass(t, selfTest("a.yaml"))
	expectPass(t, selfTest("golden/a.lsdt"))
	expectErrors(t, selfTest("nowhere.yaml"), "nowhere.yaml: cannot read")
	writeScene(t, "a.yaml", 0, 1)
	expectErrors(t, selfTest("a.yaml"), "takes no step")
}

func TestAPackageThatFusesFails(t *testing.T) {
	expectPass(t, noFusedMath("./testdata/exact"))
	expectErrors(t, noFusedMath("./testdata/nowhere"), "nowhere")
	t.Chdir("testdata/fusing")
	got := noFusedMath()
	expectErrors(t, got, "fusing.go:6: fused FMADDD on arm64", "on amd64/v3", "fusing.go:8: math.Sin differs between platforms")
	expectContains(t, got.logs, []string{"float64(x*y) + z"})
}
