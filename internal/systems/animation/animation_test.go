package animation_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/lsd/lsd/internal/formats/gltf/gltftest"
	"github.com/lsd/lsd/internal/physics"
	"github.com/lsd/lsd/internal/systems/animation"
	"github.com/lsd/lsd/internal/systems/kernels"
	"github.com/lsd/lsd/internal/systems/motion"
	"github.com/lsd/lsd/internal/systems/scenegraph"
	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/state"
)

func registry() runtime.Registry {
	return runtime.Registry{}.With(animation.System(), scenegraph.System(), motion.System(), physics.System(), kernels.System())
}

func keys(node int, path, interpolation string, times []float32, values ...float32) gltftest.Channel {
	return gltftest.Channel{Node: node, Path: path, Interpolation: interpolation, Times: times, Values: values}
}

// slider has the node a, a cube that is at x = 9 at rest. In the clip "slide" it
// goes from x = 0 to 2 in 2 s, and in "rise" from y = 0 to 1 in 1 s.
func slider() (*gltftest.File, string) {
	f := new(gltftest.File)
	return f, `"meshes":[` + f.Box([3]float32{-0.5, -0.5, -0.5}, [3]float32{0.5, 0.5, 0.5}) + `],
		"nodes":[{"name":"a","mesh":0,"translation":[9,0,0]},{}],"scenes":[{"nodes":[0]}],"animations":[` +
		f.Clip("slide", keys(0, "translation", "LINEAR", []float32{0, 2}, 0, 0, 0, 2, 0, 0)) + "," +
		f.Clip("rise", keys(0, "translation", "LINEAR", []float32{0, 1}, 0, 0, 0, 0, 1, 0)) + "]"
}

func sliderManifest(member string, others ...string) string {
	return "rate: 10\nmembers:\n- " + strings.Join(append([]string{"{id: m, animation: m.glb, " + member + "}"}, others...), "\n- ")
}

func buildSlider(t *testing.T, member string, others ...string) testscene.Scene {
	t.Helper()
	f, members := slider()
	return testscene.Build(t, registry(), sliderManifest(member, others...), "m.glb", f.Binary("", members))
}

// loadClip returns a world at 10 Hz that plays one clip on the given nodes.
func loadClip(t *testing.T, up, nodes string, channels ...gltftest.Channel) *testscene.World {
	t.Helper()
	f := new(gltftest.File)
	text := f.Embedded(`"nodes":[` + nodes + `],"animations":[` + f.Clip("", channels...) + "]")
	return testscene.Build(t, registry(), "rate: 10\nup_axis: "+up+"\nmembers: [{animation: m.gltf}]", "m.gltf", text).Load(t, 1)
}

func expectScale(t *testing.T, w *testscene.World, oid string, x, y, z float64) {
	t.Helper()
	if got := testscene.Field[geom.Vec3](w, state.OwnerScene, "scale")[w.Row(oid)]; got.Sub(geom.Vec3{X: x, Y: y, Z: z}).Len() > 1e-6 {
		t.Errorf("%s has the scale %v, want %g %g %g", oid, got, x, y, z)
	}
}

func TestNodesBecomeObjects(t *testing.T) {
	b := buildSlider(t, "").Bundle
	a, bare := b.Object(0), b.Object(1)
	if got := fmt.Sprintln(a.OID, a.Mesh, a.Position, a.Enabled, bare.OID, bare.Mesh, bare.Enabled); got != "a meshes/m.glb#a {9 0 0} true node_1 none false\n" {
		t.Error(got)
	}
}

func TestClocks(t *testing.T) {
	for _, c := range []struct {
		member string
		lasts  int64
		xs     [4]float64 // at ticks 0, 5, 20 and 33
	}{
		{"", 20, [4]float64{0, 0.5, 2, 2}},
		{"params: {loop: true}", 0, [4]float64{0, 0.5, 0, 1.3}},
		{"params: {speed: 0.3}", 67, [4]float64{0, 0.15, 0.6, 0.99}},
		{"params: {speed: 0}", 0, [4]float64{}},
		{"params: {speed: -2}", 10, [4]float64{2, 1, 0, 0}},
		{"params: {speed: -1, loop: true}", 0, [4]float64{0, 1.5, 0, 0.7}},
		{"window: {start: 15}", 35, [4]float64{0, 0, 0.5, 1.8}},
		{"window: {start: 2, end: 12}", 12, [4]float64{0, 0.3, 0.9, 0.9}},
		{"params: {time: '1 - time * time / 4'}", 0, [4]float64{1, 0.9375, 0, 0}},
		{"params: {time: 1 / time}, window: {start: 20}", 0, [4]float64{0, 0, 0.5, 1 / 3.3}},
		{"params: {time: '-time', loop: true}", 0, [4]float64{0, 1.5, 0, 0.7}},
	} {
		t.Run(c.member, func(t *testing.T) {
			s := buildSlider(t, c.member)
			w, seeker := s.Load(t, 1), s.Load(t, 2)
			if driven := strings.Contains(c.member, "time"); w.Lasts() != c.lasts || w.Pure() == driven {
				t.Errorf("it lasts %d ticks, want %d; pure is %v", w.Lasts(), c.lasts, w.Pure())
			}
			for i, tick := range []int64{0, 5, 20, 33} {
				w.To(tick).ExpectAt("a", c.xs[i], 0, 0)
				if err := seeker.SeekTo(tick); err != nil {
					t.Fatal(err)
				}
				seeker.ExpectState(w.Capture())
			}
			w.ExpectNoAllocations()
			s.ExpectRestorable(t, s.Load(t, 1), 25, 3)
		})
	}
}

func TestAFarSeekTakesConstantTimeAndDoesNotDrift(t *testing.T) {
	w := buildSlider(t, "params: {loop: true}").Load(t, 1)
	if err := w.SeekTo(1e12 + 7); err != nil {
		t.Fatal(err)
	}
	w.ExpectAt("a", 0.7, 0, 0)
}

func TestAClipIsChosenByNameOrIndex(t *testing.T) {
	for _, clip := range []string{"rise", "1"} {
		buildSlider(t, "params: {clip: "+clip+"}").Load(t, 1).To(5).ExpectAt("a", 0, 0, 0.5)
	}
}

func TestBadScenesAreRejected(t *testing.T) {
	f, members := slider()
	for _, c := range [][3]string{
		{"params: {clip: rize}", "", `scene.yaml:3: params.clip: m.glb has no clip "rize"`},
		{"params: {clip: 2}", "", `no clip "2"; it has 2`},
		{"params: {time: tme}", "", "scene.yaml:3: params.time: there is no"},
		{"params: {time: time, speed: 2}", "", "scene.yaml:3: params.speed"},
		{"", "motion: [{oid: a, velocity: [1, 0, 0]}]", "claimed by both animation and motion"},
		{"", "bodies: [{oid: node_1, body: kinematic}]", "node_1"},
	} {
		manifest := strings.TrimSuffix(sliderManifest(c[0], c[1]), "\n- ")
		testscene.ExpectMention(t, testscene.Refusal(t, registry(), manifest, "m.glb", f.Binary("", members)), c[2])
	}
	testscene.ExpectMention(t, testscene.Refusal(t, registry(), "members: [{animation: art/m.gltf}]", "art/m.gltf", f.Linked("gone.bin", members)),
		"art/m.gltf: buffers[0].uri: ", "gone.bin")
	w := buildSlider(t, "params: {time: 1 / (tick - 1)}").Load(t, 1)
	testscene.ExpectMention(t, w.Step(state.Input{}), "params.time of m is not a finite number")
}

func TestAStepFallsOnItsTickThoughItsTimeIsAFloat32(t *testing.T) {
	// The float32 nearest to 100.3 is 3 µs later.
	w := loadClip(t, "y", "{}", keys(0, "translation", "STEP", []float32{0, 0.1, 100.3}, 0, 0, 0, 1, 0, 0, 2, 0, 0))
	w.To(1).ExpectAt("node_0", 1, 0, 0)
	w.To(1002).ExpectAt("node_0", 1, 0, 0)
	w.To(1003).ExpectAt("node_0", 2, 0, 0)
}

func TestACubicSplineReproducesACubicPolynomial(t *testing.T) {
	// x = t³, y = t² and z = t, from 1 s to 3 s. The outer tangents, 99, must have no effect.
	w := loadClip(t, "z", "{}", keys(0, "translation", "CUBICSPLINE", []float32{1, 3}, 99, 99, 99, 1, 1, 1, 3, 2, 1, 27, 6, 1, 27, 9, 3, 99, 99, 99))
	for tick := range int64(40) {
		s := min(max(float64(tick)/10, 1), 3)
		w.To(tick).ExpectAt("node_0", s*s*s, -s, s*s)
	}
}

func TestChildrenInheritScale(t *testing.T) {
	const nodes = `{"children":[1]},{"translation":[1,1,1],"children":[2]},{"translation":[0,1,0],"rotation":[0,0,1,1],"scale":[1,1,5]}`
	grow := keys(0, "scale", "LINEAR", []float32{0, 1}, 0, 0, 0, 2, 3, 4)
	w := loadClip(t, "y", nodes, grow).To(10)
	w.ExpectAt("node_2", 2, 6, 4)
	w.ExpectTurned("node_2", geom.AxisAngle(geom.Vec3{Z: 1}, math.Pi/2))
	expectScale(t, w, "node_2", 3, 2, 20)
	w = loadClip(t, "z", nodes, grow).To(10)
	w.ExpectAt("node_2", 2, -4, 6)
	expectScale(t, w, "node_2", 3, 20, 2)

	w = loadClip(t, "y", `{"children":[1],"scale":[2,3,4]},{}`, keys(1, "rotation", "LINEAR", []float32{0, 1}, 0, 0, 0, 1, 0, 0, 1, 1))
	expectScale(t, w.To(10), "node_1", 3, 2, 4)
}

func TestMorphWeightsAreIgnoredButCountInTheLength(t *testing.T) {
	w := loadClip(t, "y", "{}", keys(0, "weights", "LINEAR", []float32{0, 1, 4}, 0, 1, 0))
	w.To(5).ExpectAt("node_0", 0, 0, 0)
	if w.Lasts() != 40 {
		t.Errorf("it lasts %d ticks", w.Lasts())
	}
}

func TestANodeCarriesAnObjectAndAnotherSystemMayTurnIt(t *testing.T) {
	w := buildSlider(t, "", "objects: [{oid: hat, position: [1, 0, 0]}]", "parents: [{oid: hat, parent: a}]",
		fmt.Sprintf("motion: [{oid: a, angular_velocity: [0, 0, %v]}]", math.Pi/2)).Load(t, 1)
	w.ExpectAt("hat", 1, 0, 0)
	w.To(10).ExpectAt("hat", 1, 1, 0)
}

func TestAKinematicNodePushes(t *testing.T) {
	w := buildSlider(t, "", "objects: [{oid: crate, position: [1.5, 0, 0]}]",
		"{bodies: [{oid: a, body: kinematic, collider: box}, {oid: crate, body: dynamic}], params: {gravity: 0}}").Load(t, 1)
	if got := w.To(20).Position("crate"); got.Sub(geom.Vec3{X: 3}).Len() > 0.05 {
		t.Errorf("the crate is at %v, and the node's face has reached x = 2.5", got)
	}
}

func TestABuiltSceneStandsAlone(t *testing.T) {
	f, members := slider()
	s := testscene.Build(t, registry(), "members: [{animation: art/m.gltf}, {objects: [{mesh: 'art/m.gltf#a'}, {mesh: art/m.gltf}]}]",
		"art/m.gltf", f.Linked("bin/m%201.bin", members), "art/bin/m 1.bin", string(f.Buffer))
	built, err := s.Files()
	if err != nil {
		t.Fatal(err)
	}
	var files []string
	for _, file := range built[1:] {
		files = append(files, file.Name, string(file.Data))
	}
	again := testscene.Build(t, registry(), string(built[0].Data), files...)
	again.Load(t, 1).To(30).ExpectState(s.Load(t, 1).To(30).Capture())
	if again.Bundle.MeshFingerprint() != s.Bundle.MeshFingerprint() {
		t.Error("the meshes have changed")
	}
}

func TestAClockReadsVariablesAtTickZero(t *testing.T) {
	w := buildSlider(t, "params: {time: 15/span}", "{id: scene, objects: [{oid: p, position: [10, 0, 0]}, {oid: tool}]}",
		"{id: tree, parents: [{oid: tool, parent: a}]}", `{id: rules, variables: [{name: span, value: 'object("p").position.x'}]}`).Load(t, 1)
	w.ExpectAt("tool", 1.5, 0, 0)
}
