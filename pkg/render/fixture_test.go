package render

import (
	"cmp"
	"testing"

	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/systems"
)

const everything = Color | Depth | Segmentation

func load(t *testing.T, manifest string) *testscene.World {
	t.Helper()
	return testscene.Build(t, systems.Builtin(), manifest).Load(t, 1)
}

func renderer(t *testing.T, w *testscene.World, options Options) *Renderer {
	t.Helper()
	options.Workers = cmp.Or(options.Workers, 1)
	r, err := New(w.Bundle(), options)
	must(t, err)
	return r
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func drawFrame(t *testing.T, e *Env, f *state.Frame, shot Shot) *Picture {
	t.Helper()
	must(t, e.Update(f))
	must(t, e.Commit(shot))
	return e.Read()
}

func picture(t *testing.T, manifest string, shot Shot) *Picture {
	t.Helper()
	w := load(t, manifest)
	return drawFrame(t, renderer(t, w, Options{}).Env(0), w.Frame(), shot)
}

// above looks down from 10 m with a focal length of 100 pixels: on the ground a metre
// is 10 pixels, and the origin is at (100, 100).
func above() Shot {
	return Shot{Camera: LookAt(geom.Vec3{Z: 10}, geom.Vec3{}, scene.UpZ, 90), Width: 200, Height: 200, Outputs: everything}
}

func (p *Picture) row(x, y int) scene.Row { return scene.Row(p.Segmentation[y*p.Width+x]) }

// extent returns the least and greatest x and y of a row's pixels.
func (p *Picture) extent(row scene.Row) [4]int {
	e := [4]int{p.Width, p.Height, -1, -1}
	for i, seen := range p.Segmentation {
		if x, y := i%p.Width, i/p.Width; seen == int32(row) {
			e = [4]int{min(e[0], x), min(e[1], y), max(e[2], x), max(e[3], y)}
		}
	}
	return e
}
