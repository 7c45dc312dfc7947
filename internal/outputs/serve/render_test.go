package serve_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image/png"
	"math"
	"path/filepath"
	"slices"
	"testing"

	"github.com/lsd/lsd/internal/outputs/serve"
)

// From 10.5 m above with a focal length of 100 pixels, the top of a unit box is 10 m off, and a metre is 10 pixels.
func renderFromAbove(env int, format string) string {
	return fmt.Sprintf(`{"op":"render","env":%d,"aov":["color","depth","segmentation"],"size":[120,200],"format":%q,"camera":{"position":[0,0,10.5],"fov_deg":90}}`, env, format)
}

func TestEachWorldRendersItsOwnBodyWhereThePinholePutsIt(t *testing.T) {
	config := serve.Config{Envs: 3, Workers: 3, Trace: filepath.Join(t.TempDir(), "a.lsdt")}
	steps := "[" + step(1, 3, 1) + "," + step(2, 4, -1) + "]"
	r, traces := session(t, config, renderFromAbove(1, "raw"), steps,
		"["+renderFromAbove(0, "raw")+","+renderFromAbove(1, "raw")+","+renderFromAbove(2, "raw")+"]")
	for env, x := range []int{0, 3, -4} {
		images := r[3+env].Images
		at := func(name string, x, y int) uint32 { return binary.LittleEndian.Uint32(images[name].Data[4*(y*120+x):]) }
		for _, other := range []int{0, 3, -4} {
			row, depth := int32(at("segmentation", 60+10*other, 100)), float64(math.Float32frombits(at("depth", 60+10*other, 100)))
			if other == x && (row != 0 || depth != 10) || other != x && (row != -1 || !math.IsInf(depth, 1)) {
				t.Errorf("world %d has row %d at depth %v at x = %d", env, row, depth, other)
			}
		}
		if at("segmentation", 60, 50) != 1 {
			t.Errorf("world %d lacks the rock that all share", env)
		}
		if c := images["color"]; !slices.Equal(c.Shape, []int{200, 120, 3}) || len(c.Data) != 200*120*3 || images["depth"].DType != "<f4" {
			t.Errorf("world %d: colour has the shape %v and %d bytes", env, c.Shape, len(c.Data))
		}
	}
	unseen, _ := session(t, serve.Config{Envs: 3}, steps)
	if r[4].State != unseen[0].State || r[4].Tick != 3 {
		t.Errorf("rendering changed the state to %s from %s", r[4].State, unseen[0].State)
	}
	expectReplay(t, traces[1], r[4])
}

func TestTheFormatsOfARenderAgree(t *testing.T) {
	r, _ := session(t, serve.Config{}, renderFromAbove(0, "raw"), renderFromAbove(0, "npy"), renderFromAbove(0, "png"))
	if npy := r[1].Images["depth"].Data; !bytes.HasPrefix(npy, []byte("\x93NUMPY")) || !bytes.Equal(npy[128:], r[0].Images["depth"].Data) {
		t.Errorf("the .npy file is not a header and the raw array: %q", npy[:128])
	}
	img, err := png.Decode(bytes.NewReader(r[2].Images["color"].Data))
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range slices.Collect(slices.Chunk(r[0].Images["color"].Data, 3)) {
		if red, green, blue, _ := img.At(i%120, i/120).RGBA(); !bytes.Equal(want, []byte{byte(red), byte(green), byte(blue)}) {
			t.Fatalf("pixel %d differs", i)
		}
	}
}

func TestACameraCanRollAndBeSentBack(t *testing.T) {
	const request = `{"op":"render","aov":"segmentation","size":[200,200],"camera":%s}`
	// A quarter turn to the left about its own z brings the rock, 5 m along y, from the top to the right.
	r, _ := session(t, serve.Config{}, fmt.Sprintf(request, `{"position":[0,0,10.5],"rotation":[0,0,1,1],"fov_deg":90}`), `{"op":"describe"}`)
	rows := r[0].Images["segmentation"].Data
	if row := int32(binary.LittleEndian.Uint32(rows[4*(100*200+150):])); row < 0 || r[1].Objects[row] != "rock" {
		t.Errorf("on the right is row %d of %v", row, r[1].Objects)
	}
	if again, _ := session(t, serve.Config{}, fmt.Sprintf(request, r[0].Camera)); !bytes.Equal(again[0].Images["segmentation"].Data, rows) {
		t.Errorf("the camera %s gives another picture", r[0].Camera)
	}
}
