package urdf_test

import (
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/lsd/lsd/examples"
	"github.com/lsd/lsd/internal/pictures/appearance"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/trace"
)

func TestTracesAndBuiltScenesNeedNoURDFFile(t *testing.T) {
	urdf := strings.Replace(boom(), `<link name="tool">`, `<link name="tool">`+
		visual(`<mesh filename="fine/tetra.obj"/>`, `<material name="m"><color rgba="1 0 0 1"/></material>`)+
		solid(`<origin rpy="0.1 0.2 0.3"/>`, `<mesh filename="tetra.obj" scale="0.1 0.1 0.1"/>`)+solid("", `<sphere radius="0.1"/>`), 1)
	f := withRobot(urdf, "start: {Lift-1: -0.4}", "\n- {id: s, robot: r.urdf, params: {position: [0, 2, 0], motor: position}}")
	f["fine/tetra.obj"] = tetra + "f 1 2 3\n"
	project := f.build(t)
	r, err := record(t, project, 60)
	must(t, err)
	if !replays(t, r, nil) || !replays(t, r, f.build(t)) {
		t.Error("the trace does not replay")
	}

	written, err := project.Files()
	must(t, err)
	built := files{}
	for _, file := range written {
		built[file.Name] = string(file.Data)
	}
	again := built.build(t)
	rewritten, err := again.Files()
	must(t, err)
	if !replays(t, r, again) || !reflect.DeepEqual(written, rewritten) || again.Warnings != nil {
		t.Errorf("the built scene is another scene, or warns of %v", again.Warnings)
	}
	if replays(t, r, built.build(t, "r/tool.mass=2")) {
		t.Error("an override does not reach the built scene")
	}

	f["fine/tetra.obj"] = tetra
	if f.build(t).Bundle.MeshFingerprint() == project.Bundle.MeshFingerprint() {
		t.Error("the fingerprint does not notice another visual mesh")
	}
	f["r.urdf"] = strings.Replace(urdf, `<mass value="2"/>`, `<mass value="2.001"/>`, 1)
	if replays(t, r, f.build(t)) {
		t.Error("an edit of the URDF file goes unnoticed")
	}
}

func TestARobotPassesTheSelfTest(t *testing.T) {
	project, err := scene.Build("robot", scene.Options{Roles: builtin().Roles(), FS: examples.FS()})
	must(t, err)
	proof, err := replay.SelfTest(t.Context(), replay.Plan{Project: project}, replayOptions())
	must(t, err)
	if proof.Divergence != nil {
		t.Errorf("%+v", proof.Divergence)
	}
}

func TestALiveSeatSendsAMotorFromItsStartToZero(t *testing.T) {
	w := withRobot(boom(), "motor: position, start: {Lift-1: 0.2}", "").load(t)
	live, err := replay.NewLive(w.World, filepath.Join(t.TempDir(), "live.lsdt"), trace.Header{})
	must(t, err)
	defer func() { must(t, live.Close()) }()
	play := func() float64 {
		for range 120 {
			must(t, live.Step())
		}
		return reading(t, w, "Lift-1").Position
	}
	seat, err := live.Connect(0)
	must(t, err)
	must(t, seat.Set("lift_1", 0))
	near(t, "the joint", play(), 0, 1e-3)
	seat.Leave()
	near(t, "the joint, once the player has left,", play(), 0.2, 1e-3)
}

func TestAColladaMeshKeepsItsAxes(t *testing.T) {
	// One triangle, whose last corner is 3 m along the file's z axis.
	const dae = `<COLLADA><asset><up_axis>Y_UP</up_axis></asset><library_geometries><geometry id="g"><mesh>
<source id="s"><float_array id="f" count="9">0 0 0 1 0 0 0 0 3</float_array><technique_common><accessor source="#f" count="3" stride="3">
<param name="X"/><param name="Y"/><param name="Z"/></accessor></technique_common></source><vertices id="v"><input semantic="POSITION" source="#s"/></vertices>
<triangles count="1"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles></mesh></geometry></library_geometries>
<library_visual_scenes><visual_scene id="w"><node><instance_geometry url="#g"/></node></visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#w"/></scene></COLLADA>`
	f := withRobot(robot(link("a", visual(`<mesh filename="m.DAE" scale="1 1 2"/>`))), "", "")
	f["m.DAE"] = dae
	for _, up := range []string{"z", "y"} {
		b := f.build(t, "up_axis="+up).Bundle
		model, err := appearance.NewModel(b)
		must(t, err)
		shape := model.Shapes[0]
		mesh := model.Meshes[shape.Mesh].Mesh
		corner := b.Object(0).Rotation.Rotate(shape.Pose.Apply(mesh.Vertices[mesh.Triangles[0][2]].Mul(shape.Scale)))
		nearPoint(t, "with "+up+" up, the corner", corner, b.Up.Vector().Scale(6), 1e-12)
	}
}

func TestLinksAreDrawnAsTheirVisuals(t *testing.T) {
	hidden := solid("", `<sphere radius="3"/>`)
	urdf := robot(`<material name="red"><color rgba="1 0 0 1"/></material>`,
		link("a", hidden, visual(`<box size="1 2 3"/>`, at("0 0 1"), `<material name="red"/>`), visual(`<cylinder radius="1" length="5"/>`, `<material name="blue"/>`)),
		link("b", hidden, visual(`<mesh filename="tetra.obj" scale="1 -1 2"/>`, `<material name="blue"><color rgba="0 0 1 0.5"/></material>`)),
		link("c", hidden, hidden), tie("f", "fixed", "a", "b"), tie("g", "fixed", "a", "c"))
	type drawn struct {
		oid, mesh       string
		position, scale geom.Vec3
		color           scene.Color
	}
	drawingOf := func(urdf string) (all []drawn) {
		b := withRobot(urdf, "", "").build(t).Bundle
		model, err := appearance.NewModel(b)
		must(t, err)
		if slices.Max(model.MeshOf) != appearance.NoMesh {
			t.Errorf("objects are drawn as the meshes %v", model.MeshOf)
		}
		for _, s := range model.Shapes {
			color := b.Object(s.Object).Color
			if s.Color != nil {
				color = *s.Color
			}
			all = append(all, drawn{b.OID(s.Object), model.Meshes[s.Mesh].Name, s.Pose.Position, s.Scale, color})
		}
		return all
	}
	red, blue, grey := scene.Color{R: 1, A: 1}, scene.Color{B: 1, A: 0.5}, scene.DefaultObject("").Color
	want := []drawn{
		{"a", "box", geom.Vec3{Z: 1}, geom.Vec3{X: 1, Y: 2, Z: 3}, red},
		{"a", "cylinder", geom.Vec3{}, geom.Vec3{X: 2, Y: 2, Z: 5}, blue},
		{"b", "meshes/tetra.obj", geom.Vec3{}, geom.Vec3{X: 1, Y: -1, Z: 2}, blue},
	}
	if got := drawingOf(urdf); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	round := geom.Vec3{X: 2, Y: 2, Z: 2}
	want = []drawn{{"a", "sphere", geom.Vec3{Z: -2}, round, grey}, {"a", "sphere", geom.Vec3{Z: 2}, round, grey}, {"a", "cylinder", geom.Vec3{}, geom.Vec3{X: 2, Y: 2, Z: 4}, grey}}
	if got := drawingOf(robot(link("a", solid("", `<capsule radius="1" length="4"/>`)))); !slices.Equal(got, want) {
		t.Errorf("with no visuals: got %v, want %v", got, want)
	}
}

func TestMeshesAreFound(t *testing.T) {
	for _, c := range []struct{ written, stored, params string }{
		{"m.obj", "ws/bot/urdf/m.obj", ""},
		{`..\meshes\m.obj`, "ws/bot/meshes/m.obj", ""},
		{"meshes/m.obj", "ws/bot/meshes/m.obj", ""},
		{"file://my%20m.obj", "ws/bot/urdf/my m.obj", ""},
		{"package://bot/meshes/m.obj", "ws/bot/meshes/m.obj", ""},
		{"package://hand/m.obj", "ws/hand/m.obj", ""},
		{"package://renamed/meshes/m.obj", "ws/bot/meshes/m.obj", ""},
		{"package://bot/Meshes/M.OBJ", "ws/bot/meshes/m.obj", ""},
		{"package://far/m.obj", "opt/share/m.obj", "packages: {far: opt/share}"},
	} {
		f := files{
			scene.ManifestName:   "edition: 2\nmembers: [{robot: ws/bot/urdf/r.urdf, params: {" + c.params + "}}]",
			"ws/bot/urdf/r.urdf": robot(link("a", visual(`<mesh filename="`+c.written+`"/>`))),
			"ws/bot/m.obj":       "a file of the same name, in the wrong package",
			c.stored:             tetra,
		}
		project, err := f.tryBuild()
		if err != nil || !slices.Contains(project.Reads, c.stored) {
			t.Errorf("%s is not found at %s: %v", c.written, c.stored, err)
		}
	}
}

func TestAPackageIsNotTakenForAnotherInSilence(t *testing.T) {
	using := func(packages ...string) files {
		var visuals []string
		for _, name := range packages {
			visuals = append(visuals, visual(`<mesh filename="package://`+name+`/meshes/m.obj"/>`))
		}
		return files{
			scene.ManifestName:   "edition: 2\nmembers: [{id: r, robot: ws/arm/urdf/r.urdf}]",
			"ws/arm/urdf/r.urdf": robot(link("a", visuals...)), "ws/arm/meshes/m.obj": tetra, "ws/Hand/meshes/M.obj": tetra,
		}
	}
	expectOne(t, using("gripper", "gripper").build(t).Warnings, "r.urdf:2", "ws/arm/meshes/m.obj is taken", "packages: {gripper:")
	for _, f := range []files{using("arm", "gripper"), using("gripper", "arm"), using("camera", "gripper")} {
		expectOne(t, faultsOf(f.refusal(t)), "two packages", "packages: {gripper:")
	}
	project := using("arm", "hand", "gripper").build(t, "r.packages.gripper=ws/arm")
	if project.Warnings != nil || !slices.Contains(project.Reads, "ws/Hand/meshes/M.obj") {
		t.Errorf("it reads %v, and warns of %v", project.Reads, project.Warnings)
	}
}
