package scenegraph

import (
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// rejectInnerGLTFNodes returns an error if a glTF node that has children is given a parent. The
// animation system poses those children in world space, so they would not follow the node.
func rejectInnerGLTFNodes(l *runtime.Loader, children *runtime.Set[link]) error {
	branches, _ := runtime.Capability[map[scene.Row]scene.Row](l, "animation.branches")
	for i, r := range children.Rows() {
		if descendant, found := branches[r.Object]; found {
			b := l.Bundle()
			return children.Errorf(i, "%q is a glTF node with children, such as %q, which would not follow it to the parent %q", b.Ref(r.Object), b.Ref(descendant), b.Ref(r.Parent)).
				Hintf("give a parent only to nodes with no children; to place a whole model, move its root node in the file, or use the file as an object's mesh")
		}
	}
	return nil
}
