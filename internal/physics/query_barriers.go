package physics

import (
	api "github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/scene"
)

// collisionFilter is all that decides what the broad phase pairs a collider with, apart from which body it is on.
type collisionFilter struct {
	kind        bodyKind
	sensor      bool
	layer, mask uint32
	group       int32
}

func (q *touchQuery) filterOf(c *collider) collisionFilter {
	return collisionFilter{q.bodies.all[c.body].kind, c.sensor, c.layer, c.mask, c.group}
}

// barrierTo returns why colliders with two filters can never touch. With solid, a sensor's overlap is no touch.
func (a collisionFilter) barrierTo(b collisionFilter, solid bool) api.Barrier {
	anySensor := a.sensor || b.sensor
	switch {
	case a.sensor && b.sensor || anySensor && solid:
		return api.Sensors
	case a.kind == static && b.kind == static || !anySensor && a.kind != dynamic && b.kind != dynamic:
		return api.NotDynamic
	case a.layer&b.mask == 0 || b.layer&a.mask == 0 || a.group != 0 && a.group == b.group:
		return api.Layers
	}
	return api.NoBarrier
}

// Barriers groups the others by their filters, so that it tests an object once against each filter, and not against each of them.
func (q *touchQuery) Barriers(others []scene.Row, solid bool) func(scene.Row) api.Barrier {
	colliders, colliderAt := q.bodies.colliders, q.bodies.colliderAt
	bodiesWith := map[collisionFilter][]int32{}
	for _, row := range others {
		if i := colliderAt[row]; i != none {
			filter := q.filterOf(&colliders[i])
			bodiesWith[filter] = append(bodiesWith[filter], colliders[i].body)
		}
	}
	return func(row scene.Row) api.Barrier {
		if colliderAt[row] == none {
			return api.NoCollider
		}
		c, least := &colliders[colliderAt[row]], api.NoOtherCollider
		for theirs, list := range bodiesWith {
			barrier := q.filterOf(c).barrierTo(theirs, solid)
			for i := 0; i < len(list) && barrier < least; i++ {
				switch {
				case list[i] == c.body:
				case barrier == api.NoBarrier && !c.sensor && !theirs.sensor && q.joints.preventsCollision(c.body, list[i]):
					least = api.Joined
				default:
					least = barrier
				}
			}
			if least == api.NoBarrier {
				break
			}
		}
		return least
	}
}
