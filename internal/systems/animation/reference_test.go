package animation_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path"
	"strings"
	"testing"

	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/geom"
)

// reference is the world poses that three.js gives for a sample model, with y up.
type reference struct {
	Clips []struct {
		Index    int
		Duration float64
		Samples  []struct {
			Tick  int64
			Nodes []struct {
				Index    int
				Name     string
				Position [3]float64
				Rotation [4]float64
			}
		}
	}
}

func TestWorldPosesMatchThreeJS(t *testing.T) {
	const folder, tolerance = "../../../../shared/data/public/", 1e-4
	for _, name := range []string{"AnimatedTriangle.gltf", "BoxAnimated.glb", "InterpolationTest.glb", "RiggedFigure.glb"} {
		t.Run(name, func(t *testing.T) {
			model, err := os.ReadFile(folder + name)
			answers, missing := os.ReadFile(folder + strings.TrimSuffix(name, path.Ext(name)) + ".expected.json")
			err = cmp.Or(err, missing)
			if err != nil {
				t.Skipf("the sample model and its poses are not here: %v", err)
			}
			var want reference
			if err := json.Unmarshal(answers, &want); err != nil {
				t.Fatal(err)
			}
			poses, worstDistance, worstAngle := 0, 0.0, 0.0
			for up, turn := range map[string]geom.Quat{"y": geom.Identity(), "z": geom.AxisAngle(geom.Vec3{X: 1}, math.Pi/2)} {
				for _, clip := range want.Clips {
					manifest := fmt.Sprintf("up_axis: %s\nmembers: [{animation: %s, params: {clip: %d}}]", up, name, clip.Index)
					w := testscene.Build(t, registry(), manifest, name, string(model)).Load(t, 1)
					if math.Abs(float64(w.Lasts())-clip.Duration*60-0.5) > 0.501 {
						t.Errorf("clip %d of %g s lasts %d ticks", clip.Index, clip.Duration, w.Lasts())
					}
					for _, sample := range clip.Samples {
						w.To(sample.Tick)
						for _, n := range sample.Nodes {
							oid, p, q := cmp.Or(n.Name, fmt.Sprint("node_", n.Index)), n.Position, n.Rotation
							distance := w.Position(oid).Sub(turn.Rotate(geom.Vec3{X: p[0], Y: p[1], Z: p[2]})).Len()
							angle := w.Rotation(oid).Angle(turn.Mul(geom.Quat{X: q[0], Y: q[1], Z: q[2], W: q[3]}.Unit()).Mul(turn.Conj()))
							poses++
							worstDistance, worstAngle = max(worstDistance, distance), max(worstAngle, angle)
							if !(distance < tolerance && angle < tolerance) {
								t.Errorf("%s up, clip %d, tick %d: %s is off by %g m and %g rad", up, clip.Index, sample.Tick, oid, distance, angle)
							}
						}
					}
				}
			}
			t.Logf("%d poses, within %.1e m and %.1e rad", poses, worstDistance, worstAngle)
			if poses == 0 {
				t.Error("nothing was compared")
			}
		})
	}
}
