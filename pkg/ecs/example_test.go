package ecs_test

import (
	"fmt"
	"reflect"

	"github.com/lsd/lsd/pkg/ecs"
)

func ExampleWorld() {
	type vec struct{ X, Y float64 }
	w := ecs.NewWorld()
	position := must(ecs.Register[vec](w, "position"))
	velocity := must(ecs.Register[vec](w, "velocity"))
	frozen := must(ecs.Register[struct{}](w, "frozen"))

	ships := w.CreateN(3)
	position.AddBatch(ships, vec{})
	velocity.AddBatch(ships, vec{X: 2})
	frozen.Add(w.At(2), struct{}{})

	moving := must(w.Query(position, velocity, ecs.Without(frozen)))
	for run := range moving.Runs() {
		p, v := position.WriteRun(run), velocity.ReadRun(run)
		for i := range p {
			p[i].X += v[i].X
		}
	}
	fmt.Println(position.Dense().Read())
	// Output: [{2 0} {2 0} {0 0}]
}

func ExampleScheduler() {
	type damage struct{ PerSecond float64 }
	w := ecs.NewWorld()
	health := must(ecs.Register[float64](w, "health"))
	deaths := must(ecs.RegisterResource(w, "deaths", int64(0)))
	health.Add(w.Create(), 1)
	health.Add(w.Create(), 5)

	s := ecs.NewScheduler(w)
	burn := must(s.Register(ecs.System{
		Name:     "burn",
		Requires: []ecs.Term{health},
		Data:     reflect.TypeFor[damage](),
		Update: func(c *ecs.Context) error {
			loss := float64(ecs.Data[damage](c).PerSecond * c.Dt())
			for e := range c.Group().Entities() {
				left := health.Write(e)
				*left -= loss
				if *left <= 0 {
					w.Destroy(e) // applied before the next system
					*deaths.Write()++
				}
			}
			return nil
		},
	}))
	check(ecs.Bind(s, burn, &damage{PerSecond: 2}))
	check(s.Run(4, 0.25))
	fmt.Println(w.Len(), "alive,", deaths.Get(), "dead")
	// Output: 1 alive, 1 dead
}

func ExampleWorld_Reindex() {
	w := ecs.NewWorld()
	first := w.Create()

	var saved [][]byte
	for _, c := range w.Columns() {
		saved = append(saved, append([]byte(nil), c.Column.Bytes()...))
	}
	w.Destroy(first)

	for i, c := range w.Columns() {
		check(c.Column.Load(saved[i]))
	}
	check(w.Reindex())
	fmt.Println(w.Alive(first), w.Create())
	// Output: true {1 1}
}
