package main

import (
	"errors"
	"math"
	"os"
	"strconv"

	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/systems"
)

// teamRegistry is the registry of a user's own program, with three more systems.
func teamRegistry() runtime.Registry {
	return systems.Builtin().With(trapSystem(), gunSystem(), hiveSystem())
}

// trap is a table row that makes the run fail in a chosen way at one tick.
type trap struct {
	Object scene.Row `lsd:"oid,key"`
	Tick   int64     `lsd:"at"`
	Kind   string    `lsd:"kind" choices:"none panic parallel attached error nan check" default:"none"`
}

func trapSystem() runtime.System {
	port := scene.Table[trap]("traps")
	return runtime.System{Name: "trap", Version: 1, Ports: []scene.Port{port}, Load: func(l *runtime.Loader) error {
		traps := runtime.Objects(l, port)
		row, heat := traps.Rows()[0], runtime.PerObject(traps, "heat", func(trap) float64 { return 0 })
		scheduler := ecs.NewScheduler(ecs.NewWorld())
		_, err := scheduler.Register(ecs.System{Name: "spring", Update: func(*ecs.Context) error { return spring(nil) }})
		attached := l.Attach("pit", scheduler)
		l.On(runtime.Step, func(t *runtime.Tick) error {
			if os.Getenv("CTRL_C_AT") == strconv.FormatInt(t.Tick, 10) {
				return signalSelf(t, os.Interrupt)
			}
			if os.Getenv("KILL_AT") == strconv.FormatInt(t.Tick, 10) {
				return signalSelf(t, os.Kill)
			}
			if t.Tick != row.Tick {
				return nil
			}
			switch row.Kind {
			case "panic":
				return spring(nil)
			case "parallel":
				t.Parallel(8, func(int) { _ = spring(nil) })
			case "attached":
				return attached.Update(t)
			case "error":
				return errors.New("the rope broke")
			case "nan":
				*heat.At(t, row.Object) = math.NaN()
			case "check":
				t.FailCheck("above_floor", row.Object)
			}
			return nil
		})
		return err
	}}
}

func spring(errs []error) error { return errs[3] }

// signalSelf sends a signal to this process, and waits until that has been noticed.
func signalSelf(t *runtime.Tick, signal os.Signal) error {
	self, err := os.FindProcess(os.Getpid())
	if err == nil {
		err = self.Signal(signal)
	}
	if err == nil {
		<-t.Context().Done()
	}
	return err
}

// The gun system has one of everything that describe and export show. Every hidden item has
// "secret" in its name.
type (
	gun struct {
		Object scene.Row `lsd:"oid,key"`
		Ammo   int32     `lsd:"ammo" default:"10" min:"0" label:"Rounds loaded"`
		Secret float64   `lsd:"secret_column,hidden"`
	}
	gunParams struct {
		Speed  float64 `lsd:"speed" default:"60" min:"0" max:"500" unit:"m/s" label:"Muzzle speed" widget:"slider" group:"Shot"`
		Mode   string  `lsd:"mode" default:"single" choices:"single burst"`
		Serial int     `lsd:"serial,readonly" default:"7"`
		Secret int     `lsd:"secret_param,hidden"`
	}
	magazine struct {
		Rounds int32  `lsd:"rounds,runtime" label:"Rounds left"`
		Secret uint32 `lsd:"secret_part,hidden"`
	}
	reload struct {
		Rounds int32 `lsd:"rounds,required"`
		Secret bool  `lsd:"secret_key,hidden"`
	}
	shot struct{ Left int32 }
)

func gunSystem() runtime.System {
	port, params := scene.Table[gun]("guns"), scene.Params[gunParams]()
	return runtime.System{Name: "gun", Version: 2, Description: "fires bullets", Ports: []scene.Port{port}, Params: params, Load: func(l *runtime.Loader) error {
		p, err := params.Of(l.Members()[0])
		l.Fail(err)
		guns := runtime.Objects(l, port)
		magazines := runtime.PerObject(guns, "magazine", func(g gun) magazine { return magazine{Rounds: g.Ammo} })
		runtime.PerObject(guns, "secret_field", func(gun) float64 { return 0 }, runtime.Tags(`lsd:",hidden"`))
		shots := runtime.PerWorld(l, "shots", int64(0), runtime.Tags(`label:"Shots fired" unit:"rounds"`))
		fire, fired, shooter := l.Button(0, "fire"), runtime.NewEvent[shot](l, "fired"), guns.Object(0)
		launch := attachBullets(l, p.Speed)
		l.On(runtime.Before, func(t *runtime.Tick) error {
			if fire.Pressed(t) {
				m := magazines.At(t, shooter)
				m.Rounds--
				*shots.Write(t)++
				fired.Emit(t, shooter, scene.NoRow, shot{m.Rounds})
				launch()
			}
			return nil
		})
		runtime.Command(l, "reload", func(_ *runtime.View, r reload) (runtime.Commit, error) {
			if r.Rounds > 10 {
				return nil, errors.New("they do not fit")
			}
			return func(t *runtime.Tick) error {
				magazines.At(t, shooter).Rounds = r.Rounds
				return nil
			}, nil
		})
		return nil
	}}
}

// attachBullets attaches a world of bullets, and returns a function that fires one from the origin
// along x.
func attachBullets(l *runtime.Loader, speed float64) (launch func()) {
	world := ecs.NewWorld()
	position, err := ecs.Register[geom.Vec3](world, "place")
	l.Fail(err)
	scheduler := ecs.NewScheduler(world)
	_, err = scheduler.Register(ecs.System{Name: "fly", Requires: []ecs.Term{position}, Update: func(c *ecs.Context) error {
		for bullet := range c.Group().Entities() {
			at, _ := position.Get(bullet)
			position.Add(bullet, at.AddScaled(geom.Vec3{X: speed}, c.Dt()))
		}
		return nil
	}})
	l.Fail(err)
	l.On(runtime.Step, l.Attach("bullets", scheduler).Update)
	return func() { position.Add(world.Create(), geom.Vec3{}) }
}
