package game

import (
	"errors"
	"fmt"
	"slices"

	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

const (
	throwRange = 20.0 // metres from the middle of the meadow
	spoilRate  = 0.25 // portions a second
)

// pile is a pooled object: it is authored as disabled, and waits to be dropped.
type pile struct {
	Object scene.Row `lsd:"oid,key"`
}

// drop is the payload of the command food.drop.
type drop struct {
	X        float64 `lsd:"x,required" unit:"m"`
	Y        float64 `lsd:"y,required" unit:"m"`
	Portions float64 `lsd:"portions" default:"8" min:"1" max:"50"`
}

// pantry is the food, in the form in which it is offered to other systems.
type pantry struct {
	piles    []pile
	portions *runtime.Column[float64]
}

func foodSystem() runtime.System {
	port := scene.Table[pile]("food")
	return runtime.System{
		Name: "food", Version: 1, Ports: []scene.Port{port},
		Description: "keeps a pool of food for the command food.drop",
		Load:        func(l *runtime.Loader) error { return loadFood(l, runtime.Objects(l, port)) },
	}
}

func loadFood(l *runtime.Loader, piles *runtime.Set[pile]) error {
	for i, p := range piles.Rows() {
		if o := l.Bundle().Object(p.Object); o.Enabled {
			return piles.Errorf(i, "%s is enabled, and food starts in the pool", o.OID).Hintf("set its enabled to false")
		}
	}
	food := &pantry{piles.Rows(), runtime.PerObject[float64](piles, "portions", nil)}
	runtime.Offer(l, "pantry", food)
	runtime.Command(l, "drop", food.prepareDrop)
	l.BindNative(func(objects *ecs.World) (ecs.System, error) {
		portions, err := ecs.FindComponent[float64](objects, "food.portions")
		return drain("spoil", portions, spoilRate), err
	})
	l.On(runtime.After, food.clear)
	return nil
}

func (f *pantry) prepareDrop(v *runtime.View, d drop) (runtime.Commit, error) {
	at := geom.Vec3{X: d.X, Y: d.Y}
	if at.Len() > throwRange {
		return nil, fmt.Errorf("food can be thrown %g m, not %.3g", throwRange, at.Len())
	}
	free := slices.IndexFunc(f.piles, func(p pile) bool { return !v.Enabled(p.Object) })
	if free < 0 {
		return nil, errors.New("all the food is out already")
	}
	return func(t *runtime.Tick) error {
		object := f.piles[free].Object
		t.Teleport(object, geom.Pose{Position: at, Rotation: geom.Identity()})
		t.Enable(object)
		*f.portions.At(t, object) = d.Portions
		return nil
	}, nil
}

// clear puts a pile with less than a portion left back in the pool.
func (f *pantry) clear(t *runtime.Tick) error {
	for _, p := range f.piles {
		if t.Enabled(p.Object) && f.portions.Get(p.Object) < 1 {
			t.RestoreAuthored(p.Object)
		}
	}
	return nil
}

// nearest returns the pile with a portion left that is closest to a place, or [scene.NoRow].
func (f *pantry) nearest(v *runtime.View, to geom.Vec3) scene.Row {
	best := scene.NoRow
	distance := func(object scene.Row) float64 { return v.Positions()[object].Sub(to).Len() }
	for _, p := range f.piles {
		if v.Alive(p.Object) && f.portions.Get(p.Object) >= 1 && (best == scene.NoRow || distance(p.Object) < distance(best)) {
			best = p.Object
		}
	}
	return best
}

// take removes one portion from a pile.
func (f *pantry) take(t *runtime.Tick, object scene.Row) { *f.portions.At(t, object)-- }
