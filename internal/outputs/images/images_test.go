package images_test

import (
	"bytes"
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

	"github.com/lsd/lsd/internal/outputs/images"
	"github.com/lsd/lsd/internal/pictures/channels"
	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/render"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/systems"
	"github.com/lsd/lsd/pkg/trace"
)

// The box rises 0.1 m a tick towards a camera 10 m above it.
const manifest = `members:
- objects: [{oid: a, color: tomato}, {oid: b, mesh: sphere, scale: 4, position: [3, 0, 0], color: teal}, {oid: c, mesh: sphere, scale: 4, position: [-3, 0, 0], color: gold}]
- motion: [{oid: a, velocity: [0, 0, 6]}]
- cameras: [{name: top, position: [0, 0, 10]}]`

func drawn(t *testing.T, name string, req images.Request) *images.Summary {
	t.Helper()
	summary, _ := drawCountingLoads(t, name, req)
	return summary
}

// drawCountingLoads draws the manifest's run of 12 ticks, and also returns how often it was loaded.
func drawCountingLoads(t *testing.T, name string, req images.Request) (summary *images.Summary, loads int) {
	t.Helper()
	req.Output, req.Size, req.Workers, req.Warn = filepath.Join(t.TempDir(), name), "96x64", 1, func(...*fault.Error) error { return nil }
	f, err := images.New(req)
	must(t, err)
	s := testscene.Build(t, systems.Builtin(), manifest)
	options := func(string) replay.Options { return replay.Options{Registry: s.Registry} }
	plan := replay.Plan{Project: &scene.Project{Bundle: s.Bundle, Length: scene.Tick(12)}}
	load := func(opts replay.Options) (*replay.Run, error) {
		loads++
		return plan.Load(t.Context(), opts)
	}
	source, err := images.OfScene(t.Context(), load, options)
	must(t, err)
	defer source.Close()
	summary, err = f.Draw(source)
	must(t, err)
	return summary, loads
}

func TestASceneIsLoadedOnceForEachPass(t *testing.T) {
	if _, loads := drawCountingLoads(t, "a.png", images.Request{AOV: "color", AtEnd: true}); loads != 1 {
		t.Errorf("one picture took %d loads, want 1", loads)
	}
	if _, loads := drawCountingLoads(t, "a.gif", images.Request{AOV: "color"}); loads != 2 {
		t.Errorf("a range took %d loads, want one for the survey and one for drawing", loads)
	}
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
		data, err := os.ReadFile(drawn(t, "a.npy", images.Request{AOV: name, Every: &every}).Files[0])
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

func TestAGIFKeepsRealTimeMatchesThePNGsAndStoresOnlyChanges(t *testing.T) {
	every := int64(2)
	pngs := drawn(t, "a.png", images.Request{AOV: "color", Every: &every}).Files
	g, err := gif.DecodeAll(opened(t, drawn(t, "a.gif", images.Request{AOV: "color"}).Files[0]))
	must(t, err)
	if !slices.Equal(g.Delay, []int{3, 4, 3, 3, 4, 3, 3}) || len(pngs) != 7 || filepath.Base(pngs[6]) != "a_000012.png" {
		t.Fatalf("got the delays %v and the files %v", g.Delay, pngs)
	}
	shown := image.NewRGBA(image.Rect(0, 0, 96, 64))
	for i, frame := range g.Image {
		draw.Draw(shown, frame.Rect, frame, frame.Rect.Min, draw.Over)
		want, err := png.Decode(opened(t, pngs[i]))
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

func TestDepthAndSegmentationAsPictures(t *testing.T) {
	pixels := func(aov string) (box, ball, sky [4]uint8) {
		img, err := png.Decode(opened(t, drawn(t, "a.png", images.Request{AOV: aov}).Files[0]))
		must(t, err)
		at := func(x, y int) [4]uint8 { return [4]uint8(img.(*image.RGBA).Pix[4*(96*y+x):]) }
		return at(48, 32), at(66, 32), at(0, 0)
	}
	black := [4]uint8{3: 0xff}
	if box, ball, sky := pixels("depth"); sky != black || box == black || box[0] > ball[0]-40 || ball[0] < 240 {
		t.Errorf("in depth the far box is %v, the near ball %v and the sky %v", box, ball, sky)
	}
	if box, ball, sky := pixels("segmentation"); sky != black || box == black || ball == black || box == ball {
		t.Errorf("in segmentation the box is %v, the ball %v and the sky %v", box, ball, sky)
	}
}

// lifted returns a trace of 12 ticks in which a user's system raises a box 0.1 m a tick.
func lifted(t *testing.T, header trace.Header) *trace.Reader {
	t.Helper()
	type lift struct {
		Object scene.Row `lsd:"oid,key"`
	}
	port := scene.Table[lift]("lifts")
	registry := systems.Builtin().With(runtime.System{Name: "lifting", Version: 1, Ports: []scene.Port{port}, Load: func(l *runtime.Loader) error {
		position := runtime.Claims(runtime.Objects(l, port), runtime.Position())
		l.On(runtime.Step, func(t *runtime.Tick) error {
			position.At(t, 0).Z = float64(t.Tick) / 10
			return nil
		})
		return nil
	}})
	w := testscene.Build(t, registry, "members: [{objects: [{oid: a}]}, {lifts: [{oid: a}]}, {cameras: [{name: top, position: [0, 0, 10]}]}]").Load(t, 1)
	recorder, err := replay.Create(w.World, filepath.Join(t.TempDir(), "a.lsdt"), header)
	must(t, err)
	for range 12 {
		must(t, recorder.Step(state.Input{}))
	}
	must(t, recorder.Close())
	reader, err := trace.OpenFile(recorder.Path())
	must(t, err)
	t.Cleanup(func() { reader.Close() })
	return reader
}

func TestATraceWhoseSystemIsLackingIsDrawnWhereItIsStored(t *testing.T) {
	every, options := int64(1), func(string) replay.Options { return replay.Options{Registry: systems.Builtin()} }
	for _, c := range []struct {
		header trace.Header
		req    images.Request
		ticks  []int64
		says   string
	}{
		{trace.Header{CheckpointEvery: 5}, images.Request{Every: &every}, []int64{0, 5, 10, 12}, "only what the trace stores"},
		{trace.Header{Detail: trace.Frames}, images.Request{From: scene.Tick(10)}, []int64{10, 11, 12}, ""},
		{trace.Header{CheckpointEvery: 5}, images.Request{At: scene.Tick(7)}, nil, `stores none of the ticks asked for, and this program lacks the system "lifting"`},
	} {
		said := ""
		c.req.Output, c.req.AOV, c.req.Size = filepath.Join(t.TempDir(), "a.npy"), "depth", "1x1"
		c.req.Warn = func(warnings ...*fault.Error) error {
			for _, w := range warnings {
				said += w.Error()
			}
			return nil
		}
		f, err := images.New(c.req)
		must(t, err)
		summary, err := f.Draw(images.OfTrace(t.Context(), lifted(t, c.header), options))
		data, missing := os.ReadFile(c.req.Output)
		if c.ticks == nil {
			testscene.ExpectMention(t, err, c.says)
			if missing == nil {
				t.Error("a refusal left a file")
			}
			continue
		}
		must(t, err)
		var want []byte
		for _, tick := range c.ticks {
			want = binary.LittleEndian.AppendUint32(want, math.Float32bits(float32(9.5-float64(tick)/10)))
		}
		if !slices.Equal(summary.Ticks, c.ticks) || !bytes.Equal(data[128:], want) || !strings.Contains(said, c.says) || (said == "") != (c.says == "") {
			t.Errorf("drew the ticks %v as %x, and said %q; want %v as %x", summary.Ticks, data[128:], said, c.ticks, want)
		}
	}
}

func TestDepthGreysGoOnFallingPastThoseOfTheFirstPicture(t *testing.T) {
	visualiser, before := channels.Visualiser{AOV: channels.AOV{Output: render.Depth}}, 256
	for _, depth := range []float32{2.5, 3, 5.8, 9.2, 12.5} {
		grey := int(visualiser.Image(&render.Picture{Width: 1, Height: 1, Depth: []float32{depth}}).Pix[0])
		if grey >= before || grey == 0 {
			t.Errorf("%v m has the grey %d, after %d", depth, grey, before)
		}
		before = grey
	}
}
