package main

import (
	"github.com/lsd/lsd/pkg/cli"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/systems"
)

// stove is one build of a user's program, for against.txtar. Its system has no ports, and adds 1 to
// a field of each of three objects in every step, except in the one to oddTick.
type stove struct {
	field    string
	oddTick  int64
	oddValue float64
	extra    bool // it has one more field
}

func (s stove) main() {
	load := func(l *runtime.Loader) error {
		all := runtime.Select(l, []scene.Row{0, 1, 2}, func(r scene.Row) scene.Row { return r })
		heat := runtime.PerObject(all, s.field, func(r scene.Row) float64 { return float64(10 * r) })
		if s.extra {
			runtime.PerWorld(l, "extra", int64(7))
		}
		all.Each(runtime.Step, func(span *runtime.Span[scene.Row]) {
			gain := 1.0
			if span.Tick == s.oddTick {
				gain = s.oddValue
			}
			for i := range span.Rows {
				heat.Write(span)[i] += gain
			}
		})
		return nil
	}
	cli.Main(systems.Builtin().With(runtime.System{Name: "stove", Version: 1, Load: load}))
}
