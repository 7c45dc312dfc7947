package replay_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log"
	"testing/fstest"

	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/systems"
	"github.com/lsd/lsd/pkg/trace"
)

// Record a scene, and replay the trace against an edited one.
func Example() {
	ctx, opts := context.Background(), replay.Options{Registry: systems.Builtin()}
	build := func(table string) *scene.Project {
		files := fstest.MapFS{"crate.csv": {Data: []byte(table)}}
		project, err := scene.Build("crate.csv", scene.Options{Roles: opts.Registry.Roles(), FS: files})
		if err != nil {
			log.Fatal(err)
		}
		return project
	}

	run, err := replay.Plan{Project: build("oid,vx,vy,vz\ncrate,1,0,0\n")}.Load(ctx, opts)
	if err != nil {
		log.Fatal(err)
	}
	var file bytes.Buffer
	if err := errors.Join(run.Record(&file), run.World.Close()); err != nil {
		log.Fatal(err)
	}

	reader, err := trace.Open(bytes.NewReader(file.Bytes()), int64(file.Len()))
	if err != nil {
		log.Fatal(err)
	}
	result, err := replay.Verify(ctx, reader, replay.Check{Scene: build("oid,vx,vy,vz\ncrate,2,0,0\n")}, opts)
	if err != nil {
		log.Fatal(err)
	}
	d := result.Divergence
	fmt.Println(d.Cause, "at tick", d.Tick, d.Differences[0].Field, d.Differences[0].Expected, d.Differences[0].Actual)
	// Output: scene_changed at tick 0 velocity [1, 0, 0] [2, 0, 0]
}
