package main

import (
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/state"
)

const (
	chargeTicks = 60 // how long a bot runs straight for the stairs
	whimTicks   = 20 // how long it then keeps to one way of walking and aiming
)

// bot stands in for a player, and returns what they hold in the step from a tick. It never looks at
// the world, which may be a prediction, so a seed gives the same match however late the packets are.
func bot(seat int, seed uint64, tick int64) []state.Sample {
	forward := float64(1 - 2*seat)
	moveX, moveY, aimY, fire := forward, 0.0, 0.0, 0.0
	if tick >= chargeTicks {
		random := runtime.NewRandom(seed<<32 ^ uint64(tick/whimTicks)<<1 ^ uint64(seat))
		moveX, moveY, aimY = random.Between(-0.4, 0.4), random.Between(-0.2, 0.2), random.Between(-0.1, 0.1)
	}
	if tick%whimTicks >= whimTicks/2 {
		fire = 1
	}
	return []state.Sample{
		{Seat: seat, Action: "move_x", Value: moveX}, {Seat: seat, Action: "move_y", Value: moveY},
		{Seat: seat, Action: "aim_x", Value: forward}, {Seat: seat, Action: "aim_y", Value: aimY},
		{Seat: seat, Action: "fire", Value: fire},
	}
}
