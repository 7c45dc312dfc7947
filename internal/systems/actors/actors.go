// Package actors lets seats walk objects about on the level plane.
package actors

import (
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

type row struct {
	Object scene.Row `lsd:"oid,key"`
	Seat   int       `lsd:"seat" min:"0"`
	Speed  float64   `lsd:"speed" default:"4" min:"0" unit:"m/s"`
}

type actor struct {
	speed float64
	x, y  runtime.Axis
	reset runtime.Button
}

// System returns version 1.
func System() runtime.System {
	port := scene.Table[row]("actors")
	return runtime.System{
		Name: "actors", Version: 1, Rank: 200, Ports: []scene.Port{port},
		Description: "walks objects about by a seat's move_x and move_y; reset restarts play",
		Load:        func(l *runtime.Loader) error { return load(l, runtime.Objects(l, port)) },
	}
}

func load(l *runtime.Loader, rows *runtime.Set[row]) error {
	actors := runtime.Map(rows, func(r row) actor {
		return actor{speed: r.Speed, x: l.Axis(r.Seat, "move_x"), y: l.Axis(r.Seat, "move_y"), reset: l.Button(r.Seat, "reset")}
	})
	position := runtime.Claims(actors, runtime.Position())
	forward := l.Bundle().Up.Vector().Cross(geom.Vec3{X: 1}) // +y, or −z where y is up

	actors.Each(runtime.Before, func(s *runtime.Span[actor]) {
		var p []geom.Vec3
		for i, a := range s.Rows {
			x, y := a.x.Value(s), a.y.Value(s)
			if x == 0 && y == 0 {
				continue
			}
			if p == nil {
				p = position.Write(s)
			}
			heading := geom.Vec3{X: x}.AddScaled(forward, y).ClampLen(1)
			p[i] = p[i].AddScaled(heading, a.speed*s.Dt)
		}
	})

	// A player whose object is switched off can still start over.
	l.On(runtime.Before, func(t *runtime.Tick) error {
		for i, a := range actors.Rows() {
			if a.reset.Pressed(t) && t.Active(actors.Member(i)) {
				t.RequestReset()
			}
		}
		return nil
	})
	return nil
}
