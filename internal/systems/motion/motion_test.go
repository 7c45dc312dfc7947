package motion_test

import (
	"errors"
	"math"
	"testing"

	"github.com/lsd/lsd/internal/systems/motion"
	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/state"
)

// play loads one table as both the objects and their motion. objects and movers are extra manifest
// keys for the two members.
func play(t *testing.T, table, objects, movers string) *testscene.World {
	t.Helper()
	manifest := "rate: 10\nmembers:\n- {id: scene, objects: t.json, " + objects + "}\n- {id: movers, motion: t.json, " + movers + "}"
	return testscene.Build(t, runtime.Registry{}.With(motion.System()), manifest, "t.json", table).Load(t, 1)
}

// After n steps with velocity first, x = x₀ + n·v·dt + a·dt²·n(n+1)/2.
func TestVelocityComesBeforePosition(t *testing.T) {
	w := play(t, `[
		{"oid": "thrown", "position": [1, 2, 3], "velocity": [2, 0, 5], "acceleration": [0, 0, -10]},
		{"oid": "dropped", "acceleration": [0, -4, 0]},
		{"oid": "sliding", "velocity": [0, 3, 0]}]`, "", "")
	for tick := range int64(100) {
		n := float64(tick)
		fall := 0.01 * n * (n + 1) / 2
		w.To(tick).ExpectAt("thrown", 1+0.2*n, 2, 3+0.5*n-10*fall)
		w.ExpectAt("dropped", 0, -4*fall, 0)
		w.ExpectAt("sliding", 0, 0.3*n, 0)
		if v := testscene.Field[geom.Vec3](w, "motion", "velocity")[w.Row("thrown")]; v.Sub(geom.Vec3{X: 2, Z: 5 - n}).Len() > 1e-9 {
			t.Fatalf("tick %d: the velocity is %v", tick, v)
		}
	}
}

func TestVelocityInParts(t *testing.T) {
	play(t, `[{"oid": "a", "vx": 1, "vy": 2, "vz": 3}]`, "", "").To(10).ExpectAt("a", 1, 2, 3)
}

// A turn by θ about z after a quarter turn about x is (c, s, s, c)/√2, with c and s of θ/2.
func TestSpinIsAboutTheWorldsAxes(t *testing.T) {
	w := play(t, `[{"oid": "top", "rotation_deg": [90, 0, 0], "angular_velocity": [0, 0, 3]}]`, "", "")
	for tick := range int64(200) {
		s, c := math.Sincos(0.15 * float64(tick))
		s, c = s/math.Sqrt2, c/math.Sqrt2
		w.To(tick).ExpectTurned("top", geom.Quat{X: c, Y: s, Z: s, W: c})
	}
	w.ExpectAt("top", 0, 0, 0)
}

func TestClaimsOnlyWhatItChanges(t *testing.T) {
	w := play(t, `[
		{"oid": "body", "body": "dynamic", "velocity": [1, 0, 0]},
		{"oid": "bare"},
		{"oid": "resting", "velocity": [0, 0, 0]},
		{"oid": "sliding", "velocity": [1, 0, 0]},
		{"oid": "spinning", "angular_velocity": [1, 0, 0]}]`, "", "").To(5)
	w.ExpectAt("body", 0, 0, 0)
	for field, want := range map[[2]string]int{{"scene", "position"}: 1, {"scene", "rotation"}: 1, {"motion", "velocity"}: 3} {
		i, _ := w.Schema().Index(field[0], field[1])
		if claims := w.Schema().Fields[i].Claims; len(claims) != 1 || claims[0].Rows.Len() != want {
			t.Errorf("the claims on %s are %v, want %d rows", field[1], claims, want)
		}
	}
}

func TestAWindowOfTwoTicksIsTwoSteps(t *testing.T) {
	const table, window = `[{"oid": "a", "acceleration": [100, 0, 0]}]`, "window: {start: 2, end: 4}"
	for _, w := range []*testscene.World{play(t, table, window, ""), play(t, table, "", window)} {
		for tick, x := range []float64{0, 0, 0, 1, 3, 3, 3} {
			w.To(int64(tick)).ExpectAt("a", x, 0, 0)
		}
	}
}

func TestCommands(t *testing.T) {
	w := play(t, `[{"oid": "a", "acceleration": [100, 0, 0], "enabled": false}]`, "", "")
	w.Send(1, "enable", `{"object": "a"}`)
	w.Send(2, "disable", `{"object": "a"}`)
	w.Send(3, "teleport", `{"object": "a", "position": [50, 0, 0]}`)
	w.Send(4, "enable", `{"object": "a"}`) // with the velocity that it had
	w.Send(5, "reset", "")
	w.Send(6, "enable", `{"object": "a"}`)
	for tick, x := range []float64{0, 0, 1, 1, 50, 52, 0, 1} {
		w.To(int64(tick)).ExpectAt("a", x, 0, 0)
	}
}

func TestAnOverflowFailsTheRun(t *testing.T) {
	w := play(t, `[{"oid": "a", "position": [1.75e308, 0, 0], "velocity": [1e308, 0, 0]}]`, "", "")
	var failure *state.Failure
	if err := w.Step(state.Input{}); !errors.As(err, &failure) || failure.System != "motion" || failure.OID != "a" || failure.Name != "position" {
		t.Fatalf("the step gave %v, want a failure of motion in the position of a", err)
	}
}
