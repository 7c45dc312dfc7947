package view

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/lsd/lsd/internal/testing/browser"
	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/systems"
)

// workshop has a crate of 10 kg with one of 5 kg on it, inside a sensor, and a door that a motor
// holds at 0.5 rad about the hinge (3, 0, 1). The camera is that of the studio.
const workshop = `
edition: 2
ticks: 120
inputs: [{tick: 100, command: disable, payload: {object: top}}]
members:
- id: scene
  objects:
  - {oid: floor, mesh: plane, scale: 30, position: [0, 0, -2], color: "#404040"}
  - {oid: crate, position: [-3, 0, -1.5], color: "#404040"}
  - {oid: top, position: [-3, 0, -0.75], scale: 0.5, color: "#404040"}
  - {oid: zone, position: [-3, 0, -0.5], scale: 0.6, mesh: none}
  - {oid: door, position: [4, 0, 1], scale: [2, 0.1, 0.1], color: "#404040"}
- id: physics
  bodies:
  - {oid: floor, body: static}
  - {oid: crate, body: dynamic, mass: 10}
  - {oid: top, body: dynamic, mass: 5}
  - {oid: zone, collider: sphere, sensor: true}
  - {oid: door, body: dynamic, mass: 2}
  joints: [{name: pivot, joint: hinge, a: door, anchor: [3, 0, 1], axis: [0, -1, 0], min: 0, max: 1, motor: position, target: 0.5}]
- {id: cameras, cameras: [{name: main, position: [0, -10.5, 0], look_at: [0, 0, 0]}]}
`

// contactsAt returns a tick's contacts by the sorted names of their objects.
func (w writtenPage) contactsAt(t *testing.T, tick int64) map[string][]float64 {
	t.Helper()
	var contacts struct{ List [][]float64 }
	must(t, json.Unmarshal(w.Runs[0].Physics.Contacts[tick], &contacts))
	byName := map[string][]float64{}
	for _, c := range contacts.List {
		names := []string{"?", "?"}
		for i, slot := range c[:2] {
			if slot >= 0 {
				names[i] = w.Objects[w.Runs[0].Objects[int(slot)]]
			}
		}
		slices.Sort(names)
		byName[strings.Join(names, " ")] = c[2:]
	}
	return byName
}

func expectNear(t *testing.T, what string, got, want, within float64) {
	t.Helper()
	if !(math.Abs(got-want) <= within) {
		t.Errorf("%s is %v, expected %v", what, got, want)
	}
}

func TestContactsBearTheWeight(t *testing.T) {
	for _, edition := range []string{"edition: 1", "edition: 2"} {
		w := writeBuiltin(t, 0, record(t, systems.Builtin(), "a", strings.Replace(workshop, "edition: 2", edition, 1)))
		for _, tick := range []int64{25, 90} { // awake and asleep
			contacts := w.contactsAt(t, tick)
			if _, inside := contacts["top zone"]; !inside || len(contacts) != 3 || len(contacts["crate floor"]) != 4+4*3 {
				t.Fatalf("%s: the contacts at tick %d are %v", edition, tick, contacts)
			}
			expectNear(t, "the force on the floor", contacts["crate floor"][0], 15*9.81, 1)
			expectNear(t, "the force under the top", contacts["crate top"][0], 5*9.81, 0.5)
			expect(t, "the normal, from the crate to the floor", contacts["crate floor"][1:4], []float64{0, 0, -1})
			for _, offset := range contacts["crate floor"][4:] {
				expectNear(t, "a corner's offset", math.Abs(offset), 0.5, 0.002)
			}
		}
		expectNear(t, "the force with no top", w.contactsAt(t, 120)["crate floor"][0], 10*9.81, 1)
	}
}

func TestTheForceOfAHitIsItsImpulseOverTheTick(t *testing.T) {
	w := writeBuiltin(t, 0, record(t, systems.Builtin(), "a", `
edition: 2
ticks: 20
members:
- {id: scene, objects: [{oid: wall, position: [2.05, 0, 0]}, {oid: ball, mesh: sphere}]}
- {id: physics, params: {gravity: 0}, bodies: [{oid: wall, body: static}, {oid: ball, body: dynamic, mass: 2, restitution: 1, velocity: [10, 0, 0]}]}`))
	var hit []float64
	for tick := range int64(21) {
		if c := w.contactsAt(t, tick)["ball wall"]; c != nil && c[0] > 0 {
			hit = append(hit, c...)
		}
	}
	if len(hit) != 7 {
		t.Fatalf("expected one hit at one point, found %v", hit)
	}
	expectNear(t, "the force", hit[0], 2*2*10*60, 24)
}

func TestCollidersAreThoseOfPhysics(t *testing.T) {
	const pyramid = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 0.5 0.5 1\nf 1 2 5\nf 2 3 5\nf 3 4 5\nf 4 1 5\nf 1 3 2\nf 1 4 3\n"
	const robot = `<robot name="r"><link name="base"><visual><geometry><sphere radius="1"/></geometry></visual>
<collision><origin xyz="0 0 3"/><geometry><box size="2 4 6"/></geometry></collision></link></robot>`
	w := writeBuiltin(t, 0, record(t, systems.Builtin(), "a", `
edition: 2
ticks: 1
members:
- id: scene
  objects:
  - {oid: hill, mesh: p.obj, position: [9, 0, 0]}
  - {oid: rock, mesh: p.obj, position: [9, 9, 0]}
  - {oid: cart, mesh: none, position: [-9, 0, 0]}
  - {oid: wheel, mesh: cylinder, scale: [2, 2, 1]}
  - {oid: pill, mesh: capsule, scale: [1, 1, 3], position: [0, 20, 0]}
- {id: graph, parents: [{oid: wheel, parent: cart}]}
- id: physics
  bodies: [{oid: hill, body: static}, {oid: rock, body: dynamic}, {oid: cart, body: dynamic, collider: none}, {oid: wheel, collider: cylinder}, {oid: pill, body: kinematic}]
- {id: arm, robot: r.urdf}`, "p.obj", pyramid, "r.urdf", robot))
	got, p := map[string]string{}, w.Runs[0].Physics
	for _, c := range p.Colliders {
		s := p.Shapes[c.Shape]
		var reach [3]float64
		for i, x := range s.Points {
			reach[i%3] = max(reach[i%3], x*c.Scale[i%3])
		}
		got[w.Objects[w.Runs[0].Objects[c.Slot]]] = fmt.Sprint(c.Role, " ", s.Kind, " ", reach, c.Pose)
		if edges, known := map[string]int{"hull": 8, "mesh": 9, "box": 12}[s.Kind]; known {
			expect(t, "the edges of the "+s.Kind, len(s.Edges)/2, edges)
		}
	}
	expect(t, "colliders", got, map[string]string{
		"hill": "static mesh [1 1 1] []", "rock": "dynamic hull [1 1 1] []", "wheel": "dynamic cylinder [1 1 0.5] []",
		"pill": "kinematic capsule [0.5 0.5 1.5] []", "base": "static box [1 2 3] [0 0 3 0 0 0 1]",
	})
}

func TestPhysicsOfATraceThatCannotBePlayed(t *testing.T) {
	w := writeBuiltin(t, 0, record(t, heating(0, 1), "a", workshop+"- {id: heat, stoves: [{oid: door}]}"))
	p := w.Runs[0].Physics
	expect(t, "ticks, joints and colliders", []any{w.Runs[0].Ticks, len(p.Joints), len(p.Colliders)}, []any{[]int64{0, 120}, 1, 5})
	expectNear(t, "the force on the floor", w.contactsAt(t, 120)["crate floor"][0], 10*9.81, 1)
}

func TestPhysicsOfSomeObjects(t *testing.T) {
	w := write(t, systems.Builtin(), Request{Traces: []Trace{record(t, systems.Builtin(), "a", workshop)}, Object: "floor"})
	expect(t, "objects", w.Objects, []string{"floor"})
	expect(t, "the normal, from the floor", w.contactsAt(t, 90)["? floor"][1:4], []float64{0, 0, 1})
}

func TestContactsTakeOnlyTheRoomThatIsLeft(t *testing.T) {
	table := "oid,body,mesh,x,y,z,vx,vy,vz\nfloor,static,plane,0,0,0,0,0,0\n"
	for i := range 60 {
		table += fmt.Sprintf("b%d,dynamic,box,%d,%d,0.5,%v,%v,0\n", i, i%8, i/8, 9*math.Sin(float64(i)), 9*math.Cos(float64(i*i)))
	}
	crowd := record(t, systems.Builtin(), "a", "edition: 2\nticks: 60\nmembers: [{id: scene, objects: o.csv}, {id: physics, bodies: o.csv}]", "o.csv", table)
	whole := writeBuiltin(t, 0, crowd)
	expect(t, "ticks with contacts", len(whole.Runs[0].Physics.Contacts), 61)
	w := writeBuiltin(t, whole.summary.Bytes-2000, crowd)
	p := w.Runs[0].Physics
	expect(t, "frames, rounding, colliders", []any{w.summary.Frames, w.summary.Rounded, len(p.Colliders)}, []any{61, false, 61})
	if want := "contacts are shown at 31 of the 61 ticks"; len(p.Contacts) != 31 || !strings.Contains(p.LeftOut, want) || w.summary.PhysicsNote != p.LeftOut {
		t.Errorf("%d ticks have contacts, and the page says %q", len(p.Contacts), p.LeftOut)
	}
}

// sparks has an attached world, in which the entity of each tick flies 3 m, at 60 m/s.
// Its table log has a row for each of the first two ticks.
func sparks() runtime.Registry {
	return systems.Builtin().With(runtime.System{Name: "fire", Version: 1, Load: func(l *runtime.Loader) error {
		world, step := ecs.NewWorld(), 60/l.Bundle().Rate.Hz()
		position, _ := ecs.Register[geom.Vec3](world, "position")
		hot, _ := ecs.Register[struct{}](world, "hot")
		scheduler := ecs.NewScheduler(world)
		_, err := scheduler.Register(ecs.System{Name: "fly", Requires: []ecs.Term{position}, Update: func(c *ecs.Context) error {
			for e := range c.Group().Entities() {
				position.Write(e).X += step
				hot.Remove(e)
				if position.Write(e).X >= 3 {
					world.Destroy(e)
				}
			}
			return nil
		}})
		attached, log := l.Attach("sparks", scheduler), runtime.NewTable[int64](l, "log")
		l.On(runtime.Step, func(t *runtime.Tick) error {
			err := attached.Update(t)
			if t.Tick <= 2 {
				e := world.Create()
				position.Add(e, geom.Vec3{Z: float64(t.Tick)})
				hot.Add(e, struct{}{})
				log.Append(t, 10*t.Tick)
			}
			return err
		})
		return err
	}})
}

const hearth = "ticks: 5\nmembers: [{id: scene, objects: [{oid: log}]}]"

func TestAGlobChoosesAnAttachedWorldsEntities(t *testing.T) {
	w := write(t, sparks(), Request{Traces: []Trace{record(t, sparks(), "a", hearth)}, Object: "sparks/*"})
	expect(t, "objects", w.Objects, []string{"sparks/#0", "sparks/#1"})
}

func anAttachedWorld(t *testing.T, b browser.Tab) {
	b = open(t, b, write(t, sparks(), Request{Traces: []Trace{record(t, sparks(), "a", hearth)}}), "tick=2&object=sparks/%231")
	b.ExpectText("#fields .name", "position m|alive|hot")
	b.ExpectText(`#fields [data-field="position"] .own`, "0|0|2")
	b.ExpectText(`#fields [data-field="hot"] .value`, "true")
	b.ExpectText("#globals .value", "2|10  20")
	b.Press(browser.ArrowRight)
	b.ExpectText(`#fields [data-field="position"] .own`, "1|0|2")
	b.ExpectText(`#fields [data-field="hot"] .value`, "false")
	b.Press(browser.End)
	b.ExpectText(`#fields [data-field="alive"] .value`, "false")
	b.ExpectText("#layers button", "")
}

// expectMark checks whether a colour is drawn within a few pixels of a point that the workshop's camera sees.
func expectMark(b browser.Tab, what string, x, y, z float64, color rgb, want bool) {
	b.T.Helper()
	at := pinhole(b.Box("#picture"), x, z, 10.5+y)
	if count, _ := b.Screen().Find(box{X: at.X - 4, Y: at.Y - 4, Width: 8, Height: 8}, color); count > 0 != want {
		b.T.Errorf("%s has %d pixels of %v", what, count, color)
	}
}

func thePhysicsIsShown(t *testing.T, b browser.Tab) {
	b = open(t, b, writeBuiltin(t, 0, record(t, systems.Builtin(), "a", workshop)), "tick=90")
	for _, layer := range []struct {
		key, what string
		x, y, z   float64
		color     rgb
	}{
		{"k", "the crate's corner", -2.5, -0.5, -2, rgb{0xff, 0x7a, 0x45}},
		{"b", "the crate's edge", -3.5, -0.5, -1.5, rgb{0x3d, 0xf0, 0x8a}},
		{"j", "the hinge", 3, 0, 1, rgb{0xff, 0xd1, 0x4a}},
	} {
		expectMark(b, layer.what, layer.x, layer.y, layer.z, layer.color, false)
		b.Press(layer.key)
		expectMark(b, layer.what, layer.x, layer.y, layer.z, layer.color, true)
	}
	b.ExpectText(`#layers [aria-pressed="true"] kbd`, "J|K|B")
	b.Keep("physics")

	b.Click(pinhole(b.Box("#picture"), 3, 1, 10.5))
	b.ExpectText("#object", "physics/pivot")
	b.ExpectText("#fields .name", "position rad|speed rad/s|force N·m|target|motor_force N·m|enabled|anchor m")
	b.ExpectText(`#fields [data-field="position"] .value`, "0.5")
	b.ExpectText(`#fields [data-field="motor_force"] .value`, fmt.Sprintf("%.2f", 2*9.81*math.Cos(0.5)))
	b.ExpectText("#physics li", "doora|the worldb|limits0 to 1")
	b.ClickOn("#physics button")
	b.ExpectText("#physics li", "pivothinge0.5 rad")
	search(b, "crate")
	b.ExpectText("#physics li", "top49 N|floor147 N")
	b.Press(browser.End)
	b.ExpectText("#physics li", "floor98.1 N")
	otherContactsAreDimmed(b)
}

func otherContactsAreDimmed(b browser.Tab) {
	orange := rgb{0xff, 0x7a, 0x45}
	b.Press("7")
	expectMark(b, "the chosen crate's corner", -2.5, -0.5, -2, orange, true)
	search(b, "top")
	expectMark(b, "the corner of a crate that is not chosen", -2.5, -0.5, -2, orange, false)
}

// A prefab's copy has a joint of its own, which breaks under its weight. A spare joint is moved to a parcel.
func jointsComeAndGo(t *testing.T, b browser.Tab) {
	b = open(t, b, writeBuiltin(t, 0, record(t, systems.Builtin(), "a", `
edition: 2
ticks: 20
inputs:
- {tick: 5, command: spawn, payload: {prefab: lamps, position: [5, 0, 0]}}
- {tick: 10, command: physics.joint, payload: {name: grip, a: parcel, anchor: [0, 7, 1], enabled: true}}
members:
- {id: scene, objects: [{oid: beam}, {oid: hand, position: [0, 3, 0]}, {oid: parcel, position: [0, 7, 0]}]}
- {id: lamps, params: {copies: 2}, objects: [{oid: hook}, {oid: bulb, position: [0, 0, -2]}]}
- id: physics
  bodies: [{oid: beam, body: static}, {oid: hand, body: dynamic}, {oid: parcel, body: dynamic, gravity_scale: 0}, {oid: hook, body: static}, {oid: bulb, body: dynamic}]
  joints: [{name: grip, joint: ball, a: hand, b: beam, enabled: false}, {name: cord, joint: distance, a: bulb, b: hook, break_force: 1}]`)), "")
	b.Press("j")
	b.ExpectText("#physics li", "gripballoff")
	b.Press(browser.End)
	if text := b.Text("#physics li"); strings.Count(text, "|") != 1 || !strings.Contains(text, "distancebroke at tick 6") || !strings.Contains(text, "gripball0 rad") {
		t.Errorf("the joints are %q", text)
	}
	search(b, "grip")
	b.ExpectText("#physics li", "parcela|beamb")
	b.ExpectText(`#fields [data-field="anchor"] .value`, "0  7  1")
}

func twoRunsCompareAtAGlance(t *testing.T, b browser.Tab) {
	heavy := record(t, systems.Builtin(), "heavy", strings.Replace(workshop, "mass: 10", "mass: 20", 1))
	b = open(t, b, writeBuiltin(t, 0, record(t, systems.Builtin(), "light", workshop), heavy), "tick=90&object=floor")
	b.ExpectText("#physics b", "147 N245 N")
	b.Press("d")
	b.Keep("divergence")
	expect(t, "numbers that take more than one line", browser.Eval[[]string](b,
		`[...document.querySelectorAll(".finding .number, .digits")].filter((e) => e.getBoundingClientRect().height > 22).map((e) => e.textContent)`), []string{})
	expect(t, "aligned digits", browser.Eval[[][]string](b, `[["1.2345", "1.239"], ["9.5", "-10.5"], ["1.5e-7", "1.5e-9"]].map((pair) => alignedDigits(pair).map((e) => e.firstChild.textContent + "|" + e.lastChild.textContent))`),
		[][]string{{"1.23|45", "1.23|9"}, {"|  9.5", "|-10.5"}, {"|1.5e-7", "|1.5e-9"}})
	shown := browser.Eval[int](b, `document.querySelectorAll(".compared").length`)
	b.ClickOn(".compared + .more")
	if all := browser.Eval[int](b, `document.querySelectorAll(".compared").length`); all <= shown {
		t.Errorf("%d values are shown, and %d after asking for more", shown, all)
	}
}
