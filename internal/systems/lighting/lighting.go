// Package lighting is the system that puts a scene's lights into each frame.
//
// Each [appearance.Light] is a separate field: light_0, light_1 and so on. Frames
// store these fields, but no hash covers them.
package lighting

import (
	"github.com/lsd/lsd/internal/pictures/appearance"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// MaxLights is more than a rasteriser can shade in reasonable time, and keeps the list of fields short.
const MaxLights = 1000

type row struct {
	Light     string               `lsd:"light,required" choices:"sun point ambient"`
	Direction scene.Opt[geom.Vec3] `lsd:"direction"`
	Position  scene.Opt[geom.Vec3] `lsd:"position" parts:"x y z" unit:"m"`
	Color     scene.Color          `lsd:"color" alias:"colour" default:"#ffffff"`
	Intensity float64              `lsd:"intensity" default:"1" min:"0"`
	Object    scene.Opt[scene.Row] `lsd:"object" alias:"oid"` // the object that the light is attached to
}

type lightState struct {
	authored appearance.Light
	carrier  scene.Opt[scene.Row]
	window   scene.Interval
	field    runtime.Value[appearance.Light]
}

type system struct{ lights []lightState }

// System returns version 1.
func System() runtime.System {
	port := scene.Table[row]("lights")
	return runtime.System{
		Name: "lighting", Version: 1, Rank: 600, Ports: []scene.Port{port}, RunWhenPaused: true,
		Description: "publishes sun, point and ambient lights with each frame",
		Load:        func(l *runtime.Loader) error { return load(l, port) },
	}
}

func load(l *runtime.Loader, port scene.TablePort[row]) error {
	s := &system{}
	for _, m := range l.Members() {
		rows, err := port.Rows(m)
		l.Fail(err)
		for i, r := range rows {
			errorf := func(format string, args ...any) *fault.Error { return m.Errorf(port.Name(), i, format, args...) }
			if len(s.lights) == MaxLights {
				err := errorf("the scene has more than %d lights", MaxLights).Hintf("an ambient light can stand for many far ones")
				err.Code = fault.Limit
				return err
			}
			light, err := r.light(l.Bundle().Up, errorf)
			l.Fail(err)
			field := runtime.PerWorld(l, appearance.LightField(len(s.lights)), appearance.Light{}, runtime.Unhashed())
			s.lights = append(s.lights, lightState{light, r.Object, m.Window.Ticks(l.Bundle().Rate), field})
		}
	}
	l.Pure()
	l.OnLast(runtime.Start, s.update)
	l.On(runtime.Step, s.update) // needed because After does not run in the step in which the last window ends
	l.On(runtime.After, s.update)
	return nil
}

func (r row) light(up scene.Axis, errorf func(string, ...any) *fault.Error) (appearance.Light, error) {
	light := appearance.Light{Kind: appearance.Ambient, Position: r.Position.Value, Color: r.Color, Intensity: r.Intensity}
	switch {
	case r.Direction.Set && r.Light != "sun":
		return light, errorf("only a sun has a direction, and this light is %s", r.Light).Hintf("leave direction empty")
	case r.Position.Set && r.Light != "point":
		return light, errorf("only a point light has a position, and this light is %s", r.Light).Hintf("leave position empty")
	case r.Light == "point":
		light.Kind = appearance.Point
		if !r.Position.Set && !r.Object.Set {
			return light, errorf("the point light has no position").Hintf("give it a position, or an object to carry it")
		}
	case r.Light == "sun":
		light.Kind = appearance.Sun
		light.Direction = geom.Vec3{}.Sub(up.Vector())
		if r.Direction.Set {
			light.Direction = r.Direction.Value.Unit()
		}
		if light.Direction == (geom.Vec3{}) {
			return light, errorf("the sun's direction is zero").Hintf("give the way that its light travels, such as [1, 1, -2]")
		}
	}
	return light, nil
}

func (s *system) update(t *runtime.Tick) error {
	for i := range s.lights {
		if now := s.lights[i].at(t.View); now != s.lights[i].field.Read() {
			*s.lights[i].field.Write(t) = now
		}
	}
	return nil
}

func (l *lightState) at(v *runtime.View) appearance.Light {
	light, row := l.authored, l.carrier.Value
	switch {
	case !l.window.Contains(v.Play) || l.carrier.Set && !v.Alive(row):
		return appearance.Light{}
	case l.carrier.Set && light.Kind == appearance.Sun:
		light.Direction = v.Rotations()[row].Rotate(light.Direction)
	case l.carrier.Set && light.Kind == appearance.Point:
		light.Position = geom.Pose{Position: v.Positions()[row], Rotation: v.Rotations()[row]}.Apply(light.Position)
	}
	return light
}
