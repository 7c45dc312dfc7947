package physics

import (
	api "github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/scene"
)

// class is all about a collider, but for its body, that decides what findSome pairs it with.
type class struct {
	kind        kind
	sensor      bool
	layer, mask uint32
}

func (w *world) classOf(c *collider) class {
	return class{w.bodies[c.body].kind, c.sensor, c.layer, c.mask}
}

func (a class) barrier(b class, solid bool) api.Barrier {
	senses := a.sensor || b.sensor
	switch {
	case a.sensor && b.sensor || senses && solid:
		return api.Sensors
	case a.kind == static && b.kind == static || !senses && a.kind != dynamic && b.kind != dynamic:
		return api.NotDynamic
	case a.layer&b.mask == 0 || b.layer&a.mask == 0:
		return api.Layers
	}
	return api.NoBarrier
}

func (w touches) Barriers(others []scene.Row, solid bool) func(scene.Row) api.Barrier {
	bodies := map[class][]int32{}
	for _, row := range others {
		if i := w.colliderAt[row]; i != none {
			c := &w.colliders[i]
			bodies[w.classOf(c)] = append(bodies[w.classOf(c)], c.body)
		}
	}
	return func(row scene.Row) api.Barrier {
		if w.colliderAt[row] == none {
			return api.NoCollider
		}
		c, least := &w.colliders[w.colliderAt[row]], api.NoOtherCollider
		for theirs, list := range bodies {
			barrier := w.classOf(c).barrier(theirs, solid)
			for i := 0; i < len(list) && barrier < least; i++ {
				switch {
				case list[i] == c.body:
				case barrier == api.NoBarrier && !c.sensor && !theirs.sensor && w.joints.tie(c.body, list[i]):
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
