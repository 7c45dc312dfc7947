package game

import (
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// hawk is an object that catches birds. If it has no seat, another system is expected to move it.
type hawk struct {
	Object scene.Row      `lsd:"oid,key"`
	Seat   scene.Opt[int] `lsd:"seat" min:"0"`
	Speed  float64        `lsd:"speed" default:"6" min:"0" unit:"m/s"`
	Reach  float64        `lsd:"reach" default:"1" min:"0" unit:"m"`
}

// pilot is a hawk that a player flies.
type pilot struct {
	hawk
	x, y runtime.Axis
	dive runtime.Button
}

func hawksSystem() runtime.System {
	port := scene.Table[hawk]("hawks")
	return runtime.System{
		Name: "hawks", Version: 1, Ports: []scene.Port{port},
		Description: "lets seats fly hawks, and keeps their score",
		Load: func(l *runtime.Loader) error {
			hawks := runtime.Objects(l, port)
			runtime.Offer(l, "all", hawks)
			flyHawks(l, hawks)
			scoreHawks(l, hawks)
			publishHawks(l, hawks)
			return nil
		},
	}
}

// flyHawks steers by move_x and move_y. A diving hawk is twice as fast, and cannot turn.
func flyHawks(l *runtime.Loader, hawks *runtime.Set[hawk]) {
	seated := hawks.Where(func(h hawk) bool { return h.Seat.Set })
	pilots := runtime.Map(seated, func(h hawk) pilot {
		seat := h.Seat.Value
		return pilot{h, l.Axis(seat, "move_x"), l.Axis(seat, "move_y"), l.Button(seat, "dive")}
	})
	position := runtime.Claims(pilots, runtime.Position())
	heading := runtime.PerObject[geom.Vec3](pilots, "heading", nil)

	pilots.Each(runtime.Before, func(s *runtime.Span[pilot]) {
		p, h := position.Write(s), heading.Write(s)
		for i, r := range s.Rows {
			speed := 2 * r.Speed
			if !r.dive.Held(s) {
				speed = r.Speed
				h[i] = geom.Vec3{X: r.x.Value(s), Y: r.y.Value(s)}.ClampLen(1)
			}
			p[i] = p[i].AddScaled(h[i], speed*s.Dt)
		}
	})
}

func scoreHawks(l *runtime.Loader, hawks *runtime.Set[hawk]) {
	catches := runtime.PerObject[int64](hawks, "catches", nil, runtime.Tags(`label:"Birds caught"`))
	caught := runtime.Listen[sighting](l, "flock", "caught")
	l.On(runtime.After, func(t *runtime.Tick) error {
		for event := range caught.Now(t) {
			*catches.At(t, event.A)++
		}
		return nil
	})
}

// publishHawks tells whoever subscribes to the world, such as a spectator's map, where the hawks are.
func publishHawks(l *runtime.Loader, hawks *runtime.Set[hawk]) {
	l.OnPublish(func(p *runtime.Publishing) {
		var trip scene.Trip
		for _, h := range hawks.Rows() {
			trip = append(trip, scene.Waypoint{
				Object: h.Object, Time: scene.Seconds(p.Time()),
				Position: p.Positions()[h.Object], Rotation: p.Rotations()[h.Object],
			})
		}
		p.Send("flight", trip)
	})
}
