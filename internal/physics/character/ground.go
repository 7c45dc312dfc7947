package character

import (
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/scene"
)

// These lengths are in metres.
const (
	// skin is how far above its position a character is cast from, so that the soft contact with its floor is no hit.
	skin = 0.003
	// Slack is the error that is allowed in the height of a drop.
	Slack = 0.01
	// inset is how far from an edge a ray looks for the face beside it.
	inset = 0.005
)

// Ground is what is under a character.
type Ground struct {
	Object   scene.Row // scene.NoRow if there is nothing
	Walkable bool
	Gap      float64   // how far the character is above it
	Contact  geom.Vec3 // the normal of the contact

	// Point and Normal are the plane that a character walks in. On the edge of a step that is the
	// tread, however steep the contact is.
	Point, Normal geom.Vec3
}

// FindGround returns what is at most a distance below the character.
func (c *Controller) FindGround(reach float64) Ground {
	hit, found := c.World.Cast(c.Up.Scale(skin), c.Up.Neg(), reach+skin, false)
	if !found {
		return Ground{Object: scene.NoRow}
	}
	ground := c.groundAt(hit)
	if ground.Walkable {
		return ground
	}
	// At the foot of a steep slope the character touches the floor too, so look again a little further out.
	aside := c.Up.Scale(skin).AddScaled(c.Horizontal(hit.Normal).Unit(), Slack)
	beside, found := c.World.Cast(aside, c.Up.Neg(), hit.Distance+Slack, true)
	if found {
		if floor := c.groundAt(beside); floor.Walkable {
			floor.Gap = min(floor.Gap, ground.Gap)
			return floor
		}
	}
	return ground
}

// CrossedStep reports whether a move that ended above the ground passed over a tread that splits the
// drop into two steps. A fast character on narrow stairs goes down both in one tick.
func (c *Controller) CrossedStep(ground *Ground, move geom.Vec3) bool {
	step := c.StepHeight + Slack
	hit, found := c.World.Cast(c.Up.Scale(skin).AddScaled(move, -0.5), c.Up.Neg(), step+skin, false)
	return found && ground.Gap-hit.Distance <= step && c.groundAt(hit).Walkable
}

// groundAt judges the hit of a downward cast.
func (c *Controller) groundAt(hit physics.Hit) Ground {
	g := Ground{Object: hit.Object, Gap: hit.Distance - skin, Contact: hit.Normal, Point: hit.Point, Normal: hit.Normal}
	out, height := c.Horizontal(hit.Normal).Unit(), hit.Point.Dot(c.Up)
	if c.IsWalkable(hit.Normal) {
		g.Walkable = true
		face, found := c.rayDown(hit.Point.AddScaled(out, -inset), height+Slack, height-Slack)
		if found && face.Normal.Dot(c.Up) > hit.Normal.Dot(c.Up) {
			g.Normal = face.Normal
		}
		return g
	}
	if c.World.Mobility(hit.Object) == Light {
		return g
	}
	// A steep contact bears the character if it is on a step: between two treads that are near enough in height.
	upper, found := c.findTread(hit.Point, out.Neg(), height+c.StepHeight+Slack, height-Slack)
	if found {
		_, g.Walkable = c.findTread(hit.Point, out, height+Slack, upper.Point.Dot(c.Up)-c.StepHeight-Slack)
	}
	if g.Walkable {
		g.Point, g.Normal = upper.Point, upper.Normal
	}
	return g
}

// findTread looks for a walkable face between two heights, on one side of a point. The further
// rays find it beyond a rounded or a slanted riser.
func (c *Controller) findTread(point, side geom.Vec3, top, bottom float64) (physics.Hit, bool) {
	for _, distance := range [...]float64{inset, 0.05, 0.12, 0.25} {
		hit, found := c.rayDown(point.AddScaled(side, distance), top, bottom)
		if found && c.IsWalkable(hit.Normal) {
			return hit, true
		}
	}
	return physics.Hit{}, false
}

// rayDown casts a ray from one height down to another, on the vertical through a point.
func (c *Controller) rayDown(point geom.Vec3, top, bottom float64) (physics.Hit, bool) {
	return c.World.Ray(c.Horizontal(point).AddScaled(c.Up, top), c.Up.Neg(), top-bottom)
}
