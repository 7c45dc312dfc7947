// Package meshformat names the mesh file formats and their extensions. The scene
// builder uses it to tell a mesh file from other text, and pkg/mesh to pick a parser.
package meshformat

import (
	"path"
	"strings"
)

// Format is a mesh file format.
type Format int

// The formats.
const (
	Unknown Format = iota
	OBJ
	STL
	GLTF
	COLLADA
)

// Of returns the format that a file's extension names, in upper or lower case.
func Of(name string) Format {
	switch strings.ToLower(path.Ext(name)) {
	case ".obj":
		return OBJ
	case ".stl":
		return STL
	case ".gltf", ".glb":
		return GLTF
	case ".dae":
		return COLLADA
	}
	return Unknown
}
