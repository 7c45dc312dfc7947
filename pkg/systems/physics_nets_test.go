package systems_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/runtime"
)

// These tests are of the iterative joint solver, which version 2 uses for nets and ragdolls.

// hangingNet adds beads of 1 kg, a pitch apart, whose top row hangs from the world. The top joints are named top0 and so on.
func (l *physicsScene) hangingNet(across, down int, pitch, size float64, kind string) *physicsScene {
	link := func(ends string, x, z float64) {
		l.joint("%s, joint: %s, anchor: [%v, 50, %v], axis: [0, 1, 0]", ends, kind, x*pitch, 50-z*pitch)
	}
	for i := range across * down {
		x, z := i/down, i%down
		bead := fmt.Sprintf("n%d_%d", x, z)
		l.dynamic(bead, "mesh: sphere, mass: 1, scale: %v, position: %v, layer: 2, mask: 1", size, xyz(float64(x)*pitch, 50, 50-float64(z)*pitch))
		if z == 0 {
			link(fmt.Sprintf("name: top%d, a: %s", x, bead), float64(x), -0.5)
		} else {
			link(fmt.Sprintf("a: %s, b: n%d_%d", bead, x, z-1), float64(x), float64(z)-0.5)
		}
		if x > 0 {
			link(fmt.Sprintf("a: %s, b: n%d_%d", bead, x-1, z), float64(x)-0.5, float64(z))
		}
	}
	return l
}

func expectIterative(t *testing.T, w *testscene.World, want bool) {
	t.Helper()
	if _, got := w.Schema().Index(physics.System, "joint_impulses"); got != want {
		t.Fatalf("whether any joint is solved iteratively is %v", got)
	}
}

func fastest(w *testscene.World) (speed float64) {
	for _, v := range testscene.Field[geom.Vec3](w, physics.System, "velocity") {
		speed = max(speed, v.Len())
	}
	return speed
}

func TestPhysicsAHangingNetComesToRestAndBearsItsWeight(t *testing.T) {
	for _, c := range []struct {
		across, down int
		pitch, size  float64
		kind         string
	}{
		{8, 100, 1, 0.8, "ball"}, {12, 12, 1, 0.8, "ball"}, {10, 40, 1, 0.05, "ball"}, {10, 30, 0.1, 0.05, "ball"},
		{10, 30, 1, 0.5, "distance"}, {8, 20, 1, 0.8, "ball, max: 1, damping: 0.1"},
	} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			w := edition2().withoutSleep().hangingNet(c.across, c.down, c.pitch, c.size, c.kind).load(t)
			expectIterative(t, w, true)
			for tick := range int64(60) {
				if speed := fastest(w.To(400 + tick)); speed > 0.1 {
					t.Fatalf("tick %d: a bead has the speed %v", 400+tick, speed)
				}
			}
			height := float64(c.down-1) * c.pitch
			near(t, "height", 50-w.Position(fmt.Sprint("n3_", c.down-1)).Z, height, 0.02*height)
			if c.kind == "ball" {
				weight := float64(c.down) * gravity
				near(t, "force at the top", readingOf(t, w, "top3").Force, weight, 0.02*weight)
			}
		})
	}
}

// randomRagdoll adds a tree of 0.3 m cubes of 1 to 2 kg, with joints of every kind that a ragdoll may have. Its bodies collide with the floor alone.
func (l *physicsScene) randomRagdoll(name string, seed uint64, at geom.Vec3, speed float64) (masses []float64) {
	random := runtime.NewRandom(seed)
	vector := func(size float64) geom.Vec3 {
		return xyz(random.Between(-size, size), random.Between(-size, size), random.Between(-size, size))
	}
	kinds := ragdollJoints()
	places := []geom.Vec3{at}
	for i := range 1 + len(kinds) {
		if i > 0 {
			parent := random.IntN(i)
			places = append(places, places[parent].AddScaled(vector(1).Unit(), 0.4))
			anchor, axis := places[parent].Add(places[i]).Scale(0.5), vector(1)
			l.joint("name: %s%d, a: %[1]s%d, b: %[1]s%[3]d, anchor: [%v, %v, %v], axis: [%v, %v, %v], joint: %s",
				name, i, parent, anchor.X, anchor.Y, anchor.Z, axis.X, axis.Y, axis.Z, kinds[i-1])
		}
		masses = append(masses, random.Between(1, 2))
		l.dynamic(fmt.Sprint(name, i), "mass: %v, scale: 0.3, position: %v, rotation_deg: %v, velocity: %v, angular_velocity: %v, layer: 2, mask: 1",
			masses[i], places[i], vector(90), vector(speed), vector(3*speed))
	}
	return masses
}

func ragdollJoints() []string {
	return []string{
		"ball", "ball, max: 0.4", "ball, stiffness: 3, damping: 0.1", "hinge, min: -0.3, max: 0.2", "fixed",
		"hinge, min: -1, max: 1, stiffness: 2, target: 0.3", "hinge, min: -1, max: 1, motor: speed, max_force: 0.1", "distance", "distance, max: 0.42, stiffness: 2",
	}
}

// A slider is always solved directly, and so is the rest of its group. One that carries next to
// nothing changes no motion, so the direct solver gives the expected values.
func TestPhysicsARagdollMovesAsTheDirectSolverHasIt(t *testing.T) {
	for seed := range uint64(12) {
		var worlds [2]*testscene.World
		for i := range worlds {
			l := edition2()
			l.head, l.params = l.head+"\nsubsteps: 32", "gravity: 0, sleep: false"
			l.randomRagdoll("r", seed, geom.Vec3{}, 0.15)
			if i == 1 {
				l.dynamic("speck", "mass: 1e-6, collider: none").joint("a: speck, b: r0, joint: slider")
			}
			worlds[i] = l.load(t).To(12) // before any limit is hit, which is softer
			expectIterative(t, worlds[i], i == 0)
		}
		for i, kind := range ragdollJoints() {
			name := fmt.Sprint("r", i+1)
			what := fmt.Sprintf("seed %d, %s: ", seed, kind)
			got, want := readingOf(t, worlds[0], name), readingOf(t, worlds[1], name)
			nearPoint(t, what+"place", worlds[0].Position(name), worlds[1].Position(name), 0.001)
			near(t, what+"position", got.Position, want.Position, 0.003)
			near(t, what+"speed", got.Speed, want.Speed, 0.03)
			near(t, what+"force", got.Force, want.Force, 0.05+0.05*math.Abs(want.Force))
		}
	}
}

func TestPhysicsARagdollKeepsItsMomentumAndGainsNoEnergy(t *testing.T) {
	for seed := range uint64(12) {
		l := edition2()
		l.params = "gravity: 0, sleep: false"
		masses := l.randomRagdoll("r", seed, xyz(1e4, 0, 0), 3)
		w := l.load(t)
		totals := func() (momentum geom.Vec3, energy float64) {
			for i, mass := range masses {
				v, spin := velocityOf(w, fmt.Sprint("r", i)), spinOf(w, fmt.Sprint("r", i))
				momentum = momentum.AddScaled(v, mass)
				energy += mass * (v.LenSq() + spin.LenSq()*0.3*0.3/6) / 2
			}
			return momentum, energy
		}
		momentum, energy := totals()
		for tick := range int64(300) {
			w.To(tick)
			if p, e := totals(); !(p.Sub(momentum).Len() < 0.01 && e <= energy) {
				t.Fatalf("seed %d, tick %d: the momentum %v and the energy %v have become %v and %v", seed, tick, momentum, energy, p, e)
			}
			if cone, knee := readingOf(t, w, "r2").Position, readingOf(t, w, "r4").Position; cone > 0.44 || math.Abs(knee+0.05) > 0.29 {
				t.Fatalf("seed %d, tick %d: the cone is at %v and the hinge at %v", seed, tick, cone, knee)
			}
		}
	}
}

func TestPhysicsARagdollWithManyLimbsOnOneBodyStaysCalm(t *testing.T) {
	for _, limbs := range []int{6, 12, 30} {
		random, l := runtime.NewRandom(uint64(limbs)), edition2()
		l.params = "gravity: 0, sleep: false"
		l.dynamic("trunk", "mass: 2, scale: 0.3, mask: 0")
		for i := range limbs {
			along := randomDirection(&random)
			l.dynamic(fmt.Sprint("l", i), "mass: 2, scale: 0.4, mask: 0, position: %v, velocity: %v", along.Scale(0.7), randomDirection(&random))
			l.joint("a: l%d, b: trunk, joint: ball, anchor: %s", i, list(along.Scale(0.5)))
		}
		w := l.load(t)
		expectIterative(t, w, true)
		near(t, "the greatest speed", fastest(w.To(120)), 0, 1.5)
	}
}

func TestPhysicsNetsAndRagdollsHaveTheSameBitsEveryWay(t *testing.T) {
	l := withFloor("").hangingNet(24, 24, 0.5, 0.4, "ball").add("oid: hook, body: kinematic, position: [0, 49, 38], velocity: [0, -1, 0]").
		joint("a: hook, b: n0_23, joint: distance, max: 1.3")
	l.head = "edition: 2"
	for seed := range uint64(40) {
		l.randomRagdoll(fmt.Sprintf("r%d_", seed), seed, xyz(3*float64(seed), 0, 1.5), 1)
	}
	s := l.build(t)
	straight := s.Load(t, 1)
	straight.Send(10, "disable", `{"object": "n5_5"}`)
	straight.Send(12, "disable", `{"object": "r3_1"}`)
	straight.Send(30, "enable", `{"object": "n5_5"}`)
	straight.Send(35, "teleport", `{"object": "r7_0", "position": [21, 0, 3]}`)
	straight.Send(200, "physics.impulse", `{"object": "r9_0", "impulse": [0, 0, 30]}`)
	const ticks = 220
	captures := straight.Captures(ticks)
	straight.ExpectNoAllocations()
	for _, options := range []runtime.Options{{Workers: 3}, {Workers: 1, Plain: true}, {Backwards: true}} {
		w, err := runtime.Load(t.Context(), s.Bundle, s.Registry, options)
		for tick := int64(0); tick < 60 && err == nil; tick++ {
			if err = w.Step(straight.Inputs[tick]); err == nil && w.Hashes() != captures[tick+1].Hashes {
				err = fmt.Errorf("tick %d differs", tick+1)
			}
		}
		if err != nil {
			t.Fatalf("%+v: %v", options, err)
		}
	}
	for i := range 70 {
		tick := int64(i * 58 % (ticks - 3))
		if err := straight.Restore(captures[tick]); err != nil {
			t.Fatal(err)
		}
		straight.To(tick + 3).ExpectState(captures[tick+3])
	}
}

func TestPhysicsOnlyNetsAndRagdollsAreSolvedIteratively(t *testing.T) {
	ragdoll := func(more string) *physicsScene {
		l := edition2().dynamic("extra", "mass: 1")
		l.randomRagdoll("r", 1, geom.Vec3{}, 0)
		return l.joint("a: r0, %s", more)
	}
	net := func(across int) *physicsScene { return edition2().hangingNet(across, 30, 1, 0.5, "ball") }
	heavy := ragdoll("b: extra, joint: ball").dynamic("x", "mass: 100").dynamic("y", "mass: 100").joint("a: x, b: extra, joint: ball").joint("a: y, b: r0, joint: ball")
	for name, c := range map[string]struct {
		scene *physicsScene
		want  bool
	}{
		"a ragdoll":            {ragdoll("b: extra, joint: ball"), true},
		"one that hangs":       {ragdoll("joint: ball"), false},
		"one with a motor":     {ragdoll("b: extra, joint: hinge, min: -1, max: 1, motor: position"), false},
		"one with a wheel":     {ragdoll("b: extra, joint: hinge"), false},
		"one with a loop":      {ragdoll("b: r5, joint: distance"), false},
		"one with heavy ends":  {heavy, false},
		"a net":                {net(8), true},
		"a welded wall":        {edition2().hangingNet(8, 30, 1, 0.5, "fixed"), false},
		"a ladder":             {net(2), false},
		"a net with an anchor": {net(8).dynamic("x", "mass: 500").joint("a: x, b: n0_0, joint: ball"), false},
	} {
		t.Run(name, func(t *testing.T) { expectIterative(t, c.scene.load(t), c.want) })
	}
}
