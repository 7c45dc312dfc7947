package glb

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"testing"
	"testing/fstest"

	"github.com/lsd/lsd/internal/outputs/tickrange"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/systems"
	"github.com/lsd/lsd/pkg/trace"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func options() replay.Options { return replay.Options{Registry: systems.Builtin()} }

func record(t *testing.T, manifest string) *trace.Reader {
	t.Helper()
	files := fstest.MapFS{"scene.yaml": {Data: []byte(manifest)}, "line.obj": {Data: []byte("v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\n")}}
	project, err := scene.Build("scene.yaml", scene.Options{Roles: options().Registry.Roles(), FS: files})
	check(t, err)
	run, err := replay.Plan{Project: project}.Load(t.Context(), options())
	check(t, err)
	defer run.World.Close()
	var file bytes.Buffer
	check(t, run.Record(&file))
	r, err := trace.Open(bytes.NewReader(file.Bytes()), int64(file.Len()))
	check(t, err)
	return r
}

// export writes every object, within a budget of bytes.
func export(t *testing.T, r *trace.Reader, chosen tickrange.Range, budget int) ([]byte, error) {
	t.Helper()
	chosen.Every = max(chosen.Every, 1)
	ticks, err := chosen.Of(r)
	check(t, err)
	var file bytes.Buffer
	_, err = write(t.Context(), &file, r, "*", ticks, options(), budget)
	return file.Bytes(), err
}

func whole(t *testing.T, r *trace.Reader) []byte {
	t.Helper()
	file, err := export(t, r, tickrange.Range{}, MaxBytes)
	check(t, err)
	return file
}

// split returns the two chunks of a file.
func split(t *testing.T, file []byte) (doc document, data []byte) {
	t.Helper()
	end := 20 + int(binary.LittleEndian.Uint32(file[12:]))
	check(t, json.Unmarshal(file[20:end], &doc))
	return doc, file[min(end+8, len(file)):]
}

// seen is a node's state in three.js.
type seen struct {
	Position, Ahead, Up, Size [3]float64
	Color                     string
	Fov, Intensity            float64
}

type inspection struct {
	Problems []string
	Duration float64
	Frames   []map[string]seen
}

// inspect fails on any error or warning of Khronos's validator, and plays the file in three.js.
func inspect(t *testing.T, file []byte, times ...float64) (result inspection) {
	t.Helper()
	if _, err := os.Stat("testdata/validator/node_modules"); err != nil && os.Getenv("CI") == "" {
		t.Skip("needs Node, and `npm ci` in internal/outputs/glb/testdata/validator")
	}
	args := []string{"testdata/validator/inspect.js"}
	for _, time := range times {
		args = append(args, fmt.Sprint(time))
	}
	cmd := exec.CommandContext(t.Context(), "node", args...)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(file), t.Output()
	out, err := cmd.Output()
	check(t, err)
	check(t, json.Unmarshal(out, &result))
	for _, problem := range result.Problems {
		t.Error(problem)
	}
	return result
}
