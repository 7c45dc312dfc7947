package scene_test

import (
	"testing"
	"testing/fstest"

	"github.com/lsd/lsd/pkg/scene"
)

func TestAMeshThatLoadedOnceIsCheckedAgainWhenItChanges(t *testing.T) {
	const corners = "v 0 0 0\nv 1 0 0\nv 0 1 0\n"
	for i, c := range []struct {
		mesh, text string
		loads      bool
	}{
		{"a.obj", corners + "f 1 2 3\n", true},
		{"a.obj", corners + "f 1 2 3\n", true},
		{"a.obj", corners + "f 1 2 4\n", false},
		{"a.obj", corners + "f 1 2 4\n", false},
		{"a.obj#node", corners + "f 1 2 3\n", false},
	} {
		files := fstest.MapFS{"objects.csv": {Data: []byte("oid,mesh\nrock," + c.mesh + "\n")}, "a.obj": {Data: []byte(c.text)}}
		if _, err := scene.Build("objects.csv", scene.Options{FS: files}); (err == nil) != c.loads {
			t.Errorf("build %d: got the error %v", i, err)
		}
	}
}
