package urdf_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/lsd/lsd/internal/physics/joint"
	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/scene"
)

func vectorOf(w *testscene.World, field, oid string) geom.Vec3 {
	return testscene.Field[geom.Vec3](w, "physics", field)[w.Row(oid)]
}

// isAsleep reports whether a body's velocities are exactly zero, as only sleep makes them.
func isAsleep(w *testscene.World, oid string) bool {
	return vectorOf(w, "velocity", oid) == geom.Vec3{} && vectorOf(w, "angular_velocity", oid) == geom.Vec3{}
}

func TestSleepCutsNoSlowMotionShort(t *testing.T) {
	const moment, damping, start = 0.01 + 2*0.1*0.1, 0.03, 0.02
	pendulum := robot(link("w"), link("bob", mass(2, "0 0 -0.1")), tie("j", "continuous", "w", "bob", axis("0 1 0"), fmt.Sprintf(`<dynamics damping="%g"/>`, damping)))
	decay := damping / (2 * moment)
	pulsation := math.Sqrt(2*gravity*0.1/moment - decay*decay)
	w := withRobot(pendulum, fmt.Sprintf("start: {j: %g}", start), "").load(t)
	for second := 1.0; second <= 6; second++ {
		amplitude := start * math.Exp(-decay*second)
		want := amplitude * (math.Cos(pulsation*second) + decay/pulsation*math.Sin(pulsation*second))
		near(t, fmt.Sprint("the angle at ", second), reading(t, w.To(int64(240*second)), "j").Position, want, 0.05*amplitude)
	}
	if !isAsleep(w.To(20*240), "bob") {
		t.Error("the pendulum stays awake once it has stopped")
	}

	w = withRobot(boom(), "gravity: 0, start_speed: {Lift-1: 0.01}", "").load(t).To(480)
	near(t, "the way of a coasting arm", reading(t, w, "Lift-1").Position, 0.02, 1e-5)
}

func TestTheFilesDampingIsNoEffortOfTheMotor(t *testing.T) {
	slide := robot(link("w"), link("a", mass(0.1, "0 0 0")), tie("j", "prismatic", "w", "a", `<limit lower="-9" upper="9" effort="5"/><dynamics damping="10"/>`))
	for _, c := range []struct {
		params, set string
		demand      func(joint.Reading) float64
	}{
		{"stiffness: 1000, damping: 3", "r.seat=0", func(joint.Reading) float64 { return 5 }},
		{"stiffness: 0", "r/j.stiffness=1000", func(joint.Reading) float64 { return 5 }},
		{"stiffness: 4, damping: 3", "r.seat=0", func(r joint.Reading) float64 { return 4*(1-r.Position) - 3*r.Speed }},
		{"stiffness: 4, damping: 3", "r/j.motor_damping=1", func(r joint.Reading) float64 { return 4*(1-r.Position) - r.Speed }},
	} {
		w := withRobot(slide, "motor: position, "+c.params, "\ninputs: [{tick: 0, j: 1}]").load(t, c.set).To(120)
		r := reading(t, w, "j")
		near(t, c.params+": the motor's force", testscene.Field[joint.ExtraReading](w, "physics", joint.ExtraField)[0].MotorForce, c.demand(r), 0.01)
		near(t, c.params+": the speed", r.Speed, c.demand(r)/10, 0.002)
	}

	w := withRobot(slide, "motor: position, stiffness: 4", "\ninputs: [{tick: 0, j: 1}]").load(t)
	w.Send(0, "physics.set", `{"joint": "j", "motor_damping": 30}`)
	must(t, w.Restore(w.To(10).Capture()))
	near(t, "the way after physics.set", reading(t, w.To(240), "j").Position, 1-math.Exp(-4.0/40), 0.001)
}

func TestARobotStartsInMotion(t *testing.T) {
	// The arm's mass comes from its shape, so only physics knows where its centre is.
	urdf := robot(link("trunk", mass(1, "0 1 0")), link("arm", solid(at("0.5 0 0"), `<sphere radius="0.1"/>`)), link("tip"), link("twin", mass(1, "0 0 0")),
		tie("j", "continuous", "trunk", "arm", at("1 0 0"), axis("0 0 1")), tie("f", "fixed", "arm", "tip", at("2 0 0")),
		tie("k", "prismatic", "trunk", "twin", axis("0 0 1"), `<mimic joint="j" multiplier="0.5"/>`))
	f := withRobot(urdf, "base: free, gravity: 0, velocity: [1, 0, 0]", "")
	w := f.load(t).To(240)
	nearPoint(t, "the tip, a second later,", w.Position("tip"), geom.Vec3{X: 4}, 1e-5)

	w = f.load(t, "r.angular_velocity.z=0.2", "r.start_speed.j=0.4")
	near(t, "the joint's first reading", reading(t, w, "j").Speed, 0.4, 0)
	for oid, want := range map[string]geom.Vec3{"trunk": {X: 0.8}, "arm": {X: 1, Y: 0.2 + 0.6*0.5}, "tip": {X: 1, Y: 0.2 + 0.6*2}, "twin": {X: 1, Z: 0.2}} {
		nearPoint(t, "the velocity of "+oid, vectorOf(w, "velocity", oid), want, 1e-9)
	}
	near(t, "the joint's speed after a tick", reading(t, w.To(1), "j").Speed, 0.4, 0.005)
	expectOne(t, withRobot(boom(), "", "").build(t, "r/arm.velocity.x=1").Warnings, "other links", "r.velocity")
}

func TestAFixedLinkHasTheVelocityOfItsFrame(t *testing.T) {
	w := withRobot(boom(), "motor: speed", "\ninputs: [{tick: 0, lift_1: 0.5}, {tick: 120, lift_1: 0}]").load(t).To(100)
	spin := geom.Vec3{Y: 0.5}
	nearPoint(t, "its angular velocity", vectorOf(w, "angular_velocity", "tool"), spin, 1e-4)
	nearPoint(t, "its velocity", vectorOf(w, "velocity", "tool"), spin.Cross(w.Position("tool")), 1e-3)
	if !isAsleep(w.To(360), "tool") {
		t.Error("it moves on while its body sleeps")
	}
}

func TestAFixedLinkHasItsOwnContactForce(t *testing.T) {
	// A plank of 4 kg stands on a heel and a toe, with three quarters of its weight on the toe. The heel
	// is on the floor, and the toe's two balls are on a plate that is fixed to another robot's base.
	ball := func(xyz string) string { return solid(at(xyz), `<sphere radius="0.1"/>`) }
	plank := robot(link("plank", mass(4, "0.75 0 0"), ball("0 0 -0.2")), link("toe", ball("0 -0.3 0"), ball("0 0.3 0")), link("imu"),
		tie("f", "fixed", "plank", "toe", at("1 0 0")), tie("g", "fixed", "plank", "imu"))
	f := withRobot(plank, "base: free, position: [0, 0, 0.3]", floor+"\n- {id: s, robot: scale.urdf, params: {position: [1, 0, 0.1]}}"+
		"\n- {id: t, robot: stone.urdf, params: {base: free}}")
	f["stone.urdf"] = robot(link("stone", mass(1, "0 0 0"))) // it falls for ever, so the forces are summed in every tick
	f["scale.urdf"] = robot(link("stand"), link("plate", solid("", `<box size="0.5 1 0.2"/>`)), tie("h", "fixed", "stand", "plate"))
	w := f.load(t, "r/plank.friction=0")     // or friction could hold a couple between the two heights
	for _, tick := range []int64{100, 400} { // awake, and then asleep
		must(t, w.Restore(w.To(tick-5).Capture()))
		w.To(tick)
		for oid, kg := range map[string]float64{"plank": 4, "toe": 3, "imu": 0, "plate": -3, "stand": -3, "floor": -1} {
			near(t, fmt.Sprint("at tick ", tick, " the force on ", oid), vectorOf(w, "contact_force", oid).Z, kg*gravity, 0.1)
		}
	}
	if !isAsleep(w, "plank") {
		t.Error("the plank does not sleep")
	}
	w.Send(400, "teleport", `{"object": "plank", "position": [0, 0, 5]}`)
	for _, oid := range []string{"toe", "plate"} {
		nearPoint(t, "in the air, the force on "+oid, vectorOf(w.To(403), "contact_force", oid), geom.Vec3{}, 0)
	}
}

func TestAnOverrideGivesOneJointAnotherMotor(t *testing.T) {
	one, upright := mass(1, "0 0 0"), axis("0 0 1")+`<limit lower="-9" upper="9" effort="50"/>`
	urdf := robot(link("w"), link("a", one), link("b", one), link("c", one), tie("held", "prismatic", "w", "a", upright),
		tie("loose", "prismatic", "w", "b", upright), tie("twin", "prismatic", "w", "c", upright, `<mimic joint="held"/>`))
	for _, c := range []struct {
		params string
		sets   []string
	}{
		{"motor: position, stiffness: 1962, damping: 100", []string{"r/loose.motor=none", "r/*.max_force=30"}},
		{"", []string{"r/held.motor=position", "r/held.stiffness=1962", "r/*.motor_damping=100"}},
		{"stiffness: 1962, damping: 100", []string{"r/*.motor=position", "r/l*.motor=none", "r/loose.stiffness=0", "r/loose.damping=0"}},
	} {
		f := withRobot(urdf, c.params, "")
		w := f.load(t, c.sets...).To(120)
		near(t, fmt.Sprint(c.sets, ": the held joint"), reading(t, w, "held").Position, -0.01, 1e-4)
		near(t, fmt.Sprint(c.sets, ": the loose joint's speed"), reading(t, w, "loose").Speed, -gravity/2, 1e-3)
		if actions := w.Frame().Schema.Actions; len(actions) != 1 || actions[0].Name != "held" {
			t.Errorf("%v: the actions are %v", c.sets, actions)
		}
	}
}

func TestAGlobSetsTheRowsThatItsColumnIsFor(t *testing.T) {
	near(t, "the arm, held by a friction that no body may have,", reading(t, withRobot(boom(), "", "").load(t, "r/Lift-1.friction=2000").To(60), "Lift-1").Position, 0, 1e-4)
	near(t, "the weightless arm", reading(t, withRobot(boom(), "", "").load(t, "r/*.gravity_scale=0").To(60), "Lift-1").Position, 0, 1e-9)
}

func TestAnotherPhysicsKeepsItsOwnPortRobot(t *testing.T) {
	type row struct {
		Object scene.Row `lsd:"oid,key"`
		Mesh   string    `lsd:"collider_mesh"`
	}
	roles := slices.DeleteFunc(builtin().Roles(), func(r scene.Role) bool { return r.Name == "physics" })
	roles = append(roles, scene.Role{Name: "physics", Version: 1, Ports: []scene.Port{scene.Table[row]("bodies"), scene.Table[row]("robot")}})
	f := files{scene.ManifestName: "members:\n- {id: scene, objects: [{oid: a}]}\n- {id: p, robot: [{oid: a}], bodies: [{oid: a, collider_mesh: my own}]}"}
	_, err := scene.Build(scene.ManifestName, scene.Options{Roles: roles, FS: f.folder()})
	must(t, err)
}
