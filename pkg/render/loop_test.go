package render

import (
	"reflect"
	"strings"
	"testing"

	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/scene"
)

// In turn: a moves at tick 1, b goes at tick 2, c turns red at tick 3, nothing happens, and a moves again at tick 5.
const script = `rate: 1
members:
- objects: [{oid: a}, {oid: b, position: [0, 3, 0]}, {oid: c, position: [0, -3, 0], color: blue}, {oid: d, position: [-3, 0, 0]}]
- timeline:
  - {time: 0, oid: a, position: [0, 0, 0], interpolation: step}
  - {time: 1, oid: a, position: [3, 0, 0], interpolation: step}
  - {time: 5, oid: a, position: [6, 0, 0], interpolation: step}
  - {time: 0, oid: b, enabled: true, interpolation: step}
  - {time: 2, oid: b, enabled: false, interpolation: step}
  - {time: 0, oid: c, color: blue, interpolation: step}
  - {time: 3, oid: c, color: red, interpolation: step}`

func fresh(t *testing.T, w *testscene.World) *Picture {
	t.Helper()
	return drawFrame(t, renderer(t, w, Options{}).Env(0), w.Frame(), above())
}

func TestEachKindOfEditTakesItsOwnDirtyPathAndNoMeshIsReloaded(t *testing.T) {
	w := load(t, script)
	r := renderer(t, w, Options{})
	for tick, want := range []Stats{
		{Meshes: 1, Instances: 4, Times: 1, Drawn: 1},
		{Meshes: 1, Instances: 5, Times: 2, Drawn: 2, Transforms: 1},
		{Meshes: 1, Instances: 6, Times: 3, Drawn: 3, Transforms: 1, Visibility: 1},
		{Meshes: 1, Instances: 7, Times: 4, Drawn: 4, Transforms: 1, Visibility: 1, Colors: 1},
		{Meshes: 1, Instances: 7, Times: 5, Drawn: 4, Transforms: 1, Visibility: 1, Colors: 1},
		{Meshes: 1, Instances: 7, Times: 6, Drawn: 5, Transforms: 2, Visibility: 1, Colors: 1},
	} {
		p, got := drawFrame(t, r.Env(0), w.To(int64(tick)).Frame(), above()), r.Stats()
		got.Triangles = 0
		if got != want || !reflect.DeepEqual(p, fresh(t, w)) {
			t.Errorf("tick %d: got %+v, want %+v, or the picture is stale", tick, got, want)
		}
		if c := p.Color.RGBAAt(100, 130); (c.R > c.B) != (tick >= 3) || (p.row(100, 70) == 1) != (tick < 2) {
			t.Errorf("tick %d: c is %v, and row %d is where b was", tick, c, p.row(100, 70))
		}
		must(t, r.Env(0).Update(w.Frame()))
		if !r.scene.TakeDirty().Empty() {
			t.Errorf("tick %d: the same frame again is in the journal", tick)
		}
	}
}

func TestTimeUnsetIsTheAuthoredSceneAndNotTickZero(t *testing.T) {
	w := load(t, `members:
- objects: [{oid: a, position: [2, 0, 0], rotation_deg: [0, 0, 90]}, {oid: b, position: [3, 0, 0]}, {oid: c, position: [0, 4, 0]}]
- parents: [{oid: b, parent: a}, {oid: c, parent: b}]
- timeline: [{time: 0, oid: a, position: [-5, 0, 0]}]`)
	r := renderer(t, w, Options{})
	e := r.Env(0)
	must(t, e.Commit(above()))
	unset, zero := e.Read(), drawFrame(t, e, w.Frame(), above())
	if unset.Tick != Authored || unset.row(120, 100) != 0 || unset.row(120, 70) != 1 || unset.row(80, 70) != 2 || zero.Tick != 0 || zero.row(50, 100) != 0 || zero.row(120, 100) != -1 {
		t.Errorf("a is at %v when unset, with c at %v, and at %v at tick 0", unset.extent(0), unset.extent(2), zero.extent(0))
	}
	e.UnsetTime()
	must(t, e.Commit(above()))
	if !reflect.DeepEqual(e.Read(), unset) || r.Stats().Instances != 3 {
		t.Errorf("unsetting gives another picture, or keeps instances: %+v", r.Stats())
	}
}

func TestSkippedFramesAccumulateTheirChanges(t *testing.T) {
	w := load(t, script)
	r := renderer(t, w, Options{Every: 4})
	var want *Picture
	for tick := range int64(9) {
		w.To(tick)
		if tick%4 == 0 {
			want = fresh(t, w)
		}
		if got := drawFrame(t, r.Env(0), w.Frame(), above()); !reflect.DeepEqual(got, want) {
			t.Errorf("tick %d: got a picture of tick %d that is not the one of tick %d", tick, got.Tick, want.Tick)
		}
	}
	if p := drawFrame(t, r.Env(0), w.Frame(), Shot{Width: 4, Height: 4}); p.Width != 4 || r.Stats().Drawn != 4 {
		t.Errorf("another size was skipped, or %d pictures were drawn", r.Stats().Drawn)
	}
}

func TestCommitDoesNotWaitAndReadDoes(t *testing.T) {
	w := load(t, script)
	r := renderer(t, w, Options{})
	e := r.Env(0)
	if e.Read() != nil {
		t.Error("there is a picture before any commit")
	}
	r.drawing = true // as if a picture were under way, for as long as the test likes
	for tick := range int64(3) {
		must(t, e.Update(w.To(tick).Frame()))
		must(t, e.Commit(above()))
	}
	want, read := fresh(t, w), make(chan *Picture, 1)
	go func() { read <- e.Read() }()
	must(t, e.Update(w.To(5).Frame())) // too late for that picture
	fresh(t, w)                        // gives a wrongly started drawing the time to finish
	if len(read) > 0 || r.Stats().Drawn > 0 {
		t.Fatal("a picture was drawn or read while the rasteriser was busy")
	}
	r.drawQueue()
	if got := <-read; !reflect.DeepEqual(got, want) || r.Stats().Drawn != 1 {
		t.Errorf("got tick %d after %d pictures; want the last commit's alone", got.Tick, r.Stats().Drawn)
	}
}

func TestEnvironmentsShareWhatHasNotChanged(t *testing.T) {
	w := load(t, script)
	r, done := renderer(t, w, Options{Envs: 16, Workers: 2}), make(chan bool)
	want, frame := fresh(t, w.To(1)), w.Frame()
	for env := range 16 {
		go func() {
			e := r.Env(env)
			done <- e.Update(frame) == nil && e.Commit(above()) == nil && reflect.DeepEqual(e.Read(), want)
		}()
	}
	for range 16 {
		if !<-done {
			t.Error("an environment has another picture")
		}
	}
	if s := r.Stats(); s.Meshes != 1 || s.Instances != 4+16 {
		t.Errorf("got %+v", s)
	}
}

func TestRenderingChangesNoHash(t *testing.T) {
	const manifest = "members:\n- objects: [{oid: a, position: [0, 0, 1]}, {oid: b, scale: [9, 9, 0.2]}]\n- bodies: [{oid: a, body: dynamic}, {oid: b, body: static}]"
	seen, unseen := load(t, manifest), load(t, manifest)
	e := renderer(t, seen, Options{}).Env(0)
	for tick := range int64(30) {
		drawFrame(t, e, seen.To(tick).Frame(), Shot{Width: 16, Height: 16, Outputs: everything})
		if want := unseen.To(tick).Hashes(); seen.Hashes() != want || seen.Frame().Rehash() != want {
			t.Fatalf("tick %d: the hashes differ", tick)
		}
	}
}

func TestBadShotsAndFramesAreRefused(t *testing.T) {
	e := renderer(t, load(t, script), Options{}).Env(0)
	for words, shot := range map[string]Shot{
		"past the limit": {Width: MaxSide + 1, Height: 1}, "at least 1x1": {Width: 5}, "no outputs": {Outputs: 8},
		"field of view": {Camera: LookAt(geom.Vec3{Z: 1}, geom.Vec3{}, scene.UpZ, 0)}, "rotation": {Camera: Camera{FovDeg: 60}},
		"near plane": {Camera: Camera{Rotation: geom.Identity(), FovDeg: 60, Near: -1}},
	} {
		testscene.ExpectMention(t, e.Commit(shot), words)
	}
	testscene.ExpectMention(t, e.Update(load(t, "members: [{objects: [{oid: a}]}]").Frame()), "the frame has 1 objects")
	testscene.ExpectMention(t, e.Update(nil), "nil")
	testscene.ExpectMention(t, e.Update(load(t, strings.Replace(script, "{oid: a}", "{oid: a, mesh: sphere}", 1)).Frame()), "other meshes")
	must(t, e.Update(load(t, script).Frame())) // the same scene, built again

	_, err := New(nil, Options{})
	testscene.ExpectMention(t, err, "nil")
	_, err = SceneCamera(nil, "main")
	testscene.ExpectMention(t, err, "nil")
}
