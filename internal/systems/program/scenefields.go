package program

import (
	"fmt"
	"slices"

	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// sceneFieldShapes returns the shapes that an object field may have if its name makes it one of the
// scene's own, and nil for any other name.
func sceneFieldShapes(name string) [][]int {
	switch name {
	case "position":
		return [][]int{{3}, {2}}
	case "rotation", "color":
		return [][]int{{4}}
	case "scale":
		return [][]int{{3}}
	case "enabled":
		return [][]int{{}}
	}
	return nil
}

func checkSceneField(f *fieldDecl) error {
	shapes := sceneFieldShapes(f.Name)
	switch {
	case shapes == nil:
		return nil
	case !slices.ContainsFunc(shapes, func(shape []int) bool { return slices.Equal(shape, f.Shape) }):
		return fmt.Errorf("an object's %s has the shape %v, and this one has %v; give other data another name", f.Name, shapes[0], f.Shape)
	case (f.Type == ecs.Bool) != (f.Name == "enabled") || f.Name == "color" && f.isInteger() && f.Step == 0:
		return fmt.Errorf("an object's %s cannot be of the type %s; give other data another name", f.Name, f.Type)
	}
	return nil
}

// Each of the scene's fields is converted through up to four numbers.

func toVector(n [4]float64) geom.Vec3   { return geom.Vec3{X: n[0], Y: n[1], Z: n[2]} }
func fromVector(v geom.Vec3) [4]float64 { return [4]float64{v.X, v.Y, v.Z} }

func toRotation(n [4]float64) geom.Quat   { return geom.Quat{X: n[0], Y: n[1], Z: n[2], W: n[3]} }
func fromRotation(q geom.Quat) [4]float64 { return [4]float64{q.X, q.Y, q.Z, q.W} }

func toColor(n [4]float64) scene.Color {
	return scene.Color{R: float32(n[0]), G: float32(n[1]), B: float32(n[2]), A: float32(n[3])}
}

func fromColor(c scene.Color) [4]float64 {
	return [4]float64{float64(c.R), float64(c.G), float64(c.B), float64(c.A)}
}

func toEnabled(n [4]float64) bool { return n[0] != 0 }

func fromEnabled(on bool) [4]float64 {
	if on {
		return [4]float64{1}
	}
	return [4]float64{}
}

// bindSceneField claims one of the scene's fields for the objects in rows, which are in the
// program's order.
func bindSceneField(l *runtime.Loader, f *fieldDecl, rows []scene.Row) binding {
	switch f.Name {
	case "position":
		return claim(l, f, rows, runtime.Position(), toVector, fromVector)
	case "rotation":
		return claim(l, f, rows, runtime.Rotation(), toRotation, fromRotation)
	case "scale":
		return claim(l, f, rows, runtime.Scale(), toVector, fromVector)
	case "color":
		return claim(l, f, rows, runtime.Color(), toColor, fromColor)
	}
	return claim(l, f, rows, runtime.Enabled(), toEnabled, fromEnabled)
}

// sceneField binds a declared field to one of the scene's, whose rows are values of T.
type sceneField[T comparable] struct {
	decl   *fieldDecl
	rows   []scene.Row
	column *runtime.Column[T]
	to     func([4]float64) T
	from   func(T) [4]float64
}

func claim[T comparable](
	l *runtime.Loader, f *fieldDecl, rows []scene.Row, p runtime.Property[T], to func([4]float64) T, from func(T) [4]float64,
) binding {
	column := runtime.Claims(runtime.Select(l, rows, func(row scene.Row) scene.Row { return row }), p)
	column.SetSubsystem(f.System)
	return &sceneField[T]{f, rows, column, to, from}
}

func (s *sceneField[T]) store(t *runtime.Tick, r *reply) (changed bool) {
	data, size := s.decl.in(r.fields), s.decl.size
	for i, row := range s.rows {
		value, cell := s.to(s.decl.decode(data[i*size:])), s.column.At(t, row)
		changed = changed || value != *cell
		*cell = value
	}
	return changed
}

func (s *sceneField[T]) appendTo(message []byte) []byte {
	for _, row := range s.rows {
		message = s.decl.appendEncoded(message, s.from(s.column.Get(row)))
	}
	return message
}
