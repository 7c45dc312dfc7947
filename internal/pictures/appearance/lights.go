package appearance

import (
	"strconv"

	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// Kind is what a light is. Traces store these numbers.
type Kind int64

// The kinds of light.
const (
	Off Kind = iota // outside its window, or its object is not alive
	Sun
	Point
	Ambient
)

// Light is one light at one tick, in world space. A light that is off is all zero.
//
// Shading is Lambertian: a surface's linear colour is multiplied by the sum of the lights'
// linear colours times their intensities. An ambient light is reduced by [AmbientFade].
// A sun is multiplied by the cosine of incidence. A point light is too, and is also
// divided by the squared distance in metres.
type Light struct {
	Kind      Kind
	Direction geom.Vec3 // in which a sun's light travels; of unit length
	Position  geom.Vec3 `unit:"m"` // of a point light
	Color     scene.Color
	Intensity float64
}

// AmbientFade makes ambient light hemispherical, so that the top of an object in shadow differs from
// its sides. A surface with the unit normal n gets the fraction 1 − AmbientFade·(1 − n·up) of it.
const AmbientFade = 0.15

// LightField returns the name of the field in which the lighting system keeps a light.
func LightField(number int) string { return "light_" + strconv.Itoa(number) }

// Lights returns the lights of a frame in their authored order, those that are
// off included, or [Daylight] for a scene that has none.
func Lights(f *state.Frame) (lights []Light) {
	for {
		rows, err := state.Read[Light](f, "lighting", LightField(len(lights)))
		if err != nil || len(rows) != 1 {
			break
		}
		lights = append(lights, rows[0])
	}
	if lights == nil {
		return Daylight(f.Bundle.Up)
	}
	return lights
}

// Daylight returns the default lights: a warm sun and a cool ambient light. The sun is to the
// left of [DefaultEyeDirection], so that shadows fall where the default camera sees them.
func Daylight(up scene.Axis) []Light {
	return []Light{
		{Kind: Sun, Direction: fromZUp(geom.Vec3{X: 0.45, Y: 0.55, Z: -1}, up).Unit(), Color: scene.Color{R: 1, G: 0.97, B: 0.91, A: 1}, Intensity: 0.8},
		{Kind: Ambient, Color: scene.Color{R: 0.88, G: 0.93, B: 1, A: 1}, Intensity: 0.4},
	}
}

// fromZUp converts a direction from z-up coordinates to those of the given up axis.
func fromZUp(v geom.Vec3, up scene.Axis) geom.Vec3 {
	if up == scene.UpY {
		return geom.Vec3{X: v.X, Y: v.Z, Z: -v.Y}
	}
	return v
}
