package library_test

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"os"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/systems"
	"github.com/lsd/lsd/pkg/trace"
)

func Example() {
	ctx, opts := context.Background(), replay.Options{Registry: systems.Builtin()}
	files := fstest.MapFS{"crate.csv": {Data: []byte("oid,vx,vy,vz\ncrate,1,0,0\n")}}
	project := must(scene.Build("crate.csv", scene.Options{Roles: opts.Registry.Roles(), FS: files, Rate: 4}))

	// Step a world yourself.
	world := must(runtime.Load(ctx, project.Bundle, opts.Registry, runtime.Options{}))
	defer world.Close()
	check(world.Step(state.Input{}))
	fmt.Println(world.Tick(), world.Frame().Positions()[0].X)

	// Or play a plan, which has the scene's inputs and length, and record it.
	run := must(replay.Plan{Project: project}.Load(ctx, opts))
	defer run.World.Close()
	var file bytes.Buffer
	check(run.Record(&file))

	// Prove the trace, and read it at any tick.
	reader := must(trace.Open(bytes.NewReader(file.Bytes()), int64(file.Len())))
	result := must(replay.Verify(ctx, reader, replay.Check{}, opts))
	player := replay.NewPlayer(ctx, reader, opts)
	defer player.Close()
	fmt.Println(result.OK(), must(player.Frame(8)).Positions()[0].X)
	// Output:
	// 1 0.25
	// true 2
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func TestThePageQuotesTheExample(t *testing.T) {
	read := func(path string) string { return strings.ReplaceAll(string(must(os.ReadFile(path))), "\t", "") }
	quoted := regexp.MustCompile("(?s)## From Go\n.*?```go\n(.*?)```").FindStringSubmatch(read("../../docs/runtime.md"))
	if quoted == nil || !strings.Contains(read("example_test.go"), quoted[1]) {
		t.Error("the code under From Go is not the example's")
	}
}
