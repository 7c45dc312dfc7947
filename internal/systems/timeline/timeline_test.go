package timeline_test

import (
	"errors"
	"fmt"
	"math"
	"testing"

	"github.com/lsd/lsd/internal/systems/timeline"
	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

func registry() runtime.Registry { return runtime.Registry{}.With(timeline.System()) }

// manifest has the objects a, authored at x = −1, and b, and a timeline of keys.csv. member holds
// extra manifest keys for it.
func manifest(rate int, member string) string {
	return fmt.Sprintf(`
rate: %d
members:
  - {id: scene, objects: [{oid: a, position: [-1, 0, 0]}, {oid: b}]}
  - {id: anim, timeline: keys.csv, %s}
`, rate, member)
}

func play(t *testing.T, rate int, member, keys string) *testscene.World {
	t.Helper()
	return testscene.Build(t, registry(), manifest(rate, member), "keys.csv", keys).Load(t, 1)
}

// keysAlongX returns a table of keys that move a along x. Each argument is "time,x,interpolation".
func keysAlongX(keys ...string) string {
	table := "oid,y,z,time,x,interpolation\n"
	for _, key := range keys {
		table += "a,0,0," + key + "\n"
	}
	return table
}

func aboutZ(degrees float64) geom.Quat {
	return geom.Quat{Z: math.Sin(degrees * math.Pi / 360), W: math.Cos(degrees * math.Pi / 360)}
}

// keysAboutZ returns a table of keys, one second apart, that rotate a about z.
func keysAboutZ(interpolation string, degrees ...float64) string {
	table := "oid,time,qx,qy,qz,qw,interpolation\n"
	for time, angle := range degrees {
		table += fmt.Sprintf("a,%d,0,0,%v,%v,%s\n", time, aboutZ(angle).Z, aboutZ(angle).W, interpolation)
	}
	return table
}

func TestPositionAtEachTick(t *testing.T) {
	for _, c := range []struct {
		name, member, keys string
		want               []float64 // x at ticks 0, 1, …, at 4 Hz
	}{
		{"linear with both ends held", "", keysAlongX("0.5,2,", "1.5,6,"), []float64{2, 2, 2, 3, 4, 5, 6, 6, 6}},
		{"keys out of order", "", keysAlongX("1,4,", "0,0,", "0.5,6,"), []float64{0, 3, 6, 5, 4, 4}},
		{"keys between ticks", "", keysAlongX("0.125,0,", "0.625,4,"), []float64{0, 1, 3, 4}},
		{"keys before time 0", "", keysAlongX("-1,0,", "1,8,"), []float64{4, 5, 6, 7, 8, 8}},
		{"one key", "", keysAlongX("1,7,"), []float64{7, 7, 7, 7, 7, 7}},
		{"step", "", keysAlongX("0,1,step", "0.5,2,step", "0.8,3,step"), []float64{1, 1, 2, 2, 3, 3}},
		{"a key sets the way to the next", "", keysAlongX("0,0,step", "0.5,2,linear", "1,4,step"), []float64{0, 0, 2, 3, 4}},
		{"a jump is in file order", "", keysAlongX("0.5,2,", "1,12,", "0.5,10,", "0,0,"), []float64{0, 1, 10, 11, 12}},
		{"a jump down", "", keysAlongX("0,0,", "0.5,10,", "0.5,2,", "1,4,"), []float64{0, 5, 2, 3, 4}},
		{"a jump at time 0", "", keysAlongX("0,5,", "0,0,", "0.5,2,"), []float64{0, 1, 2}},
		{"a jump at the first key", "", keysAlongX("0.5,5,", "0.5,6,"), []float64{5, 5, 6, 6}},
		{"two cubic keys ease as 3u²−2u³", "", keysAlongX("0,0,cubic", "1,32,cubic"), []float64{0, 5, 16, 27, 32, 32}},
		{"a cubic does not reach across a jump", "", keysAlongX("0,0,cubic", "1,32,cubic", "1,100,cubic", "2,132,cubic"), []float64{0, 5, 16, 27, 100, 105, 116, 127, 132}},
		{"loop", "params: {loop: true}", keysAlongX("0,0,", "0.75,3,"), []float64{0, 1, 2, 0, 1, 2, 0}},
		{"a loop counts from time 0", "params: {loop: true}", keysAlongX("0.5,0,", "1,2,"), []float64{0, 0, 0, 1, 0, 0, 0, 1}},
		{"a loop of 2½ ticks", "params: {loop: true}", keysAlongX("0,0,", "0.625,5,"), []float64{0, 2, 4, 1, 3, 0, 2, 4, 1, 3, 0}},
		{"a loop of no length", "params: {loop: true}", keysAlongX("0,3,"), []float64{3, 3, 3}},
		{"window", "window: {start: 0.5s, end: 5}", keysAlongX("0,0,", "2,8,"), []float64{-1, -1, 0, 1, 2, 2, 2}},
		{"a loop in a window", "window: {start: 1}, params: {loop: true}", keysAlongX("0,0,", "0.5,2,"), []float64{-1, 0, 1, 0, 1}},
		{"params.object", "params: {object: a}", "time,x,y,z\n0,0,0,0\n1,4,0,0\n", []float64{0, 1, 2, 3, 4}},
		{"params.object fills empty cells", "params: {object: a}", "oid,time,x,y,z\n,0,0,0,0\nb,0,9,9,9\nscene/a,0.5,2,0,0\n,1,0,0,0\n", []float64{0, 1, 2, 1, 0}},
		{"timestamps count from the earliest", "", "oid,timestamp,x,y,z\na,1700000001.1,4,0,0\na,1700000000.1,0,0,0\n", []float64{0, 1, 2, 3, 4}},
		{"an empty cell is no key", "", "oid,time,position,scale\na,0,\"[0,0,0]\",\na,0.25,,2\na,1,\"[4,0,0]\",\n", []float64{0, 1, 2, 3, 4}},
		{"no keys", "", "oid,time,x,y,z\n", []float64{-1, -1}},
	} {
		t.Run(c.name, func(t *testing.T) {
			w := play(t, 4, c.member, c.keys)
			for tick, x := range c.want {
				w.To(int64(tick)).ExpectAt("a", x, 0, 0)
			}
		})
	}
}

// Between keys with two neighbours, a Catmull-Rom curve is exact for a line
// whatever the spacing, and for a parabola where the spacing is even.
func TestCubicReproducesPolynomials(t *testing.T) {
	line := play(t, 10, "", keysAlongX("0,0,cubic", "1,3,cubic", "3,9,cubic", "3.5,10.5,cubic", "7,21,cubic"))
	parabola := play(t, 10, "", keysAlongX("0,0,cubic", "1,1,cubic", "2,4,cubic", "3,9,cubic", "4,16,cubic", "5,25,cubic"))
	for tick := int64(10); tick <= 35; tick++ {
		time := float64(tick) / 10
		line.To(tick).ExpectAt("a", 3*time, 0, 0)
		parabola.To(tick).ExpectAt("a", time*time, 0, 0)
	}
}

func TestRotationTakesTheShortestArcAtConstantSpeed(t *testing.T) {
	w := play(t, 10, "", keysAboutZ("linear", 0, 120, 390))
	for tick := range int64(11) {
		w.To(tick).ExpectTurned("a", aboutZ(12*float64(tick)))
	}
	for tick := range int64(11) {
		w.To(10+tick).ExpectTurned("a", aboutZ(120-9*float64(tick)))
	}
}

func TestCubicRotationIgnoresTheSignOfAKey(t *testing.T) {
	plain, flipped := play(t, 10, "", keysAboutZ("cubic", 0, 40, 80, 120)), play(t, 10, "", keysAboutZ("cubic", 360, 40, 440, 120))
	for tick := range int64(31) {
		q := plain.To(tick).Rotation("a")
		flipped.To(tick).ExpectTurned("a", q)
		if math.Abs(q.Len()-1) > 1e-14 {
			t.Fatalf("tick %d: the rotation has length %v", tick, q.Len())
		}
		if tick%10 == 0 || tick == 15 { // the keys, and the point of symmetry
			plain.ExpectTurned("a", aboutZ(4*float64(tick)))
		}
	}
}

func TestATimeNearATickIsThatTick(t *testing.T) {
	w := play(t, 100, "", keysAlongX("0,0,step", "0.07,1,step", "0.0800009,2,step", "0.090002,3,step"))
	for i, x := range []float64{0, 1, 2, 2, 3} {
		w.To(int64(6+i)).ExpectAt("a", x, 0, 0)
	}
}

// At 60 Hz, 0.33 s is 99/5 ticks and 0.11 s is 33/5, so whole numbers give the answer.
func TestAFractionalLoopDoesNotDrift(t *testing.T) {
	ramp := play(t, 60, "params: {loop: true}", keysAlongX("0,0,", "0.33,0.099,"))
	stairs := play(t, 60, "params: {loop: true}", keysAlongX("0,0,step", "0.11,1,step", "0.22,2,step", "0.33,3,step"))
	for _, first := range []int64{0, 216_000, 5_184_000} {
		for tick := first; tick < first+200; tick++ {
			if err := errors.Join(ramp.SeekTo(tick), stairs.SeekTo(tick)); err != nil {
				t.Fatal(err)
			}
			ramp.ExpectAt("a", float64(5*tick%99)/1000, 0, 0)
			stairs.ExpectAt("a", float64(5*tick%99/33), 0, 0)
		}
	}
}

func TestALoopIsAsLongAsTheLongestTrack(t *testing.T) {
	w := play(t, 1, "params: {loop: true}", keysAlongX("0,0,", "2,2,")+"b,0,0,4,0,\n")
	for tick, x := range []float64{0, 1, 2, 2, 0, 1} {
		w.To(int64(tick)).ExpectAt("a", x, 0, 0)
	}
}

func TestScaleAndColor(t *testing.T) {
	w := play(t, 4, "", "oid,time,scale,color\na,0,1,#ff000000\na,1,\"[5,1,9]\",#0000ffff\n").To(1)
	if got, want := testscene.Field[geom.Vec3](w, "scene", "scale")[0], (geom.Vec3{X: 2, Y: 1, Z: 3}); got != want {
		t.Errorf("scale is %v, want %v", got, want)
	}
	if got, want := testscene.Field[scene.Color](w, "scene", "color")[0], (scene.Color{R: 0.75, B: 0.25, A: 0.25}); got != want {
		t.Errorf("color is %v, want %v", got, want)
	}
}

func TestColorStaysInRangeAndOutOfTheHash(t *testing.T) {
	w := play(t, 4, "", "oid,time,color,interpolation\na,0,#00ff00,cubic\na,1,#ff0000,cubic\na,2,#ff0000,cubic\na,3,#00ff00,cubic\n")
	plain := play(t, 4, "", "oid,time\n")
	if got, want := testscene.Field[scene.Color](w.To(6), "scene", "color")[0], (scene.Color{R: 1, A: 1}); got != want {
		t.Errorf("where the curve overshoots, color is %v, want %v", got, want)
	}
	if w.Hashes() != plain.To(6).Hashes() {
		t.Error("a colour track changed the hashes")
	}
}

func TestADisabledObjectIsNotMoved(t *testing.T) {
	w := play(t, 1, "", "oid,time,position,enabled\na,0,\"[0,0,0]\",true\na,2,,false\na,4.5,,true\na,8,\"[8,0,0]\",\n")
	for tick, x := range []float64{0, 1, 1, 1, 1, 5, 6} {
		w.To(int64(tick)).ExpectAt("a", x, 0, 0)
		if want := tick < 2 || tick > 4; w.Alive("a") != want {
			t.Errorf("tick %d: alive is %v", tick, !want)
		}
	}
}

func TestAnObjectOutsideItsWindowIsNotMoved(t *testing.T) {
	w := testscene.Build(t, registry(), `
rate: 1
members:
  - {id: scene, objects: [{oid: a}], window: {start: 2, end: 4}}
  - {id: anim, timeline: keys.csv}
`, "keys.csv", keysAlongX("0,10,", "8,18,")).Load(t, 1)
	for tick, x := range []float64{10, 10, 12, 13, 13, 13} {
		w.To(int64(tick)).ExpectAt("a", x, 0, 0)
	}
}

func TestATrackFollowsPlayTime(t *testing.T) {
	w := play(t, 1, "", keysAlongX("0,0,", "8,8,"))
	w.Send(2, "reset", "")
	w.Send(4, "pause", "")
	w.Send(6, "resume", "")
	w.Send(7, "teleport", `{"object": "a", "position": [9, 9, 9]}`)
	for tick, x := range []float64{0, 1, 2, 0, 1, 1, 1, 2, 3} {
		w.To(int64(tick)).ExpectAt("a", x, 0, 0)
	}
}

func TestLasts(t *testing.T) {
	for member, want := range map[string]int64{
		"":                              121,
		"window: {start: 1s}":           131,
		"window: {start: 1s, end: 11s}": 110,
		"params: {loop: true}":          0,
	} {
		if got := play(t, 10, member, keysAlongX("0,0,", "12.05,1,")).Lasts(); got != want {
			t.Errorf("with {%s} the tracks last %d ticks, want %d", member, got, want)
		}
	}
}

// If a seek visited every tick, forwards or backwards, this test would never finish.
func TestAFarSeekTakesConstantTime(t *testing.T) {
	const far = 4_000_000_000_039
	for name, c := range map[string]struct {
		rows string
		x    float64
	}{
		"on for part of each lap":        {"a,0,,true\na,2,,false\na,4,\"[4,0,0]\",\n", 1},
		"on only as each lap starts":     {"a,0,\"[5,0,0]\",false\na,1,\"[1,0,0]\",true\na,2,,false\na,40,,\n", 1},
		"on only where the loop ends":    {"a,0,,false\na,2.5,\"[4,0,0]\",true\n", 0},
		"on only in the first of a jump": {"a,0,,false\na,1,,true\na,1,,false\na,2.5,\"[4,0,0]\",\n", 0},
		"on only between two ticks":      {"a,0,,false\na,1.2,,true\na,1.7,,false\na,4,\"[4,0,0]\",\n", 0},
	} {
		t.Run(name, func(t *testing.T) {
			w := play(t, 1, "params: {loop: true}", "oid,time,position,enabled\na,0,\"[0,0,0]\",\n"+c.rows)
			if err := w.SeekTo(far); err != nil {
				t.Fatal(err)
			}
			w.ExpectAt("a", c.x, 0, 0)
		})
	}
}

func TestTwoTimelinesShareAnObjectButNotAProperty(t *testing.T) {
	const two = `
members:
  - {id: scene, objects: [{oid: a}]}
  - {id: first, timeline: [{oid: a, time: 0, position: [1, 2, 3]}]}
  - {id: second, timeline: [{oid: a, time: 0, %s: [4, 5, 6]}]}
`
	testscene.Build(t, registry(), fmt.Sprintf(two, "scale")).Load(t, 1).ExpectAt("a", 1, 2, 3)
	testscene.ExpectMention(t, testscene.Refusal(t, registry(), fmt.Sprintf(two, "position")), "scene.yaml:5", `position of "a"`, "first and second")
}

func TestBadKeysAreRejectedWithTheirLocation(t *testing.T) {
	for keys, parts := range map[string][]string{
		keysAlongX("0,0,", "1,0,smooth"): {"keys.csv:3", "smooth"},
		keysAlongX("0,0,", ",1,"):        {"keys.csv:3", "time"},
		keysAlongX("1e12,0,"):            {"keys.csv:2", "time"},
		"oid,time\nghost,0\n":            {"keys.csv:2", "ghost"},
		"time,x,y,z\n0,1,2,3\n":          {"keys.csv", "oid"},
	} {
		testscene.ExpectMention(t, testscene.Refusal(t, registry(), manifest(60, ""), "keys.csv", keys), parts...)
	}
}
