package joint_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
)

// chain returns a chain that starts at the origin, with links one step apart. Each has a mass of 1
// kg, except the last.
func chain(links int, step geom.Vec3, last float64, kind string) *rig {
	r, size := new(rig), step.Max(step.Neg()).Max(xyz(0.03, 0.03, 0.03))
	for i := range links {
		mass, b := 1.0, ""
		if i == links-1 {
			mass, size = last, xyz(0.2, 0.2, 0.2)
		}
		if i > 0 {
			b = fmt.Sprint(", b: l", i-1)
		}
		r.body(fmt.Sprint("l", i), step.Scale(float64(i)+0.5), size, "mass: %v", mass)
		if kind == "distance" && i > 0 {
			r.joint("a: l%d%s, joint: distance", i, b)
		} else {
			r.joint("a: l%d%s, anchor: %s, axis: [0, 1, 0], joint: %s", i, b, list(step.Scale(float64(i))), kind)
		}
	}
	return r
}

// chainLength returns the length of a chain, from the origin through the links' centres.
func chainLength(w *testscene.World) (length float64) {
	var last geom.Vec3
	for _, p := range w.Frame().Positions() {
		length, last = length+p.Sub(last).Len(), p
	}
	return length
}

func TestAChainWithAHeavyEndDoesNotStretch(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		for _, kind := range []string{"ball", "hinge", "distance"} {
			for _, mass := range []float64{100, 1000} {
				r := chain(20, xyz(0.1, 0, 0), mass, kind)
				r.bodies[19] += ", velocity: [0, 0.5, 0], spin: [3, 2, 1]"
				w := r.load(t)
				longest, highest, back := 0.0, -1.0, -2.0
				for tick := range int64(600) {
					z := w.To(tick + 1).Position("l19").Z
					longest, highest = max(longest, chainLength(w)), max(highest, z)
					if tick > 150 {
						back = max(back, z)
					}
				}
				// The whip is chaotic: a milligram more on the end moves the longest length by a millimetre.
				near(t, fmt.Sprint(kind, " ", mass, ": length"), longest, 1.95, 0.01)
				near(t, "highest", highest, 0, 0.05)
				near(t, "height that it swings back to", back, 0, 0.2)
			}
		}
		w := chain(20, xyz(0, 0, -0.1), 100, "ball").load(t).To(120)
		near(t, "length at rest", chainLength(w), 1.95, 1e-8)
		near(t, "force at the top", readings(w)[0].Force, 119*gravity, 1e-4)
	})
}

func TestAnArmHoldsItsPoseUnderLoad(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		r := new(rig)
		masses, axes := []float64{7, 12, 4, 2, 2, 0.3}, []string{"0, 0, 1", "0, 1, 0", "0, 1, 0", "1, 0, 0", "0, 1, 0", "1, 0, 0"}
		targets := []float64{1, -0.6, 0.9, 1.2, -0.7, 2}
		for i, mass := range masses {
			b := ""
			if i > 0 {
				b = fmt.Sprint(", b: l", i-1)
			}
			r.body(fmt.Sprint("l", i), xyz(0.25*float64(i)+0.125, 0, 0), xyz(0.25, 0.08, 0.08), "mass: %v", mass)
			r.joint("a: l%d%s, joint: hinge, anchor: [%v, 0, 0], axis: [%s], motor: position, target: %v, max_force: 3000", i, b, 0.25*float64(i), axes[i], targets[i])
		}
		r.body("load", xyz(1.6, 0.1, 0), xyz(0.2, 0.2, 0.2), "mass: 100").joint("a: load, b: l5, joint: fixed")
		w := r.load(t).To(240)
		for i, target := range targets {
			near(t, "angle", readings(w)[i].Position, target, 1e-6)
		}
		torque, shoulder := 0.0, w.Rotation("l0").Rotate(xyz(1, 0, 0))
		for i, mass := range append(masses[1:], 100) {
			torque -= mass * gravity * (w.Frame().Positions()[i+1].Dot(shoulder) - 0.25)
		}
		near(t, "torque at the shoulder", readings(w)[1].Force, torque, 0.01)
	})
}

// A planar four-bar linkage has three redundant constraint rows.
func TestALoopWithRedundantRowsTurns(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		w := new(rig).
			body("crank", xyz(0, 0, 0.25), xyz(0.05, 0.05, 0.5), "mass: 1").
			body("rocker", xyz(2, 0, 0.75), xyz(0.05, 0.05, 1.5), "mass: 1").
			body("tie", xyz(1, 0, 1), xyz(2, 0.05, 0.05), "mass: 30").
			joint("a: crank, joint: hinge, axis: [0, 1, 0], anchor: [0, 0, 0], motor: speed, target: 4").
			joint("a: rocker, joint: hinge, axis: [0, 1, 0], anchor: [2, 0, 0]").
			joint("a: tie, b: crank, joint: hinge, axis: [0, 1, 0], anchor: [0, 0, 0.5]").
			joint("a: tie, b: rocker, joint: hinge, axis: [0, 1, 0], anchor: [2, 0, 1.5]").load(t)
		worst := 0.0
		for tick := range int64(600) {
			end := func(oid string, half float64) geom.Vec3 {
				return w.To(tick).Position(oid).Add(w.Rotation(oid).Rotate(xyz(0, 0, half)))
			}
			worst = max(worst, math.Abs(end("crank", 0.25).Sub(end("rocker", 0.75)).Len()-math.Sqrt(5)))
		}
		near(t, "gap", worst, 0, 2e-3)
		near(t, "angle", readings(w.To(600))[2].Position, 40, 0.02)
	})
}

func TestJointsThatContradictEachOtherStayStable(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		w := cube(geom.Vec3{}, "").
			joint("a: cube, joint: distance, anchor: [-1, 0, 0], max: 0.9").
			joint("a: cube, joint: distance, anchor: [1, 0, 0], max: 0.9").load(t)
		for tick := range int64(300) {
			if p := w.To(tick).Position("cube"); p.Len() > 0.01 {
				t.Fatalf("tick %d: it is at %v", tick, p)
			}
		}
		w = cube(xyz(1, 0, 0), "locked: true").joint("a: cube, joint: hinge, axis: [0, 1, 0], anchor: [0, 0, 0], motor: speed, target: 1").load(t)
		near(t, "sag of a body that cannot turn", w.To(60).Position("cube").Z, 0, 1e-6)
	})
}

func TestAHubIsSolvedInBlocks(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		r := new(rig).body("hub", geom.Vec3{}, xyz(1, 1, 1), "mass: 50").joint("a: hub, joint: ball, anchor: [0, 0, 1]")
		for i := range 60 {
			sin, cos := math.Sincos(float64(i) * math.Pi / 30)
			r.body(fmt.Sprint("spoke", i), xyz(cos, sin, -1), xyz(0.1, 0.1, 0.1), "mass: 1").joint("a: spoke%d, b: hub, joint: ball, anchor: [%v, %v, 0]", i, cos, sin)
		}
		w := r.load(t).To(120)
		near(t, "force", readings(w)[0].Force, 110*gravity, 1)
		near(t, "height", w.Position("spoke7").Z, -1, 1e-4)
	})
}

// randomTree returns a free-floating tree of joints of every kind, with motors, springs and limits.
func randomTree(seed uint64) *rig {
	random, r := runtime.NewRandom(seed), new(rig)
	vector := func(size float64) geom.Vec3 {
		return xyz(random.Between(-size, size), random.Between(-size, size), random.Between(-size, size))
	}
	kinds := []string{
		"fixed", "ball, max: 0.5", "ball, stiffness: 30, damping: 1", "hinge, min: -0.3, max: 0.2", "distance", "distance, max: 2",
		"slider, min: -0.2, max: 0.1, stiffness: 10", "hinge, motor: speed, max_force: 2, min: -1, max: 1", "hinge, motor: position, max_force: 5",
	}
	for i := range 12 {
		r.body(fmt.Sprint("l", i), vector(0.5), xyz(0.4, 0.4, 0.4), "mass: %d, weight: 0, velocity: %s, spin: %s", i+1, list(vector(2)), list(vector(4)))
		if i > 0 {
			r.joint("a: l%d, b: l%d, anchor: %s, axis: %s, joint: %s", i, random.IntN(i), list(vector(0.5)), list(vector(1)), kinds[random.IntN(len(kinds))])
		}
	}
	return r
}

func TestJointsKeepMomentumAndAddNoEnergy(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		for seed := range uint64(20) {
			w := randomTree(seed).load(t)
			totals := func() (linear, angular geom.Vec3, energy float64) {
				spins := testscene.Field[geom.Vec3](w, "rig", "spin")
				for i, v := range testscene.Field[geom.Vec3](w, "rig", "velocity") {
					mass := float64(i + 1)
					inertia := mass * 0.4 * 0.4 / 6
					linear = linear.AddScaled(v, mass)
					angular = angular.AddScaled(w.Frame().Positions()[i].Cross(v), mass).AddScaled(spins[i], inertia)
					energy += (mass*v.LenSq() + inertia*spins[i].LenSq()) / 2
				}
				return linear, angular, energy
			}
			linear, angular, energy := totals()
			for tick := range int64(240) {
				w.To(tick)
				if p, l, e := totals(); p.Sub(linear).Len() > 1e-9 || l.Sub(angular).Len() > 0.02*angular.Len() || e > energy {
					t.Fatalf("seed %d, tick %d: momenta %v and %v and energy %v have become %v, %v and %v", seed, tick, linear, angular, energy, p, l, e)
				}
			}
		}
	})
}

func TestAllStateIsDeclared(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		for seed := range uint64(3) {
			s := randomTree(seed).build(t)
			w := s.Load(t, 1)
			w.Send(10, "disable", `{"object": "l3"}`)
			w.Send(20, "enable", `{"object": "l3"}`)
			s.ExpectRestorable(t, w, 40, 3)
			w.ExpectNoAllocations()
		}
	})
}

func TestAChainThatIsPulledPastItsLengthStaysStable(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		for _, kind := range []string{"ball", "hinge", "distance"} {
			w := chain(10, xyz(0.2, 0, 0), 1, kind).body("winch", xyz(2, 0, 0), xyz(1, 1, 1), "velocity: [0.2, 0.01, 0]").joint("a: l9, b: winch, joint: ball, anchor: [2, 0, 0]").load(t)
			fastest := 0.0
			for tick := range int64(300) {
				for _, v := range testscene.Field[geom.Vec3](w.To(tick), "rig", "velocity") {
					fastest = max(fastest, v.Len())
				}
			}
			near(t, kind+": the greatest speed", fastest, 0, 2)
		}
	})
}

func TestABridgeCarriesAHeavyLoad(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		r := chain(10, xyz(0.2, 0, -0.1), 100, "ball")
		for i := range 10 {
			b, x, z := fmt.Sprint("m", i-1), 2+0.2*float64(i), 0.1*float64(i)-1
			if i == 0 {
				b = "l9"
			}
			r.body(fmt.Sprint("m", i), xyz(x+0.1, 0, z+0.05), xyz(0.2, 0.03, 0.1), "mass: 1").joint("a: m%d, b: %s, joint: ball, anchor: [%v, 0, %v]", i, b, x, z)
		}
		w := r.joint("a: m9, joint: ball, anchor: [4, 0, 0]").load(t).To(300)
		near(t, "height", w.Position("l9").Z, -0.95, 0.03)
	})
}

func BenchmarkChain(b *testing.B) {
	for _, links := range []int{100, 1000} {
		b.Run(fmt.Sprint(links), func(b *testing.B) {
			w := chain(links, xyz(0, 0, -0.1), 100, "hinge").load(b)
			for b.Loop() {
				w.To(w.Tick() + 1)
			}
		})
	}
}

func TestMotorsThatAllSaturateKeepTheirBounds(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		r, random := chain(12, xyz(0.2, 0, 0), 30, "hinge"), runtime.NewRandom(3)
		for i := range r.joints {
			r.joints[i] += fmt.Sprint(", motor: speed, max_force: 150, action: go, seat: ", i)
		}
		w := r.load(t)
		for tick := range int64(300) {
			for i, got := range readings(w.To(tick)) {
				w.Set(tick, i, "go", random.Between(-9, 9))
				if math.Abs(got.Force) > 150+1e-6 || math.Abs(got.Speed) > 100 {
					t.Fatalf("tick %d, joint %d: %+v", tick, i, got)
				}
			}
		}
	})
}

// inEdition2 loads a rig with the joints of version 2.
func (r *rig) inEdition2(tb testing.TB) testscene.Scene {
	tb.Helper()
	return testscene.Build(tb, registry(&r.set), r.manifest()+"edition: 2\n")
}

func TestALightHubHoldsAllItsSpokes(t *testing.T) {
	for _, spokes := range []int{9, 18, 200} {
		r := new(rig).body("hub", geom.Vec3{}, xyz(1, 1, 1), "mass: 0.1").joint("a: hub, joint: slider, motor: force, target: %d", 30*spokes)
		for i := range spokes {
			sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(spokes))
			r.body(fmt.Sprint("spoke", i), xyz(cos, sin, -1), xyz(0.1, 0.1, 0.1), "mass: 1").joint("a: spoke%d, b: hub, joint: ball, anchor: [%v, %v, 0]", i, cos, sin)
		}
		w := r.inEdition2(t).Load(t, 1)
		for tick := range int64(20) {
			near(t, "a spoke below the hub", w.To(tick).Position("hub").Z-w.Position("spoke7").Z, 1, 1e-8)
		}
		near(t, "the hub's speed", readings(w)[0].Speed, (30*float64(spokes)/(float64(spokes)+0.1)-gravity)*19/60, 1e-6)
	}
}

func TestALongChainKeepsItsLimitsAndItsMotorsBounds(t *testing.T) {
	r, random := chain(150, xyz(0.2, 0, 0), 1, "hinge"), runtime.NewRandom(1)
	for i := range r.joints {
		r.joints[i] += fmt.Sprint(", min: -0.3, max: 0.3, motor: speed, max_force: 20, target: ", 2*random.IntN(2)-1)
	}
	s := r.inEdition2(t)
	w := s.Load(t, 1)
	s.ExpectRestorable(t, w, 6, 2)
	for tick := range int64(180) {
		for i, got := range readings(w.To(6 + tick)) {
			if !(math.Abs(got.Position) < 0.31 && math.Abs(got.Speed) < 30) {
				t.Fatalf("tick %d, joint %d: %+v", tick, i, got)
			}
		}
	}

	// In a stack of lifts of 1 kg each, the motor at the top is too weak, and all others hold.
	r = new(rig)
	for i := range 100 {
		b, force := fmt.Sprint(", b: l", i-1), 2000
		if i == 0 {
			b, force = "", 600
		}
		r.body(fmt.Sprint("l", i), xyz(0, 0, -float64(i)), xyz(1, 1, 1), "mass: 1").joint("a: l%d%s, joint: slider, motor: position, max_force: %d", i, b, force)
	}
	w = r.inEdition2(t).Load(t, 1).To(120)
	near(t, "the weak motor's force", readings(w)[0].Force, 600, 6)
	near(t, "its speed", readings(w)[0].Speed, 2*(6-gravity), 0.4)
	near(t, "the position of one that holds", readings(w)[1].Position, 0, 1e-4)
}
