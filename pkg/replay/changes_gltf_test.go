package replay

import (
	"bytes"
	"strings"
	"testing"

	"github.com/lsd/lsd/internal/formats/gltf"
	"github.com/lsd/lsd/pkg/scene"
)

func TestAFileThatIsOnlyMarkedIsNotCalledEdited(t *testing.T) {
	plain := []byte(`{"asset": {"version": "2.0"}, "extensionsUsed": ["KHR_animation_pointer"], "nodes": [{"name": "a"}]}`)
	edited := bytes.Replace(plain, []byte(`"a"`), []byte(`"b"`), 1)
	holding := func(data []byte) *scene.Bundle {
		return &scene.Bundle{Rate: 60, Files: []scene.File{{Name: "m.gltf", Data: data}}}
	}
	for want, data := range map[string][]byte{`"honoured: KHR_animation_pointer"`: plain, "bytes, hash": edited} {
		var c Changes
		c.compareScenes(holding(plain), holding(gltf.Mark(data)), nil)
		if len(c.Scene) != 1 || !strings.Contains(string(c.Scene[0].Actual), want) {
			t.Errorf("got %+v, want one change with %s", c.Scene, want)
		}
	}
}
