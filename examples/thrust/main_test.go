package main

import (
	"math"
	"strings"
	"testing"

	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/cli"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/systems"
)

func registry() runtime.Registry { return systems.Builtin().With(thrust()) }

// lsd runs a command line, and returns its exit status and all that it printed.
func lsd(t *testing.T, registry runtime.Registry, args ...string) (int, string) {
	var out strings.Builder
	status := cli.Run(t.Context(), registry, args, &out, &out)
	return status, out.String()
}

// Fire is held from 0.5 s to 1.5 s, and from 2 s to 3 s.
func TestShipsMoveWhileFireIsHeldAndFuelLasts(t *testing.T) {
	w := testscene.Open(t, registry(), ".").Load(t, 1)
	for tick := range int64(241) {
		time := float64(tick) / 60
		held := min(max(time-0.5, 0), 1) + min(max(time-2, 0), 1)
		w.To(tick).ExpectAt("rocket", 0, 0, 0.5+5*held)
		w.ExpectAt("tug", 3+2*min(held, 1.25), 0, 0.5)
	}
	fuel, burns := testscene.Field[float64](w, "thrust", "fuel"), testscene.Field[int64](w, "thrust", "burns")[0]
	if math.Abs(fuel[w.Row("rocket")]-8) > 1e-9 || fuel[w.Row("tug")] != 0 || burns != 2 {
		t.Errorf("the fuel is %v after %d burns", fuel, burns)
	}
}

func TestEveryTickRestoresIntoAFreshWorld(t *testing.T) {
	built := testscene.Open(t, registry(), ".")
	built.ExpectRestorable(t, built.Load(t, 2), 240, 40)
}

func TestASteadyTickAllocatesNothing(t *testing.T) {
	testscene.Open(t, registry(), ".").Load(t, 1).To(40).ExpectNoAllocations()
}

func TestTheGoldenTraceReplays(t *testing.T) {
	if status, out := lsd(t, registry(), "replay", "golden/thrust.lsdt", "--scene", ".", "--strict"); status != 0 {
		t.Fatalf("exit status %d:\n%s", status, out)
	}
}
