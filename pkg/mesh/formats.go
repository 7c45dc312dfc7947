package mesh

import (
	"bytes"

	"github.com/lsd/lsd/internal/base/charset"
	"github.com/lsd/lsd/internal/formats/meshformat"
	"github.com/lsd/lsd/pkg/fault"
)

// parse hands a file to the parser of its format. A new format is one more case here.
func parse(name string, data []byte, up upright) (*Mesh, error) {
	switch detectFormat(name, data) {
	case meshformat.OBJ:
		model, err := readOBJ(name, data, maxTriangles)
		if err != nil {
			return nil, err
		}
		return model.whole()
	case meshformat.STL:
		return readSTL(name, data)
	case meshformat.GLTF:
		return readGLTF(name, data)
	case meshformat.COLLADA:
		return readCOLLADA(name, data, up)
	default:
		return nil, fault.New(fault.Scene, "the file is not OBJ, STL, glTF or COLLADA").At(name).Hintf("export the mesh in one of those formats")
	}
}

// detectFormat goes by the extension, or by the content if the extension is unknown.
func detectFormat(name string, data []byte) meshformat.Format {
	if isGLTF(name, data) {
		return meshformat.GLTF
	}
	if format := meshformat.Of(name); format != meshformat.Unknown {
		return format
	}
	text, _ := charset.Decode(data) // the parser reports any damage
	switch {
	case isBinarySTL(data) || startsWithSolid(text):
		return meshformat.STL
	case bytes.HasPrefix(text, []byte("<")) && bytes.Contains(text, []byte("<COLLADA")):
		return meshformat.COLLADA
	case bytes.Contains(text, []byte("v ")):
		return meshformat.OBJ
	}
	return meshformat.Unknown
}
