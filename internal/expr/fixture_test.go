package expr_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/lsd/lsd/internal/expr"
	"github.com/lsd/lsd/internal/physics"
	"github.com/lsd/lsd/internal/systems/motion"
	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// yard has two moving objects, a and b, and a disabled wall.
const yard = `
rate: 4
members:
  - id: scene
    objects: [{oid: a, position: [1, 2, 3], color: red}, {oid: b, position: [4, 6, 3]}, {oid: wall, enabled: false}]
  - {id: motion, motion: [{oid: a, velocity: [4, 0, 0]}, {oid: b, velocity: [0, 0, 8]}]}
`

// gear is a field with parts of several kinds.
type gear struct {
	Hub   geom.Vec3
	Teeth int32
	Wear  float32
}

// probe evaluates one expression for some objects, at tick 0 and after each step.
type probe struct {
	glob, source string
	scope        expr.Scope
	results      []expr.Value
}

func (p *probe) registry() runtime.Registry {
	return runtime.Registry{}.With(motion.System(), physics.System(), runtime.System{Name: "probe", Version: 1, Load: p.load})
}

func (p *probe) load(l *runtime.Loader) error {
	first := runtime.Select(l, []scene.Row{0}, func(row scene.Row) scene.Row { return row })
	runtime.PerObject(first, "gear", func(scene.Row) gear { return gear{geom.Vec3{X: 7, Y: 8, Z: 9}, -12, 0.5} })
	runtime.PerWorld(l, "score", int64(41))
	l.Axis(0, "steer")
	l.Prepare(func() error {
		scope := p.scope
		scope.Errorf = func(format string, args ...any) *fault.Error {
			return fault.New(fault.Scene, format, args...).At("rules.csv:7")
		}
		scope.Objects, _ = expr.Objects(l.Bundle(), p.glob, scope.Errorf)
		program, batches := expr.Compile(l, scope, "to", p.source, expr.Any), expr.Batches(scope.Objects)
		evaluate := func(t *runtime.Tick) error {
			p.evaluate(t.View, program, batches)
			return nil
		}
		l.OnLast(runtime.Start, evaluate)
		l.On(runtime.After, evaluate)
		return nil
	})
	return nil
}

func (p *probe) evaluate(v *runtime.View, program *expr.Program, batches []expr.Batch) {
	p.results = p.results[:0]
	if batches == nil {
		p.results = append(p.results, program.Eval(v, scene.NoRow))
		return
	}
	program.Begin(v)
	m := program.Acquire(0)
	defer m.Release()
	for _, b := range batches {
		columns := m.Run(v, b)
		for i := range b.Len {
			var value expr.Value
			for k, c := range columns {
				value[k] = c.At(i)
			}
			p.results = append(p.results, value)
		}
	}
}

func loadProbe(t testscene.T, manifest, glob, source string) (*probe, *testscene.World) {
	t.Helper()
	p := &probe{glob: glob, source: source, scope: expr.Scope{Unhashed: true}}
	return p, testscene.Build(t, p.registry(), manifest).Load(t, 1)
}

func (p *probe) expect(t *testing.T, want ...expr.Value) {
	t.Helper()
	if fmt.Sprint(p.results) != fmt.Sprint(want) {
		t.Errorf("%s gives %v, want %v", p.source, p.results, want)
	}
}

// sceneOfObjects returns a manifest with the objects o0, o1 and so on, at the positions that at returns.
func sceneOfObjects(n int, at func(i int) geom.Vec3) string {
	var b strings.Builder
	b.WriteString("members:\n  - id: scene\n    objects:\n")
	for i := range n {
		p := at(i)
		fmt.Fprintf(&b, "      - {oid: o%d, position: [%v, %v, %v]}\n", i, p.X, p.Y, p.Z)
	}
	return b.String()
}
