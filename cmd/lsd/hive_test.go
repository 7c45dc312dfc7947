package main

import (
	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

type (
	hive struct {
		Object scene.Row `lsd:"oid,key"`
	}
	visit struct{ At, Bees int64 }
)

// hiveSystem has the kinds of state that a stored frame does not hold as plain columns: a tag
// component, a derived field and a table.
func hiveSystem() runtime.System {
	port := scene.Table[hive]("hives")
	return runtime.System{Name: "hive", Version: 1, Ports: []scene.Port{port}, Load: func(l *runtime.Loader) error {
		hives, world := runtime.Objects(l, port), ecs.NewWorld()
		glow := runtime.PerObject(hives, "glow", func(hive) int64 { return 0 }, runtime.Derived())
		visits := runtime.NewTable[visit](l, "visits")
		queen, err := ecs.Register[struct{}](world, "queen")
		l.Attach("bees", ecs.NewScheduler(world))
		l.On(runtime.Start, func(*runtime.Tick) error {
			world.Create()
			queen.Add(world.Create(), struct{}{})
			return nil
		})
		l.On(runtime.Step, func(t *runtime.Tick) error {
			visits.Append(t, visit{t.Play, 2})
			return nil
		})
		l.On(runtime.Render, func(t *runtime.Tick) error {
			*glow.At(t, hives.Object(0)) = 10 * int64(visits.Len())
			return nil
		})
		return err
	}}
}
