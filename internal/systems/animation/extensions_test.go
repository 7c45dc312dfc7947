package animation_test

import (
	"fmt"
	"testing"

	"github.com/lsd/lsd/internal/formats/gltf/gltftest"
	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/state"
)

// blinker has a lamp that is hidden at rest. Pointers move it to x = 5 in 1 s, and show it from 0.3 s
// to 0.7 s. It has two instances and a hidden child. The node buried is shown too, but its parent is not.
func blinker() string {
	f := new(gltftest.File)
	const hidden = `"KHR_node_visibility":{"visible":false}`
	pointer := func(sampler int, to string) string {
		return fmt.Sprintf(`{"sampler":%d,"target":{"path":"pointer","extensions":{"KHR_animation_pointer":{"pointer":"/nodes/%s"}}}}`, sampler, to)
	}
	return f.Embedded(fmt.Sprintf(`"extensionsUsed":["ACME_wobble"],"meshes":[%s],"nodes":[
		{"name":"lamp","mesh":0,"children":[1],"extensions":{%s,"EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION":%d}}}},
		{"name":"spare","extensions":{%[2]s}},{"children":[3],"extensions":{%[2]s}},{"name":"buried"}],
		"animations":[{"channels":[%[4]s,%s,%s],"samplers":[{"input":%d,"output":%d},{"input":%d,"output":%d,"interpolation":"STEP"}]}]`,
		f.Box([3]float32{}, [3]float32{1, 1, 1}), hidden, f.Floats(3, 10, 0, 0, 0, 20, 0),
		pointer(0, "0/translation"), pointer(1, "0/extensions/KHR_node_visibility/visible"), pointer(1, "3/extensions/KHR_node_visibility/visible"),
		f.Floats(1, 0, 1), f.Floats(3, 0, 0, 0, 5, 0, 0), f.Floats(1, 0, 0.3, 0.7),
		f.Accessor(`"bufferView":%d,"componentType":5121,"type":"SCALAR","count":3`, f.View([]uint8{0, 1, 0}))))
}

func TestPointersMoveAndSwitchInstances(t *testing.T) {
	s := testscene.Build(t, registry(), "rate: 10\nmembers: [{animation: models/m.gltf}]", "models/m.gltf", blinker())
	if got := fmt.Sprint(s.Warnings); got != "[models/m.gltf: extensionsUsed[0]: the extension ACME_wobble is ignored]" {
		t.Errorf("got the warnings %s", got)
	}
	w, seeker := s.Load(t, 1), s.Load(t, 1)
	for tick := range int64(11) {
		x, shown := float64(tick)/2, tick >= 3 && tick < 7
		w.To(tick).ExpectAt("lamp_0", x+10, 0, 0)
		w.ExpectAt("lamp_1", x, 0, 20)
		enabled := testscene.Field[bool](w, state.OwnerScene, "enabled")
		for oid, want := range map[string]bool{"lamp": shown, "lamp_1": shown, "spare": false, "buried": false} {
			if enabled[w.Row(oid)] != want {
				t.Errorf("at tick %d, %s is not enabled: %v", tick, oid, want)
			}
		}
		if tick%4 != 0 {
			continue
		}
		if err := seeker.SeekTo(tick); err != nil {
			t.Fatal(err)
		}
		seeker.ExpectState(w.Capture())
	}
}
