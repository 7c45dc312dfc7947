package urdf_test

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/lsd/lsd/internal/physics/joint"
	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/systems"
	"github.com/lsd/lsd/pkg/trace"
)

const (
	gravity = 9.81
	tetra   = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"
	floor   = "\n- {id: scene, objects: &floor [{oid: floor, mesh: plane, body: static}]}\n- {id: ground, bodies: *floor}"
)

var builtin = sync.OnceValue(systems.Builtin)

// robot returns a URDF file whose n-th element is on line n + 1.
func robot(elements ...string) string {
	return "<robot name=\"r\">\n" + strings.Join(elements, "\n") + "\n</robot>\n"
}

func link(name string, inside ...string) string {
	return fmt.Sprintf(`<link name=%q>%s</link>`, name, strings.Join(inside, ""))
}

func tie(name, kind, parent, child string, inside ...string) string {
	return fmt.Sprintf(`<joint name=%q type=%q><parent link=%q/><child link=%q/>%s</joint>`, name, kind, parent, child, strings.Join(inside, ""))
}

// mass returns an inertial element with a moment of 0.01 kg·m² about every axis.
func mass(kg float64, xyz string) string {
	return fmt.Sprintf(`<inertial><origin xyz=%q/><mass value="%g"/><inertia ixx="0.01" iyy="0.01" izz="0.01"/></inertial>`, xyz, kg)
}

func at(xyz string) string   { return fmt.Sprintf(`<origin xyz=%q/>`, xyz) }
func axis(xyz string) string { return fmt.Sprintf(`<axis xyz=%q/>`, xyz) }

func solid(origin, geometry string) string {
	return "<collision>" + origin + "<geometry>" + geometry + "</geometry></collision>"
}

func visual(geometry string, more ...string) string {
	return "<visual><geometry>" + geometry + "</geometry>" + strings.Join(more, "") + "</visual>"
}

// files is a folder, by the names of its files.
type files map[string]string

// withRobot returns a folder with r.urdf, and a manifest in which the member r plays it. more continues the manifest.
func withRobot(urdf, params, more string) files {
	return files{"r.urdf": urdf, "tetra.obj": tetra, scene.ManifestName: "edition: 2\nrate: 240\nmembers:\n- {id: r, robot: r.urdf, params: {" + params + "}}" + more}
}

func (f files) folder() fstest.MapFS {
	folder := fstest.MapFS{}
	for name, text := range f {
		folder[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return folder
}

func (f files) tryBuild(sets ...string) (*scene.Project, error) {
	return scene.Build(scene.ManifestName, scene.Options{Roles: builtin().Roles(), FS: f.folder(), Sets: sets})
}

func (f files) build(t *testing.T, sets ...string) *scene.Project {
	t.Helper()
	project, err := f.tryBuild(sets...)
	must(t, err)
	return project
}

func (f files) load(t *testing.T, sets ...string) *testscene.World {
	t.Helper()
	return testscene.Scene{Project: f.build(t, sets...), Registry: builtin()}.Load(t, 1)
}

// refusal returns the error from building or loading the folder's scene, or nil.
func (f files) refusal(t *testing.T, sets ...string) error {
	project, err := f.tryBuild(sets...)
	if err != nil {
		return err
	}
	w, err := runtime.Load(t.Context(), project.Bundle, builtin(), runtime.Options{Workers: 1})
	if err != nil {
		return err
	}
	return w.Close()
}

// record plays a project for some ticks, and returns its trace.
func record(t *testing.T, project *scene.Project, ticks int64) (*trace.Reader, error) {
	plan := replay.Plan{Project: project, Header: trace.Header{Settings: trace.Settings{Length: scene.Tick(ticks)}}}
	run, err := plan.Load(t.Context(), replayOptions())
	if err != nil {
		return nil, err
	}
	defer run.World.Close()
	var out bytes.Buffer
	must(t, run.Record(&out))
	r, err := trace.Open(bytes.NewReader(out.Bytes()), int64(out.Len()))
	must(t, err)
	return r, nil
}

func replayOptions() replay.Options { return replay.Options{Registry: builtin(), Workers: 1} }

// replays reports whether a trace is played bit for bit, by today's scene or, if that is nil, by its own.
func replays(t *testing.T, r *trace.Reader, today *scene.Project) bool {
	t.Helper()
	result, err := replay.Verify(t.Context(), r, replay.Check{Scene: today}, replayOptions())
	must(t, err)
	return result.Divergence == nil && result.Failure == nil && result.Checked > 1
}

func reading(t *testing.T, w *testscene.World, name string) joint.Reading {
	t.Helper()
	names, err := joint.Names(w.Frame().Bundle)
	must(t, err)
	i := slices.Index(names, name)
	if i < 0 {
		t.Fatalf("no joint %q among %q", name, names)
	}
	return testscene.Field[joint.Reading](w, "physics", joint.Field)[i]
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %v, want %v ± %v", what, got, want, tolerance)
	}
}

func nearPoint(t *testing.T, what string, got, want geom.Vec3, tolerance float64) {
	t.Helper()
	if !(got.Sub(want).Len() <= tolerance) {
		t.Errorf("%s is at %v, want %v ± %v", what, got, want, tolerance)
	}
}
