package expr

import (
	"fmt"
	"slices"

	"github.com/expr-lang/expr/ast"

	"github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/scene"
)

// requireCanTouch reports an error if a contact query can never find anything, because the bodies
// cannot collide with any of others. It checks one object, or the scope's objects if object is NoRow.
//
// A check or a readout makes a statement about each of its objects, so there every object must be able
// to collide. Elsewhere one is enough. action completes the message "can never …".
func (c *compiler) requireCanTouch(n ast.Node, query *contactQuery, object scene.Row, others []scene.Row, action string) {
	subjects := c.scope.Objects
	if object != scene.NoRow {
		subjects = []scene.Row{object}
	}
	requireAll := c.scope.Observer && subjects != nil
	barrierOf := query.touches.Barriers(others, query.others == nil)
	if subjects == nil {
		if !slices.ContainsFunc(others, func(row scene.Row) bool { return barrierOf(row) == physics.NoBarrier }) {
			c.failWithHint(n, "make one of the bodies dynamic, or a sensor and ask with touching()", "penetration is always 0: no two of the scene's colliders can collide")
		}
		return
	}
	blocked := scene.NoRow
	for _, row := range subjects {
		switch {
		case len(subjects) > 1 && len(others) == 1 && row == others[0]:
		case barrierOf(row) == physics.NoBarrier:
			if !requireAll {
				return
			}
		case blocked == scene.NoRow:
			blocked = row
		}
	}
	if blocked == scene.NoRow {
		return
	}
	why, hint := explainFilter(barrierOf(blocked), query.others == nil)
	if requireAll && len(subjects) > 1 {
		hint += "; or narrow the glob to leave it out"
	}
	c.failWithHint(n, hint, "%q can never %s: %s", c.l.Bundle().Ref(blocked), action, why)
}

// explainFilter returns why two bodies cannot collide, and how to change that. needsDepth is set for
// penetration, which a sensor's overlap does not satisfy.
func explainFilter(b physics.Barrier, needsDepth bool) (why, hint string) {
	switch b {
	case physics.NoCollider:
		return "it has no collider", "give it one in the table bodies; of a compound body, ask the parts"
	case physics.NoOtherCollider:
		return "there is no other body's collider to meet", "give the other object one in the table bodies; of a compound body, name the parts"
	case physics.Sensors:
		if needsDepth {
			return "a sensor's overlap has no depth", "ask with touching(), or leave out `sensor: true`"
		}
		return "sensors do not see each other", "leave `sensor: true` out of one of them"
	case physics.Layers:
		return "their layers and masks keep them apart", "give each one's mask a bit of the other's layer"
	case physics.Joined:
		return "bodies with a joint between them do not collide", "make one of them a sensor and ask with touching(), or use distance()"
	}
	hint = "make one of them dynamic, or a sensor%s; a sensor needs one of the two to be kinematic or dynamic"
	if needsDepth {
		return "it and what it could meet are static or kinematic", fmt.Sprintf(hint, " and ask with touching()")
	}
	return "neither is dynamic", fmt.Sprintf(hint, "")
}
