package systems_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/lsd/lsd/internal/formats/gltf/gltftest"
	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/systems"
)

// The deck is 0.25 m thick and scaled by 2, and rises by 1 m. The crate is the same mesh.
func TestAGLTFNodeLiftsAGLTFCrate(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		f := new(gltftest.File)
		model := f.Binary("", `"meshes":[`+f.Box([3]float32{-1, 0, -0.5}, [3]float32{1, 0.25, 0.5})+`],
		"nodes":[{"children":[1],"scale":[2,2,2]},{"name":"deck","mesh":0}],"animations":[`+
			f.Clip("", gltftest.Channel{Path: "translation", Interpolation: "LINEAR", Times: []float32{1, 3}, Values: []float32{0, 0, 0, 0, 1, 0}})+"]")
		for _, up := range []scene.Axis{scene.UpY, scene.UpZ} {
			for _, collider := range []string{"hull", "mesh"} {
				w := testscene.Build(t, systems.Builtin(), fmt.Sprintf(`
up_axis: %s
members:
- animation: m.glb
- objects: [{oid: crate, mesh: "m.glb#deck", %[1]s: 0.6, x: 0.2, %s: 0}]
- bodies: [{oid: deck, body: kinematic, collider: %s}, {oid: crate, body: dynamic}]`, up, map[scene.Axis]string{"y": "z", "z": "y"}[up], collider), "m.glb", model).Load(t, 1)
				for _, c := range [][2]float64{{55, 0.5}, {120, 1}, {240, 1.5}} {
					if got := w.To(int64(c[0])).Position("crate").Dot(up.Vector()); math.Abs(got-c[1]) > 0.005 {
						t.Errorf("%s up, %s: at tick %g the crate is at %g, want %g", up, collider, c[0], got, c[1])
					}
				}
			}
		}
	})
}
