package render

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/mesh"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

func TestAMovedBodyIsWhereThePinholeFormulaSaysInEveryEnvironment(t *testing.T) {
	// The body goes 0.7 m right, 0.3 m up and 1.1 m away each tick; the camera is level, 8.25 m before its start.
	for up, c := range map[scene.Axis]struct {
		velocity, scale, wall string
		eye                   geom.Vec3
	}{
		scene.UpZ: {"[0.7, 1.1, 0.3]", "[1, 1e-9, 2]", "[0, 32.5, 20]", geom.Vec3{Y: -8.25}},
		scene.UpY: {"[0.7, 0.3, -1.1]", "[1, 2, 1e-9]", "[0, 20, -32.5]", geom.Vec3{Z: 8.25}},
	} {
		w := load(t, fmt.Sprintf("up_axis: %s\nrate: 1\nmembers:\n- objects: [{oid: body, scale: %s}, {oid: wall, position: %s}]\n- motion: [{oid: body, velocity: %s}]",
			up, c.scale, c.wall, c.velocity))
		const envs, focal = 3, 120
		r, shot := renderer(t, w, Options{Envs: envs, Workers: 2}), Shot{Camera: LookAt(c.eye, geom.Vec3{}, up, 90), Width: 300, Height: 240, Outputs: everything}
		var frames []*state.Frame
		for tick := range int64(6) {
			frames = append(frames, w.To(tick).Frame().Clone())
		}
		for round := range frames {
			for env := range envs {
				must(t, r.Env(env).Update(frames[(round+2*env)%6]))
				must(t, r.Env(env).Commit(shot))
			}
			for env := range envs {
				p, tick := r.Env(env).Read(), float64((round+2*env)%6)
				x, y, z := 0.7*tick, 0.3*tick, 8.25+1.1*tick
				first := func(at float64) int { return int(math.Ceil(at - 0.5)) } // the first pixel whose centre is past it
				want := [4]int{first(150 + focal*(x-0.5)/z), first(120 - focal*(y+1)/z), first(150+focal*(x+0.5)/z) - 1, first(120-focal*(y-1)/z) - 1}
				if got, depth := p.extent(0), p.Depth[(want[1]+1)*300+want[0]+1]; got != want || math.Abs(float64(depth)-z) > 1e-5 || p.Tick != int64(tick) {
					t.Errorf("%s up, env %d, tick %v: got %v at %v m, want %v at %v m", up, env, tick, got, depth, want, z)
				}
				if p.row(150, 60) != 1 || p.Depth[60*300+150] != 40.25 || p.row(0, 0) != -1 || !math.IsInf(float64(p.Depth[0]), 1) {
					t.Errorf("%s up, env %d: the wall or the sky is wrong", up, env)
				}
			}
		}
	}
}

// clutter is a floor and many turned, stretched and mirrored things, some through the camera's near plane.
func clutter(seed uint64, objects int, origin float64) string {
	random := rand.New(rand.NewPCG(seed, 0))
	text := fmt.Sprintf("members:\n- objects:\n  - {oid: floor, mesh: plane, scale: 5000, position: [%v, %[1]v, -4]}\n", origin)
	for i := range objects {
		n := func(size float64) float64 { return math.Round(size*(2*random.Float64()-1)*64) / 64 }
		text += fmt.Sprintf("  - {oid: o%d, mesh: %s, position: [%f, %f, %f], rotation_deg: [%v, %v, %v], scale: [%v, %v, %v], color: %q}\n",
			i, []string{"box", "sphere", "plane", "cylinder", "capsule"}[i%5], origin+n(4), origin+n(4), n(3), n(180), n(180), n(180),
			n(3)+0.01, n(3)+0.01, n(3)+0.01, []string{"red", "#00ff0080", "gold", "white"}[i%4])
	}
	return text
}

func shotInClutter(origin float64, width, height int) Shot {
	camera := LookAt(geom.Vec3{X: origin + 1, Y: origin - 5, Z: 1}, geom.Vec3{X: origin, Y: origin}, scene.UpZ, 80)
	camera.Near = 1.5
	return Shot{Camera: camera, Width: width, Height: height, Outputs: everything}
}

// raycast returns a ray's first hit. It tests every triangle in its object's local space (Möller and Trumbore).
func raycast(objects []scene.Object, meshes map[string]*mesh.Mesh, eye, ray geom.Vec3, near float64) (row int32, depth float64) {
	row, depth = -1, math.Inf(1)
	for i, o := range objects {
		m, shrink := meshes[o.Mesh], geom.Vec3{X: 1 / o.Scale.X, Y: 1 / o.Scale.Y, Z: 1 / o.Scale.Z}
		from, along := o.Rotation.Conj().Rotate(eye.Sub(o.Position)).Mul(shrink), o.Rotation.Conj().Rotate(ray).Mul(shrink)
		if from.Cross(along.Unit()).Len() > 0.9 {
			continue
		}
		for _, t := range m.Triangles {
			a := m.Vertices[t[0]]
			ab, ac, offset := m.Vertices[t[1]].Sub(a), m.Vertices[t[2]].Sub(a), from.Sub(a)
			front := ab.Dot(along.Cross(ac))
			u, v, d := offset.Dot(along.Cross(ac))/front, along.Dot(offset.Cross(ab))/front, ac.Dot(offset.Cross(ab))/front
			if u >= 0 && v >= 0 && u+v <= 1 && d >= near && d < depth && (front > 0 || o.Mesh == "plane") {
				row, depth = int32(i), d
			}
		}
	}
	return row, depth
}

func TestDepthAndSegmentationAgreeWithCastRays(t *testing.T) {
	for seed := range uint64(3) {
		w, shot := load(t, clutter(seed, 40, 0)), shotInClutter(0, 90, 70)
		p := drawFrame(t, renderer(t, w, Options{}).Env(0), w.Frame(), shot)
		objects, meshes := make([]scene.Object, w.Bundle().Len()), map[string]*mesh.Mesh{}
		for row := range objects {
			objects[row] = w.Bundle().Object(scene.Row(row))
			meshes[objects[row].Mesh] = mesh.Builtin(objects[row].Mesh, geom.UpZ)
		}
		focal, seen := 35/math.Tan(40*math.Pi/180), map[int32]bool{}
		for i, got := range p.Segmentation {
			ray := shot.Camera.Rotation.Rotate(geom.Vec3{X: (float64(i%90) + 0.5 - 45) / focal, Y: (35 - float64(i/90) - 0.5) / focal, Z: -1})
			row, depth := raycast(objects, meshes, shot.Camera.Position, ray, shot.Camera.Near)
			seen[row] = true
			if got != row || math.Abs(float64(p.Depth[i])-depth) > 1e-5*depth {
				t.Fatalf("seed %d, pixel %d: got row %d at %v m, want %d at %v m", seed, i, got, p.Depth[i], row, depth)
			}
		}
		if len(seen) < 8 {
			t.Errorf("seed %d shows only %d things", seed, len(seen))
		}
	}
}

func TestNeitherWorkersNorCullingChangeAPicture(t *testing.T) {
	w, shot := load(t, clutter(7, 150, 0)), shotInClutter(0, 203, 141)
	culled, unculled := renderer(t, w, Options{}), renderer(t, w, Options{NoCulling: true})
	want := drawFrame(t, culled.Env(0), w.Frame(), shot)
	for _, r := range []*Renderer{unculled, renderer(t, w, Options{Workers: 2}), renderer(t, w, Options{Workers: 7})} {
		drawFrame(t, r.Env(0), w.Frame(), above()) // which must leave nothing behind
		before := r.Stats().Triangles
		if !reflect.DeepEqual(drawFrame(t, r.Env(0), w.Frame(), shot), want) {
			t.Errorf("%+v gives another picture", r.options)
		}
		if all, left := r.Stats().Triangles-before, culled.Stats().Triangles; r == unculled && 2*left > all {
			t.Errorf("culling leaves %d of %d triangles", left, all)
		}
	}
}

func TestSpheresConesAndOcclusionEachSaveTriangles(t *testing.T) {
	for name, c := range map[string]struct {
		objects string
		most    int
	}{
		"cones":     {"{mesh: sphere}", 800},                                         // of 960, all in one tile
		"spheres":   {"{mesh: sphere, scale: 9, position: [4.8, 0, -20]}", 450},      // mostly out of the picture
		"occlusion": {"{mesh: sphere}, {scale: [9, 9, 1], position: [0, 0, 2]}", 12}, // the lid alone
	} {
		w := load(t, "members: [{objects: ["+c.objects+"]}]")
		r := renderer(t, w, Options{})
		drawFrame(t, r.Env(0), w.Frame(), Shot{Camera: LookAt(geom.Vec3{Z: 10}, geom.Vec3{}, scene.UpZ, 7), Width: 64, Height: 64, Outputs: Depth})
		if got := r.Stats().Triangles; got == 0 || got > c.most {
			t.Errorf("%s: %d triangles, want at most %d", name, got, c.most)
		}
	}
}

// differing counts the pixels in which some channel differs by more than the given amount.
func differing(a, b *Picture, by int) (pixels int) {
	for i := 0; i < len(a.Color.Pix); i += 4 {
		off := func(k int) int { return int(a.Color.Pix[i+k]) - int(b.Color.Pix[i+k]) }
		if max(off(0), off(1), off(2), -off(0), -off(1), -off(2)) > by {
			pixels++
		}
	}
	return pixels
}

func TestAFarMeshIsDrawnWithFewerTrianglesAndLooksTheSame(t *testing.T) {
	w, shot := load(t, "members: [{objects: [{mesh: sphere, position: [0.3, 0.3, 0], scale: 0.6}]}]"), above()
	shot.Outputs = Color
	coarse, full := renderer(t, w, Options{}), renderer(t, w, Options{FullDetail: true})
	a, b := drawFrame(t, coarse.Env(0), w.Frame(), shot), drawFrame(t, full.Env(0), w.Frame(), shot)
	if 3*coarse.Stats().Triangles > full.Stats().Triangles || differing(a, b, 70) > 0 {
		t.Errorf("%d triangles against %d, and %d pixels differ", coarse.Stats().Triangles, full.Stats().Triangles, differing(a, b, 70))
	}
}

func TestASceneLooksTheSameAHundredKilometresOut(t *testing.T) {
	near, far := picture(t, clutter(3, 40, 0), shotInClutter(0, 160, 120)), picture(t, clutter(3, 40, 1e5), shotInClutter(1e5, 160, 120))
	// Only the edges of shadows may differ, since their texels are fixed in the world.
	if !reflect.DeepEqual(near.Depth, far.Depth) || !reflect.DeepEqual(near.Segmentation, far.Segmentation) || differing(near, far, 24) > 160*120/100 {
		t.Errorf("depth or segmentation differs, or %d pixels of colour do", differing(near, far, 24))
	}
}

func TestTheSmallerOfTwoCoplanarThingsShows(t *testing.T) {
	shot := Shot{Camera: LookAt(geom.Vec3{X: 0.3, Y: -1, Z: 2}, geom.Vec3{}, scene.UpZ, 30), Width: 80, Height: 80, Outputs: Segmentation}
	for rug, scales := range [][2]int{{5, 9}, {9, 5}} {
		p := picture(t, fmt.Sprintf("members: [{objects: [{mesh: plane, scale: %d}, {mesh: plane, scale: %d}]}]", scales[0], scales[1]), shot)
		if e := p.extent(scene.Row(1 - rug)); e[2] >= 0 {
			t.Errorf("the floor shows through the rug in %v", e)
		}
	}
}

func TestExtremeSizesAndPlacesHideNothingElse(t *testing.T) {
	for _, odd := range []string{"scale: 0", "scale: [0, 1, 1]", "scale: 1e-300", "position: [1e300, 0, 0]", "position: [1e25, 0, 0]", "scale: 1e200", "scale: 1e20", "mesh: none"} {
		manifest := "members: [{objects: [{oid: a, position: [3, 0, 0]}, {oid: b, " + odd + "}]}]"
		if p := picture(t, manifest, above()); p.row(130, 100) != 0 {
			t.Errorf("%s: the box is not seen", odd)
		}
		picture(t, manifest, Shot{Width: 9, Height: 9})
	}
}
