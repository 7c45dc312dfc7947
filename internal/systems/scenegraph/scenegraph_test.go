package scenegraph_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/systems"
)

const oneTable = "members: [{id: scene, objects: t.csv}, {id: graph, parents: t.csv}]"

func play(t *testing.T, manifest string, files ...string) *testscene.World {
	t.Helper()
	return testscene.Build(t, systems.Builtin(), manifest, files...).Load(t, 1)
}

func aboutZ(radians float64) geom.Quat {
	return geom.Quat{Z: math.Sin(radians / 2), W: math.Cos(radians / 2)}
}

func TestAuthoredPosesAreLocal(t *testing.T) {
	w := play(t, `
members:
  - id: scene
    objects:
      - {oid: parent, position: [1, 2, 3], rotation_deg: [0, 0, 90], scale: 5}
      - {oid: child, position: [1, 0, 0], rotation_deg: [90, 0, 0]}
      - {oid: tip, position: [0, 1, 0], enabled: false}
  - {id: graph, parents: [{oid: child, parent: parent}, {oid: tip, parent: child}, {oid: parent}]}
`)
	for _, tick := range []int64{0, 3} {
		w.To(tick).ExpectAt("child", 1, 3, 3)
		w.ExpectTurned("child", geom.Quat{X: 0.5, Y: 0.5, Z: 0.5, W: 0.5})
		w.ExpectAt("tip", 1, 3, 4)
	}
	if got := testscene.Field[geom.Vec3](w, "scenegraph", "local_position")[w.Row("child")]; got != (geom.Vec3{X: 1}) {
		t.Errorf("local_position is %v", got)
	}
}

func TestAnOrreryAcrossMembersUnderTimelinesAndMotion(t *testing.T) {
	w := play(t, `
rate: 10
members:
  - {id: moons, objects: [{oid: body, position: [2, 0, 0]}, {oid: probe}]}
  - {id: planets, objects: [{oid: body, position: [10, 0, 0]}]}
  - {id: stars, objects: [{oid: sun}]}
  - {id: near, parents: [{oid: moons/body, parent: planets/body}, {oid: probe, parent: moons/body}]}
  - {id: far, parents: [{oid: planets/body, parent: sun}]}
  - id: spin
    motion:
      - {oid: sun, angular_velocity: [0, 0, 1]}
      - {oid: planets/body, angular_velocity: [0, 0, 2]}
      - {oid: probe, velocity: [0.5, 0, 0]}
  - id: drift
    timeline:
      - {oid: sun, time: 0, position: [0, 0, 1]}
      - {oid: sun, time: 10, position: [0, 0, 11]}
      - {oid: moons/body, time: 0, position: [2, 0, 0]}
      - {oid: moons/body, time: 10, position: [12, 0, 0]}
`)
	for tick := range int64(100) {
		s := float64(tick) / 10
		x, y, z := 10*math.Cos(s), 10*math.Sin(s), 1+s
		w.To(tick).ExpectAt("planets/body", x, y, z)
		w.ExpectAt("moons/body", x+(2+s)*math.Cos(3*s), y+(2+s)*math.Sin(3*s), z)
		w.ExpectAt("probe", x+(2+1.5*s)*math.Cos(3*s), y+(2+1.5*s)*math.Sin(3*s), z)
		w.ExpectTurned("probe", aboutZ(3*s))
	}
}

// chain returns a table of objects a metre apart, each the child of the one after it.
func chain(length int, parentOfLast string) string {
	var table strings.Builder
	table.WriteString("oid,x,y,z,parent\n")
	for i := range length - 1 {
		fmt.Fprintf(&table, "n%d,1,0,0,n%d\n", i, i+1)
	}
	fmt.Fprintf(&table, "n%d,1,0,0,%s\n", length-1, parentOfLast)
	return table.String()
}

func TestALongChainFollowsInOneTick(t *testing.T) {
	w := play(t, oneTable, "t.csv", chain(20_000, ""))
	w.ExpectAt("n0", 20_000, 0, 0)
	w.Send(0, "teleport", `{"object": "n19999", "position": [0, 5, 0]}`)
	w.To(1).ExpectAt("n0", 19_999, 5, 0)
}

func TestWideLevelsFollowOnAnyNumberOfWorkers(t *testing.T) {
	const width = 700
	table := "oid,position,rotation_deg,velocity,parent\nmover,,\"[0,0,90]\",\"[0,0,1]\",\nstill,,\"[0,0,90]\",,\n"
	for i := range width {
		root := []string{"still", "mover"}[i%300/299] // most batches have nothing to move
		table += fmt.Sprintf("a%03d,\"[%[1]d,0,0]\",,,%s\nb%03[1]d,\"[0,1,0]\",,,a%03[1]d\n", i, root)
	}
	table += "tip,\"[0,1,0]\",,,b299\n"
	s := testscene.Build(t, systems.Builtin(), "rate: 10\nmembers: [{id: scene, objects: t.csv}, {id: motion, motion: t.csv}, {id: graph, parents: t.csv}]", "t.csv", table)
	for _, workers := range []int{1, 3} {
		w := s.Load(t, workers).To(20)
		for i := range width {
			w.ExpectAt(fmt.Sprintf("b%03d", i), -1, float64(i), float64(2*(i%300/299)))
		}
		w.ExpectAt("tip", -2, 299, 2)
		w.ExpectTurned("tip", aboutZ(math.Pi/2))
	}
}

func TestDepthIsLimited(t *testing.T) {
	err := testscene.Refusal(t, systems.Builtin(), oneTable, "t.csv", chain(32_770, ""))
	testscene.ExpectMention(t, err, "t.csv:2:", "32768 ancestors")
	if fault.From(err, "").Code != fault.Limit {
		t.Errorf("%v is no limit error", err)
	}
}

func TestChildrenFollowATeleportInAPause(t *testing.T) {
	w := play(t, oneTable, "t.csv", chain(3, ""))
	w.Send(0, "pause", "")
	w.Send(1, "teleport", `{"object": "n1", "position": [0, 5, 0]}`)
	w.To(2).ExpectAt("n1", 1, 5, 0)
	w.ExpectAt("n0", 2, 5, 0)
}

func TestAStepSeesChildrenInPlaceAndMovesThem(t *testing.T) {
	var seen geom.Vec3
	lift := runtime.System{Name: "lift", Version: 1, Load: func(l *runtime.Loader) error {
		l.On(runtime.Step, func(t *runtime.Tick) error {
			seen = t.Positions()[0]
			t.Teleport(1, geom.Pose{Position: geom.Vec3{Z: 7}, Rotation: geom.Identity()})
			return nil
		})
		return nil
	}}
	w := testscene.Build(t, systems.Builtin().With(lift), `
rate: 1
members:
  - {id: scene, objects: t.csv}
  - {id: graph, parents: t.csv}
  - {id: movers, motion: [{oid: n1, velocity: [0, 3, 0]}]}
`, "t.csv", chain(2, "")).Load(t, 1)
	w.To(1).ExpectAt("n0", 1, 0, 7)
	if want := (geom.Vec3{X: 2, Y: 3}); seen != want {
		t.Errorf("the step saw the child at %v, want %v", seen, want)
	}
}

func TestOutsideTheWindowAChildStaysBehind(t *testing.T) {
	w := play(t, `
rate: 1
members:
  - {id: scene, objects: [{oid: cart, position: [10, 0, 0]}, {oid: load}, {oid: wheel}]}
  - {id: always, parents: [{oid: wheel, parent: cart}]}
  - {id: ride, parents: [{oid: load, parent: cart}], window: {start: 2, end: 4}}
  - {id: movers, motion: [{oid: cart, velocity: [1, 0, 0]}]}
`)
	for tick, x := range []float64{10, 10, 12, 13, 14, 14, 14} {
		w.To(int64(tick)).ExpectAt("load", x, 0, 0)
	}
}

func TestACycleIsRejectedWithItsPath(t *testing.T) {
	for table, parts := range map[string][]string{
		chain(1, "n0"):    {"t.csv:2", ": n0 → n0"},
		chain(4, "n1"):    {"t.csv:3", ": n1 → n2 → n3 → n1"},
		chain(5000, "n0"): {"n0 → n1 → n2", "n19 → … → n0"},
	} {
		testscene.ExpectMention(t, testscene.Refusal(t, systems.Builtin(), oneTable, "t.csv", table), parts...)
	}
	err := testscene.Refusal(t, systems.Builtin(), `
members:
  - {id: left, objects: [{oid: a}]}
  - {id: right, objects: [{oid: a}]}
  - {id: one, parents: [{oid: left/a, parent: right/a}]}
  - {id: two, parents: [{oid: right/a, parent: left/a}]}
`)
	testscene.ExpectMention(t, err, "left/a → right/a → left/a")
}

func TestAParentMustExistAndBeTheOnlyOne(t *testing.T) {
	testscene.ExpectMention(t, testscene.Refusal(t, systems.Builtin(), oneTable, "t.csv", chain(2, "ghost")), "t.csv:3", "ghost")
	err := testscene.Refusal(t, systems.Builtin(), `
members:
  - {id: scene, objects: [{oid: a}, {oid: b}, {oid: c}]}
  - {id: one, parents: [{oid: a, parent: b}]}
  - {id: two, parents: [{oid: a, parent: c}]}
`)
	testscene.ExpectMention(t, err, "scene.yaml:5", "twice", "scene.yaml:4")
}
