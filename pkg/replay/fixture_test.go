package replay_test

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/systems"
	"github.com/lsd/lsd/pkg/trace"
)

// The sample scene has every built-in kind of change: windows, a reset, a tap, commands and a
// pause. At 64 Hz each step is exact in binary, so positions match their closed forms exactly.
const (
	sampleManifest = `rate: 64
ticks: 400
inputs: inputs.csv
members:
  - {id: scene, objects: objects.csv}
  - {id: guests, objects: [{oid: guest}], window: {start: 40, end: 90}}
  - {id: motion, motion: objects.csv}
  - {id: parents, parents: objects.csv}
  - id: door
    timeline: [{time: 0, oid: door, x: 0, y: 5, z: 1}, {time: 2, oid: door, x: 0, y: 5, z: 3}]
    window: {start: 32, end: 200}
  - {id: player, actors: [{oid: ball, speed: 2}]}
`
	sampleObjects = `oid,x,y,z,vx,vy,vz,parent,color
ball,0,0,0,,,,,red
crate,1,2,3,1,0,0,,blue
door,0,5,1,,,,,
lid,0,0,1,,,,crate,
rock,9,9,0,,,,,
`
	sampleInputs = `tick,move_x,move_y,reset,command,payload
10,1,,,,
50,0,-1,,,
70,,,,teleport,"{""object"": ""rock"", ""position"": [1, 1, 1]}"
80,,,,pause,
85,,,,resume,
250,,,1,,
250,,,0,,
`
)

// project is a scene whose files are in the test's temporary folder.
type project struct {
	*testing.T
	dir      string
	registry runtime.Registry
}

func newProject(t *testing.T, files ...string) *project {
	t.Helper()
	p := &project{T: t, dir: t.TempDir(), registry: systems.Builtin()}
	for i := 0; i < len(files); i += 2 {
		p.write(files[i], files[i+1])
	}
	return p
}

func sampleProject(t *testing.T) *project {
	t.Helper()
	return newProject(t, "scene.yaml", sampleManifest, "objects.csv", sampleObjects, "inputs.csv", sampleInputs)
}

func (p *project) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p *project) path(name string) string { return filepath.Join(p.dir, name) }

func (p *project) write(name, text string) {
	p.Helper()
	p.must(os.MkdirAll(filepath.Dir(p.path(name)), 0o777))
	p.must(os.WriteFile(p.path(name), []byte(text), 0o666))
}

func (p *project) read(name string) []byte {
	p.Helper()
	data, err := os.ReadFile(p.path(name))
	p.must(err)
	return data
}

// edit replaces a text that a file must have.
func (p *project) edit(name, old, with string) {
	p.Helper()
	text := string(p.read(name))
	if !strings.Contains(text, old) {
		p.Fatalf("%s has no %q", name, old)
	}
	p.write(name, strings.Replace(text, old, with, 1))
}

// with returns a copy of the project whose registry has more systems than the built-in ones.
func (p *project) with(more ...runtime.System) *project {
	other := *p
	other.registry = systems.Builtin().With(more...)
	return &other
}

func (p *project) options() replay.Options { return replay.Options{Registry: p.registry, Workers: 2} }

func (p *project) build(settings trace.Settings) *scene.Project {
	p.Helper()
	built, err := scene.Build(p.dir, scene.Options{Roles: p.registry.Roles(), Sets: settings.Sets, Rate: settings.Rate})
	p.must(err)
	return built
}

func (p *project) load(plan replay.Plan) *replay.Run {
	p.Helper()
	plan.Project = p.build(plan.Header.Settings)
	run, err := plan.Load(p.Context(), p.options())
	p.must(err)
	p.Cleanup(func() { _ = run.World.Close() })
	return run
}

// record returns the bytes of the scene's trace, whether or not the run fails.
func (p *project) record(h trace.Header) []byte {
	p.Helper()
	var out bytes.Buffer
	run := p.load(replay.Plan{Header: h})
	err := run.Record(&out)
	if err != nil && run.World.Failure() == nil {
		p.Fatal("the recording broke off")
	}
	return out.Bytes()
}

func (p *project) open(data []byte) *trace.Reader {
	p.Helper()
	r, err := trace.Open(bytes.NewReader(data), int64(len(data)))
	p.must(err)
	return r
}

func (p *project) trace(detail trace.Detail) *trace.Reader {
	p.Helper()
	return p.open(p.record(trace.Header{Detail: detail, CheckpointEvery: 60}))
}

func (p *project) verify(r *trace.Reader, check replay.Check) *replay.Result {
	p.Helper()
	result, err := replay.Verify(p.Context(), r, check, p.options())
	p.must(err)
	return result
}

// expectDivergence replays a trace, requires a divergence with the given tick and cause, and
// returns it.
func (p *project) expectDivergence(r *trace.Reader, check replay.Check, tick int64, cause replay.Cause) *replay.Divergence {
	p.Helper()
	result := p.verify(r, check)
	if d := result.Divergence; result.OK() || d == nil || d.Tick != tick || d.Cause != cause {
		p.Fatalf("want %s at tick %d, got %+v", cause, tick, d)
	}
	return result.Divergence
}

func (p *project) againstToday() replay.Check { return replay.Check{Scene: p.build(trace.Settings{})} }

func details() []trace.Detail { return []trace.Detail{trace.Hashes, trace.Checkpoints, trace.Frames} }

// system returns a system with no ports.
func system(name string, version int, load func(*runtime.Loader)) runtime.System {
	return runtime.System{Name: name, Version: version, Load: func(l *runtime.Loader) error {
		load(l)
		return nil
	}}
}

// rockOf returns a set that holds only the sample scene's rock.
func rockOf(l *runtime.Loader) *runtime.Set[scene.Row] {
	row, err := l.Bundle().Find("rock")
	l.Fail(err)
	return runtime.Select(l, []scene.Row{row}, func(r scene.Row) scene.Row { return r })
}

// rockMover returns a system that calls move with the rock's position in every step.
func rockMover(version int, move func(t *runtime.Tick, p *geom.Vec3)) runtime.System {
	return system("roller", version, func(l *runtime.Loader) {
		rock := rockOf(l)
		position := runtime.Claims(rock, runtime.Position())
		l.On(runtime.Step, func(t *runtime.Tick) error {
			move(t, position.At(t, rock.Object(0)))
			return nil
		})
	})
}

func noMove(*runtime.Tick, *geom.Vec3) {}

// nudgeAt moves the rock by one unit in the last place, at one tick.
func nudgeAt(tick int64) func(*runtime.Tick, *geom.Vec3) {
	return func(t *runtime.Tick, p *geom.Vec3) {
		if t.Tick == tick {
			p.X = math.Nextafter(p.X, math.Inf(1))
		}
	}
}
