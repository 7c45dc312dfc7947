package main

import (
	"math"
	"testing"

	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/geom"
)

func load(t *testing.T, sets ...string) *testscene.World {
	return testscene.Open(t, registry(false), ".", sets...).Load(t, 1)
}

// shoot makes red fire along x in the step from a tick.
func shoot(w *testscene.World, tick int64, aimX float64) {
	w.Set(tick, 0, "aim_x", aimX)
	w.Set(tick, 0, "fire", 1)
	w.Set(tick+1, 0, "fire", 0)
}

func alive(w *testscene.World, glob string) (n int) {
	for _, row := range w.Bundle().Match(glob) {
		if w.Frame().Alive()[row] {
			n++
		}
	}
	return n
}

func TestAPlayerClimbsTheStairs(t *testing.T) {
	for set, floor := range map[string]float64{"walkers/red.step_height=0.25": 0.6, "walkers/red.step_height=0.15": 0} {
		w := load(t, set)
		w.Set(0, 0, "move_x", 1)
		if z := w.To(70).Position("red").Z; math.Abs(z-0.9-floor) > 0.01 {
			t.Errorf("with %s red's feet are at %g m, want %g", set, z-0.9, floor)
		}
	}
}

func TestABulletThatMissesLivesForASecondEachTime(t *testing.T) {
	w := load(t)
	shoot(w, 0, 0) // no aim, and so no shot
	shoot(w, 10, -1)
	shoot(w, 80, -1)
	for _, want := range []struct {
		tick    int64
		bullets int
	}{{5, 0}, {11, 1}, {69, 1}, {71, 0}, {81, 1}, {139, 1}, {141, 0}} {
		if got := alive(w.To(want.tick), "bullet"); got != want.bullets {
			t.Errorf("tick %d has %d bullets, want %d", want.tick, got, want.bullets)
		}
	}
}

func TestABulletWoundsOnce(t *testing.T) {
	w := load(t, "scene/blue.position=[-10, 0, 0.9]")
	shoot(w, 0, -1)
	wounds := testscene.Field[int32](w.To(30), "duel", "wounds")
	if red, blue := wounds[w.Row("red")], wounds[w.Row("blue")]; red != 0 || blue != 1 || alive(w, "bullet") != 0 {
		t.Errorf("red has %d wounds and blue %d, with %d bullets left", red, blue, alive(w, "bullet"))
	}
}

func TestABlastPushesWhatItReaches(t *testing.T) {
	w := load(t, "scene/crate_3.position=[3, 0, 1.1]")
	shoot(w, 0, 1)
	for w.Alive("crate_1") && w.Tick() < 60 {
		w.To(w.Tick() + 1)
	}
	if got := alive(w, "shard"); got != 8 {
		t.Fatalf("the crate left %d shards", got)
	}
	// A body gains the impulse over its mass. The blast is 1.5 m from crate_2, and 4 m from crate_3.
	velocity := testscene.Field[geom.Vec3](w, "physics", "velocity")
	for oid, want := range map[string]float64{"shard@0": blastImpulse / 2, "shard@7": blastImpulse / 2, "crate_2": blastImpulse / 16, "crate_3": 0} {
		if got := velocity[w.Row(oid)].Len(); math.Abs(got-want) > 0.02 {
			t.Errorf("%s moves at %g m/s, want %g", oid, got, want)
		}
	}
	if v := velocity[w.Row("crate_2")]; v.X <= 0 {
		t.Errorf("crate_2 is drawn in, at %v", v)
	}
	if got := alive(w.To(w.Tick()+121), "shard"); got != 0 {
		t.Errorf("%d shards outlive their two seconds", got)
	}
}
