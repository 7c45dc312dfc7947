package physics

import (
	"slices"

	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// fixedLink is a robot's link that is a part of a body, such as a foot or an inertial sensor. Unlike
// other parts it has a velocity and a contact force. They are readings, which affect no later tick.
type fixedLink struct {
	row    scene.Row
	body   int32
	origin geom.Vec3 // in the body's frame
}

func (s *bodySet) listFixedLinks() {
	rows := s.rows.Rows()
	for i := range rows {
		if r := &rows[i]; r.isLink() && s.of(r.Object).row != r.Object {
			origin := s.hierarchy.partPose(s.of(r.Object).row, r.Object).Position
			s.fixedLinks = append(s.fixedLinks, fixedLink{r.Object, s.bodyAt[r.Object], origin})
			s.fixedLinkRows = s.fixedLinkRows.With(r.Object)
		}
	}
	if s.fixedLinks == nil {
		return
	}
	s.fixedLinkAt = slices.Repeat([]int32{none}, len(s.bodyAt))
	for k, link := range s.fixedLinks {
		s.fixedLinkAt[link.row] = int32(k)
	}
	for i := range rows {
		if r := &rows[i]; r.Link.Set {
			s.fixedLinkAt[r.Object] = s.fixedLinkAt[r.Link.Value]
		}
	}
}

// fixedLinkOf returns the index of the fixed link that a collider's object belongs to, or none.
func (s *bodySet) fixedLinkOf(object scene.Row) int32 {
	if s.fixedLinkAt == nil {
		return none
	}
	return s.fixedLinkAt[object]
}

// velocityOn returns the velocity of the link's origin, given the rotation and the motion of its body.
func (k *fixedLink) velocityOn(b *body, rotation *geom.Quat, velocity, spin *geom.Vec3) geom.Vec3 {
	arm := rotation.Rotate(k.origin.Sub(b.localCentre))
	return velocity.Add(spin.Cross(arm)).Add(geom.Vec3{}) // adding 0 turns −0 into 0
}

// initialMotion returns the motion at tick 0 of a body or a fixed link.
func (s *bodySet) initialMotion(r *bodyRow) motion {
	b := s.of(r.Object)
	if b.row == r.Object && !r.OriginVelocity.Set {
		return motion{r.Velocity, r.Spin}
	}
	rotation := s.hierarchy.authoredPose(scene.NoRow, b.row).Rotation
	if b.row == r.Object {
		return motion{r.Velocity.Add(r.OriginVelocity.Value).Add(r.Spin.Cross(rotation.Rotate(b.localCentre))), r.Spin}
	}
	index, _ := s.rows.Index(b.row)
	m := s.initialMotion(&s.rows.Rows()[index])
	return motion{s.fixedLinks[s.fixedLinkAt[r.Object]].velocityOn(b, &rotation, &m.velocity, &m.spin), m.spin}
}

// writeLinkMotions gives the fixed links the motions that their bodies end the step with.
func (s *bodySet) writeLinkMotions(t *runtime.Tick) {
	if s.fixedLinks == nil {
		return
	}
	var zero geom.Vec3
	velocities, spins := s.velocity.All(), s.spin.All()
	isStill := func(row scene.Row) bool { return velocities[row] == zero && spins[row] == zero }
	if !slices.ContainsFunc(s.fixedLinks, func(link fixedLink) bool { return !isStill(s.all[link.body].row) || !isStill(link.row) }) {
		return // so that robots at rest cost no hashing
	}
	velocities, spins = s.velocity.Scatter(t, s.fixedLinkRows), s.spin.Scatter(t, s.fixedLinkRows)
	rotations := t.Rotations()
	for i := range s.fixedLinks {
		link := &s.fixedLinks[i]
		b := &s.all[link.body]
		velocities[link.row], spins[link.row] = link.velocityOn(b, &rotations[b.row], &velocities[b.row], &spins[b.row]), spins[b.row]
	}
}
