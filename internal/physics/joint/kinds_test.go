package joint_test

import (
	"math"
	"testing"

	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/geom"
)

func TestAPendulumKeepsItsPeriodAndItsSwing(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		const swing = 0.5
		for kind, inertia := range map[string]float64{"hinge": 2 + cubeInertia, "ball": 2 + cubeInertia, "distance": 2} {
			w := cube(xyz(math.Sin(swing), 0, -math.Cos(swing)), "").joint("a: cube, joint: %s, anchor: [0, 0, 0], axis: [0, 1, 0]", kind).load(t)
			want := 2 * math.Pi * math.Sqrt(inertia/(2*gravity)) * (1 + swing*swing/16 + 11*math.Pow(swing, 4)/3072)
			near(t, kind+" period", period(w, 1200, func() float64 { return w.Position("cube").X }), want, 2e-3)
			widest := 0.0
			for range 130 {
				widest = max(widest, math.Asin(w.To(w.Tick()+1).Position("cube").X))
				if off := math.Abs(w.Position("cube").Len() - 1); off > 1e-4 {
					t.Fatalf("%s: the length is off by %v", kind, off)
				}
			}
			near(t, kind+" swing after 20 s", widest, swing, 0.01)
		}
	})
}

func TestAFixedJointCarriesACantilever(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		w := cube(xyz(3, 1, 0), "").joint("a: cube, joint: fixed, anchor: [0, 0, 0]").load(t).To(60)
		near(t, "sag", w.Position("cube").Sub(xyz(3, 1, 0)).Len(), 0, 1e-7)
		near(t, "force", readings(w)[0].Force, 2*gravity, 1e-6)
	})
}

func TestASliderRunsDownItsRailToTheStop(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		for _, axis := range []geom.Vec3{xyz(3, 0, 4), xyz(0, 3, -4), xyz(0, 0, -1), xyz(-1, 2, -2)} {
			w := cube(geom.Vec3{}, "spin: [1, 2, 3]").joint("a: cube, joint: slider, axis: %s, min: -2, max: 2", list(axis)).load(t)
			n := axis.Unit()
			near(t, "speed", readings(w.To(30))[0].Speed, -gravity*n.Z/2, 1e-6)
			stop := math.Copysign(2, -n.Z)
			near(t, "miss", w.To(120).Position("cube").Sub(n.Scale(stop)).Len(), 0, 1e-6)
			near(t, "force", readings(w)[0].Force, 2*gravity*n.Z, 1e-6)
			w.ExpectTurned("cube", geom.Identity())
		}
	})
}

func TestARopeIsSlackUntilItsLength(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		w := cube(xyz(0, 0, -1), "").joint("a: cube, joint: distance, anchor: [0, 0, 0], max: 3").load(t)
		near(t, "length at the start", readings(w)[0].Position, 1, 0)
		near(t, "speed while slack", readings(w.To(30))[0].Speed, gravity/2, 1e-9)
		near(t, "length", readings(w.To(90))[0].Position, 3, 1e-6)
		near(t, "tension", readings(w)[0].Force, -2*gravity, 1e-6)
	})
}

func TestABallJointStopsAtItsCone(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		w := cube(xyz(0, 0, 1), "velocity: [0.3, 0.4, 0]").joint("a: cube, joint: ball, anchor: [0, 0, 0], max: 0.6").load(t)
		for tick := range int64(240) {
			if swing := math.Acos(w.To(tick).Position("cube").Unit().Z); swing > 0.602 {
				t.Fatalf("tick %d: it has swung by %v", tick, swing)
			}
		}
		near(t, "swing", readings(w)[0].Position, 0.6, 1e-4)
	})
}

func TestSprings(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		for _, kind := range []string{"slider", "distance, anchor: [0, 0, 1]"} {
			w := cube(geom.Vec3{}, "").joint("a: cube, stiffness: 200, joint: %s", kind).load(t)
			sag := 2 * gravity / 200
			near(t, "period", period(w, 600, func() float64 { return w.Position("cube").Z + sag }), 2*math.Pi/10, 1e-3)
			lowest := 0.0
			for range 40 {
				lowest = min(lowest, w.To(w.Tick()+1).Position("cube").Z)
			}
			near(t, "amplitude after 10 s", -lowest-sag, sag, 0.04*sag)
		}
		for _, kind := range []string{"hinge", "ball"} {
			w := cube(geom.Vec3{}, "spin: [0, 0, 1]").joint("a: cube, stiffness: 1, joint: %s", kind).load(t)
			near(t, "period", period(w, 300, func() float64 { return w.Rotation("cube").Z }), 2*math.Pi*math.Sqrt(cubeInertia), 1e-3)
		}
		for _, stiffness := range []float64{200, 1e5, 1e9} {
			w := cube(geom.Vec3{}, "").joint("a: cube, joint: slider, stiffness: %v, damping: 40", stiffness).load(t).To(180)
			near(t, "force of the sag", -w.Position("cube").Z*stiffness, 2*gravity, 1e-3)
		}
		w := cube(geom.Vec3{}, "").joint("a: cube, joint: slider, damping: 20").load(t).To(180)
		near(t, "terminal speed", readings(w)[0].Speed, -2*gravity/20, 1e-6)
	})
}

func TestMotors(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		hinge := func(more string) *testscene.World {
			return cube(geom.Vec3{}, "").joint("a: cube, joint: hinge, %s", more).load(t)
		}
		near(t, "angle after many turns", readings(hinge("motor: speed, target: -300").To(120))[0].Position, -600, 1e-6)
		near(t, "speed at the bound", readings(hinge("motor: speed, target: 50, max_force: 0.1").To(60))[0].Speed, 0.1/cubeInertia, 1e-6)
		near(t, "speed from a force", readings(hinge("motor: force, target: 0.2").To(60))[0].Speed, 0.2/cubeInertia, 1e-6)
		near(t, "speed from a bounded force", readings(hinge("motor: force, target: -9, max_force: 0.2").To(60))[0].Speed, -0.2/cubeInertia, 1e-6)
		near(t, "speed of a servo", readings(hinge("motor: position, target: 9, max_speed: 2").To(60))[0].Speed, 2, 1e-6)
		for _, motor := range []string{"speed", "position", "force", "speed, max_force: 3", "position, max_force: 3", "position, stiffness: 5, max_force: 3"} {
			for _, sign := range []string{"", "-"} {
				w := hinge("min: -7, max: 7, target: " + sign + "9, motor: " + motor).To(180)
				near(t, motor+" at its stop", math.Abs(readings(w)[0].Position), 7, 1e-6)
			}
		}

		lift := func(more string) *testscene.World {
			return cube(geom.Vec3{}, "").joint("a: cube, joint: slider, motor: position, target: 1, %s", more).load(t)
		}
		near(t, "speed of too weak a motor", readings(lift("max_force: 10").To(60))[0].Speed, 5-gravity, 1e-6)
		near(t, "position against a damper", readings(lift("damping: 40, max_force: 90").To(240))[0].Position, 1, 1e-6)
		near(t, "position on a spring", readings(lift("stiffness: 200, damping: 40, max_force: 50").To(240))[0].Position, 1-2*gravity/200, 1e-6)
	})
}

func TestAWeakServoBrakesInTime(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		w := cube(xyz(2, 0, 0), "").joint("a: cube, joint: hinge, anchor: [0, 0, 0], motor: position, target: 2, max_force: 20").load(t)
		for tick := range int64(240) {
			if r := readings(w.To(tick))[0]; r.Position > 2.002 || math.Abs(r.Force) > 20+1e-9 {
				t.Fatalf("tick %d: %+v", tick, r)
			}
		}
		near(t, "position", readings(w)[0].Position, 2, 1e-6)
	})
}

func TestAnActionIsTheTarget(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		r := cube(geom.Vec3{}, "").joint("a: cube, joint: hinge, motor: position, seat: 1, action: turn")
		w := r.load(t)
		w.Set(10, 1, "turn", 4)
		for _, at := range []struct {
			tick     int64
			mustWake bool
		}{{10, false}, {11, true}, {20, true}, {60, false}} {
			w.To(at.tick)
			if r.set.Groups()[0].MustWake() != at.mustWake {
				t.Errorf("tick %d: whether the group must wake is not %v", at.tick, at.mustWake)
			}
		}
		near(t, "position", readings(w)[0].Position, 4, 1e-6)
	})
}

func TestAJointToADisabledBodyIsReleased(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		r := cube(geom.Vec3{}, "").body("hook", xyz(0, 0, 1), xyz(1, 1, 1), "velocity: [1, 0, 0]").joint("a: cube, b: hook, joint: fixed")
		w := r.load(t)
		w.Send(60, "disable", `{"object": "hook"}`)
		near(t, "lag", w.To(60).Position("cube").Sub(xyz(1, 0, 0)).Len(), 0, 1e-6)
		w.To(61)
		if !r.set.Groups()[0].MustWake() {
			t.Error("the group was not woken")
		}
		near(t, "speed", testscene.Field[geom.Vec3](w.To(120), "rig", "velocity")[w.Row("cube")].Z, -gravity, 1e-6)
		near(t, "force", readings(w)[0].Force, 0, 0)
	})
}
