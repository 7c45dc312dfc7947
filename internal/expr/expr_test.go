package expr_test

import (
	"math"
	"slices"
	"testing"

	"github.com/lsd/lsd/internal/expr"
	"github.com/lsd/lsd/pkg/geom"
)

type v = expr.Value

func TestValues(t *testing.T) {
	// At tick 2, half a second in, a is at [3, 2, 3].
	for _, c := range []struct {
		source string
		want   v
	}{
		{"1 + 2*3 - 7/2", v{3.5}}, {"-2^2 + 2**3**2", v{508}}, {"[-1 % 3, 7 % 3, 7 % -3]", v{2, 1, -2}}, {"-1e-20 % 1", v{0}},
		{"[1e17 % 7, -1e17 % 7, -6 % 3]", v{5, 2, 0}}, {"1 % 0.1", v{0.09999999999999995}}, // the expected values are Python's
		{`[count("*", (let e = enabled; true)), count("*", (let e = enabled; e or true)), 0]`, v{2, 3}},
		{"[time, tick, dt]", v{0.5, 2, 0.25}}, {"up * pi", v{0, 0, math.Pi}},
		{"position", v{3, 2, 3}}, {"rotation.w + scale.x", v{2}}, {"color", v{1, 0, 0, 1}}, {`color == "red"`, v{1}},
		{"authored.position", v{1, 2, 3}}, {`object("scene/b").authored.position.y`, v{6}},
		{`object("b").position - position`, v{1, 4, 4}}, {`object("wall").alive or not enabled`, v{0}},
		{"velocity + motion.velocity", v{8}}, {"gear.hub", v{7, 8, 9}}, {"[gear.teeth, gear.wear, gear.hub_y]", v{-12, 0.5, 8}},
		{`object("a").gear.teeth + score + probe.score`, v{70}},
		{"1 < position.y <= 2", v{1}}, {"position.x >= 4 || position.x > 3 || position != position", v{0}},
		{"tick > 1 ? position : -position", v{3, 2, 3}}, {"if tick > 2 { 1 } else { 2 }", v{2}},
		{"let p = position; let p = p * 2; p.x", v{6}}, {`let o = object("b"); o.position.z`, v{7}},
		{"[min(3, 1, 2), max(3, 1, 5), clamp(9, 0, 4)]", v{1, 5, 4}}, {"[floor(-1.5), round(2.5), sign(-3)]", v{-2, 3, -1}},
		{"[length([3, 4, 0]), distance(position, [3, 5, 7]), dot(position, up)]", v{5, 5, 3}},
		{"cross([1, 0, 0], [0, 1, 0]) + unit([0, 5, 0]) + clamp_length([8, 0, 0], 2)", v{2, 1, 1}},
		{"[lerp(2, 4, 0.25), approach(1, 5, 2), approach(1, 0.5, 2)]", v{2.5, 3, 0.5}}, {"approach([0, 0, 0], [0, 8, 0], 2)", v{0, 2, 0}},
		{"euler_deg(0, 0, 180) * [1, 2, 3]", v{-1, -2, 3}}, {"[0, 0, 0, 2]", v{0, 0, 0, 1}},
		{"[degrees(pi), radians(180), number(true)]", v{180, math.Pi, 1}}, {`lerp("black", "white", 0.5)`, v{0.5, 0.5, 0.5, 1}},
		{`[count("*"), count("*", not alive), count("*", position.z > 4)]`, v{2, 1, 1}},
		{`sum("*", position)`, v{7, 8, 10}}, {`[min("*", position.z), max("*", index), min("wall", 1)]`, v{3, 1, math.Inf(1)}},
		{`let z = 3; any("*", position.z > z) and not all("*", position.z > z)`, v{1}},
	} {
		p, w := loadProbe(t, yard, "a", c.source)
		w.To(2)
		p.expect(t, c.want)
	}
}

func TestAnObjectWithoutAFieldReadsZero(t *testing.T) {
	p, _ := loadProbe(t, yard, "*", "[index, authored.position.y, velocity.z]")
	p.expect(t, v{0, 2, 0}, v{1, 6, 8}, v{2, 0, 0})
}

func TestActions(t *testing.T) {
	p, w := loadProbe(t, yard, "", `[action("steer") + seat(1).gas, action("fire"), number(pressed("fire")) + 2*number(held("fire")) + 4*number(released("fire"))]`)
	w.Set(0, 0, "steer", -0.5)
	w.Set(0, 1, "gas", 3)
	w.Set(0, 0, "fire", 7)
	w.Set(2, 0, "fire", 0)
	w.Set(3, 0, "fire", 1)
	w.Set(3, 0, "fire", 0)
	for tick, want := range []v{{}, {2.5, 1, 3}, {2.5, 1, 2}, {2.5, 0, 4}, {2.5, 1, 7}, {2.5}} {
		w.To(int64(tick))
		p.expect(t, want)
	}
}

func TestRandomIsUniformAndUncorrelated(t *testing.T) {
	const objects, ticks = 300, 40
	p, w := loadProbe(t, sceneOfObjects(objects, func(int) geom.Vec3 { return geom.Vec3{} }), "*", "[random(), random(), random(2, 4)]")
	var mean, calls, neighbours, steps float64
	for tick := range ticks {
		before := slices.Clone(p.results)
		w.To(int64(tick + 1))
		for i, r := range p.results {
			if r[0] < 0 || r[0] >= 1 || r[2] < 2 || r[2] > 4 {
				t.Fatalf("%v is out of range", r)
			}
			x := r[0] - 0.5
			mean += x
			calls += x * (r[1] - 0.5)
			neighbours += x * (p.results[(i+1)%objects][0] - 0.5)
			steps += x * (before[i][0] - 0.5)
		}
	}
	// Each sum has mean 0, and a term's deviation is 1/√12 or 1/12.
	for i, sum := range []float64{mean / math.Sqrt(12), calls, neighbours, steps} {
		if sigmas := sum * 12 / math.Sqrt(objects*ticks); math.Abs(sigmas) > 4 {
			t.Errorf("sum %d is %.1f deviations from 0", i, sigmas)
		}
	}
}

const pile = `
members:
  - id: scene
    objects: &all
      - {oid: ball, mesh: sphere, position: [0, 0, 0.5], body: dynamic}
      - {oid: bob, mesh: sphere, position: [6, 0, 5], body: dynamic}
      - {oid: zone, position: [0, 0, 1], body: static, sensor: true}
      - {oid: floor, position: [0, 0, -0.5], scale: [4, 4, 1], body: static}
      - {oid: drifter, position: [50, 0, 0]}
  - id: physics
    bodies: *all
    joints: [{name: rail, joint: slider, a: bob, axis: [1, 0, 0], motor: speed, target: 2}]
  - {id: motion, motion: [{oid: drifter, velocity: [0, 3, 0]}]}
`

func TestTouchingFollowsContactsAndSensors(t *testing.T) {
	p, w := loadProbe(t, pile, "*", `[number(touching("floor")), number(touching("b*")), number(object("ball").touching("zone"))]`)
	w.To(200) // the ball sleeps by now
	p.expect(t, v{0, 0, 1}, v{1, 0, 1}, v{0, 1, 1}, v{0, 1, 1}, v{0, 0, 1})
	w.ExpectNoAllocations()
	w.Send(w.Tick(), "teleport", `{"object": "ball", "position": [0, 0, 50]}`)
	w.To(w.Tick() + 2)
	p.expect(t, v{}, v{}, v{}, v{}, v{})
}

func TestPenetrationIsTheDepthOfTheOverlap(t *testing.T) {
	p, w := loadProbe(t, pile, "", `[penetration, object("ball").penetration, 0.5 - object("ball").position.z]`)
	w.Send(0, "teleport", `{"object": "ball", "position": [0, 0, 0.3]}`)
	w.To(1)
	if r := p.results[0]; r[0] < 0.05 || r[0] != r[1] || math.Abs(r[0]-r[2]) > 1e-3 {
		t.Errorf("the depths are %v", r)
	}
}

func TestJointsAndSharedFieldNames(t *testing.T) {
	p, w := loadProbe(t, pile, "*", `[joint("rail").position - (object("bob").position.x - 6), joint("rail").speed, length(velocity)]`)
	w.To(60)
	for i, speed := range []float64{2, 0, 0, 0, 3} {
		if r := p.results[i]; math.Abs(r[0])+math.Abs(r[1]-2)+math.Abs(r[2]-speed) > 1e-3 {
			t.Errorf("object %d has %v, want 0, 2 and %v", i, r, speed)
		}
	}
}
