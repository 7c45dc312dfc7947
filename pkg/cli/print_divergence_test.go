package cli

import (
	"math"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/systems"
)

// stoveRegistry returns the built-in systems and a system with one field. made is called once for
// each world, and returns the function that computes the field.
func stoveRegistry(version int, made func() func(tick int64) float64) runtime.Registry {
	return systems.Builtin().With(runtime.System{Name: "stove", Version: version, Load: func(l *runtime.Loader) error {
		heat, next := runtime.PerWorld(l, "heat", 1.0, runtime.Tags(`unit:"K"`)), made()
		l.On(runtime.Step, func(t *runtime.Tick) error {
			*heat.Write(t) = next(t.Tick)
			return nil
		})
		return nil
	}})
}

// TestTheCausesInASystemAreExplained covers the causes that cannot be produced by editing a file.
func TestTheCausesInASystemAreExplained(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("scene.yaml", []byte("{ticks: 10, members: [{id: scene, objects: [{oid: pot}]}]}"), 0o666); err != nil {
		t.Fatal(err)
	}
	steady := stoveRegistry(1, func() func(int64) float64 { return func(int64) float64 { return 1 } })
	nudged := func() func(int64) float64 {
		return func(tick int64) float64 { return map[bool]float64{false: 1, true: math.Nextafter(1, 2)}[tick >= 3] }
	}
	var calls atomic.Int64
	global := stoveRegistry(1, func() func(int64) float64 { return func(int64) float64 { return float64(calls.Add(1)) } })
	hidden := stoveRegistry(1, func() func(int64) float64 {
		steps := 0.0
		return func(int64) float64 { steps++; return steps }
	})
	const nudge = `
  Values at tick 3
    stove heat                  recorded  1
      off by 2.22e-16 K, 1 ULP  now       1.0000000000000002
`
	for _, c := range []struct {
		recorded, now runtime.Registry
		command       string
		want          []string
	}{
		{steady, stoveRegistry(1, nudged), "replay a.lsdt", []string{"diverges at tick 3\n  cause    behaviour_changed", nudge, "hint: the code of stove has changed"}},
		{steady, stoveRegistry(2, nudged), "gate a.lsdt", []string{"at tick 3 in stove (version_changed)", "stove version  1 → 2", nudge, "if the new version is meant"}},
		{global, global, "gate a.lsdt", []string{"at tick 1 in stove (not_repeatable)", "look in stove for map order"}},
		{hidden, hidden, "replay a.lsdt --split", []string{"diverges at tick 6\n  cause    unsaved_state", "hint: stove remembers something"}},
		{hidden, hidden, "selftest a.lsdt", []string{"fails the trial restore at tick 2 in stove (heat)", "✓  repeat", "✗  restore", "second run  1", "hint: look in stove"}},
	} {
		var out strings.Builder
		if Run(t.Context(), c.recorded, strings.Fields("run -q -o a.lsdt --checkpoint-every 5"), &out, &out) != statusOK {
			t.Fatal(&out)
		}
		status := Run(t.Context(), c.now, strings.Fields(c.command), &out, &out)
		for _, want := range c.want {
			if status != statusFailed || !strings.Contains(out.String(), want) {
				t.Errorf("%s: expected status 1 and %q, got %d and:\n%s", c.command, want, status, &out)
			}
		}
		t.Log(&out)
	}
}
