package raster

import (
	"math"

	"github.com/lsd/lsd/internal/pictures/appearance"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/scene"
)

// rgb is a colour in linear space.
type rgb struct{ r, g, b float32 }

func (c rgb) add(d rgb) rgb       { return rgb{c.r + d.r, c.g + d.g, c.b + d.b} }
func (c rgb) mul(d rgb) rgb       { return rgb{c.r * d.r, c.g * d.g, c.b * d.b} }
func (c rgb) scale(s float32) rgb { return rgb{c.r * s, c.g * s, c.b * s} }

// clamped limits each channel to 1. It is applied before the MSAA resolve, or very bright edges would stay aliased.
func (c rgb) clamped() rgb {
	if c.r > 1 {
		c.r = 1
	}
	if c.g > 1 {
		c.g = 1
	}
	if c.b > 1 {
		c.b = 1
	}
	return c
}

// skyColor returns the background at a height in the picture, from 0 at the top to 1 at the bottom.
func skyColor(down float32) rgb {
	return rgb{0.38, 0.53, 0.74}.scale(1 - down).add(rgb{0.80, 0.85, 0.90}.scale(down))
}

// viewLight is a light in view space. vector is a point light's position, or the direction towards a sun.
type viewLight struct {
	vector geom.Vec3
	color  rgb
}

// falloff is inverse-square attenuation, kept finite for a surface that touches the light.
func falloff(distanceSq float64) float64 { return 1 / (distanceSq + 1e-6) }

// srgbTableSteps is the resolution of the sRGB lookup tables. One step is less than one 8-bit level, even near black.
const srgbTableSteps = 4095

// lighting is the lights of a shot.
type lighting struct {
	ambient      rgb
	up           geom.Vec3
	sun          viewLight // the brightest, which casts shadows; zero for none
	sunDirection geom.Vec3 // in which that sun's light travels, in world space
	otherSuns    []viewLight
	points       []viewLight

	toSRGB   [srgbTableSteps + 1]uint8
	toLinear [srgbTableSteps + 1]float32
}

func (g *lighting) buildTables() {
	level := 0
	for i := range g.toSRGB {
		g.toLinear[i] = float32(appearance.Linear(float32(i) / srgbTableSteps))
		for level < 0xff && appearance.Linear((float32(level)+0.5)/0xff) <= float64(i)/srgbTableSteps {
			level++
		}
		g.toSRGB[i] = uint8(level)
	}
}

func tableIndex(channel float32) uint {
	return min(uint(int(channel*srgbTableSteps+0.5)), srgbTableSteps)
}

func (g *lighting) encode(channel float32) uint8 { return g.toSRGB[tableIndex(channel)] }

func (g *lighting) decode(c scene.Color) rgb {
	channel := func(v float32) float32 { return g.toLinear[tableIndex(min(max(v, 0), 1))] }
	return rgb{channel(c.R), channel(c.G), channel(c.B)}
}

func (g *lighting) set(shot *Shot, camera *projection) {
	if g.toLinear[srgbTableSteps] == 0 {
		g.buildTables()
	}
	g.up = camera.toView(shot.Up)
	g.ambient, g.sun = rgb{}, viewLight{}
	g.otherSuns, g.points = g.otherSuns[:0], g.points[:0]
	for _, light := range shot.Lights {
		if !(light.Intensity > 0) {
			continue
		}
		color := g.decode(light.Color).scale(float32(math.Min(light.Intensity, 1e30)))
		switch light.Kind {
		case appearance.Ambient:
			g.ambient = g.ambient.add(color)
		case appearance.Point:
			g.points = append(g.points, viewLight{camera.toView(light.Position.Sub(camera.origin)), color})
		case appearance.Sun:
			sun := viewLight{camera.toView(light.Direction.Unit()).Neg(), color}
			if best := g.sun.color; color.r+color.g+color.b > best.r+best.g+best.b {
				sun, g.sun = g.sun, sun
				g.sunDirection = light.Direction.Unit()
			}
			if sun != (viewLight{}) {
				g.otherSuns = append(g.otherSuns, sun)
			}
		}
	}
}
