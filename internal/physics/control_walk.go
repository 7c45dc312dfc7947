package physics

import (
	"math"

	"github.com/lsd/lsd/internal/physics/character"
	"github.com/lsd/lsd/pkg/geom"
	api "github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

const (
	// footReach is how far below a body the ground may be as a tick begins, in metres.
	footReach = 0.02
	// landingGap is how near to the ground a body in the air must come to have landed, in metres.
	landingGap = 0.005
	// partingSpeed is the speed along the ground's normal above which a body is not standing on it, in m/s.
	partingSpeed = 0.5
	// launchSpeed is the upward speed, beyond what slopes explain, with which a blow takes a body off the ground, in m/s.
	launchSpeed = 4
	// A body that stands still has levelFriction on level ground, and up to slopeFriction on a slope.
	levelFriction, slopeFriction = 3, 20
)

// walkControl implements [character.Walker].
//
// A walking body stays dynamic, so the solver has the last word. Before each step the control gives
// it the velocity that follows the ground and the walls, and lifts it on to steps. After the step it
// puts it back down. Friction would slow that move, so the body has none while it moves, and plenty while it stands.
type walkControl struct {
	*driveControl

	around     surroundings
	controller character.Controller
	walking    []int32 // the bodies whose friction is replaced in this tick
}

// offerWalk offers the capability physics.walk.
func offerWalk(l *runtime.Loader, drive *driveControl) {
	w := &walkControl{driveControl: drive}
	w.around.init(l, drive.bodies, drive.joints)
	w.controller = character.Controller{World: &w.around, Up: drive.bodies.up}
	runtime.Offer[character.Walker](l, "walk", w)
	l.On(runtime.After, w.restoreFriction)
	l.On(runtime.Reconstruct, w.restoreFriction)
}

func (w *walkControl) Walk(t *runtime.Tick, object scene.Row, s api.Steering, gait character.Gait, last character.Footing) character.Footing {
	bodies, c := w.bodies, &w.controller
	b := bodies.presentDynamic(t.View, object)
	if b == nil {
		return character.Footing{}
	}
	if !b.rotationLocked || s.ForceScale == 0 { // it rolls, or only its friction can stop it
		w.Steer(t, object, s)
		return character.Footing{Grounded: last.Grounded && !s.Jump}
	}
	wanted := c.Horizontal(s.Velocity)
	if s.Jump || wanted != (geom.Vec3{}) {
		w.sleepers.wake(t, b)
	} else if bodies.isAsleep(b) {
		w.setFriction(b, slopeFriction)
		return last
	}
	w.setFriction(b, 0)
	ground, carried := w.findGround(t, b, gait, footReach)
	budget := float64(s.ForceScale * api.DriveAcceleration * bodies.dt)
	velocity := bodies.velocity.At(t, b.row)
	own := velocity.Sub(carried)
	if !standsOn(&ground, own, last.Grounded) {
		change := c.Horizontal(wanted.Add(last.Velocity).Sub(*velocity)).ClampLen(budget)
		if ground.Object != scene.NoRow && !ground.Walkable { // it can neither climb a steep slope nor brake on it
			downhill := c.Horizontal(ground.Contact).Unit()
			change = change.AddScaled(downhill, max(-change.Dot(downhill), 0))
		}
		*velocity = w.stopAtSteepSlope(b, velocity.Add(change))
		return character.Footing{Velocity: last.Velocity}
	}
	footing := character.Footing{Grounded: !s.Jump, Velocity: c.Horizontal(carried)}

	// Gravity speeds a body with no friction downhill during the tick. Starting it slower by the mean of that cancels the drift.
	pull := b.gravity.AddScaled(ground.Normal, -b.gravity.Dot(ground.Normal)).Scale(bodies.dt)
	drift := pull.Scale(float64(bodies.substeps+1) / float64(2*bodies.substeps))
	budget += pull.Sub(drift).Len()
	change := c.Horizontal(wanted.Sub(own))
	own = c.Horizontal(own).Add(change.ClampLen(budget))
	switch {
	case s.Jump:
		*velocity = carried.Add(own).AddScaled(bodies.up, max(c.Along(own, ground.Normal).Dot(bodies.up), 0))
		w.sleepers.commitWakes(t)
		w.surfaces.update(bodies, w.contacts)
		w.jump(t, b, bodies.bodyAt[ground.Object], s.JumpImpulse)
		*velocity = w.stopAtSteepSlope(b, *velocity)
	case wanted == geom.Vec3{} && change.Len() <= budget:
		*velocity = carried
		w.setFriction(b, min(levelFriction+float64(2*c.Slope(ground.Contact)), slopeFriction))
	default:
		move, lift := c.Move(&ground, own.Scale(bodies.dt))
		floor := bodies.motionOf(bodies.of(ground.Object))
		carried = carried.AddScaled(floor.spin.Cross(carried.Sub(floor.velocity)), bodies.dt/2) // along the chord of a turning floor's arc
		*velocity = carried.AddScaled(c.Along(move, ground.Normal), 1/bodies.dt).Sub(drift)
		w.raise(t, b, lift)
	}
	return footing
}

// stopAtSteepSlope returns the velocity of the airborne body in focus, without the horizontal part
// that would press it into a steep slope. The solver would turn that part upwards.
func (w *walkControl) stopAtSteepSlope(b *body, velocity geom.Vec3) geom.Vec3 {
	const upright = 1e-3 // the cosine of a slope that is a plain wall
	bodies, c := w.bodies, &w.controller
	final := velocity.AddScaled(b.gravity, bodies.dt)
	if c.Horizontal(final) == (geom.Vec3{}) {
		return velocity
	}
	// The solver acts on a contact a substep before it closes, so the body covers only half of the gap in a tick.
	direction, horizon := final.Unit(), float64(2*bodies.dt)
	hit, found := w.around.Cast(geom.Vec3{}, direction, float64(final.Len()*horizon)+footReach, true)
	if !found || hit.Normal.Dot(bodies.up) < upright || c.IsWalkable(hit.Normal) {
		return velocity
	}
	relative, out := final.Sub(bodies.motionOf(bodies.of(hit.Object)).velocity), c.Horizontal(hit.Normal)
	gap := -hit.Distance * hit.Normal.Dot(direction)
	excess := (-relative.Dot(hit.Normal) - gap/horizon) / out.Len()
	return velocity.AddScaled(out.Unit(), max(min(excess, -relative.Dot(out.Unit())), 0))
}

func (w *walkControl) Land(t *runtime.Tick, object scene.Row, gait character.Gait, last character.Footing) character.Footing {
	return character.Footing{Grounded: w.keepToGround(t, object, gait, last.Grounded), Velocity: last.Velocity}
}

// keepToGround puts a body back down if it stood on the ground before the step, and reports whether it does now.
func (w *walkControl) keepToGround(t *runtime.Tick, object scene.Row, gait character.Gait, grounded bool) bool {
	const restingGap, restingSpeed = 0.001, 0.05 // less is left to the solver
	bodies, c := w.bodies, &w.controller
	b := bodies.presentDynamic(t.View, object)
	if b == nil || bodies.isAsleep(b) {
		return b != nil && grounded
	}
	velocity := bodies.motionOf(b).velocity
	steepest := math.Sqrt(1-float64(gait.MinCosine*gait.MinCosine)) / gait.MinCosine
	keepsToGround, reach := grounded && b.rotationLocked, footReach
	if keepsToGround {
		reach += gait.StepHeight + float64(velocity.Len()*bodies.dt*(1+steepest))
	}
	ground, carried := w.findGround(t, b, gait, reach)
	own := velocity.Sub(carried)
	if !ground.Walkable || !keepsToGround || w.isWeldedToHeavier(b) {
		grounded = standsOn(&ground, own, false)
	} else {
		// It may have gone down a step, over the top of a slope, and on down the other side.
		ahead, rising := c.Horizontal(own).Len(), max(own.Dot(bodies.up), 0)
		drop := gait.StepHeight + character.Slack + float64((rising+float64(ahead*c.Slope(ground.Normal)))*bodies.dt)
		isNear := ground.Gap <= drop || c.CrossedStep(&ground, c.Horizontal(own).Scale(bodies.dt))
		grounded = isNear && rising <= launchSpeed+float64(ahead*steepest)
	}
	if !grounded || !b.rotationLocked {
		return grounded
	}
	if ground.Gap > restingGap {
		w.raise(t, b, -ground.Gap)
	}
	if math.Abs(own.Dot(ground.Normal)) > restingSpeed {
		*bodies.velocity.At(t, b.row) = carried.Add(c.Along(own, ground.Normal))
	}
	return true
}

// standsOn reports whether a body with a velocity relative to the ground stands on it. One that is
// still falling does not, so that the ground takes its blow.
func standsOn(ground *character.Ground, velocity geom.Vec3, stoodBefore bool) bool {
	hasLanded := ground.Gap <= landingGap && velocity.Dot(ground.Contact) >= -partingSpeed
	return ground.Walkable && velocity.Dot(ground.Normal) <= partingSpeed && (stoodBefore || hasLanded)
}

// findGround turns the controller to a body. It returns the ground under it, and that ground's velocity there.
func (w *walkControl) findGround(t *runtime.Tick, b *body, gait character.Gait, reach float64) (character.Ground, geom.Vec3) {
	w.around.focus(t, b)
	w.controller.Gait = gait
	ground := w.groundUnderLoads(b, w.controller.FindGround(reach), reach)
	if !ground.Walkable {
		return ground, geom.Vec3{}
	}
	floor := &w.bodies.colliders[w.bodies.colliderAt[ground.Object]]
	owner := &w.bodies.all[floor.body]
	pose, m := w.around.poseOf(t.View, owner.row), w.bodies.motionOf(owner)
	belt := floor.poseOn(&pose).Rotation.Rotate(floor.surfaceVelocity)
	foot := ground.Point.Add(w.controller.Along(b.centreAt(&w.around.pose).Sub(ground.Point), ground.Normal))
	return ground, m.velocity.Add(m.spin.Cross(foot.Sub(owner.centreAt(&pose)))).Add(belt.AddScaled(ground.Normal, -belt.Dot(ground.Normal)))
}

// setFriction sets the friction of all of a body's contacts for this tick.
func (w *walkControl) setFriction(b *body, friction float64) {
	bodies, i := w.bodies, w.bodies.bodyAt[b.row]
	bodies.walkingFriction = resized(bodies.walkingFriction, len(bodies.all))
	bodies.walkingFriction[i] = friction
	w.walking = append(w.walking, i)
	for _, c := range b.colliders {
		bodies.colliders[c].walking = true
	}
}

func (w *walkControl) restoreFriction(*runtime.Tick) error {
	for _, i := range w.walking {
		for _, c := range w.bodies.all[i].colliders {
			w.bodies.colliders[c].walking = false
		}
	}
	w.walking = w.walking[:0]
	return nil
}

// walkingFrictionOf returns the friction of two colliders, of which one or both are walking.
func (s *bodySet) walkingFrictionOf(a, b *collider) float64 {
	switch {
	case !a.walking:
		return s.walkingFriction[b.body]
	case !b.walking:
		return s.walkingFriction[a.body]
	}
	return min(s.walkingFriction[a.body], s.walkingFriction[b.body])
}
