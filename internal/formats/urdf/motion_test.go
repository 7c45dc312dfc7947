package urdf_test

import (
	"math"
	"testing"

	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/geom"
)

// boom is a level arm on a hinge about y, with a chain of fixed links beyond it.
func boom() string {
	return robot(link("world"), link("arm", mass(2, "0.5 0 0")), link("flange"), link("tool", mass(1, "0 -0.25 0")),
		tie("Lift-1", "revolute", "world", "arm", axis("0 1 0"), `<limit lower="-1" upper="1" effort="100" velocity="2"/>`),
		tie("f", "fixed", "arm", "flange", at("1 0 0")),
		tie("g", "fixed", "flange", "tool", `<origin xyz="0.25 0 0" rpy="0 0 1.5707963267948966"/>`))
}

func TestEachLinkIsAtItsOwnFrame(t *testing.T) {
	// Roll, then pitch, by a quarter turn each, take y to x and z to −y. The hinge then turns a's x towards its y.
	urdf := robot(link("base"), link("a", mass(1, "1 2 3")), link("b", mass(1, "0 0 0")), link("tip"),
		tie("turn", "continuous", "base", "a", `<origin xyz="0 0 1" rpy="1.5707963267948966 1.5707963267948966 0"/>`, axis("0 0 5")),
		tie("reach", "prismatic", "a", "b", `<limit lower="0.5" upper="2"/>`),
		tie("f", "fixed", "b", "tip", at("0 0 0.25")))
	f := withRobot(urdf, "position: [10, 0, 0], start: {turn: 0.3}", "")
	want := geom.Vec3{X: 0.5 * math.Sin(0.3), Y: -0.25, Z: 1 - 0.5*math.Cos(0.3)}
	w := f.load(t)
	nearPoint(t, "a", w.Position("a"), geom.Vec3{X: 10, Z: 1}, 1e-12)
	nearPoint(t, "the tip", w.Position("tip"), want.Add(geom.Vec3{X: 10}), 1e-12)
	near(t, "turn", reading(t, w, "turn").Position, 0.3, 1e-12)
	near(t, "reach, clamped into its limits,", reading(t, w, "reach").Position, 0.5, 1e-12)
	nearPoint(t, "the tip, y up,", f.load(t, "up_axis=y").Position("tip"), geom.Vec3{X: want.X + 10, Y: want.Z, Z: -want.Y}, 1e-12)
	nearPoint(t, "the tip, turned,", f.load(t, "r.rotation_deg=[0, 0, 90]", "r.start.turn=0").Position("tip"), geom.Vec3{X: 10.25, Z: 0.5}, 1e-12)
}

func TestEveryLinkWeighsWhatItsRowSays(t *testing.T) {
	for set, moment := range map[string]float64{ // Σ m·x, where the tool's centre is at 1.5 m
		"r.sleep=false":   2*0.5 + 1*1.5,
		"r/arm.mass=4":    4*0.5 + 1*1.5,
		"r/tool.mass=3":   2*0.5 + 3*1.5,
		"r/flange.mass=2": 2*0.5 + 1*1.5 + 2*1,
	} {
		w := withRobot(boom(), "motor: position", "").load(t, set).To(60)
		near(t, "with "+set+", the torque", reading(t, w, "Lift-1").Force, -gravity*moment, 1e-3*gravity*moment)
	}
}

func TestInertiaFollowsItsFrameAndItsShapes(t *testing.T) {
	const turned = `<inertial><origin rpy="0.7853981633974483 0 0"/><mass value="1"/><inertia ixx="3" iyy="2" izz="4" iyz="0.5"/></inertial>`
	const placeholder = `<inertial><mass value="6"/><inertia ixx="1" iyy="1" izz="0"/></inertial>`
	box := solid(`<origin rpy="1.5707963267948966 0 0"/>`, `<box size="1 5 2"/>`)
	for _, c := range []struct {
		name, inside, params string
		moment               float64 // about z
	}{
		{"turned by 45°", turned, "", (2+4)/2.0 + 0.5},
		{"a placeholder", placeholder + box, "", 6 * (1 + 4) / 12.0},
		{"from shapes", turned + box, ", inertia: shapes", (1 + 4) / 12.0},
		{"no inertial", box, "", 10_000 * (1 + 4) / 12.0},
		{"a point", `<inertial><origin xyz="2 0 0"/><mass value="3"/></inertial>`, "", 12},
	} {
		urdf := robot(link("base"), link("a", c.inside), tie("j", "continuous", "base", "a", axis("0 0 1")))
		w := withRobot(urdf, "motor: force, sleep: false"+c.params, "\ninputs: [{tick: 0, j: 2}]").load(t).To(120)
		near(t, c.name+": the speed", reading(t, w, "j").Speed, 1/c.moment, 1e-3/c.moment)
	}
}

func TestMasslessLinksChangeNoSwing(t *testing.T) {
	bob, swing := link("bob", mass(2, "0 0 -0.5")), axis("0 1 0")
	plain := robot(link("w"), bob, tie("y", "continuous", "w", "bob", swing))
	gimbal := robot(link("w"), link("c"), link("d"), bob,
		tie("x", "continuous", "w", "c"), tie("y", "continuous", "c", "d", swing), tie("z", "continuous", "d", "bob", axis("0 0 1")))
	angle := func(urdf string) float64 {
		return reading(t, withRobot(urdf, "start: {y: 1}", "").load(t).To(240), "y").Position
	}
	near(t, "the gimbal's angle", angle(gimbal), angle(plain), 1e-5)
}

func TestAMotorHoldsItsStartUntilItsActionIsSet(t *testing.T) {
	f := withRobot(boom(), "motor: position, seat: 1, start: {Lift-1: 0.8}", "\ninputs: [{time: 0.5, seat: 1, lift_1: 0}]")
	project := f.build(t)
	r, err := record(t, project, 360)
	must(t, err)
	if !replays(t, r, nil) || r.Header().Schema.Actions[0].Initial != 0.8 {
		t.Errorf("the trace does not replay, or its actions are %v", r.Header().Schema.Actions)
	}
	w := f.load(t).To(120)
	near(t, "the start", reading(t, w, "Lift-1").Position, 0.8, 1e-4)
	near(t, "the speed on the way, the file's velocity,", reading(t, w.To(170), "Lift-1").Speed, -2, 0.01)
	near(t, "the end", reading(t, w.To(360), "Lift-1").Position, 0, 1e-4)
	if got, want := r.Ending().Hashes.Pose, w.Hashes().Pose; got != want {
		t.Errorf("the recording ends in the poses %v, want %v: it has lost the input of 0", got, want)
	}
}

func TestJointsKeepTheirDynamics(t *testing.T) {
	for _, c := range []struct {
		name, inside, params string
		push, speed          float64 // after a second, for 2 kg
	}{
		{"effort", `<limit effort="3"/>`, "motor: force", 10, 1.5},
		{"an effort of 0", `<limit effort="0"/>`, "motor: force", 10, 5},
		{"friction", `<dynamics friction="4"/>`, "motor: force", 10, 3},
		{"damping", `<dynamics damping="30"/>`, "motor: force, damping: 10", 10, 0.25},
		{"a limit", `<limit lower="0" upper="0.5"/>`, "motor: force", 10, 0},
		{"crossed limits", `<limit lower="1" upper="-1"/>`, "motor: force", 10, 5},
		{"a speed motor", `<limit effort="100"/>`, "motor: speed", 0.7, 0.7},
		{"a speed motor's velocity", `<limit effort="100" velocity="0.4"/>`, "motor: speed", -0.7, -0.4},
		{"a speed motor with no velocity", `<limit effort="100"/>`, "motor: speed", 20, 20},
	} {
		urdf := robot(link("w"), link("a", mass(2, "0 0 0")), tie("j", "prismatic", "w", "a", c.inside))
		w := withRobot(urdf, c.params, "").load(t)
		w.Set(0, 0, "j", c.push)
		near(t, "with "+c.name+", the speed", reading(t, w.To(240), "j").Speed, c.speed, 0.005)
	}
}

func TestMimicPlanarAndFloatingJoints(t *testing.T) {
	one := mass(1, "0 0 0")
	urdf := robot(link("world"), link("a", one), link("b", one), link("puck", one), link("stone", one),
		tie("lead", "prismatic", "world", "a"), tie("follow", "prismatic", "world", "b", `<mimic joint="lead" multiplier="-2" offset="0.1"/>`),
		tie("table", "planar", "world", "puck", axis("0 0.6 0.8")), tie("free", "floating", "world", "stone", at("0 0 5")))
	w := withRobot(urdf, "start: {lead: 0.2, table_x: 1}", "").load(t)
	near(t, "the follower's start", w.Position("b").X, -0.3, 1e-12)
	w.Send(0, "physics.impulse", `{"object": "a", "impulse": [5, 0, 0]}`)
	w.To(240)
	near(t, "the leader's speed", reading(t, w, "lead").Speed, 5.0/(1+4), 1e-3)
	near(t, "the follower", w.Position("b").X, -2*w.Position("a").X+0.1, 1e-5)
	nearPoint(t, "the puck", w.Position("puck"), geom.Vec3{Y: 0.8, Z: -0.6}.Scale(0.6*gravity/2).Add(geom.Vec3{X: 1}), 0.005)
	near(t, "the stone's height", w.Position("stone").Z, 5-gravity/2, 1e-6)
}

func TestCollisionShapesAreWhereTheirOriginsSay(t *testing.T) {
	// A sledge on two cylinders that lie along x, 0.3 m below its frame. Its root is a massless frame.
	runner := func(y string) string {
		return solid(`<origin xyz="0 `+y+` -0.3" rpy="0 1.5707963267948966 0"/>`, `<cylinder radius="0.1" length="1"/>`)
	}
	urdf := robot(link("root"), link("sledge", mass(1, "0 0 -0.3"), runner("-0.3"), runner("0.3")), tie("f", "fixed", "root", "sledge", at("0 0 0.1")))
	f := withRobot(urdf, "base: free, position: [0, 0, 0.32]", floor)
	near(t, "its height", f.load(t).To(120).Position("root").Z, 0.3, 1e-3)
	near(t, "its height, y up,", f.load(t, "up_axis=y", "r.position=[0, 0.32, 0]").To(120).Position("root").Y, 0.3, 1e-3)

	w := f.load(t, "r/sledge.friction=0", "r.position.z=0.3", "r/root.velocity=[1, 0, 0]").To(240)
	near(t, "its way with no friction on either runner", w.Position("root").X, 1, 1e-3)

	// A mirrored mesh on the body's own row reaches down from its frame, also after a restore.
	mirrored := robot(link("a", mass(1, "0.1 0.1 0"), solid(at("0 0 -0.2"), `<mesh filename="tetra.obj" scale="-1 1 1"/>`), solid(at("0 0 -0.2"), `<mesh filename="tetra.obj" scale="1 -1 1"/>`)))
	w = withRobot(mirrored, "base: free, position: [0, 0, 0.25]", floor).load(t, "r/a.center_of_mass=[0, 0, -0.1]").To(20)
	must(t, w.Restore(w.Capture()))
	near(t, "the mesh's height", w.To(200).Position("a").Z, 0.2, 2e-3)
}

func TestOnlyARobotsOwnLinksPassThroughEachOther(t *testing.T) {
	// Two balls slide down one vertical line, and the lower is at its limit.
	ball := mass(1, "0 0 0") + solid("", `<sphere radius="0.5"/>`)
	drop := axis("0 0 1") + `<limit lower="0" upper="9"/>`
	urdf := robot(link("w"), link("low", ball), link("high", ball), tie("l", "prismatic", "w", "low", drop), tie("h", "prismatic", "w", "high", drop))
	height := func(w *testscene.World, oid string) float64 { return w.To(360).Position(oid).Z }
	f := withRobot(urdf, "start: {h: 1.5}", "")
	near(t, "by default, the upper ball", height(f.load(t), "high"), 0, 0.01)
	near(t, "with self_collision, it", height(f.load(t, "r.self_collision=true"), "high"), 1, 0.01)

	w := withRobot(urdf, "", "\n- {id: s, robot: r.urdf, params: {start: {l: 1.5, h: 1.5}}}").load(t, "s/h.min=1.25")
	near(t, "another robot's ball", height(w, "s/low"), 1, 0.01)
	near(t, "its joint, by the member's id,", reading(t, w, "s/h").Position, 1.25, 0.01)
}

func TestAFixedBaseBearsALoadOnItsShape(t *testing.T) {
	table := robot(link("table", solid(at("1 0 0.5"), `<box size="1 1 0.2"/>`)))
	const ball = "\n- {id: scene, objects: &ball [{oid: ball, mesh: sphere, body: dynamic, position: [4, 0, 2.2]}]}\n- {id: toys, bodies: *ball}"
	w := withRobot(table, "position: [3, 0, 1]", ball).load(t).To(5)
	must(t, w.Restore(w.Capture()))
	near(t, "the ball's height", w.To(120).Position("ball").Z, 1+0.6+0.5, 2e-3)
	w.Send(120, "teleport", `{"object": "table", "position": [3, 0, 0.5]}`)
	w.To(125)
	must(t, w.Restore(w.Capture()))
	near(t, "its height on the lowered table", w.To(360).Position("ball").Z, 0.5+0.6+0.5, 2e-3)
}
