package physics

import (
	"math"
	"slices"

	"github.com/lsd/lsd/internal/physics/character"
	"github.com/lsd/lsd/pkg/geom"
	api "github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// surroundings implements [character.World] for one body at a time.
type surroundings struct {
	bodies *bodySet
	joints *jointSet
	caster shapeCaster

	// These are set by focus.
	tick   *runtime.Tick
	body   *body
	joined []int // the body itself, and those that it has a joint with, such as what it carries
	welded []int // those of them whose joint is fixed

	// These are set by lookFrom.
	pose   geom.Pose
	solids []*collider
}

func (s *surroundings) init(l *runtime.Loader, bodies *bodySet, joints *jointSet) {
	s.bodies, s.joints = bodies, joints
	s.caster.colliders = newQueryTree(l, bodies, s.poseOf)
}

// poseOf returns where the last step left a body. A kinematic body's row may already have the pose
// of the tick's end, and its rider would then seem to be inside it or above it.
func (s *surroundings) poseOf(v *runtime.View, row scene.Row) geom.Pose {
	if s.bodies.of(row).kind == kinematic {
		return s.bodies.settled.All()[row]
	}
	return poseOf(v, row)
}

// focus chooses the body that the other methods are about.
func (s *surroundings) focus(t *runtime.Tick, b *body) {
	s.tick, s.body = t, b
	s.lookFrom(b)
	i := s.bodies.bodyAt[b.row]
	s.joined, s.welded = append(s.joined[:0], int(i)), s.welded[:0]
	if s.joints.jointed[i] {
		s.joined = s.joints.set.AppendJointed(t.View, s.joined, int(i))
		s.welded = s.joints.set.AppendWelded(t.View, s.welded, int(i))
	}
}

// lookFrom chooses whose colliders are cast: those of the body in focus, or of something that it carries.
func (s *surroundings) lookFrom(b *body) {
	s.pose, s.solids = poseOf(s.tick.View, b.row), s.solids[:0]
	for _, i := range b.colliders {
		if c := &s.bodies.colliders[i]; !c.sensor && s.bodies.isPresentNow(s.tick.View, c.row) {
			s.solids = append(s.solids, c)
		}
	}
}

// collides reports whether one of the body's colliders collides with another.
func (s *surroundings) collides(own, other *collider) bool {
	owner := &s.bodies.all[other.body]
	return own.layersMatch(other.colliderProps) && !slices.Contains(s.joined, int(other.body)) && (owner.kind != kinematic || owner.present)
}

func (s *surroundings) Cast(offset, direction geom.Vec3, distance float64, pushing bool) (api.Hit, bool) {
	best, from := api.Hit{Object: scene.NoRow}, geom.Pose{Position: s.pose.Position.Add(offset), Rotation: s.pose.Rotation}
	for _, own := range s.solids {
		pose := own.poseOn(&from)
		hit, found := s.caster.cast(s.tick, own.shape, &pose, direction, distance, func(c *collider) bool {
			return s.collides(own, c) && (!pushing || s.Mobility(c.row) != character.Light)
		})
		if found && isNearer(hit.Distance, hit.Object, &best) {
			best = hit
		}
	}
	return best, best.Object != scene.NoRow
}

func (s *surroundings) Ray(origin, direction geom.Vec3, distance float64) (api.Hit, bool) {
	return s.caster.colliders.castRay(s.tick, origin, direction, distance, func(c *collider) bool {
		return slices.ContainsFunc(s.solids, func(own *collider) bool { return s.collides(own, c) })
	})
}

func (s *surroundings) Sole() float64 {
	lowest := math.Inf(1)
	for _, own := range s.solids {
		lowest = min(lowest, own.shape.Bounds(own.poseOn(&s.pose)).Min.Dot(s.bodies.up))
	}
	return lowest
}

// Mobility counts a body with a joint as heavy, because it may be a plank of a bridge.
func (s *surroundings) Mobility(collider scene.Row) character.Mobility {
	switch i := s.bodies.bodyAt[collider]; {
	case s.bodies.all[i].kind != dynamic:
		return character.Fixed
	case s.bodies.all[i].inverseMass < s.body.inverseMass || s.joints.set.IsHeld(s.tick.View, int(i)):
		return character.Heavy
	}
	return character.Light
}
