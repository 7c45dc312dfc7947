package released

import (
	"errors"
	"math"

	"github.com/lsd/lsd/examples/flock/game"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/systems"
)

// registry includes user-defined systems, because the compatibility promise covers their traces too.
func registry() runtime.Registry {
	return systems.Builtin().With(fuseSystem(0)).With(game.Systems()...)
}

type fuse struct {
	Object scene.Row `lsd:"oid,key"`
	Ends   string    `lsd:"ends" default:"never" choices:"never panic error nan check end"`
}

// fuseSystem burns by a random amount each tick, and ends the run in the chosen way at tick 25.
// It burns by flare more at tick 12, which stands for code that has changed since a recording.
func fuseSystem(flare float64) runtime.System {
	port := scene.Table[fuse]("fuses")
	return runtime.System{Name: "fuse", Version: 1, Ports: []scene.Port{port}, Load: func(l *runtime.Loader) error {
		fuses := runtime.Objects(l, port)
		f, burnt := fuses.Rows()[0], runtime.PerObject(fuses, "burnt", func(fuse) float64 { return 0 })
		random := runtime.PerWorld(l, "random", runtime.NewRandom(1))
		l.On(runtime.Step, func(t *runtime.Tick) error {
			*burnt.At(t, f.Object) += random.Write(t).Float64()
			switch {
			case t.Tick == 12:
				*burnt.At(t, f.Object) += flare
			case t.Tick != 25:
			case f.Ends == "panic":
				panic("bang")
			case f.Ends == "error":
				return errors.New("the fuse is wet")
			case f.Ends == "nan":
				*burnt.At(t, f.Object) = math.NaN()
			case f.Ends == "check":
				t.FailCheck("still_burning", f.Object)
			}
			return nil
		})
		l.OnEnd(func(*runtime.View) (string, scene.Row) {
			if f.Ends == "end" {
				return "burnt_out", f.Object
			}
			return "", scene.NoRow
		})
		return nil
	}}
}
