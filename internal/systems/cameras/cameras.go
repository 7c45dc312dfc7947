// Package cameras is the system that places cameras after each step.
//
// Each camera's [View] is a separate field, labelled with the camera's name. Frames
// store it, but no hash covers it. Only the yaw and pitch that seats have added to the
// authored orientation are hashed. So moving a camera, or changing its field of view,
// does not break a golden trace.
package cameras

import (
	"math"
	"reflect"
	"strconv"
	"strings"

	"github.com/lsd/lsd/internal/base/uniquenames"
	"github.com/lsd/lsd/internal/pictures/appearance"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

type row struct {
	Name      string               `lsd:"name,key,required"`
	Rig       string               `lsd:"rig" default:"fixed" choices:"fixed follow mounted orbit first_person"`
	Position  scene.Opt[geom.Vec3] `lsd:"position" parts:"x y z" unit:"m"`
	LookAt    scene.Opt[geom.Vec3] `lsd:"look_at" unit:"m"`
	Target    scene.Opt[scene.Row] `lsd:"target"`
	Fov       float64              `lsd:"fov_deg" default:"60" min:"0.01" max:"179" unit:"°"`
	Seat      int                  `lsd:"seat" min:"0"`
	LookSpeed float64              `lsd:"look_speed" default:"2" min:"0" unit:"rad/s"`
}

// View is what frames store of a camera.
type View = appearance.View

// turn is the angles by which a seat has turned a camera. Positive yaw is to the left, and positive pitch is up.
type turn struct {
	Yaw   float64 `unit:"rad"`
	Pitch float64 `unit:"rad"`
}

type camera struct {
	rig
	member *scene.Member
	view   runtime.Value[View]
	look   int // its row in the field look, if it is turnable
	x, y   runtime.Axis
}

type system struct {
	cameras       []camera
	looks         runtime.Table[turn]
	turnableCount int
}

// System returns version 1.
func System() runtime.System {
	port := scene.Table[row]("cameras")
	return runtime.System{
		Name: "cameras", Version: 1, Rank: 200, Ports: []scene.Port{port},
		Description: "places fixed, follow, mounted, orbit and first-person cameras; look_x and look_y turn the last two",
		Load:        func(l *runtime.Loader) error { return load(l, port) },
	}
}

func load(l *runtime.Loader, port scene.TablePort[row]) error {
	s := &system{}
	names := uniquenames.New(port.Name(), "camera")
	pure := true
	for _, m := range l.Members() {
		rows, err := port.Rows(m)
		l.Fail(err)
		pure = pure && m.Window == scene.Window{}
		for i, r := range rows {
			c := camera{rig: newRig(r, l.Bundle().Up), member: m}
			switch clash := names.CheckUnique(r.Name, m, i); {
			case clash != nil:
				l.Fail(clash)
				continue
			case (r.Rig == follow || r.Rig == mounted) && !r.Target.Set:
				l.Fail(m.Errorf(port.Name(), i, "the camera %q has no target to follow", r.Name).Hintf("set target to an oid"))
			case c.eye == c.focus && !c.tracks():
				l.Fail(m.Errorf(port.Name(), i, "the camera %q is at the point that it looks at", r.Name).Hintf("make position and look_at differ"))
			}
			names.Add(r.Name, m, i)
			label := reflect.StructTag("label:" + strconv.Quote(r.Name))
			c.view = runtime.PerWorld(l, fieldName(r.Name, len(s.cameras)), View{}, runtime.Unhashed(), runtime.Tags(label))
			if c.turnable() {
				c.x, c.y = l.Axis(r.Seat, "look_x"), l.Axis(r.Seat, "look_y")
				c.look = s.turnableCount
				s.turnableCount++
			}
			s.cameras = append(s.cameras, c)
		}
	}
	if s.turnableCount > 0 {
		s.looks = runtime.NewTable[turn](l, "look")
	} else if pure {
		l.Pure()
	}
	l.OnLast(runtime.Start, s.start) // last, so that the scene graph has placed the targets
	l.On(runtime.After, s.step)
	return nil
}

// fieldName returns "view_" plus the camera's name, or plus its number if the name is not valid in a field name.
func fieldName(name string, number int) string {
	if name == "" || name[0] < 'a' || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789_") != "" {
		name = strconv.Itoa(number)
	}
	return "view_" + name
}

func (s *system) start(t *runtime.Tick) error {
	if s.turnableCount > 0 {
		s.looks.Resize(t, s.turnableCount)
	}
	for i := range s.cameras {
		*s.cameras[i].view.Write(t) = s.cameras[i].place(t.View, turn{})
	}
	return nil
}

func (s *system) step(t *runtime.Tick) error {
	for i := range s.cameras {
		c := &s.cameras[i]
		if !t.Active(c.member) {
			continue
		}
		var turned turn
		if c.turnable() {
			turned = s.looks.Read()[c.look]
			if x, y := c.x.Value(t), c.y.Value(t); x != 0 || y != 0 {
				// More than half a turn in a tick has no meaning, and could overflow.
				turned.Yaw = wrapAngle(turned.Yaw - geom.ClampAbs(x*t.Dt*c.LookSpeed, math.Pi))
				turned.Pitch = geom.ClampAbs(turned.Pitch+geom.ClampAbs(y*t.Dt*c.LookSpeed, math.Pi), steepestPitch)
				s.looks.Write(t, c.look, c.look+1)[0] = turned
			}
		}
		if view := c.place(t.View, turned); view != c.view.Read() {
			*c.view.Write(t) = view
		}
	}
	return nil
}

// wrapAngle maps an angle from the range −2π to 2π into the range −π to π.
func wrapAngle(angle float64) float64 {
	if math.Abs(angle) > math.Pi {
		return angle - math.Copysign(2*math.Pi, angle)
	}
	return angle
}
