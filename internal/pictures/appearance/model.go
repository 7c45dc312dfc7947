// Package appearance says what a scene looks like: its meshes and, at each tick, its
// scales, colours, lights and cameras. The renderer, the viewer and the glTF
// export all get these from here, so that they agree.
//
// It reads only bundles and frames. It never assumes that a field exists or has the
// expected layout, because a trace may come from a program with other systems.
package appearance

import (
	"cmp"
	"slices"

	"github.com/lsd/lsd/internal/base/fieldview"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/mesh"
	"github.com/lsd/lsd/pkg/scene"
)

// NoMesh is the mesh index of something that is not drawn.
const NoMesh = -1

// Mesh is one mesh of a scene.
type Mesh struct {
	Name string // the value in a table's mesh column
	Mesh *mesh.Mesh
}

// Model is the part of a scene's appearance that never changes.
type Model struct {
	Meshes   []Mesh  // the distinct meshes, in the order of their first use
	MeshOf   []int32 // for each object, its index in Meshes; NoMesh if it has none, or has shapes
	Shapes   []Shape // sorted by object
	Entities []EntityStyle
}

// Shape is a row of a member's table shapes: a mesh that is fixed to an object. It follows the
// object's position, rotation and visibility, but not its scale.
type Shape struct {
	Object scene.Row
	Mesh   int32
	Pose   geom.Pose // in the object's frame
	Scale  geom.Vec3
	Color  *scene.Color // nil for that of its object
}

// NewModel loads a scene's meshes, and says what is drawn with each.
func NewModel(b *scene.Bundle) (*Model, error) {
	model := &Model{MeshOf: make([]int32, b.Len())}
	loader := meshLoader{model: model, library: mesh.NewLibrary(b.Up, b.File), indices: map[string]int32{mesh.None: NoMesh}}
	for _, m := range b.Members {
		model.addShapes(m.Table("shapes"), loader.load)
		model.addEntities(m, &loader)
	}
	slices.SortStableFunc(model.Shapes, func(a, b Shape) int { return cmp.Compare(a.Object, b.Object) })
	for row := range scene.Row(b.Len()) {
		model.MeshOf[row] = NoMesh
		if len(model.ShapesOf(row)) == 0 {
			model.MeshOf[row] = loader.load(b.Object(row).Mesh)
		}
	}
	return model, loader.err
}

// ShapesOf returns the shapes of an object.
func (model *Model) ShapesOf(object scene.Row) []Shape {
	byObject := func(s Shape, row scene.Row) int { return cmp.Compare(s.Object, row) }
	first, _ := slices.BinarySearchFunc(model.Shapes, object, byObject)
	end, _ := slices.BinarySearchFunc(model.Shapes, object+1, byObject)
	return model.Shapes[first:end]
}

// ShapeMeshes returns the names of the meshes of an object's shapes, and loads none of them.
func ShapeMeshes(b *scene.Bundle, object scene.Row) (names []string) {
	var model Model
	for _, m := range b.Members {
		model.addShapes(m.Table("shapes"), func(name string) int32 {
			model.Meshes = append(model.Meshes, Mesh{Name: name})
			return int32(len(model.Meshes) - 1)
		})
	}
	for _, shape := range model.Shapes {
		if shape.Object == object {
			names = append(names, model.Meshes[shape.Mesh].Name)
		}
	}
	return names
}

// addShapes adds the rows of a table. A table with other columns is some system's own, and is skipped.
func (model *Model) addShapes(table *scene.Data, indexOf func(mesh string) int32) {
	oid, meshes, colors := typed(table, "oid", scene.TypeObject), typed(table, "mesh", scene.TypeText), typed(table, "color", scene.TypeColor)
	positions, scales := typed(table, "position", scene.TypeVector), typed(table, "scale", scene.TypeVector)
	rotations := typed(table, "rotation", scene.TypeRotation)
	if slices.Contains([]*scene.Column{oid, meshes, colors, positions, scales, rotations}, nil) {
		return
	}
	for i := range table.Rows {
		if oid.Int(i) < 0 {
			continue
		}
		shape := Shape{
			Object: scene.Row(oid.Int(i)), Mesh: indexOf(meshes.Text(i)), Scale: vector(scales.Numbers(i)),
			Pose: geom.Pose{Position: vector(positions.Numbers(i)), Rotation: rotation(rotations.Numbers(i))},
		}
		if colors.Has(i) {
			shape.Color = new(color(colors.Numbers(i)))
		}
		model.Shapes = append(model.Shapes, shape)
	}
}

// typed returns a table's column, or nil unless it exists and has that type.
func typed(table *scene.Data, name string, t scene.Type) *scene.Column {
	if c := table.Column(name); c != nil && c.Type == t {
		return c
	}
	return nil
}

func vector(n []float64) geom.Vec3 { return geom.Vec3{X: n[0], Y: n[1], Z: n[2]} }

func rotation(n []float64) geom.Quat {
	return fieldview.Unit(geom.Quat{X: n[0], Y: n[1], Z: n[2], W: n[3]})
}

func color(n []float64) scene.Color {
	return scene.Color{R: float32(n[0]), G: float32(n[1]), B: float32(n[2]), A: float32(n[3])}
}

// meshLoader adds meshes to a model, each once. It keeps the first error.
type meshLoader struct {
	model   *Model
	library *mesh.Library
	indices map[string]int32
	err     error
}

func (l *meshLoader) load(name string) int32 {
	if i, known := l.indices[name]; known || l.err != nil {
		return i
	}
	var m *mesh.Mesh
	m, l.err = l.library.Mesh(name)
	l.indices[name] = int32(len(l.model.Meshes))
	l.model.Meshes = append(l.model.Meshes, Mesh{name, m})
	return l.indices[name]
}
