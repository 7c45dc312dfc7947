package appearance

import (
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// Scales returns every object's scale, or the authored scales if the frame lacks the field. The result is read-only.
func Scales(f *state.Frame) []geom.Vec3 {
	return perObject(f, "scale", func(o scene.Object) geom.Vec3 { return o.Scale })
}

// Colors returns every object's colour, or the authored colours if the frame lacks the field. The result is read-only.
func Colors(f *state.Frame) []scene.Color {
	return perObject(f, "color", func(o scene.Object) scene.Color { return o.Color })
}

func perObject[T any](f *state.Frame, name string, authored func(scene.Object) T) []T {
	rows, err := state.Read[T](f, state.OwnerScene, name)
	if err != nil || len(rows) != f.Bundle.Len() {
		rows = make([]T, f.Bundle.Len())
		for row := range rows {
			rows[row] = authored(f.Bundle.Object(scene.Row(row)))
		}
	}
	return rows
}

// Linear converts an sRGB channel to linear, clamped to the range from 0 to 1.
func Linear(channel float32) float64 {
	switch c := float64(channel); {
	case c >= 1:
		return 1
	case c > 0.04045:
		return geom.Pow((c+0.055)/1.055, 2.4)
	case c > 0:
		return c / 12.92
	}
	return 0
}
