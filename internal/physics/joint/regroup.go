package joint

import (
	"slices"

	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/scene"
)

// OnRegroup registers a function to call whenever [Set.Groups] has changed.
func (s *Set) OnRegroup(fn func()) { s.moved.listeners = append(s.moved.listeners, fn) }

// followMovedJoints binds the joints as the field says, and groups them again if that changes any.
func (s *Set) followMovedJoints() {
	m := &s.moved
	if slices.Equal(m.applied, m.table.Read()) {
		return
	}
	was := make([]*Group, len(s.joints))
	for i, j := range s.joints {
		was[i] = j.group
	}
	if m.groups == nil {
		m.groups = slices.Clone(was)
	}
	for _, old := range m.applied {
		s.setAttachment(m.authored[old.Joint])
		was[old.Joint] = nil
	}
	m.applied = append(m.applied[:0], m.table.Read()...)
	authored := slices.Clone(m.groups)
	for _, to := range m.applied {
		m.authored[to.Joint] = s.authoredAttachment(s.joints[to.Joint])
		s.setAttachment(to)
		was[to.Joint], authored[to.Joint] = nil, nil
	}
	s.regroup(was, authored)
}

func (s *Set) setAttachment(to attachment) {
	j := s.joints[to.Joint]
	bound := func(object scene.Row, anchor geom.Vec3, axes geom.Quat) end {
		e := end{body: World, anchor: anchor, axes: axes}
		if object != scene.NoRow {
			e.body, _ = s.bodies.Index(object)
			e.dynamic = s.bodies.Dynamic(e.body)
		}
		return e
	}
	j.A, j.B = to.A, scene.Opt[scene.Row]{Value: max(to.B, 0), Set: to.B != scene.NoRow}
	j.a, j.b = bound(to.A, to.AnchorA, to.AxesA), bound(to.B, to.AnchorB, to.AxesB)
	j.ground.Center, j.initialPosition = to.Ground, to.Position
}

// regroup splits the joints into groups again. It is given each joint's last group and its
// authored one, or nil where the joint's ends are no longer those that the group was made for.
//
// A group that has not changed is kept, with its layout. Any other is solved directly, unless it is
// a net or a ragdoll just as it was authored. So the choice depends on the fields, and not on their history.
func (s *Set) regroup(last, authored []*Group) {
	sameAs := func(g *Group, known []*Group) *Group {
		other := known[g.joints[0].index]
		if other == nil || len(other.joints) != len(g.joints) || slices.ContainsFunc(g.joints, func(j *joint) bool { return known[j.index] != other }) {
			return nil
		}
		return other
	}
	s.groups, s.atBody, s.filters = splitIntoGroups(s), nil, newCollisionFilters(s.joints)
	for i, g := range s.groups {
		if kept := sameAs(g, last); kept != nil {
			s.groups[i], kept.index = kept, i
			continue
		}
		if original := sameAs(g, authored); original != nil {
			g.partitions = original.partitions
		}
		g.rowsChanged = true
		for _, j := range g.joints {
			j.a.part, j.a.parts, j.b.part, j.b.parts = 0, 0, 0, 0
		}
	}
	for _, j := range s.joints {
		j.group, s.filters.active[j.index] = s.groups[j.group.index], j.active
	}
	s.revision++
	for _, listener := range s.moved.listeners {
		listener()
	}
}
