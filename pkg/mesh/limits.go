package mesh

import "github.com/lsd/lsd/pkg/fault"

// Limits of OBJ, STL and COLLADA files, and of a scene's meshes.
const (
	maxBytes     = 1 << 30 // of one file; the same as for glTF
	maxTriangles = 1 << 24 // in a file, and as many vertices: more than a detailed scan has, in 600 MB
	maxFace      = 1 << 20 // corners of one face, which is triangulated in one piece

	maxListNumbers = 1 << 27 // in one COLLADA element: eight for each of the most triangles
	maxInstances   = 1 << 20 // of COLLADA nodes and geometries, with every instance_node expanded
	maxNodeDepth   = 1 << 9  // ancestors of a COLLADA node, also through instances; they are read by recursion

	// maxSceneNumbers limits everything that a library loads, counting three numbers per
	// vertex and per triangle. File size is no guide: a few bytes of glTF can expand to
	// millions.
	maxSceneNumbers = 1 << 28
)

func exceeded(what string, limit int) *fault.Error {
	return fault.New(fault.Limit, "more than the limit of %d %s", limit, what).Hintf("simplify the mesh, or split it")
}
