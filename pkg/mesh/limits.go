package mesh

import "github.com/lsd/lsd/pkg/fault"

// Limits of OBJ and STL files, and of a scene's meshes.
const (
	maxBytes     = 1 << 30 // of a file, as of a glTF one
	maxTriangles = 1 << 24 // in a file, and as many vertices: more than a detailed scan has, in 600 MB
	maxFace      = 1 << 20 // corners of one face, which is cut into triangles as a whole
	// maxSceneNumbers bounds all that a library has read, at three numbers for a
	// vertex or a triangle. A few bytes of glTF can stand for millions of them.
	maxSceneNumbers = 1 << 28
)

func exceeded(what string, limit int) *fault.Error {
	return fault.New(fault.Limit, "more than the limit of %d %s", limit, what).Hintf("simplify the mesh, or split it")
}
