package runtime_test

import (
	"context"
	"fmt"
	"log"
	"testing/fstest"

	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

type thruster struct {
	Object scene.Row `lsd:"oid,key"`
	Push   geom.Vec3 `lsd:"push" unit:"m/s"`
	Fuel   float64   `lsd:"fuel" default:"10" min:"0" unit:"s"`
}

func thrust() runtime.System {
	port := scene.Table[thruster]("thrusters")
	return runtime.System{
		Name: "thrust", Version: 1, Ports: []scene.Port{port},
		Load: func(l *runtime.Loader) error { return loadThrust(l, runtime.Objects(l, port)) },
	}
}

func loadThrust(l *runtime.Loader, ships *runtime.Set[thruster]) error {
	position := runtime.Claims(ships, runtime.Position())
	fuel := runtime.PerObject(ships, "fuel", func(r thruster) float64 { return r.Fuel })
	fire := l.Button(0, "fire")
	ships.Each(runtime.Step, func(s *runtime.Span[thruster]) {
		if !fire.Held(s) {
			return
		}
		p, f := position.Write(s), fuel.Write(s)
		for i, r := range s.Rows {
			burn := min(f[i], s.Dt)
			p[i], f[i] = p[i].AddScaled(r.Push, burn), f[i]-burn
		}
	})
	return nil
}

// A system declares its fields, and the runtime hashes, captures and restores them.
func Example() {
	check := func(err error) {
		if err != nil {
			log.Fatal(err)
		}
	}
	registry := runtime.Registry{}.With(thrust())
	project, err := scene.Build("scene.yaml", scene.Options{Roles: registry.Roles(), FS: fstest.MapFS{"scene.yaml": {Data: []byte(`
rate: 4
members:
  - {id: scene, objects: [{oid: ship}]}
  - {id: engines, thrusters: [{oid: ship, push: [0, 0, 8], fuel: 1}]}
`)}}})
	check(err)
	world, err := runtime.Load(context.Background(), project.Bundle, registry, runtime.Options{})
	check(err)

	check(world.Step(state.Input{Samples: []state.Sample{{Action: "fire", Value: 1}}}))
	capture := world.Capture()
	check(world.Wake(9, nil))
	first := world.Hashes()
	fmt.Println("height at tick", world.Tick(), "is", world.Frame().Positions()[0].Z)

	check(world.Restore(capture))
	check(world.Wake(9, nil))
	fmt.Println("the same again:", world.Hashes() == first)
	check(world.Close())
	// Output:
	// height at tick 10 is 8
	// the same again: true
}
