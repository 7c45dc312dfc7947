// Package mesh reads triangle meshes from OBJ, STL, glTF and COLLADA files, and makes
// the built-in ones.
//
// A mesh keeps its file's units, origin, axes and winding, but COLLADA's declared unit
// is converted to metres. Every mesh that is read has at least one triangle, finite
// vertices and indices in range. It has the same bits on every platform.
//
// To add a file format, write its parser in a file of its own, as obj.go is, and
// call it from the switch in formats.go. That switch is over the constants of
// internal/formats/meshformat, which maps each extension to its format.
package mesh

import (
	"bytes"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
)

// Mesh is a surface of triangles, each anticlockwise as seen from outside.
type Mesh struct {
	Vertices  []geom.Vec3
	Triangles [][3]int32 // indices into Vertices
}

// Read parses the content of an OBJ, STL, glTF or COLLADA file, and keeps its axes. The
// format is chosen by the name's extension, or by the content if the extension is unknown.
// An error is a [fault.Error] with the code [fault.Scene] or [fault.Limit]. Its place is
// the name, with a line or a byte offset.
func Read(name string, data []byte) (*Mesh, error) { return readUpright(name, data, upright{}) }

// readUpright is [Read], but may turn a COLLADA file.
func readUpright(name string, data []byte, up upright) (*Mesh, error) {
	if !isGLTF(name, data) { // the glTF parser makes these checks itself
		if err := checkFile(data); err != nil {
			return nil, err.At(name)
		}
	}
	m, err := parse(name, data, up)
	if err == nil && len(m.Triangles) == 0 {
		return nil, fault.New(fault.Scene, "the file has no faces").At(name).
			Hintf("export the mesh with its faces; points and lines make no surface")
	}
	return m, err
}

// checkFile refuses a file that is too large, or that cannot be a mesh in any format.
func checkFile(data []byte) *fault.Error {
	switch {
	case len(data) > maxBytes:
		return exceeded("bytes in a mesh file", maxBytes)
	case bytes.HasPrefix(data, []byte("version https://git-lfs")):
		return fault.New(fault.Scene, "the file is a Git LFS pointer, not the mesh itself").Hintf("run git lfs pull")
	case bytes.HasPrefix(data, []byte("\x1f\x8b\x08")) || bytes.HasPrefix(data, []byte("PK\x03\x04")):
		return fault.New(fault.Scene, "the file is compressed; expected plain OBJ, STL or COLLADA").Hintf("unpack it first")
	case len(bytes.TrimSpace(data)) == 0:
		return fault.New(fault.Scene, "the file is empty").Hintf("export the mesh again")
	}
	return nil
}
