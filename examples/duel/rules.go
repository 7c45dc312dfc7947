package main

import (
	"errors"

	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

const (
	muzzleOffset = 0.6  // m from a player's centre, which is clear of their capsule
	bulletSpeed  = 25.0 // m/s
	blastRadius  = 2.5  // m
	blastImpulse = 12.0 // N·s
)

// The rows of the game's three tables.
type (
	player struct {
		Object scene.Row `lsd:"oid,key"`
		Seat   int       `lsd:"seat" min:"0"`
	}
	crate struct {
		Object scene.Row `lsd:"oid,key"`
	}
	lifetime struct {
		Object  scene.Row `lsd:"oid,key"`
		Seconds float64   `lsd:"seconds,required" min:"0" unit:"s"`
	}
)

// rules returns the game's system. With lowDetail it has the planted bug of [breakable.pieces].
func rules(lowDetail bool) runtime.System {
	players, crates, lifetimes := scene.Table[player]("players"), scene.Table[crate]("crates"), scene.Table[lifetime]("lifetimes")
	return runtime.System{
		Name: "duel", Version: 1, Ports: []scene.Port{players, crates, lifetimes},
		Description: "guns, hits, and crates that burst",
		Load: func(l *runtime.Loader) error {
			shooters := runtime.Objects(l, players)
			for _, p := range shooters.Rows() {
				declareGun(l, p)
			}
			declareLifetimes(l, runtime.Objects(l, lifetimes))
			declareHits(l, shooters, declareCrates(l, runtime.Objects(l, crates), lowDetail))
			return nil
		},
	}
}

// declareGun fires a bullet each time that a player presses fire while aiming.
func declareGun(l *runtime.Loader, p player) {
	fire, aimX, aimY := l.Button(p.Seat, "fire"), l.Axis(p.Seat, "aim_x"), l.Axis(p.Seat, "aim_y")
	l.On(runtime.Before, func(t *runtime.Tick) error {
		aim := geom.Vec3{X: aimX.Value(t), Y: aimY.Value(t)}.Unit()
		if fire.Pressed(t) && aim.LenSq() > 0 {
			muzzle, velocity := t.Positions()[p.Object].AddScaled(aim, muzzleOffset), aim.Scale(bulletSpeed)
			t.Spawn("bullets", runtime.Placement{Position: &muzzle, Velocity: &velocity})
		}
		return nil
	})
}

// declareLifetimes despawns each copy when its time is up. A spawn puts its age back to 0.
func declareLifetimes(l *runtime.Loader, mortal *runtime.Set[lifetime]) {
	age := runtime.PerObject(mortal, "age", func(lifetime) float64 { return 0 })
	l.On(runtime.After, func(t *runtime.Tick) error {
		for _, m := range mortal.Rows() {
			if !t.Alive(m.Object) {
				continue
			}
			*age.At(t, m.Object) += t.Dt
			if age.Get(m.Object) >= m.Seconds {
				t.Despawn(m.Object)
			}
		}
		return nil
	})
}

// declareHits ends a bullet at the first thing that it touches, and wounds or shatters that.
func declareHits(l *runtime.Loader, players *runtime.Set[player], crates *breakable) {
	bullets := l.Bundle().Member("bullets")
	wounds := runtime.PerObject(players, "wounds", func(player) int32 { return 0 })
	hit := runtime.NewEvent[struct{}](l, "hit")
	strike := func(t *runtime.Tick, bullet, target scene.Row) {
		if l.Bundle().MemberOf(bullet) != bullets || !t.Alive(bullet) {
			return
		}
		t.Despawn(bullet)
		if _, isPlayer := players.Index(target); isPlayer {
			*wounds.At(t, target)++
			hit.Emit(t, target, bullet, struct{}{})
		}
		if _, isCrate := crates.Index(target); isCrate && t.Alive(target) {
			crates.shatter(t, target)
		}
	}
	contacts := runtime.Listen[physics.Contact](l, physics.System, physics.ContactBegin)
	l.On(runtime.After, func(t *runtime.Tick) error {
		for contact := range contacts.Now(t) {
			strike(t, contact.A, contact.B)
			strike(t, contact.B, contact.A)
		}
		return nil
	})
}

// breakable is the crates, and what it takes to burst one.
type breakable struct {
	*runtime.Set[crate]
	burst     *runtime.Event[struct{}]
	overlap   physics.ShapeOverlap
	impulse   physics.Impulse
	lowDetail bool
}

func declareCrates(l *runtime.Loader, crates *runtime.Set[crate], lowDetail bool) *breakable {
	b := &breakable{Set: crates, burst: runtime.NewEvent[struct{}](l, "burst"), lowDetail: lowDetail}
	l.Prepare(func() error {
		var hasOverlap, hasImpulse bool
		b.overlap, hasOverlap = runtime.Capability[physics.ShapeOverlap](l, physics.OverlapName)
		b.impulse, hasImpulse = runtime.Capability[physics.Impulse](l, physics.ImpulseName)
		if !hasOverlap || !hasImpulse {
			return errors.New("a blast needs version 2 of physics: give the scene bodies, and edition: 2")
		}
		return nil
	})
	return b
}

// octants are the centres of the eighths of a crate, in its own axes.
var octants = [...]geom.Vec3{
	{X: -0.25, Y: -0.25, Z: -0.25}, {X: 0.25, Y: -0.25, Z: -0.25}, {X: -0.25, Y: 0.25, Z: -0.25}, {X: 0.25, Y: 0.25, Z: -0.25},
	{X: -0.25, Y: -0.25, Z: 0.25}, {X: 0.25, Y: -0.25, Z: 0.25}, {X: -0.25, Y: 0.25, Z: 0.25}, {X: 0.25, Y: 0.25, Z: 0.25},
}

// shatter replaces a crate with shards, and sets off a blast among them.
func (b *breakable) shatter(t *runtime.Tick, object scene.Row) {
	centre, rotation := t.Positions()[object], t.Rotations()[object]
	t.Disable(object)
	b.burst.Emit(t, object, scene.NoRow, struct{}{})
	for _, offset := range b.pieces() {
		at := centre.Add(rotation.Rotate(offset))
		t.Spawn("shards", runtime.Placement{Position: &at, Rotation: &rotation})
	}
	query := physics.OverlapQuery{Origin: centre, Mask: physics.AllLayers, Ignore: scene.NoRow}
	for _, body := range b.overlap.Overlap(t, physics.Shape{Radius: blastRadius}, query, nil) {
		away := t.Positions()[body].Sub(centre).Unit()
		b.impulse.Apply(t, body, away.Scale(blastImpulse))
	}
}

// pieces returns where a crate's shards start.
func (b *breakable) pieces() []geom.Vec3 {
	if b.lowDetail { // the planted bug: one machine's setting changes the world
		return octants[:len(octants)-1]
	}
	return octants[:]
}
