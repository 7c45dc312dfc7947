package systems_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/lsd/lsd/internal/physics/joint"
	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/systems"
)

func readingsOf(w *testscene.World) []joint.Reading {
	return testscene.Field[joint.Reading](w, physics.System, joint.Field)
}

// jointReading is all that is measured of a joint in version 2.
type jointReading struct {
	joint.Reading
	joint.ExtraReading
	enabled bool
}

// readingOf returns a joint's reading by its name.
func readingOf(t *testing.T, w *testscene.World, name string) jointReading {
	t.Helper()
	names, err := joint.Names(w.Bundle())
	i := slices.Index(names, name)
	if i < 0 {
		t.Fatalf("there is no joint %q (%v)", name, err)
	}
	return jointReading{
		readingsOf(w)[i], testscene.Field[joint.ExtraReading](w, physics.System, joint.ExtraField)[i],
		testscene.Field[bool](w, physics.System, joint.EnabledField)[i],
	}
}

func edition2() *physicsScene { return &physicsScene{head: "edition: 2"} }

func TestPhysicsThePeriodOfAPendulum(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		const swing, length = 0.2, 2.0
		for kind, own := range map[string]float64{"hinge": 0.1, "ball": 0.1, "distance": 0} {
			w := new(physicsScene).dynamic("bob", "mesh: sphere, position: %v", xyz(math.Sin(swing), 0, -math.Cos(swing)).Scale(length)).
				joint("a: bob, joint: %s, anchor: [0, 0, 0], axis: [0, 1, 0]", kind).load(t)
			var crossings []float64
			for last := 1.0; len(crossings) < 6 && w.Tick() < 1200; {
				now := w.To(w.Tick() + 1).Position("bob").X
				if last > 0 && now <= 0 {
					crossings = append(crossings, (float64(w.Tick())-now/(now-last))/60)
				}
				last = now
			}
			want := 2 * math.Pi * math.Sqrt((length*length+own)/(gravity*length)) * (1 + swing*swing/16)
			near(t, kind+": period", (crossings[len(crossings)-1]-crossings[0])/5, want, 0.002*want)
		}
	})
}

func TestPhysicsJointLocksLimitsAndSprings(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		w := new(physicsScene).add("oid: post, body: static, scale: [20, 1, 1]").
			dynamic("a", "position: [0, 0, 0], mass: 2").joint("a: a, b: post, joint: fixed, anchor: [0, 3, 0]").
			dynamic("b", "position: [2, 0, 0], mass: 2").joint("a: b, b: post, joint: slider, min: -0.25").
			dynamic("c", "position: [4, 0, 0], mass: 2").joint("a: c, b: post, joint: slider, stiffness: 100, damping: 20").
			dynamic("d", "position: [6, 0, 0], mass: 2").joint("a: d, b: post, joint: hinge, anchor: [6, -1, 0], axis: [1, 0, 0], min: -0.3").
			dynamic("e", "position: [18, 0, 0], mass: 2").joint("a: e, joint: distance, anchor: [18, 0, 1], max: 3").load(t).To(240)
		for i, want := range []joint.Reading{
			{Force: 2 * gravity}, {Position: -0.25, Force: 2 * gravity}, {Position: -0.02 * gravity, Force: 2 * gravity},
			{Position: -0.3, Force: 2 * gravity * math.Cos(0.3)}, {Position: 3, Force: -2 * gravity},
		} {
			near(t, fmt.Sprint("position ", i), readingsOf(w)[i].Position, want.Position, 0.003)
			near(t, fmt.Sprint("force ", i), readingsOf(w)[i].Force, want.Force, 0.2)
		}
	})
}

func TestPhysicsAMotorWakesItsBodyAndKeepsItAwake(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		w := new(physicsScene).dynamic("wheel", "").joint("a: wheel, joint: hinge, motor: speed, action: turn").load(t)
		w.Set(120, 0, "turn", 0.01)
		near(t, "angle", readingsOf(w.To(420))[0].Position, 0.05, 1e-4)
	})
}

func TestPhysicsAJointFollowsAKinematicBodyUntilItIsDisabled(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		w := new(physicsScene).add("oid: crane, body: kinematic, position: [0, 0, 3]").dynamic("load", "").joint("a: load, b: crane, joint: fixed").
			member("id: motion, window: {start: 2s, end: 4s}, motion: [{oid: crane, velocity: [1, 0, 0]}]").load(t)
		nearPoint(t, "the load on its way", w.To(180).Position("load"), xyz(1, 0, 0), 0.001)
		w.Send(360, "disable", `{"object": "crane"}`)
		nearPoint(t, "the load let go", w.To(420).Position("load"), xyz(2, 0, -gravity/2), 0.03)
	})
}

func TestPhysicsAChainWithAHeavyEndDoesNotStretch(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		l := new(physicsScene).withoutSleep()
		for i := range 20 {
			l.dynamic(fmt.Sprint("l", i), "position: [%v, 0, 0], scale: [0.2, 0.05, 0.05], mass: 1", 0.2*float64(i)+0.1)
			l.joint("a: l%d, b: %q, joint: ball, anchor: [%v, 0, 0]", i, map[bool]string{true: fmt.Sprint("l", i-1)}[i > 0], 0.2*float64(i))
		}
		w := l.dynamic("weight", "mesh: sphere, position: [4.2, 0, 0], scale: 0.4, mass: 100").joint("a: weight, b: l19, joint: ball").load(t)
		longest := 0.0
		for tick := range int64(300) {
			longest = max(longest, w.To(tick+1).Position("weight").Len())
		}
		tolerance := 0.0001
		if strings.HasSuffix(t.Name(), "edition=1") {
			tolerance = 0.005
		}
		near(t, "length", longest, 4.2, tolerance)
	})
}

func TestPhysicsTheArmHoldsEachPoseUnderLoad(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		w := testscene.Open(t, systems.Builtin(), "../../examples/arm", "physics.sleep=false").Load(t, 1)
		names, err := joint.Names(w.Bundle())
		if err != nil {
			t.Fatal(err)
		}
		for _, tick := range []int64{29, 179, 359, 509, 900} {
			w.To(tick)
			for _, action := range w.Actions() {
				for i, name := range names {
					if name == action.Name {
						near(t, name, readingsOf(w)[i].Position, action.Value, 1e-4)
					}
				}
			}
		}
	})
}
