package mesh

import (
	"bytes"

	"github.com/lsd/lsd/internal/formats/gltf"
	"github.com/lsd/lsd/internal/formats/meshformat"
)

// isGLTF recognises glTF by its extension, or a .glb by its header under any name.
func isGLTF(name string, data []byte) bool {
	return meshformat.Of(name) == meshformat.GLTF || bytes.HasPrefix(data, []byte("glTF\x02\x00"))
}

// readGLTF reads a self-contained glTF file as one mesh, and keeps its y-up axes.
func readGLTF(name string, data []byte) (*Mesh, error) {
	model, err := gltf.ReadMeshes(name, gltf.Mark(data), nil, false)
	if err != nil {
		return nil, err
	}
	return mergeModel(model)
}

func mergeModel(model *gltf.Model) (*Mesh, error) {
	all, err := model.Merged()
	if err != nil {
		return nil, err
	}
	return &Mesh{Vertices: all.Vertices, Triangles: all.Triangles}, nil
}
