package main

import (
	"fmt"

	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// avatar is a pooled object that is enabled while a player is connected to its seat.
type avatar struct {
	Object scene.Row `lsd:"oid,key"`
	Seat   int       `lsd:"seat" min:"0"`
}

// spot is a place on the ground: the payload of arena.plant, the data of arena.planted, and a pointer.
type spot struct {
	X float64 `lsd:"x,required" min:"-10" max:"10" unit:"m"`
	Y float64 `lsd:"y,required" min:"-10" max:"10" unit:"m"`
}

// clearance is the least distance between the flag and any avatar, in metres.
const clearance = 1.0

// arenaRank makes the arena run before actors, so that a new avatar can move in the tick that spawns it.
const arenaRank = 100

func arena() runtime.System {
	port := scene.Table[avatar]("avatars")
	return runtime.System{
		Name: "arena", Version: 1, Rank: arenaRank, Ports: []scene.Port{port},
		Description: "spawns an avatar for each player, and plants their flag",
		Load: func(l *runtime.Loader) error {
			avatars := runtime.Objects(l, port)
			for _, a := range avatars.Rows() {
				followSeat(l, a)
			}
			offerPointers(l, avatars)
			return declarePlant(l, avatars.Rows())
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
	planted := runtime.NewEvent[spot](l, "planted")
	runtime.Command(l, "plant", func(v *runtime.View, p spot) (runtime.Commit, error) {
		at := geom.Vec3{X: p.X, Y: p.Y, Z: 1}
		for _, a := range avatars {
			if v.Alive(a.Object) && v.Positions()[a.Object].Sub(at).Len() < clearance {
				return nil, fmt.Errorf("%s is in the way", v.Bundle().OID(a.Object))
			}
		}
		return func(t *runtime.Tick) error {
			t.Teleport(flag, geom.Pose{Position: at, Rotation: geom.Identity()})
			t.Enable(flag)
			planted.Emit(t, flag, scene.NoRow, p)
			return nil
		}, nil
	})
	return nil
}
