// Thrust is lsd with one more system: thrusters that burn fuel while seat 0 holds fire.
package main

import (
	"github.com/lsd/lsd/pkg/cli"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/systems"
)

// thruster is one row of the thrusters table.
type thruster struct {
	Object scene.Row `lsd:"oid,key"`
	Push   geom.Vec3 `lsd:"push" unit:"m/s"`
	Fuel   float64   `lsd:"fuel" default:"10" min:"0" unit:"s"`
}

func thrust() runtime.System {
	port := scene.Table[thruster]("thrusters")
	load := func(l *runtime.Loader) error { // once for each world
		ships := runtime.Objects(l, port)
		position := runtime.Claims(ships, runtime.Position())
		fuel := runtime.PerObject(ships, "fuel", func(r thruster) float64 { return r.Fuel })
		burns := runtime.PerWorld(l, "burns", int64(0))
		fire := l.Button(0, "fire")

		l.On(runtime.Before, func(t *runtime.Tick) error {
			if fire.Pressed(t) {
				*burns.Write(t)++
			}
			return nil
		})
		ships.Each(runtime.Step, func(s *runtime.Span[thruster]) { // in parallel
			if !fire.Held(s) {
				return // nothing is written, so nothing is hashed again
			}
			p, f := position.Write(s), fuel.Write(s)
			for i, r := range s.Rows {
				burn := min(f[i], s.Dt)
				p[i], f[i] = p[i].AddScaled(r.Push, burn), f[i]-burn
			}
		})
		return nil
	}
	return runtime.System{Name: "thrust", Version: 1, Ports: []scene.Port{port}, Load: load}
}

func main() { cli.Main(systems.Builtin().With(thrust())) }
