package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// pointFunc shows where a seat's player points. Any goroutine may call it, as often as it likes.
type pointFunc func(seat int, at spot) bool

// offerPointers declares the players' pointers. They are only shown, so they are derived and never recorded.
func offerPointers(l *runtime.Loader, avatars *runtime.Set[avatar]) {
	pointers := runtime.PerObject(avatars, "pointer", func(avatar) spot { return spot{} }, runtime.Derived())
	rows := avatars.Rows()
	runtime.Offer(l, "point", pointFunc(func(seat int, at spot) bool {
		i := slices.IndexFunc(rows, func(a avatar) bool { return a.Seat == seat })
		return i >= 0 && l.Schedule(fmt.Sprint("pointer ", seat), func(t *runtime.Tick) bool {
			*pointers.At(t, rows[i].Object) = at
			return true
		})
	}))
}

// pointFuncBridge returns a system that only passes the arena's pointFunc to the host. It then
// declines the scene, so it is not in the trace and a replay does not need it.
func pointFuncBridge(point *pointFunc) runtime.System {
	return runtime.System{Name: "host", Version: 1, Rank: arenaRank + 1, Load: func(l *runtime.Loader) error {
		*point, _ = runtime.Capability[pointFunc](l, "arena.point")
		l.Decline()
		return nil
	}}
}

// pointers returns, by oid, where each player points.
func (g game) pointers() (string, error) {
	points := map[string][2]float64{}
	var err error
	g.publication.Read(func(f *state.Frame) {
		var all []spot
		all, err = state.Read[spot](f, "arena", "pointer")
		for row, at := range all {
			if at != (spot{}) && f.Alive()[row] {
				points[f.Bundle.OID(scene.Row(row))] = [2]float64{at.X, at.Y}
			}
		}
	})
	text, jsonErr := json.Marshal(points)
	return string(text), cmp.Or(err, jsonErr)
}
