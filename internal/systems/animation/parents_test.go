package animation_test

import (
	"testing"

	"github.com/lsd/lsd/internal/formats/gltf/gltftest"
	"github.com/lsd/lsd/internal/testing/testscene"
)

func TestOnlyANodeWithNoChildrenTakesAParent(t *testing.T) {
	model := new(gltftest.File).Embedded(`"nodes":[{"name":"arm","children":[1]},{"name":"hand","translation":[1,0,0]}]`)
	manifest := func(oid string) string {
		return "members:\n- animation: m.gltf\n- objects: [{oid: base, position: [5, 0, 0]}]\n- parents: [{oid: " + oid + ", parent: base}]"
	}
	testscene.ExpectMention(t, testscene.Refusal(t, registry(), manifest("arm"), "m.gltf", model), `"arm" is a glTF node with children, such as "hand"`, ":4")
	testscene.Build(t, registry(), manifest("hand"), "m.gltf", model).Load(t, 1).ExpectAt("hand", 6, 0, 0)
}
