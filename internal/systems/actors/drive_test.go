package actors_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// fakeDrive stands in for physics. The first object is its only dynamic body.
type fakeDrive struct{ asked []physics.Steering }

func (d *fakeDrive) Dynamic(object scene.Row) bool { return object == 0 }

func (d *fakeDrive) Steer(_ *runtime.Tick, _ scene.Row, s physics.Steering) {
	d.asked = append(d.asked, s)
}

func (d *fakeDrive) load(l *runtime.Loader) error {
	runtime.Offer[physics.Drive](l, "drive", d)
	runtime.Claims(runtime.Select(l, []scene.Row{0}, func(r scene.Row) scene.Row { return r }), runtime.Position())
	return nil
}

func TestADynamicBodyIsSteered(t *testing.T) {
	d := &fakeDrive{}
	with := registry().With(runtime.System{Name: physics.System, Version: 1, Load: d.load})
	rows := "actors: [{oid: a, speed: 10, force_scale: 2, jump_impulse: 3, invert_second_axis: true}, {oid: b, seat: 1}]"
	w := testscene.Build(t, with, manifest("y", rows)).Load(t, 1)
	w.Set(1, 0, "move_y", 2)
	w.Set(1, 0, "jump", 1)
	w.Set(1, 1, "move_x", 1)
	w.Send(3, "disable", `{"object": "a"}`)
	w.To(4).ExpectAt("a", 0, 0, 0)
	w.ExpectAt("b", 3, 0, 0)
	want := []physics.Steering{
		{ForceScale: 2, JumpImpulse: 3},
		{ForceScale: 2, JumpImpulse: 3, Velocity: geom.Vec3{Z: 10}, Jump: true},
		{ForceScale: 2, JumpImpulse: 3, Velocity: geom.Vec3{Z: 10}},
	}
	if diff := cmp.Diff(want, d.asked); diff != "" {
		t.Error(diff)
	}
	seats := map[int][]string{0: {"jump", "move_x", "move_y", "reset"}, 1: {"move_x", "move_y", "reset"}}
	if diff := cmp.Diff(seats, w.Schema().Seats()); diff != "" {
		t.Error(diff)
	}
}
