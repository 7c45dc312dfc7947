// Package mesh reads triangle meshes from OBJ, STL and glTF files, and makes the
// built-in ones.
//
// A mesh keeps its file's units, origin, axes and winding. One that is returned
// has at least one triangle, finite vertices and indices within range, and has
// the same bits on every platform.
package mesh

import (
	"bytes"
	"path"
	"strings"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
)

// Mesh is a surface of triangles, each anticlockwise as seen from outside.
type Mesh struct {
	Vertices  []geom.Vec3
	Triangles [][3]int32 // indices into Vertices
}

// Read parses the content of an OBJ, STL or glTF file. The name's extension tells
// which, or the content if it is neither. An error is a [fault.Error] with the
// code [fault.Scene] or [fault.Limit], placed at the name and a line or byte.
func Read(name string, data []byte) (*Mesh, error) {
	refuse := func(message, hint string) (*Mesh, error) {
		return nil, fault.New(fault.Scene, "%s", message).At(name).Hintf("%s", hint)
	}
	switch {
	case isGLTF(name, data):
		return readGLTF(name, data)
	case len(data) > maxBytes:
		return nil, exceeded("bytes in a mesh file", maxBytes).At(name)
	case bytes.HasPrefix(data, []byte("version https://git-lfs")):
		return refuse("the file is a Git LFS pointer, not the mesh itself", "run git lfs pull")
	case bytes.HasPrefix(data, []byte("\x1f\x8b\x08")) || bytes.HasPrefix(data, []byte("PK\x03\x04")):
		return refuse("the file is compressed; expected plain OBJ or STL", "unpack it first")
	case len(bytes.TrimSpace(data)) == 0:
		return refuse("the file is empty", "export the mesh again")
	}
	m, err := parse(name, data)
	if err == nil && len(m.Triangles) == 0 {
		return refuse("the file has no faces", "export the mesh with its faces; points and lines make no surface")
	}
	return m, err
}

// parse reads an OBJ or STL file.
func parse(name string, data []byte) (*Mesh, error) {
	extension := strings.ToLower(path.Ext(name))
	if extension != ".obj" && isBinarySTL(data) {
		return readBinarySTL(name, data)
	}
	content, err := decode(name, data)
	switch {
	case err != nil:
		return nil, err
	case extension == ".stl" || extension != ".obj" && startsWithSolid(content):
		return readSTL(name, data, content)
	case extension == ".obj" || bytes.Contains(content, []byte("v ")):
		return readOBJ(name, content, maxTriangles)
	}
	return nil, fault.New(fault.Scene, "the file is neither OBJ nor STL").At(name).Hintf("export the mesh in one of those formats")
}
