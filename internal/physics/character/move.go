package character

import (
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/physics"
)

const (
	// slides is how many surfaces a move may meet in one tick. The rest of it is dropped.
	slides = 6
	// clearance is the gap that a character keeps to a wall, in metres. It keeps it from catching on seams.
	clearance = 0.001
	// lookAhead is how far beyond its move a character looks for a wall to keep that gap to, in metres.
	lookAhead = 0.05
	// stepTolerance lets a character climb a step of exactly its step height, in metres.
	stepTolerance = 0.002
)

// Move plans a horizontal move from walkable ground, by collide and slide. It returns the part of
// the move that walls allow. If the character makes that in the ground's plane, it must first be
// lifted by the height that Move returns, to clear a step or a rising slope. It may end above the ground.
func (c *Controller) Move(ground *Ground, move geom.Vec3) (allowed geom.Vec3, lift float64) {
	offset, plane := c.Up.Scale(skin), ground.Normal
	var lastWall geom.Vec3
	climbs := false
	for range slides {
		path := c.Along(move, plane)
		length, direction := path.Len(), path.Unit()
		if length < 1e-9 {
			break
		}
		hit, found := c.World.Cast(offset, direction, length+lookAhead, true)
		closing := -hit.Normal.Dot(direction)
		gap := float64(hit.Distance*closing) - clearance - float64(skin*max(hit.Normal.Dot(c.Up), 0))
		if !found || gap >= length*closing {
			offset = offset.Add(path)
			break
		}
		share := max(gap, 0) / (length * closing)
		offset, move = offset.AddScaled(path, share), move.Scale(1-share)

		if c.isSlope(ground, hit) {
			plane, climbs = hit.Normal, true
			continue
		}
		rise, tread := c.stepUp(ground, hit, offset)
		if rise > 0 {
			offset, plane, climbs = offset.AddScaled(c.Up, rise), tread, true
			continue
		}
		if c.World.Mobility(hit.Object) == Heavy {
			return c.Horizontal(offset).Add(move), 0
		}
		// A move at right angles to wall follows the line where the wall meets the plane.
		wall := c.Horizontal(hit.Normal.AddScaled(plane, -hit.Normal.Dot(c.Up)/plane.Dot(c.Up))).Unit()
		backOff := min(max(-gap, 0)/max(hit.Normal.Dot(wall), clearance), Slack)
		offset, move = offset.AddScaled(wall, backOff), move.AddScaled(wall, -move.Dot(wall))
		if move.Dot(lastWall) < -1e-9 { // it is in a corner
			break
		}
		lastWall = wall
	}
	allowed = c.Horizontal(offset)
	if climbs {
		lift = max(offset.Sub(c.Along(allowed, ground.Normal)).Dot(c.Up), skin)
	}
	return allowed, lift
}

// isSlope reports whether a character can simply walk up what it has hit. A round foot also meets
// a low edge at a walkable angle, but must not roll over one that is higher than a step.
func (c *Controller) isSlope(ground *Ground, hit physics.Hit) bool {
	if !c.IsWalkable(hit.Normal) {
		return false
	}
	height := hit.Point.Dot(c.Up)
	if height <= c.highestStep(ground, hit.Point) {
		return true
	}
	_, found := c.rayDown(hit.Point.AddScaled(c.Horizontal(hit.Normal).Unit(), inset), height+Slack, height-c.StepHeight-Slack)
	return found
}

// highestStep returns the height of the highest tread that the character can step on at a point.
func (c *Controller) highestStep(ground *Ground, point geom.Vec3) float64 {
	return ground.Point.Add(c.Along(point.Sub(ground.Point), ground.Normal)).Dot(c.Up) + c.StepHeight + stepTolerance
}

// stepUp returns how far a character at an offset must rise to get on top of what it has hit, and
// the normal there. It returns 0 if that is too high, or a ceiling is in the way.
func (c *Controller) stepUp(ground *Ground, hit physics.Hit, offset geom.Vec3) (rise float64, normal geom.Vec3) {
	tread, found := c.findTread(hit.Point, c.Horizontal(hit.Normal).Unit().Neg(), c.highestStep(ground, hit.Point), hit.Point.Dot(c.Up)-Slack)
	rise = tread.Point.Sub(offset).Dot(c.Up) + skin - c.World.Sole()
	if !found || rise < clearance {
		return 0, normal
	}
	_, blocked := c.World.Cast(offset, c.Up, rise, true)
	if blocked {
		return 0, normal
	}
	return rise, tread.Normal
}

// FreeDistance returns how much of a distance the character can go straight up or down. A wall that it only grazes does not stop it.
func (c *Controller) FreeDistance(direction geom.Vec3, distance float64) float64 {
	const grazing = 0.05 // the sine of the angle between the move and the wall
	hit, found := c.World.Cast(geom.Vec3{}, direction, distance, direction.Dot(c.Up) > 0)
	if found && -hit.Normal.Dot(direction) > grazing {
		return hit.Distance
	}
	return distance
}
