package game

import (
	"math"

	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// route is the waypoints of one object. A lap ends at the last.
type route struct {
	object    scene.Row
	waypoints scene.Trip
	lap       float64 // seconds
}

func patrolSystem() runtime.System {
	port := scene.Trips("route")
	return runtime.System{
		Name: "patrol", Version: 1, Ports: []scene.Port{port},
		Description: "takes objects round their routes, unless a player flies them",
		Load: func(l *runtime.Loader) error {
			var routes []route
			for _, m := range l.Members() {
				trip, err := port.Trip(m)
				l.Fail(err)
				for row := 0; row < len(trip); {
					object := trip[row].Object
					own := trip.Of(object)
					lap := float64(own[len(own)-1].Time)
					if lap <= 0 {
						return m.Errorf(port.Name(), row, "the route of %s takes no time", l.Bundle().Ref(object)).
							Hintf("give it a waypoint after time 0")
					}
					routes = append(routes, route{object, own, lap})
					row += len(own)
				}
			}
			patrol(l, runtime.Select(l, routes, func(r route) scene.Row { return r.object }))
			return nil
		},
	}
}

func patrol(l *runtime.Loader, routes *runtime.Set[route]) {
	position := runtime.Claims(routes, runtime.Position())
	follow := func(s *runtime.Span[route]) {
		p := position.Write(s)
		for i, r := range s.Rows {
			time := s.Time() - float64(math.Floor(s.Time()/r.lap)*r.lap)
			pose, _ := r.waypoints.At(r.object, scene.Seconds(time))
			p[i] = pose.Position
		}
	}
	l.Pure()
	l.Prepare(func() error { // by now the hawks have loaded
		if hawks, ok := runtime.Capability[*runtime.Set[hawk]](l, "hawks.all"); ok {
			routes = routes.Where(func(r route) bool {
				i, isHawk := hawks.Index(r.object)
				return !isHawk || !hawks.Rows()[i].Seat.Set
			})
			runtime.Reclaim(position, routes)
		}
		routes.Each(runtime.Start, follow)
		routes.Each(runtime.Before, follow)
		return nil
	})
}
