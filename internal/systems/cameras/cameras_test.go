package cameras_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/lsd/lsd/internal/systems/cameras"
	"github.com/lsd/lsd/internal/systems/motion"
	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
)

func registry() runtime.Registry { return runtime.Registry{}.With(cameras.System(), motion.System()) }

// manifest has a ball that spins and goes along x at a metre a tick.
func manifest(up, rows string) string {
	return fmt.Sprintf(`rate: 4
up_axis: %s
members:
  - {id: scene, objects: [{oid: ball}]}
  - {id: motion, motion: [{oid: ball, velocity: [4, 0, 0], angular_velocity: [1, 2, 3]}]}
  - {id: eyes, cameras: [%s]}
`, up, rows)
}

func TestRigs(t *testing.T) {
	const quarter = math.Pi / 2 // of a turn in four ticks, at a look_speed of 1
	for up, v := range map[string]func(right, forward, up float64) geom.Vec3{
		"z": func(r, f, u float64) geom.Vec3 { return geom.Vec3{X: r, Y: f, Z: u} },
		"y": func(r, f, u float64) geom.Vec3 { return geom.Vec3{X: r, Y: u, Z: -f} },
	} {
		sin, cos := math.Sincos(89 * math.Pi / 180)
		for _, c := range []struct {
			rig             string
			position, focus geom.Vec3
			x, y            float64
			eye, sight, top geom.Vec3
		}{
			{"fixed", v(1, 2, 3), v(1, 5, 7), 0, 0, v(1, 2, 3), v(0, 3, 4), v(0, -4, 3)},
			{"fixed", v(0, 0, 9), v(0, 0, 0), 0, 0, v(0, 0, 9), v(0, 0, -1), v(0, 1, 0)},
			{"fixed, target: ball", v(0, -3, 1), v(0, 0, 1), 0, 0, v(0, -3, 1), v(4, 3, 0), v(0, 0, 1)},
			{"follow, target: ball", v(-4, 0, 3), v(0, 0, 0), 0, 0, v(0, 0, 3), v(4, 0, -3), v(3, 0, 4)},
			{"orbit, target: ball", v(0, -4, 4), v(0, 0, 1), quarter, 0, v(0, 0, 4), v(4, 0, -3), v(3, 0, 4)},
			{"orbit", v(0, -5, 0), v(0, 0, 0), 0, -quarter / 2, v(0, -5, 5).Scale(math.Sqrt2 / 2), v(0, 1, -1), v(0, 1, 1)},
			{"first_person, target: ball", v(0, 0, 1), v(0, 1, 1), -5 * quarter, 0, v(4, 0, 1), v(-1, 0, 0), v(0, 0, 1)},
			{"first_person", v(0, 0, 1), v(0, 1, 2), 0, math.MaxFloat64, v(0, 0, 1), v(0, cos, sin), v(0, -sin, cos)},
		} {
			list := func(p geom.Vec3) string { return fmt.Sprintf("[%v, %v, %v]", p.X, p.Y, p.Z) }
			row := fmt.Sprintf("{name: main, position: %s, look_at: %s, fov_deg: 45, seat: 2, look_speed: 1, rig: %s}", list(c.position), list(c.focus), c.rig)
			w := testscene.Build(t, registry(), manifest(up, row)).Load(t, 1)
			if c.x != 0 || c.y != 0 {
				w.Set(0, 2, "look_x", c.x)
				w.Set(0, 2, "look_y", c.y)
			}
			view := testscene.Field[cameras.View](w.To(4), "cameras", "view_main")[0]
			sight, top := view.Rotation.Rotate(geom.Vec3{Z: -1}), view.Rotation.Rotate(geom.Vec3{Y: 1})
			if off := view.Position.Sub(c.eye).Len() + sight.Sub(c.sight.Unit()).Len() + top.Sub(c.top.Unit()).Len(); !(off < 1e-9) || view.FovDeg != 45 {
				t.Errorf("%s up, %s: the view is %+v, along %v with %v up", up, row, view, sight, top)
			}
		}
	}
}

func TestAMountedCameraTurnsWithItsTarget(t *testing.T) {
	// The hand is rolled a quarter turn about y, which takes x to −z and z to x.
	const arm = `members:
  - {id: scene, objects: [{oid: hand, position: [5, 0, 2], rotation_deg: [0, 90, 0]}]}
  - {id: eyes, cameras: [{name: wrist, rig: mounted, target: hand, position: [0, 0, 1], look_at: [1, 0, 1]}, {name: bare, rig: mounted, target: hand}]}`
	w := testscene.Build(t, registry(), arm).Load(t, 1).To(1)
	for field, want := range map[string]struct{ eye, sight geom.Vec3 }{
		"view_wrist": {geom.Vec3{X: 6, Z: 2}, geom.Vec3{Z: -1}},
		"view_bare":  {geom.Vec3{X: 5, Z: 2}, geom.Vec3{Y: 1}},
	} {
		view := testscene.Field[cameras.View](w, "cameras", field)[0]
		sight, top := view.Rotation.Rotate(geom.Vec3{Z: -1}), view.Rotation.Rotate(geom.Vec3{Y: 1})
		if off := view.Position.Sub(want.eye).Len() + sight.Sub(want.sight).Len() + top.Sub(geom.Vec3{X: 1}).Len(); !(off < 1e-9) {
			t.Errorf("%s is %+v, along %v with %v up", field, view, sight, top)
		}
	}
	testscene.ExpectMention(t, testscene.Refusal(t, registry(), manifest("z", "{name: a, rig: mounted}")), "has no target")
}

func TestOnlyTurningIsHashed(t *testing.T) {
	hash := func(rows string, x float64) any {
		w := testscene.Build(t, registry(), manifest("z", rows)).Load(t, 1)
		w.Set(1, 0, "look_x", x)
		w.Set(1, 0, "look_y", 1)
		w.Set(7, 0, "look_x", 0)
		return w.To(9).Hashes()
	}
	const plain = "{name: a, rig: orbit}"
	if hash(plain, 1) != hash("{name: b, rig: orbit, position: [1, 2, -9], look_at: [3, 3, 3], target: ball, fov_deg: 20}, {name: a}", 1) {
		t.Error("placement changes the hashes")
	}
	if hash(plain, 1) == hash(plain, 0.5) {
		t.Error("turning does not change the hashes")
	}
}

func TestFramesHoldEachViewUnderItsName(t *testing.T) {
	s := testscene.Build(t, registry(), manifest("z", `{name: 'Top "left"', rig: first_person}, {name: look}`))
	w := s.Load(t, 1)
	for field, label := range map[string]string{"view_1": `Top "left"`, "view_look": "look"} {
		if i, ok := w.Schema().Index("cameras", field); !ok || w.Schema().Fields[i].Info.Label != label || !w.Schema().Fields[i].Framed() {
			t.Errorf("there is no framed field %s labelled %s", field, label)
		}
	}
	w.Set(2, 0, "look_x", 1)
	s.ExpectRestorable(t, w, 8, 2)
	w.ExpectNoAllocations()
}

func TestRefusals(t *testing.T) {
	for rows, want := range map[string]string{
		"{rig: orbit}":                                 "name",
		"{name: a, rig: drone}":                        "drone",
		"{name: a, rig: follow}":                       "no target",
		"{name: a, target: bal}":                       "bal",
		"{name: a, fov_deg: 180}":                      "fov_deg",
		"{name: a, position: [0, 0, 0]}":               "the point that it looks at",
		"{name: a}]}\n  - {id: b, cameras: [{name: a}": "two cameras",
	} {
		testscene.ExpectMention(t, testscene.Refusal(t, registry(), manifest("z", rows)), "scene.yaml:6", want)
	}
}
