package render_test

import (
	"context"
	"fmt"
	"log"
	"testing/fstest"

	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/render"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/systems"
)

// A unit box rises a metre a tick towards a camera 10 m above it.
func Example() {
	check := func(err error) {
		if err != nil {
			log.Fatal(err)
		}
	}
	files := fstest.MapFS{"lift.csv": {Data: []byte("oid,vx,vy,vz\nlift,0,0,60\n")}}
	project, err := scene.Build("lift.csv", scene.Options{Roles: systems.Builtin().Roles(), FS: files})
	check(err)
	world, err := runtime.Load(context.Background(), project.Bundle, systems.Builtin(), runtime.Options{})
	check(err)
	defer world.Close()

	renderer, err := render.New(project.Bundle, render.Options{})
	check(err)
	env, shot := renderer.Env(0), render.Shot{
		Camera: render.LookAt(geom.Vec3{Z: 10}, geom.Vec3{}, project.Bundle.Up, 60),
		Width:  64, Height: 64, Outputs: render.Depth | render.Segmentation,
	}
	for range 3 {
		check(env.Update(world.Frame()))
		check(env.Commit(shot))          // returns at once
		check(world.Step(state.Input{})) // while the picture is drawn
		picture, middle := env.Read(), 32*64+32
		fmt.Println(picture.Tick, project.Bundle.OID(scene.Row(picture.Segmentation[middle])), picture.Depth[middle])
	}
	// Output:
	// 0 lift 9.5
	// 1 lift 8.5
	// 2 lift 7.5
}
