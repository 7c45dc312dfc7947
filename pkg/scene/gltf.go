package scene

import (
	"path"
	"slices"
	"strings"

	"github.com/lsd/lsd/internal/formats/gltf"
	"github.com/lsd/lsd/pkg/fault"
)

// animationPort is the port whose glTF file the animation system plays.
const animationPort = "animation"

// adoptGLTF returns the copy of a glTF file that the bundle embeds, and warns of what will be left out.
// played says that the file is an animation, and not only a mesh.
func (b *builder) adoptGLTF(file string, data []byte, played bool) []byte {
	for _, warning := range gltf.Warnings(file, data, played) {
		// An animation's file is read again for its meshes, under its base name.
		inFile := path.Base(file) + strings.TrimPrefix(warning.Place, file)
		isRepeat := func(w *fault.Error) bool { return w.Message == warning.Message && path.Base(w.Place) == inFile }
		if !slices.ContainsFunc(b.project.Warnings, isRepeat) {
			b.project.Warnings = append(b.project.Warnings, warning)
		}
	}
	return gltf.Mark(data)
}
