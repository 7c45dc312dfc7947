package kernels_test

import (
	"testing"

	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/systems"
)

func TestOneNumberIsAScaleButNoPosition(t *testing.T) {
	w := play(t, `kernels: [{objects: "*", set: scale, to: 2 + index}]`).To(1)
	expectField(t, w, "scene.scale", geom.Vec3{X: 2, Y: 2, Z: 2}, geom.Vec3{X: 3, Y: 3, Z: 3}, geom.Vec3{X: 1, Y: 1, Z: 1})
	testscene.ExpectMention(t, testscene.Refusal(t, systems.Builtin(), manifest(`kernels: [{objects: a, set: position, to: 2}]`)), "expected a vector")
}

func TestBoolsMayHaveCapitals(t *testing.T) {
	w := play(t, `kernels: [{objects: a, set: enabled, to: False or FALSE}, {objects: c, set: enabled, to: True and TRUE}]`).To(1)
	expectField(t, w, "scene.enabled", false, true, true)
}
