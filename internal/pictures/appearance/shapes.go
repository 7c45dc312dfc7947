// Package appearance says what a scene looks like: its meshes and, at each tick, its
// scales, colours, lights and cameras. The renderer, the viewer and the glTF
// export all get these from here, so that they agree.
//
// It reads only bundles and frames. It never assumes that a field exists or has the
// expected layout, because a trace may come from a program with other systems.
package appearance

import (
	"github.com/lsd/lsd/pkg/mesh"
	"github.com/lsd/lsd/pkg/scene"
)

// NoShape is the shape index of an object whose mesh is none.
const NoShape = -1

// Shape is one mesh of a scene.
type Shape struct {
	Name string // the value in the objects' mesh column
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
			index[name] = i
			shapes = append(shapes, Shape{name, m})
		}
		of[row] = i
	}
	return shapes, of, nil
}
