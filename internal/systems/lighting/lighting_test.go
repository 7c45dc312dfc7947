package lighting_test

import (
	"fmt"
	"testing"

	"github.com/lsd/lsd/internal/pictures/appearance"
	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/systems"
)

// movingObject is a scene whose object a is at x = tick, rotated by 180° about z.
const movingObject = `rate: 4
members:
  - {id: scene, objects: [{oid: a, rotation_deg: [0, 0, 180]}]}
  - {id: motion, motion: [{oid: a, velocity: [4, 0, 0]}]}
`

func TestLightsFollowTheirWindowAndChangeNoHash(t *testing.T) {
	s := testscene.Build(t, systems.Builtin(), movingObject+`  - id: lights
    window: {start: 2, end: 4}
    lights: [{light: sun}, {light: sun, direction: [0, 3, -4], color: red}, {light: ambient, intensity: 0.5}, {light: point, object: a, position: [1, 0, 5]}]`)
	w, bare, white := s.Load(t, 1), testscene.Build(t, systems.Builtin(), movingObject).Load(t, 1), scene.Color{R: 1, G: 1, B: 1, A: 1}
	for tick := range int64(6) {
		if w.To(tick).Hashes() != bare.To(tick).Hashes() {
			t.Errorf("the lights change the hashes of tick %d", tick)
		}
		for i, want := range []appearance.Light{
			{Kind: appearance.Sun, Direction: geom.Vec3{Z: -1}, Color: white, Intensity: 1},
			{Kind: appearance.Sun, Direction: geom.Vec3{Y: 0.6, Z: -0.8}, Color: scene.Color{R: 1, A: 1}, Intensity: 1},
			{Kind: appearance.Ambient, Color: white, Intensity: 0.5},
			{Kind: appearance.Point, Position: geom.Vec3{X: float64(tick - 1), Z: 5}, Color: white, Intensity: 1},
		} {
			if tick < 2 || tick >= 4 {
				want = appearance.Light{}
			}
			name := fmt.Sprint("light_", i)
			index, _ := w.Schema().Index("lighting", name)
			if got := testscene.Field[appearance.Light](w, "lighting", name)[0]; got != want || !w.Schema().Fields[index].Framed() {
				t.Errorf("tick %d: %s is %v, want %v in every stored frame", tick, name, got, want)
			}
		}
	}
	w.ExpectNoAllocations()
}

func TestRefusals(t *testing.T) {
	for _, c := range [][2]string{
		{`{light: sun, direction: [0, 0, 0]}`, "direction is zero"},
		{`{light: point}`, "no position"},
		{`{light: sun, position: [0, 0, 1]}`, "only a point light"},
		{`{light: ambient, direction: [0, 0, 1]}`, "only a sun"},
	} {
		testscene.ExpectMention(t, testscene.Refusal(t, systems.Builtin(), movingObject+"  - {id: lights, lights: ["+c[0]+"]}"), "scene.yaml:5", c[1])
	}
}
