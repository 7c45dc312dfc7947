package systems_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/lsd/lsd/pkg/geom"
)

func TestActorsDoNotPressALoadIntoTheFloor(t *testing.T) {
	walkerTrials(t, 12, func(t *testing.T, w walkerTrial) {
		w.heading, w.speed = geom.Identity(), 3
		step, kind := w.between(0.1, 0.28), []string{"fixed", "distance"}[w.IntN(2)]
		l := withFloor("").v2().add("oid: step, body: static, scale: [2, 4, %v], position: [-0.65, 0, %v]", step, step/2).
			dynamic("crate", "mass: 5, scale: 0.4, position: [0.8, 0, 0.2]").joint("name: grip, joint: " + kind + ", a: crate, b: hero")
		world := w.withHero(l, xyz(0, 0, step), "").load(t)
		w.walk(world, 0, 0)
		for world.Tick() < 60 {
			if z := world.To(world.Tick() + 1).Position("crate").Z; z < 0.18 {
				t.Fatalf("on a %s joint the crate's centre sinks to %v", kind, z)
			}
		}
		if kind == "fixed" {
			start := w.sole(world)
			nearPoint(t, "its move in a second", w.sole(world.To(120)).Sub(start), xyz(w.speed, 0, 0), 0.05*w.speed)
			near(t, "its height on the crate", start.Z, step, 0.01)
		}
	})
}

func TestActorsStandAndJumpOnWhatTheyHold(t *testing.T) {
	walkerTrials(t, 4, func(t *testing.T, w walkerTrial) {
		l := withFloor("").v2().dynamic("slab", "mass: 5, scale: [1, 1, 0.2], position: [0, 0, 0.1]").joint("name: grip, joint: fixed, a: slab, b: hero")
		world := w.withHero(l, xyz(0, 0, 0.2), "").load(t)
		world.Set(10, 0, "jump", 1)
		world.Set(11, 0, "jump", 0)
		world.Set(20, 0, "jump", 1) // in the air, where the slab is no ground
		speed := 5.0 * 80 / 85      // the slab shares the jump's momentum
		near(t, "the height of a jump", w.sole(world.To(39)).Z-0.2, speed*speed/(2*gravity), 0.02)
		if isGrounded(world) || !isGrounded(world.To(100)) {
			t.Error("it must be grounded only while the slab is on the floor")
		}
	})
}

func TestActorsJumpNoHigherAtASteepSlope(t *testing.T) {
	walkerTrials(t, 30, func(t *testing.T, w walkerTrial) {
		w.speed = w.between(4, 12)
		degrees := w.between(51, 85)
		world := w.scene([][2]float64{{-5, 0}, {3, 0}, {3 + 8/math.Tan(degrees*math.Pi/180), 8}}, 0, "").load(t)
		w.walk(world, 0, w.between(-0.5, 0.5))
		world.Set(int64(w.between(0.5, 1)*180/w.speed), 0, "jump", 1)
		highest := 0.0
		for world.Tick() < 150 {
			highest = max(highest, w.sole(world.To(world.Tick()+1)).Z)
		}
		near(t, fmt.Sprintf("the height of a jump at %v°", degrees), highest, 25/(2*gravity), 0.03)
	})
}

func TestActorsLandWhereTheyJumpedOnAPlatform(t *testing.T) {
	walkerTrials(t, 2, func(t *testing.T, w walkerTrial) {
		l := edition2().add("oid: deck, body: kinematic, scale: [30, 30, 1], position: [0, 0, -0.5], velocity: %v", w.heading.Rotate(xyz(5, 0, 0)))
		s := w.withHero(l, geom.Vec3{}, "").build(t)
		world := s.Load(t, 1)
		world.Set(30, 0, "jump", 1)
		onDeck := func(tick int64) geom.Vec3 { return world.To(tick).Position("hero").Sub(world.Position("deck")) }
		start := onDeck(30)
		nearPoint(t, "the top of its jump", onDeck(61), start.Add(xyz(0, 0, 25/(2*gravity))), 0.02)
		nearPoint(t, "its place after the jump", onDeck(120), start, 0.02)
		world = s.Load(t, 1)
		world.Set(30, 0, "jump", 1)
		s.ExpectRestorable(t, world, 50, 10)
	})
}

func TestActorsRunDownTwoStepsInATick(t *testing.T) {
	walkerTrials(t, 10, func(t *testing.T, w walkerTrial) {
		w.speed = 10
		section, x, z := [][2]float64{{-5, 0}}, 5.0, 0.0
		for range 20 {
			section = append(section, [2]float64{x, z}, [2]float64{x, z - 0.18})
			x, z = x+0.15, z-0.18
		}
		w.cross(t, w.scene(append(section, [2]float64{x + 9, z}), 0, "").load(t), x, 0, 0.02)
	})
}

func TestActorsRideOverALowLightBody(t *testing.T) {
	w := walkerTrial{shape: "capsule", radius: 0.3, speed: 4, heading: geom.Identity()}
	l := withFloor("").v2().dynamic("plank", "mass: 60, scale: [1, 1, 0.1], position: [2, 0, 0.05]")
	world := w.withHero(l, geom.Vec3{}, "").load(t)
	w.walk(world, 0, 0)
	if hero, plank := world.To(120).Position("hero").X, world.Position("plank").X; hero < plank+1 {
		t.Errorf("the hero is at x = %v, and the plank at %v", hero, plank)
	}
}
