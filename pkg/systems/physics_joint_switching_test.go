package systems_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/systems"
)

func TestPhysicsAJointBreaksAtItsForce(t *testing.T) {
	for _, kind := range []string{"fixed", "ball", "hinge, axis: [1, 0, 0]", "slider, axis: [1, 0, 0]", "slider, min: 0", "distance", "distance, max: 1"} {
		for share, want := range map[float64]string{0.98: "[joint_break cube -]", 1.02: "[]"} {
			w := jointedCube("position: [0, 0, -1]", "%s, break_force: %v", kind, share*2*gravity).load(t)
			events, _ := eventsUntil(w, 60)
			if fmt.Sprint(events) != want || readingOf(t, w, "j").enabled != (events == nil) || (w.Position("cube").Z < -5) == (events == nil) {
				t.Errorf("%s at %v of the weight: the events are %v, and the cube is at %v", kind, share, events, w.Position("cube"))
			}
		}
	}

	// A blow loses only what the weakest joint can bear in a tick, and the others hold.
	l := jointedCube("", "fixed, break_force: 900").dynamic("plate", "mass: 1, position: [0, 2, 0]").joint("name: weak, a: plate, b: cube, joint: fixed, break_force: 600")
	l.params = "gravity: 0"
	w := l.load(t)
	w.Send(5, "physics.impulse", `{"object": "plate", "impulse": [0, 50, 0]}`)
	nearPoint(t, "the plate's velocity", velocityOf(w.To(10), "plate"), xyz(0, 50-600.0/60, 0), 1e-3)
	if !readingOf(t, w, "j").enabled || readingOf(t, w, "weak").enabled {
		t.Error("the wrong joint broke")
	}
}

func TestPhysicsRefusesABreakForceOfZero(t *testing.T) {
	l := jointedCube("", "fixed, break_force: 0")
	testscene.ExpectMention(t, testscene.Refusal(t, systems.Builtin(), l.manifest()), "scene.yaml:", "break_force: expected more than 0")
}

func TestPhysicsANetTearsAtItsForce(t *testing.T) {
	for share, want := range map[float64]string{0.96: "[joint_break weight n3_7]", 1.04: "[]"} {
		// The weight comes on slowly, as its spring is damped ten times over.
		w := edition2().withoutSleep().hangingNet(8, 8, 1, 0.8, "ball").dynamic("weight", "mass: 1, scale: 0.5, position: [3, 50, 42]").
			joint("a: weight, b: n3_7, joint: distance, stiffness: 0.1, damping: 5, break_force: %v", share*gravity).load(t)
		expectIterative(t, w, true)
		events, _ := eventsUntil(w, 120)
		if fmt.Sprint(events) != want || (velocityOf(w, "weight").Z < -5) == (events == nil) {
			t.Errorf("at %v of the weight the events are %v, and its velocity is %v", share, events, velocityOf(w, "weight"))
		}
	}
}

func TestPhysicsEveryNewColumnRestores(t *testing.T) {
	l := edition2()
	for i, joint := range []string{
		"hinge, armature: 0.3, friction: 2, position: 1", "ball, friction: 3, twist_max: 0.1, armature: 0.1", "hinge, mimic: j0, multiplier: 2, offset: -2",
		"ball, motor: position, max_force: 30, target: 1", "slider, friction: 9, break_force: 18", "ball, motor: position, stiffness: 50, max_force: 9, max: 0.3",
	} {
		l.dynamic(fmt.Sprint("l", i), "mass: 2, scale: 0.3, position: [%v, 0, 0]", 0.5*float64(i+1))
		l.joint("name: j%d, a: l%[1]d, b: %q, anchor: [%v, 0, 0], axis: [0.2, 1, 0.1], joint: %s", i, map[bool]string{true: fmt.Sprint("l", i-1)}[i > 0], 0.5*float64(i)+0.25, joint)
	}
	s := l.build(t)
	w := s.Load(t, 1)
	w.Send(20, "physics.joint", `{"name": "j0", "position": 0.8, "speed": 2}`)
	w.Send(40, "physics.joint", `{"name": "j1", "enabled": false}`)
	w.Send(45, "physics.joint", `{"name": "j1", "enabled": true}`)
	captures := w.Captures(80)
	for i := range 75 {
		tick := int64(i * 31 % 75)
		if err := w.Restore(captures[tick]); err != nil {
			t.Fatal(err)
		}
		w.To(tick + 5).ExpectState(captures[tick+5])
	}
	fresh := s.Load(t, 1)
	fresh.Inputs = w.Inputs
	s.ExpectRestorable(t, fresh, 50, 2)
}

func TestPhysicsACommandSetsAJoint(t *testing.T) {
	arm := func(ends string) *testscene.World {
		l := edition2().dynamic("upper", "scale: 0.3, position: [1, 0, 0]").dynamic("lower", "scale: 0.3, position: [2, 0, 0]").
			dynamic("tip", "scale: 0.3, position: [3, 0, 0]").joint("name: shoulder, a: upper, joint: hinge, anchor: [0, 0, 0]").
			joint("name: elbow, %s, joint: hinge, anchor: [1, 0, 0], min: -9, max: 9", ends).
			joint("name: wrist, a: tip, b: lower, joint: slider, axis: [1, 0, 0]")
		return l.load(t).To(60) // by when it sleeps
	}
	for ends, sign := range map[string]float64{"a: lower, b: upper": 1, "a: upper, b: lower": -1} {
		w := arm(ends)
		w.Send(60, "physics.joint", `{"name": "wrist", "position": 0.5}`)
		w.Send(60, "physics.joint", fmt.Sprintf(`{"name": "elbow", "position": %v}`, sign*2.5*math.Pi))
		nearPoint(t, "the tip", w.To(62).Position("tip"), xyz(1, 2.5, 0), 1e-5)
		near(t, "the elbow", readingOf(t, w, "elbow").Position, sign*2.5*math.Pi, 1e-5)
		near(t, "the wrist", readingOf(t, w, "wrist").Position, 0.5, 1e-5)

		w.Send(62, "physics.joint", `{"name": "shoulder", "speed": 0.1}`)
		nearPoint(t, "the tip's velocity", velocityOf(w.To(63), "tip"), xyz(-0.25, 0.1, 0), 1e-3)
		near(t, "the elbow's speed", readingOf(t, w, "elbow").Speed, 0, 1e-3)

		w.Send(63, "physics.joint", `{"name": "wrist", "enabled": false}`)
		near(t, "the fall of the tip", velocityOf(w.To(123), "tip").Z, -gravity, 1e-3)
	}

	w := jointedCube("", "fixed, enabled: false").load(t)
	w.Send(10, "physics.joint", `{"name": "j", "enabled": true}`)
	near(t, "the fall while it is disabled", velocityOf(w.To(10), "cube").Z, -gravity/6, 1e-3)
	nearPoint(t, "the cube once it is enabled", w.To(60).Position("cube"), geom.Vec3{}, 1e-5)
}

func TestPhysicsTheJointCommandRefusesWhatItCannotDo(t *testing.T) {
	l := jointedCube("", "hinge, min: -1, max: 1").dynamic("a", "position: [3, 0, 0]").dynamic("b", "position: [6, 0, 0]").
		joint("name: free, a: a, joint: ball").joint("name: tied, a: a, joint: hinge").joint("name: copy, a: b, joint: hinge, mimic: j, multiplier: 10").
		dynamic("c", "position: [9, 0, 0]").joint("name: rail, a: c, joint: slider")
	w := l.load(t)
	for payload, want := range map[string]string{
		`{"name": "fre", "enabled": true}`: "no joint", `{"name": "j"}`: "nothing to set", `{"name": "j", "position": 2}`: "beyond the limits",
		`{"name": "free", "speed": 2}`: "no one position", `{"name": "tied", "position": 2}`: "closed loop", `{"name": "copy", "position": 0}`: `mimics "j"`,
		`{"name": "j", "speed": -2000}`: `"j" to turn by less than half a turn`, `{"name": "j", "speed": 100}`: `"copy" to turn by less than half a turn`,
		`{"name": "rail", "speed": 1e300}`: "expected a speed within", `{"name": "rail", "position": -1e300}`: "expected a position within",
	} {
		err := w.Step(state.Input{Commands: []state.Command{{Name: "physics.joint", Payload: []byte(payload)}}})
		if err != nil || len(w.Refusals()) != 1 {
			t.Fatalf("%s was not refused (%v)", payload, err)
		}
		testscene.ExpectMention(t, w.Refusals()[0].Err, want)
	}
}

func TestPhysicsADisabledJointChangesNothing(t *testing.T) {
	for name, build := range map[string]func() *physicsScene{
		"a heavy load": func() *physicsScene {
			return withFloor("").v2().dynamic("light", "position: [0, 0, 0.5], mass: 1").dynamic("it", "position: [0, 0, 1.5], mass: 1000")
		},
		"a bouncing bar": func() *physicsScene {
			return withFloor("").v2().dynamic("it", "scale: [1, 0.2, 0.1], position: [0, 0, 2], angular_velocity: [1, 2, 3], restitution: 0.8")
		},
	} {
		free, tied := build().load(t).To(200), build().joint("a: it, joint: fixed, enabled: false").load(t).To(200)
		nearPoint(t, name, tied.Position("it"), free.Position("it"), 0)
	}
}

func TestPhysicsAPieceThatHasBrokenOffIsAFreeBody(t *testing.T) {
	// The rotor keeps the rest of the group awake. The load breaks off, and lands on a far lighter box.
	l := withFloor("").v2().dynamic("light", "position: [0, 0, 0.5], mass: 1").dynamic("load", "position: [0, 0, 1.55], mass: 1000").
		dynamic("rotor", "position: [5, 0, 2]").joint("a: rotor, joint: hinge, motor: speed, target: 1").
		joint("a: load, b: rotor, joint: distance, max: 5, break_force: 1")
	w := l.load(t).To(200)
	near(t, "the load's height", w.Position("load").Z, 1.5, 0.015)
	nearPoint(t, "the velocity of the load, which sleeps", velocityOf(w, "load"), geom.Vec3{}, 0)
	near(t, "the rotor's speed", spinOf(w, "rotor").Z, 1, 1e-4)

	// A piece that rolls on does not keep awake what it came from.
	l = withFloor("").v2().dynamic("post", "position: [0, 0, 0.5]").dynamic("cap", "position: [0, 0, 1.5]").joint("a: cap, b: post, joint: fixed").
		dynamic("ball", "mesh: sphere, position: [2, 0, 0.5], velocity: [3, 0, 0]").joint("a: ball, b: post, joint: fixed, break_force: 1")
	w = l.load(t).To(200)
	if velocityOf(w, "ball").X < 1 || w.Frame().Column("physics", "resting_contacts").Len() != 1 {
		t.Errorf("the ball goes at %v, and the post is awake or at %v", velocityOf(w, "ball"), w.Position("post"))
	}
}
