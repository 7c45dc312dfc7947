package systems_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/state"
)

func TestPhysicsSetPlaysAsIfAuthored(t *testing.T) {
	build := func(columns [4]string) *physicsScene {
		return withFloor(columns[0]).v2().
			dynamic("crate", "scale: [1, 2, 0.5], position: [0, 0, 1], velocity: [3, 0, 0], angular_velocity: [0, 1, 2], %s", columns[1]).
			dynamic("door", "mass: 5, position: [9, 0, 3]").joint("name: hinge, a: door, joint: hinge, anchor: [8, 0, 3], axis: [0, 1, 0], motor: position, target: -1, %s", columns[2]).
			dynamic("lamp", "mass: 5, position: [19, 0, 3]").joint("name: ball, a: lamp, joint: ball, anchor: [18, 0, 3], %s", columns[3])
	}
	authored := build([4]string{"friction: 0.1", "mass: 4, restitution: 0.5, linear_damping: 0.3, angular_damping: 2", "stiffness: 90, damping: 9, max_force: 70", "friction: 20"}).load(t)
	w := build([4]string{"", "mass: 16", "", ""}).load(t)
	for _, payload := range []string{
		`{"object": "floor", "friction": 0.1}`, `{"object": "crate", "mass": 4, "damping": 0.3}`, `{"object": "crate", "restitution": 0.5, "angular_damping": 2}`,
		`{"joint": "hinge", "stiffness": 90, "damping": 9, "max_force": 70}`, `{"joint": "ball", "friction": 20}`,
	} {
		w.Send(0, "physics.set", payload)
	}
	for _, oid := range []string{"crate", "door", "lamp"} {
		nearPoint(t, oid, w.To(90).Position(oid), authored.To(90).Position(oid), 1e-6)
	}

	w.Send(90, "reset", `{}`)
	plain := build([4]string{"", "mass: 16", "", ""}).load(t)
	if w.To(151).Hashes().Pose != plain.To(60).Hashes().Pose {
		t.Error("a reset has kept the values")
	}
}

func TestPhysicsSetFrictionWakesWhatSleepsOnASlope(t *testing.T) {
	for _, object := range []string{"floor", "sled", "runner"} {
		l := (&physicsScene{params: "gravity: [3, 0, -9]"}).v2().add("oid: floor, body: static, mesh: plane").
			dynamic("sled", "mesh: none, collider: none, position: [0, 0, 0.5]").add("oid: runner, collider: box").member("id: graph, parents: [{oid: runner, parent: sled}]")
		w := l.load(t)
		w.Send(90, "physics.set", `{"object": "`+object+`", "friction": 0.15}`)
		nearPoint(t, "the velocity before", velocityOf(w.To(90), "sled"), geom.Vec3{}, 0)
		near(t, "the speed after 1 s", velocityOf(w.To(150), "sled").X, 3-9*math.Sqrt(0.15*0.6), 0.01)
	}
}

func TestPhysicsSetMassChangesTheWeightAndThrowsNothing(t *testing.T) {
	for payload, mass := range map[string]float64{`{"object": "box", "mass": 0.01}`: 0.01, `{"object": "box", "mass": 5000}`: 5000} {
		w := withFloor("").v2().dynamic("box", "position: [0, 0, 0.5]").load(t)
		w.Send(90, "physics.set", payload)
		for tick := range int64(180) {
			nearPoint(t, "the position", w.To(tick).Position("box"), xyz(0, 0, 0.5), 0.001)
		}
		near(t, "the weight", contactForceOn(w, "box").Z, mass*gravity, 0.001*mass*gravity)
	}
}

func TestPhysicsSetStiffnessMovesASleepingSpring(t *testing.T) {
	w := new(physicsScene).v2().dynamic("bob", "mass: 2").joint("name: spring, a: bob, joint: slider, stiffness: 200, damping: 30").load(t)
	w.Send(200, "physics.set", `{"joint": "spring", "stiffness": 100}`)
	near(t, "the stretch", w.To(200).Position("bob").Z, -2*gravity/200, 0.002)
	near(t, "the new stretch", w.To(400).Position("bob").Z, -2*gravity/100, 0.004)
}

func TestPhysicsSetRefusesBadValues(t *testing.T) {
	w := withFloor("").v2().dynamic("box", "").add("oid: lid, collider: box").add("oid: ghost").dynamic("bare", "collider: none").
		member("id: graph, parents: [{oid: lid, parent: box}]").
		joint("name: weld, a: box, joint: fixed").joint("name: rod, a: bare, joint: distance, anchor: [0, 0, 4]").load(t)
	for payload, want := range map[string]string{
		`{"mass": 1}`: "either an object or a joint",
		`{"object": "box", "joint": "weld", "damping": 1}`: "either an object or a joint",
		`{"object": "box"}`:                   "nothing to set",
		`{"object": "box", "mass": 0}`:        "mass: expected from",
		`{"object": "box", "mass": 1e14}`:     "mass: expected from",
		`{"object": "box", "friction": -1}`:   "at least 0",
		`{"object": "box", "friction": 1001}`: "at most 1000",
		`{"object": "box", "restitution": 2}`: "at most 1",
		`{"object": "box", "stiffness": 2}`:   "an object has no stiffness",
		`{"object": "lid", "mass": 2}`:        "is a part",
		`{"object": "floor", "mass": 2}`:      "no dynamic body",
		`{"object": "ghost", "friction": 1}`:  "no body",
		`{"object": "bare", "friction": 1}`:   "no collider",
		`{"joint": "weld", "mass": 2}`:        "a joint has no mass",
		`{"joint": "wild", "damping": 2}`:     "no joint",
		`{"joint": "weld", "stiffness": 2}`:   "a fixed joint has no spring",
		`{"joint": "rod", "max_force": 2}`:    "no motor",
		`{"joint": "rod", "stiffness": 2}`:    "a rod",
	} {
		testscene.ExpectMention(t, w.TryCommand(state.Command{Name: "physics.set", Payload: []byte(payload)}), want)
	}
}

// Like bodies share their properties until one is set. That must change no result, because a restore does not undo it.
func TestPhysicsARestoreToBeforeASetLeavesNoTrace(t *testing.T) {
	trials(t, 40, func(t *testing.T, d *draws) {
		const box = "scale: 0.1, center_of_mass: [0.04, 0, 0]"
		s := awakeV2("gravity: 0").dynamic("a", box).
			dynamic("b", box+", position: [0, 0, 0.12], velocity: [0, 0, %v], angular_velocity: [0, %v, 0]", -d.Between(6, 6.5), d.Between(-10, 10)).build(t)
		captures, used := s.Load(t, 1).Captures(5), s.Load(t, 1)
		used.Send(6, "physics.set", `{"object": "a", "friction": 0.1}`)
		if err := used.To(8).Restore(captures[0]); err != nil {
			t.Fatal(err)
		}
		used.To(5).ExpectState(captures[5])
	})
}

// The iterative solver would let this chain stretch to 3 m.
func TestPhysicsARagdollThatIsSetToUnevenMassesHoldsTogether(t *testing.T) {
	l := awakeV2("gravity: 0")
	for i := range 7 {
		l.dynamic(link(i), "mesh: sphere, scale: 0.2, mass: 1, position: [%v, 0, 0], velocity: [0, %v, 0]", 0.3*float64(i), i-3)
		if i > 0 {
			l.joint("a: %s, b: %s, joint: ball, anchor: [%v, 0, 0]", link(i), link(i-1), 0.3*float64(i)-0.15)
		}
	}
	w := l.load(t)
	expectIterative(t, w, true)
	for _, end := range []string{link(0), link(6)} {
		w.Send(5, "physics.set", `{"object": "`+end+`", "mass": 2000}`)
		w.Send(70, "physics.set", `{"object": "`+end+`", "mass": 1}`)
	}
	captures := w.Captures(80)
	for i := range 75 {
		tick := int64(i * 31 % 75)
		if err := w.Restore(captures[tick]); err != nil {
			t.Fatal(err)
		}
		w.To(tick + 5).ExpectState(captures[tick+5])
		within(t, l, fmt.Sprint("the length at tick ", tick+5), w.Position(link(6)).Sub(w.Position(link(0))).Len(), 1.8, 0.01)
	}
}
