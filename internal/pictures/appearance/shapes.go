// Package appearance says what a scene looks like: its shapes, and at each tick its
// sizes, colours, lights and cameras. The renderer, the viewer and the glTF
// export all take these from here, so that they agree.
//
// It reads bundles and frames alone, and takes nothing in them on trust: a trace
// may come from a program with other systems.
package appearance

import (
	"github.com/lsd/lsd/pkg/mesh"
	"github.com/lsd/lsd/pkg/scene"
)

// NoShape is the shape of an object whose mesh is none.
const NoShape = -1

// Shape is one mesh of a scene.
type Shape struct {
	Name string // as the objects' column mesh has it
	Mesh *mesh.Mesh
}

// Shapes returns the distinct meshes of a scene in the order of their first
// use, and for each object its index among them, or [NoShape].
func Shapes(b *scene.Bundle) (shapes []Shape, of []int32, err error) {
	library, index := mesh.NewLibrary(b.Up, b.File), map[string]int32{mesh.None: NoShape}
	of = make([]int32, b.Len())
	for row := range of {
		name := b.Object(scene.Row(row)).Mesh
		i, known := index[name]
		if !known {
			m, err := library.Mesh(name)
			if err != nil {
				return nil, nil, err
			}
			i = int32(len(shapes))
			index[name], shapes = i, append(shapes, Shape{name, m})
		}
		of[row] = i
	}
	return shapes, of, nil
}
