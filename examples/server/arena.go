package main

import (
	"fmt"

	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// avatar is a pooled object that is in play while somebody has its seat.
type avatar struct {
	Object scene.Row `lsd:"oid,key"`
	Seat   int       `lsd:"seat" min:"0"`
}

// plant is the payload of the command arena.plant.
type plant struct {
	X float64 `lsd:"x,required" min:"-10" max:"10" unit:"m"`
	Y float64 `lsd:"y,required" min:"-10" max:"10" unit:"m"`
}

// clearance is how near to an avatar the flag may be planted, in metres.
const clearance = 1.0

func arena() runtime.System {
	port := scene.Table[avatar]("avatars")
	return runtime.System{
		Name: "arena", Version: 1, Rank: 100, Ports: []scene.Port{port}, // before actors, so a new avatar moves at once
		Description: "spawns an avatar for each player, and plants their flag",
		Load: func(l *runtime.Loader) error {
			avatars := runtime.Objects(l, port).Rows()
			for _, a := range avatars {
				followSeat(l, a)
			}
			return declarePlant(l, avatars)
		},
	}
}

func followSeat(l *runtime.Loader, a avatar) {
	connected := l.Button(a.Seat, runtime.Connected)
	l.On(runtime.Before, func(t *runtime.Tick) error {
		switch here, spawned := connected.Held(t), t.Enabled(a.Object); {
		case connected.Pressed(t), here && !spawned: // a new player, or a reset has emptied the arena
			t.RestoreAuthored(a.Object)
			t.Enable(a.Object)
		case !here && spawned:
			t.Disable(a.Object)
		}
		return nil
	})
}

func declarePlant(l *runtime.Loader, avatars []avatar) error {
	flag, err := l.Bundle().Find("flag")
	if err != nil {
		return err
	}
	runtime.Command(l, "plant", func(v *runtime.View, p plant) (runtime.Commit, error) {
		at := geom.Vec3{X: p.X, Y: p.Y, Z: 1}
		for _, a := range avatars {
			if v.Alive(a.Object) && v.Positions()[a.Object].Sub(at).Len() < clearance {
				return nil, fmt.Errorf("%s is in the way", v.Bundle().OID(a.Object))
			}
		}
		return func(t *runtime.Tick) error {
			t.Teleport(flag, geom.Pose{Position: at, Rotation: geom.Identity()})
			t.Enable(flag)
			return nil
		}, nil
	})
	return nil
}
