package physics_test

import (
	"context"
	"fmt"
	"log"
	"testing/fstest"

	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/systems"
)

// A system that measures the height above the ground with a ray.
func ExampleRay() {
	altimeter := runtime.System{Name: "altimeter", Version: 1, Load: func(l *runtime.Loader) error {
		var rays physics.Ray
		l.Prepare(func() error {
			rays, _ = runtime.Capability[physics.Ray](l, physics.RayName)
			return nil
		})
		l.On(runtime.After, func(t *runtime.Tick) error {
			down := physics.RayQuery{Origin: geom.Vec3{Z: 10}, Direction: geom.Vec3{Z: -1}, MaxDistance: 100, Mask: physics.AllLayers, Ignore: scene.NoRow}
			if hit, ok := rays.Cast(t, down); ok {
				fmt.Printf("%s is %.1f m below\n", t.Bundle().OID(hit.Object), hit.Distance)
			}
			return nil
		})
		return nil
	}}

	registry := systems.Builtin().With(altimeter)
	files := fstest.MapFS{"hill.csv": {Data: []byte("oid,body,scale\nhill,static,6\n")}}
	project, err := scene.Build("hill.csv", scene.Options{Roles: registry.Roles(), FS: files})
	if err != nil {
		log.Fatal(err)
	}
	world, err := runtime.Load(context.Background(), project.Bundle, registry, runtime.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer world.Close()
	if err := world.Step(state.Input{}); err != nil {
		fmt.Println(err)
	}
	// Output: hill is 7.0 m below
}
