// Package game is a small game written against lsd's public API. Birds flock,
// feed, breed and starve in a meadow; a player drops food and flies a hawk.
//
// It is seen from above: z is up, and everything happens in the plane z = 0.
// Each system is one file, with flock.go the best one to start from.
package game

import "github.com/lsd/lsd/pkg/runtime"

// Systems returns the game's systems. They share a rank, so they run in this order.
func Systems() []runtime.System {
	return []runtime.System{patrolSystem(), hawksSystem(), foodSystem(), flockSystem(), refereeSystem()}
}
