package replay_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"testing/fstest"
	"time"

	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/runtime"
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

// Keep the last minute of a game, and save it for a bug report.
func ExampleNewLiveTail() {
	check := func(err error) {
		if err != nil {
			log.Fatal(err)
		}
	}
	folder, err := os.MkdirTemp("", "lsd")
	check(err)
	defer func() { check(os.RemoveAll(folder)) }()
	crashPath, reportPath := filepath.Join(folder, "crash.lsdt"), filepath.Join(folder, "report.lsdt")
	files := fstest.MapFS{"crate.csv": {Data: []byte("oid,vx,vy,vz\ncrate,1,0,0\n")}}
	project, err := scene.Build("crate.csv", scene.Options{Roles: systems.Builtin().Roles(), FS: files})
	check(err)
	world, err := runtime.Load(context.Background(), project.Bundle, systems.Builtin(), runtime.Options{})
	check(err)
	defer world.Close()

	live, err := replay.NewLiveTail(world, crashPath, time.Minute, trace.Header{})
	check(err)
	for range 10_000 {
		check(live.Step()) // a failure writes crashPath
	}
	check(live.Save(reportPath)) // as when the player asks
	check(live.Close())

	report, err := trace.OpenFile(reportPath)
	check(err)
	defer report.Close()
	fmt.Println("ticks", report.Header().FirstTick, "to", report.Ending().Tick)
	// Output: ticks 6300 to 10000
}
