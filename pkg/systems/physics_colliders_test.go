package systems_test

import (
	"fmt"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/systems"
)

const cubeOBJ = `v -0.5 -0.5 -0.5
v 0.5 -0.5 -0.5
v 0.5 0.5 -0.5
v -0.5 0.5 -0.5
v -0.5 -0.5 0.5
v 0.5 -0.5 0.5
v 0.5 0.5 0.5
v -0.5 0.5 0.5
f 4 3 2 1
f 5 6 7 8
f 1 2 6 5
f 2 3 7 6
f 3 4 8 7
f 4 1 5 8
`

func TestPhysicsEveryShapeRestsOnEveryFloor(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		shapes := []string{"mesh: box", "mesh: sphere", "", "mesh: cylinder", "mesh: cube.obj, collider: hull"}
		for axis, up := range map[string]geom.Vec3{"z": {Z: 1}, "y": {Y: 1}} {
			shapes[2] = fmt.Sprintf("mesh: capsule, scale: [0.5, %v, %v]", (1+up.Y)/2, (1+up.Z)/2)
			wide, turn := xyz(40, 40, 40).AddScaled(up, -39), geom.Identity()
			if axis == "y" {
				turn = geom.AxisAngle(xyz(1, 0, 0), -math.Pi/2)
			}
			for _, floor := range []string{"box", "plane", "cylinder", "hull", "mesh"} {
				l := (&physicsScene{head: "up_axis: " + axis}).file("cube.obj", cubeOBJ).file("grid.obj", gridOBJ(20, 1.3))
				switch floor {
				case "mesh":
					l.add("oid: floor, body: static, mesh: grid.obj, collider: mesh, rotation: %v", turn)
				case "plane":
					l.add("oid: floor, body: static, mesh: plane, scale: %v", wide)
				case "hull":
					l.add("oid: floor, body: static, mesh: cube.obj, collider: hull, scale: %v, position: %v", wide, up.Scale(-0.5))
				default:
					l.add("oid: floor, body: static, mesh: %s, scale: %v, position: %v", floor, wide, up.Scale(-0.5))
				}
				for i, shape := range shapes {
					l.dynamic(fmt.Sprint("s", i), "position: %v, %s", xyz(2*float64(i), 0, 0).AddScaled(up, 1), shape)
				}
				w := l.load(t).To(120)
				for i, shape := range shapes {
					nearPoint(t, shape+" on a "+floor+" with "+axis+" up", w.Position(fmt.Sprint("s", i)), xyz(2*float64(i), 0, 0).AddScaled(up, 0.5), 0.01)
				}
			}
		}
	})
}

func TestPhysicsMassFollowsFromTheCollider(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		for shape, want := range map[string]struct{ mass, inertia float64 }{
			"scale: [1, 2, 3]":                       {6000, 6000 * 5.0 / 12},
			"mesh: cube.obj, scale: [1, 2, 3]":       {6000, 6000 * 5.0 / 12},
			"mesh: sphere, scale: 2, density: 30":    {40 * math.Pi, 16 * math.Pi},
			"mesh: cylinder, scale: [2, 2, 3]":       {3000 * math.Pi, 1500 * math.Pi},
			"mesh: capsule, scale: [2, 2, 5]":        {13000 * math.Pi / 3, 1000 * math.Pi * (1.5 + 8.0/15)},
			"mesh: cylinder, scale: 2, mass: 7":      {7, 3.5},
			"mesh: sphere, collider: box, mass: 0.6": {0.6, 0.1},
		} {
			w := withoutGravity().file("cube.obj", cubeOBJ).dynamic("it", "%s", shape).load(t)
			w.Send(0, "physics.impulse", fmt.Sprintf(`{"object": "it", "impulse": [%v, 0, 0], "point": [0, -1, 0]}`, want.mass))
			near(t, shape+": speed", velocityOf(w.To(1), "it").X, 1, 1e-5)
			near(t, shape+": spin", spinOf(w, "it").Z, want.mass/want.inertia, 1e-4)
		}
	})
}

func TestPhysicsAFastBodyStopsAtAThinWall(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		for _, wall := range []string{"scale: [20, 20, 0.01]", "mesh: plane, scale: [20, 20, 1]", "mesh: grid.obj, collider: mesh"} {
			for _, speed := range []float64{20, 150, 1000} {
				l := withoutGravity().file("grid.obj", gridOBJ(20, 1)).add("oid: wall, body: static, %s", wall)
				meshes := []string{"sphere", "box", "capsule", "cylinder"}
				for i, mesh := range meshes {
					l.dynamic(mesh, "mesh: %s, scale: 0.05, position: %v, velocity: %v, angular_velocity: [9, 5, 2]", mesh, xyz(float64(i), 0.3, 7.1), xyz(0, speed/100, -speed))
				}
				w := l.load(t)
				for tick := range int64(40) {
					for _, mesh := range meshes {
						if p := w.To(tick).Position(mesh); p.Z < 0 && max(math.Abs(p.X), math.Abs(p.Y)) < 10 {
							t.Fatalf("at %v m/s, the %s is through {%s} at tick %d: %v", speed, mesh, wall, tick, p)
						}
					}
				}
			}
		}
	})
}

func TestPhysicsNothingSnagsOnAMeshFloor(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		for _, shape := range []string{"mesh: box", "mesh: sphere", "mesh: cylinder", "mesh: capsule, scale: [1, 1, 2], rotation_deg: [90, 0, 20]", "mesh: cube.obj"} {
			w := new(physicsScene).file("grid.obj", gridOBJ(40, 0.7)).file("cube.obj", cubeOBJ).
				add("oid: floor, body: static, mesh: grid.obj, collider: mesh, friction: 0").
				dynamic("it", "position: [-10, -4, 0.5], velocity: [5, 2, 0], friction: 0, %s", shape).load(t)
			worst := 0.0
			for tick := range int64(220) {
				worst = max(worst, velocityOf(w.To(tick+10), "it").Sub(xyz(5, 2, 0)).Len(), spinOf(w, "it").Len())
			}
			near(t, shape+": the worst jolt", worst, 0, 0.03)
		}
	})
}

func TestPhysicsAScannedModelComesToRestOnItsHull(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		text, err := os.ReadFile("../../../shared/data/public/spot_triangulated.obj")
		if err != nil {
			t.Skip("the model is not at hand")
		}
		l := withFloor("").file("spot.obj", string(text)).add("oid: statue, body: static, mesh: spot.obj, collider: mesh, position: [9, 0, 0], scale: 3, rotation_deg: [90, 0, 0]")
		for i := range 4 {
			l.dynamic(fmt.Sprint("cow", i), "mesh: spot.obj, collider: hull, angular_damping: 0.5, position: %v, rotation_deg: %v", xyz(3*float64(i), 0, 5), xyz(50*float64(i), 20, 0))
		}
		w := l.load(t).To(900)
		for i := range 3 {
			oid, lowest := fmt.Sprint("cow", i), math.Inf(1)
			for line := range strings.Lines(string(text)) {
				var v geom.Vec3
				if _, err := fmt.Sscanf(line, "v %f %f %f", &v.X, &v.Y, &v.Z); err == nil {
					lowest = min(lowest, w.Position(oid).Add(w.Rotation(oid).Rotate(v)).Z)
				}
			}
			near(t, "lowest vertex", lowest, 0, 0.02)
			near(t, "speed", velocityOf(w, oid).Len(), 0, 0.01)
		}
		if events, _ := eventsUntil(l.load(t), 60); !strings.Contains(fmt.Sprint(events), "contact_begin cow3 statue") {
			t.Errorf("the last missed the statue: %v", events)
		}
	})
}

func TestPhysicsACompoundIsOneBody(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		l := withFloor("").dynamic("top", "position: [0, 0, 2], scale: [3, 2, 0.2]")
		var parents []string
		for i := range 4 {
			l.add("oid: leg%d, collider: box, position: %v, scale: [0.2, 0.2, 1]", i, xyz(float64(i%2)*2-1, float64(i/2)-0.5, -0.6))
			parents = append(parents, fmt.Sprintf("{oid: leg%d, parent: top}", i))
		}
		w := l.member("id: graph, parents: [%s]", strings.Join(parents, ", ")).load(t).To(120)
		nearPoint(t, "top", w.Position("top"), xyz(0, 0, 1.1), 0.01)
		nearPoint(t, "leg", w.Position("leg3"), xyz(1, 0.5, 0.5), 0.01)

		// Two equal cubes spin about the point between them.
		w = withoutGravity().dynamic("a", "").add("oid: b, collider: box, position: [2, 0, 0]").member("id: graph, parents: [{oid: b, parent: a}]").load(t)
		w.Send(0, "physics.impulse", `{"object": "a", "impulse": [0, 2000, 0], "point": [2, 0, 0]}`)
		nearPoint(t, "centre of mass", w.To(60).Position("a").Lerp(w.Position("b"), 0.5), xyz(1, 1, 0), 1e-3)
		near(t, "spin", spinOf(w, "a").Z, 6.0/7, 1e-3)
	})
}

func TestPhysicsRefusals(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		for row, want := range map[string]string{
			"body: dynamic, scale: [1, 0, 1]":               "scale",
			"body: dynamic, mass: -1":                       "mass",
			"body: dynamic, mass: 0":                        "mass",
			"body: dynamic, density: -1":                    "density",
			"body: dynamic, friction: -1":                   "friction",
			"body: dynamic, mesh: grid.obj, collider: hull": "flat",
			"body: dynamic, mesh: cube.obj, collider: mesh": "dynamic",
			"body: dynamic, mesh: plane":                    "plane",
			"body: dynamik":                                 "dynamik",
			"body: dynamic, collider: cone":                 "cone",
		} {
			l := withFloor("").file("cube.obj", cubeOBJ).file("grid.obj", gridOBJ(2, 1)).add("oid: it, %s", row)
			testscene.ExpectMention(t, testscene.Refusal(t, systems.Builtin(), l.manifest(), l.files...), "scene.yaml:11", want)
		}
		for want, l := range map[string]*physicsScene{
			`"ghost"`: withFloor("").dynamic("it", "").joint("a: it, b: ghost, joint: ball"),
			"parent":  withFloor("").dynamic("it", "").member("id: graph, parents: [{oid: it, parent: floor}]"),
			"claimed": withFloor("").dynamic("it", "").member("id: reel, timeline: [{oid: it, time: 0, position: [0, 0, 1]}]"),
		} {
			testscene.ExpectMention(t, testscene.Refusal(t, systems.Builtin(), l.manifest()), "scene.yaml:", want)
		}
	})
}
