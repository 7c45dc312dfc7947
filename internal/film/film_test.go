package film_test

import (
	"encoding/binary"
	"fmt"
	"image"
	"image/draw"
	"image/gif"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lsd/lsd/internal/film"
	"github.com/lsd/lsd/internal/testscene"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/systems"
)

// The box rises 0.1 m a tick towards a camera 10 m above it.
const manifest = `members:
- objects: [{oid: a, color: tomato}, {oid: b, mesh: sphere, scale: 4, position: [3, 0, 0], color: teal}, {oid: c, mesh: sphere, scale: 4, position: [-3, 0, 0], color: gold}]
- motion: [{oid: a, velocity: [0, 0, 6]}]
- cameras: [{name: top, position: [0, 0, 10]}]`

func drawn(t *testing.T, name string, req film.Request) *film.Summary {
	t.Helper()
	req.Output, req.Size, req.Workers, req.Warn = filepath.Join(t.TempDir(), name), "96x64", 1, func(...*fault.Error) error { return nil }
	f, err := film.New(req)
	must(t, err)
	s := testscene.Build(t, systems.Builtin(), manifest)
	options := func(string) replay.Options { return replay.Options{Registry: s.Registry} }
	summary, err := f.Draw(film.OfScene(t.Context(), replay.Plan{Project: &scene.Project{Bundle: s.Bundle}}, 12, options))
	must(t, err)
	return summary
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func opened(t *testing.T, path string) *os.File {
	t.Helper()
	file, err := os.Open(path)
	must(t, err)
	t.Cleanup(func() { file.Close() })
	return file
}

func TestARangeIsOneStackedArray(t *testing.T) {
	every := int64(5)
	for name, c := range map[string]struct {
		dtype string
		sky   uint32
		want  func(tick int) uint32
	}{
		"depth":        {"<f4", math.Float32bits(float32(math.Inf(1))), func(tick int) uint32 { return math.Float32bits(9.5 - float32(tick)/10) }},
		"segmentation": {"<i4", math.MaxUint32, func(int) uint32 { return 0 }},
	} {
		data, err := os.ReadFile(drawn(t, "a.npy", film.Request{AOV: name, Every: &every}).Files[0])
		must(t, err)
		header := fmt.Sprintf("\x93NUMPY\x01\x00\x76\x00{'descr': '%s', 'fortran_order': False, 'shape': (3, 64, 96), }", c.dtype)
		if len(data) != 128+3*64*96*4 || strings.TrimRight(string(data[:127]), " ") != header || data[127] != '\n' {
			t.Fatalf("%s: %d bytes, starting %q", name, len(data), data[:128])
		}
		for i := range 3 {
			at := func(x, y int) uint32 { return binary.LittleEndian.Uint32(data[128+4*((i*64+y)*96+x):]) }
			if at(48, 32) != c.want(5*i) || at(0, 0) != c.sky {
				t.Errorf("%s, picture %d: got %#x in the middle and %#x in the corner", name, i, at(48, 32), at(0, 0))
			}
		}
	}
}

func TestAGIFKeepsRealTimeIsCloseToThePNGsAndHoldsStill(t *testing.T) {
	every := int64(2)
	stills := drawn(t, "a.png", film.Request{AOV: "color", Every: &every}).Files
	g, err := gif.DecodeAll(opened(t, drawn(t, "a.gif", film.Request{AOV: "color"}).Files[0]))
	must(t, err)
	if !slices.Equal(g.Delay, []int{3, 4, 3, 3, 4, 3, 3}) || len(stills) != 7 || filepath.Base(stills[6]) != "a_000012.png" {
		t.Fatalf("got the delays %v and the files %v", g.Delay, stills)
	}
	shown := image.NewRGBA(image.Rect(0, 0, 96, 64))
	for i, frame := range g.Image {
		draw.Draw(shown, frame.Rect, frame, frame.Rect.Min, draw.Over)
		want, err := png.Decode(opened(t, stills[i]))
		must(t, err)
		squares := 0.0
		for k, value := range want.(*image.RGBA).Pix {
			squares += math.Pow(float64(value)-float64(shown.Pix[k]), 2)
		}
		if rms := math.Sqrt(squares / (96 * 64 * 3)); rms > 2 || i > 0 && frame.Rect.Dx() > 48 {
			t.Errorf("picture %d is %.1f levels off, and changes %v", i, rms, frame.Rect)
		}
	}
}
