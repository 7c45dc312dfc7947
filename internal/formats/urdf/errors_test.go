package urdf_test

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/lsd/lsd/internal/formats/urdf"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/scene"
)

// expectOne checks that there is one fault, with a hint, and that its place, message and hint hold some texts.
func expectOne(t *testing.T, faults []*fault.Error, want ...string) {
	t.Helper()
	if len(faults) != 1 || faults[0].Hint == "" {
		t.Errorf("got %v, want one fault with a hint and %q", faults, want)
		return
	}
	for _, text := range want {
		if got := faults[0].Error() + "; " + faults[0].Hint; !strings.Contains(got, text) {
			t.Errorf("%q lacks %q", got, text)
		}
	}
}

func faultsOf(err error) []*fault.Error {
	var list fault.List
	list.Add(err)
	return list.Faults
}

// hinged returns a robot with the link a on line 3, and its joint j on line 4.
func hinged(inLink, inJoint string) string {
	return robot(link("base"), link("a", inLink), tie("j", "revolute", "base", "a", inJoint))
}

const limited = `<limit lower="-1" upper="1" effort="5"/>`

// mimicking returns a robot with the joints j and k, which both range from 0 to 1. k is on line 6.
func mimicking(mimic string) string {
	const limit = `<limit lower="0" upper="1" effort="5"/>`
	return robot(link("base"), link("a", mass(1, "0 0 0")), link("b", mass(1, "0 0 0")), tie("j", "revolute", "base", "a", limit), tie("k", "revolute", "base", "b", limit, mimic))
}

func inertia(entries string) string {
	return `<inertial><mass value="1"/><inertia ` + entries + `/></inertial>`
}

func TestABadFileIsRefusedAtItsLine(t *testing.T) {
	a, b, c := link("a", mass(1, "0 0 0")), link("b", mass(1, "0 0 0")), link("c", mass(1, "0 0 0"))
	for _, c := range [][]string{
		{"", "r.urdf", "no element"},
		{"<robot>\n<link name='a'>\n</robot>", "r.urdf:3", "XML"},
		{"<sdf/>", "r.urdf:1", "found <sdf>"},
		{robot(), "r.urdf:1", "no <link>"},
		{robot(a, `<xacro:include filename="x"/>`), "r.urdf:3", "run `xacro r.urdf"},
		{hinged(solid("", `<sphere radius="${r}"/>`), ""), "r.urdf:3", `link "a"`, "run `xacro"},
		{hinged(visual(`<mesh filename="$(find x)/m.stl"/>`), ""), "r.urdf:3", "run `xacro"},
		{robot(a, a), "r.urdf:3", `"a" is repeated`, "line 2"},
		{robot(a, b, c, tie("j", "fixed", "a", "b"), tie("j", "fixed", "a", "c")), "r.urdf:6", `"j" is repeated`},
		{robot(a, b), "r.urdf:3", `"b"`, "two roots"},
		{robot(a, link("forearm"), tie("j", "fixed", "a", "forarm")), "r.urdf:4", `did you mean "forearm"`},
		{robot(a, b, tie("j", "fixed", "a", "b"), tie("k", "fixed", "b", "a")), "r.urdf:5", `"a" → "b" → "a"`},
		{robot(a, b, tie("j", "fixed", "a", "b"), tie("k", "fixed", "a", "b")), "r.urdf:5", "loop", `"b"`},
		{robot(a, b, tie("j", "fixed", "b", "b")), "r.urdf:4", `"b" → "b"`},
		{robot(a, b, tie("j", "hinge", "a", "b")), "r.urdf:4", `unknown type "hinge"`},
		{robot(a, b, `<joint name="j" type="fixed"><child link="b"/></joint>`), "r.urdf:4", "no <parent>"},
		{hinged("", axis("0 0 0")), "r.urdf:4", `joint "j"`, "no length"},
		{hinged("", at("0,5 0 0")), "r.urdf:4", "3 finite numbers"},
		{hinged("", at("nan 0 0")), "r.urdf:4", "3 finite numbers"},
		{hinged("", `<origin xyz="0 0 0" xyz="1 0 0"/>`), "r.urdf:4", "twice"},
		{hinged("", `<dynamics damping="-1"/>`), "r.urdf:4", "0 or more"},
		{hinged("", `<mimic joint="k"/>`), "r.urdf:4", `no joint "k"`},
		{hinged("", `<mimic joint="j"/>`), "r.urdf:4", "mimics itself"},
		{hinged(mass(-1, "0 0 0"), ""), "r.urdf:3", `link "a"`, "0 or more"},
		{hinged(inertia(`ixx="1" iyy="1" izz="3"`), ""), "r.urdf:3", `"a"`, "sum of the other two", "inertia: shapes"},
		{hinged(inertia(`ixx="1" iyy="-1" izz="0"`), ""), "r.urdf:3", `"a"`, "above 0"},
		{hinged(inertia(`ixx="1" iyy="1" izz="1" ixy="2"`), ""), "r.urdf:3", `"a"`, "above 0"},
		{hinged(visual(`<mesh filename="gone.stl"/>`), ""), "r.urdf:3", `link "a"`, "gone.stl is not found"},
		{hinged(solid("", `<mesh filename="package://p/gone.stl"/>`), ""), "r.urdf:3", `link "a"`, "packages: {p: FOLDER}"},
		{hinged(visual(`<mesh filename="m.3ds"/>`), ""), "r.urdf:3", "convert it"},
		{hinged(visual(`<mesh filename="bad.obj"/>`), ""), "r.urdf:3", `link "a"`, "bad.obj:1"},
		{hinged(solid("", `<cylinder radius="1"/>`), ""), "r.urdf:3", "no length"},
		{hinged(solid("", `<cone/>`), ""), "r.urdf:3", "unknown geometry"},
		{hinged(solid("", `<sphere radius="1"/><sphere radius="2"/>`), ""), "r.urdf:3", "one shape"},
		{robot(a, b, c, tie("J", "continuous", "a", "b"), tie("j", "continuous", "a", "c")), "r.urdf:6", "both have the action j"},
	} {
		f := withRobot(c[0], "motor: force", "")
		f["bad.obj"] = "v 1 x 2\n"
		expectOne(t, faultsOf(f.refusal(t)), c[1:]...)
	}
}

func TestBadSettingsAreRefused(t *testing.T) {
	for _, c := range [][]string{ // the params, an override, and what the error says
		{"moter: speed", "", "scene.yaml:4", `did you mean "motor"`},
		{"gravty: 1", "", `did you mean "gravity"`},
		{"base: loose", "", "scene.yaml:4", "base"},
		{"motor: force, stiffness: 1", "", "a force motor has none"},
		{"start: [1]", "", "expected names with values"},
		{"start: {Lift1: 1}", "", `did you mean "Lift-1"`},
		{"start: {f: 1}", "", "a fixed joint"},
		{"start: {Lift-1: 90deg}", "", "expected a number"},
		{"", "r.start=1", "--set r.start=1", "r.start.NAME"},
		{"", "r/arm.position.z=1", "r.position"},
		{"", "r/amr.mass=1", "r/arm.mass"},
		{"", "r/Lift-1.position=1", "--set r.start.Lift-1=1"},
		{"", "r/Lift-1.speed=1", "r.start_speed.Lift-1"},
		{"", "r/Lift-1.effort=1", "r/Lift-1.max_force"},
		{"", "r/Lift-1.max_force=1", "has no motor", "r.motor"},
		{"", "r/Lift-1.motor=off", "none, position"},
		{"motor: force", "r/Lift-1.motor_damping=1", "no position motor"},
		{"", "r.stiffness.Lift-1=5", "--set r/Lift-1.stiffness=5"},
		{"", "r/f.break_force=5", "a fixed joint", "no row"},
		{"", "r/tool.gravity_scale=0", "r/arm.gravity_scale"},
		{"", "r/tool.velocity.x=1", "r/arm.velocity"},
		{"velocity: [1, 0, 0]", "", "base: free"},
		{"start_speed: {Lift1: 1}", "", `did you mean "Lift-1"`},
		{"", "edition=1", "no port robot", "edition: 2"},
		{"base: free", "edition=1", "no port robot"},
	} {
		expectOne(t, faultsOf(withRobot(boom(), c[0], "").refusal(t, strings.Fields(c[1])...)), c[2:]...)
	}
	for member, want := range map[string]string{
		"{robot: gone.urdf, params: {base: free}}":             "gone.urdf",
		"{robot: mesh.urdf, params: free}":                     "expected keys with values",
		"{robot: [r.urdf]}":                                    "expected the path",
		"{robot: r.urdf, joints: []}":                          "a member of its own",
		"{id: r, robot: r.urdf}, {id: r-parents, parents: []}": "r-parents",
	} {
		expectOne(t, faultsOf(files{scene.ManifestName: "edition: 2\nmembers: [" + member + "]", "r.urdf": boom(),
			"mesh.urdf": robot(link("a", visual(`<mesh filename="m.obj"/>`))), "m.obj": tetra}.refusal(t)), want)
	}
	for _, set := range []string{"r/k.motor=speed", "r/k.max_force=1", "r.start_speed.k=1"} {
		expectOne(t, faultsOf(withRobot(mimicking(`<mimic joint="j"/>`), "motor: force", "").refusal(t, set)), `mimics "j"`)
	}
}

func TestWhatIsNotHonouredDrawsAWarning(t *testing.T) {
	one, ball := mass(1, "0 0 0"), solid("", `<sphere radius="0.1"/>`)
	with := func(elements ...string) string {
		return strings.Replace(hinged(one, limited), "</robot>", strings.Join(elements, "")+"</robot>", 1)
	}
	rotor := link("rotor", `<inertial><mass value="0"/><inertia izz="5"/></inertial>`)
	for _, c := range [][]string{
		{hinged(one, ""), "r.urdf:4", "no lower and upper"},
		{hinged(one, `<limit lower="1" upper="-1"/>`), "r.urdf:4", "no limits"},
		{hinged(one, `<limit lower="0" upper="0"/>`), "cannot move"},
		{hinged(one, `<limit lower="0.5" upper="1"/>`), "starts at its limit"},
		{hinged(one, `<limit upper="1" effort="0"/>`), "effort of 0"},
		{hinged(one, limited+`<dynamic damping="1"/>`), `did you mean "dynamics"`},
		{hinged(one, limited+`<dynamics dampng="1"/>`), `did you mean "damping"`},
		{hinged(one, limited+`<origin xyz="$(optenv X 1 2 3)"/>`), "its default"},
		{hinged(one+one, limited), "a second <inertial>"},
		{hinged("", limited), "r.urdf:3", "a milligram"},
		{hinged(ball, limited), "r.urdf:3", "no mass"},
		{hinged(ball+inertia(""), limited), "r.urdf:3", "inertia of 0"},
		{hinged(ball+inertia(`ixx="1e-9" iyy="1e-9" izz="1e-9"`), limited), "far less inertia"},
		{hinged(one+solid("", `<box size="0 0 0"/>`), limited), "size of 0"},
		{hinged(one+`<contact><rolling_friction value="0.1"/></contact>`, limited), "<rolling_friction>"},
		{hinged(one+`<collision concave="yes"><geometry><mesh filename="tetra.obj"/></geometry></collision>`, limited), "convex hull"},
		{with(`<gazebo reference="a"><mu1>2</mu1></gazebo>`), "r.urdf:5", "<mu1>", "lateral_friction"},
		{with(`<gazebo reference="j"><springStiffness>2</springStiffness></gazebo>`), "the joint's stiffness"},
		{with(`<mujoco/>`), "another simulator's"},
		{hinged(one, limited+`<drake:gear_ratio value="2"/>`), "another simulator's"},
		{hinged(one, limited+`<axis xzy="0 1 0"/>`), "r.urdf:4", "xzy", `"xyz"`},
		{hinged(one, limited+`<axis/>`), "r.urdf:4", "the x axis"},
		{mimicking(`<mimic joint="j" multiplier="-1"/>`), "r.urdf:6", "from -1 to 0", "sign"},
		{with(rotor, tie("f", "fixed", "a", "rotor")), `"rotor"`, "armature"},
		{with(rotor, link("b", one), tie("f", "continuous", "a", "rotor"), tie("g", "continuous", "rotor", "b")), `"rotor"`, "armature"},
	} {
		expectOne(t, withRobot(c[0], "motor: force, start: {j: 0}", "").build(t).Warnings, c[1:]...)
	}
	expectOne(t, withRobot(hinged(one, limited), "motor: force", "\n- {id: s, robot: r.urdf, params: {motor: force}}").build(t).Warnings, "share the action j")
	expectOne(t, withRobot(boom(), "base: free", "").build(t).Warnings, "not free")
	expectOne(t, withRobot(hinged(one, `<limit upper="1" velocity="0"/>`), "motor: position", "").build(t).Warnings, "velocity of 0")
	for _, sound := range []string{hinged(one+ball, limited), mimicking(`<mimic joint="j" multiplier="-1" offset="1"/>`)} {
		if warnings := withRobot(sound, "motor: force", "").build(t).Warnings; warnings != nil {
			t.Errorf("a sound robot draws %v", warnings)
		}
	}
}

func TestFilesAsToolsWriteThem(t *testing.T) {
	plain := robot(link("é", mass(2, "1, 2, 3")))
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(`<?xml version="1.0" encoding="UTF-16"?>` + plain)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for _, text := range []string{
		"<!-- ---- arm ---- --><!------>" + plain + "<!-- a -- b --->",
		"\ufeff" + plain, plain + "\x00", "\n<!-- ${x} -->\n<?xml version=\"0.0\" ?>" + plain, string(wide), strings.ReplaceAll(plain, "\n", "\r\n"),
		`<?xml version="1.0" encoding="ISO-8859-1"?>` + strings.Replace(plain, "é", "\xe9", 1),
		strings.Replace(plain, "<robot", `<robot xmlns="http://www.ros.org" xmlns:xacro="http://www.ros.org/wiki/xacro"`, 1),
	} {
		r, err := urdf.Read("r.urdf", []byte(text))
		if err != nil || r.Links[0].Name != "é" || r.Links[0].Mass != 2 || r.Links[0].Inertial.Position.Y != 2 {
			t.Errorf("%q is misread: %v", text, err)
		}
	}
}

func TestLimits(t *testing.T) {
	chain := func(links int) string {
		elements := []string{link("0", mass(1, "0 0 0"))}
		for i := 1; i < links; i++ {
			elements = append(elements, link(fmt.Sprint(i)), tie(fmt.Sprint(i), "fixed", fmt.Sprint(i-1), fmt.Sprint(i), at("0 0 1")))
		}
		return robot(elements...)
	}
	near(t, "the end of the longest chain", withRobot(chain(4096), "", "").load(t).Position("4095").Z, 4095, 0)
	for _, text := range []string{
		chain(4097), robot(link("a", strings.Repeat(visual(`<sphere radius="1"/>`), 1<<14+1))),
		robot(strings.Repeat("<a>", 2000)), robot(strings.Repeat(" ", urdf.MaxBytes)),
	} {
		if err := withRobot(text, "", "").refusal(t); err == nil || fault.From(err, fault.Scene).Code != fault.Limit {
			t.Errorf("%.60q gives %v, want a limit", text, err)
		}
	}
}
