// Package character is the geometry of walking: what counts as ground, and how far a character can
// go over slopes and steps and along walls. It only asks questions of a [World], and keeps no state.
//
// It also declares the capability [Walker], through which actors asks physics to walk a body.
package character

import (
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// WalkerName is the name of the capability [Walker], which version 2 of physics offers.
const WalkerName = "physics.walk"

// Walker walks dynamic bodies. Each method is given the body's footing after the last call, and returns its new one.
type Walker interface {
	// Walk steers a body for one tick. Call it in [runtime.Before].
	Walk(t *runtime.Tick, object scene.Row, s physics.Steering, gait Gait, last Footing) Footing
	// Land keeps a body to the ground. Call it once physics has stepped.
	Land(t *runtime.Tick, object scene.Row, gait Gait, last Footing) Footing
}

// Footing is what a character remembers of the ground.
type Footing struct {
	Grounded bool
	Velocity geom.Vec3 // the horizontal velocity of the ground that it last stood on
}

// Gait is what a character can climb.
type Gait struct {
	StepHeight float64 // in metres
	MinCosine  float64 // of the steepest slope that it can stand on
}

// World is what is around one character. Directions have unit length.
type World interface {
	// Cast moves the character from its position plus an offset, and returns its first hit.
	// If pushing is set, it passes through light bodies.
	Cast(offset, direction geom.Vec3, distance float64, pushing bool) (physics.Hit, bool)
	// Ray returns the first hit on anything that the character collides with.
	Ray(origin, direction geom.Vec3, distance float64) (physics.Hit, bool)
	// Sole returns the height of the character's lowest point.
	Sole() float64
	// Mobility tells how a collider yields to the character.
	Mobility(collider scene.Row) Mobility
}

// Mobility is how a collider yields to a character.
type Mobility uint8

// The mobilities.
const (
	Fixed Mobility = iota // it is static or kinematic
	Heavy                 // the character steps on it if it can, and pushes it if not
	Light                 // the character pushes it
)

// Controller finds the ground and the way for one character.
type Controller struct {
	Gait

	World World
	Up    geom.Vec3
}

// Horizontal returns a vector without its part along the up axis.
func (c *Controller) Horizontal(v geom.Vec3) geom.Vec3 { return v.AddScaled(c.Up, -v.Dot(c.Up)) }

// Along returns the vector in a walkable plane that lies straight above or below another.
func (c *Controller) Along(v, normal geom.Vec3) geom.Vec3 {
	return v.AddScaled(c.Up, -v.Dot(normal)/normal.Dot(c.Up))
}

// Slope returns the tangent of the slope of a surface that faces upwards.
func (c *Controller) Slope(normal geom.Vec3) float64 {
	return c.Horizontal(normal).Len() / normal.Dot(c.Up)
}

// IsWalkable reports whether the character can stand on a surface.
func (c *Controller) IsWalkable(normal geom.Vec3) bool {
	const rounding = 1e-5
	return normal.Dot(c.Up) >= c.MinCosine-rounding
}
