package animation

import (
	"github.com/lsd/lsd/internal/formats/gltf"
	"github.com/lsd/lsd/internal/systems/playhead"
	"github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// offerJumps tells physics where the clips jump.
func offerJumps(l *runtime.Loader, players []*player) {
	type place struct {
		player *player
		limb   int
	}
	places := map[scene.Row]place{}
	for _, p := range players {
		for i := range p.rig {
			places[p.rig[i].object] = place{p, i}
		}
	}
	l.On(runtime.Reconstruct, func(*runtime.Tick) error {
		for _, p := range players {
			p.posedAt = -1
		}
		return nil
	})
	runtime.Offer[physics.Jumps](l, physics.JumpsName, func(object scene.Row) physics.Take {
		if at, found := places[object]; found {
			return at.player.take(at.limb)
		}
		return nil
	})
}

// take returns a limb's take, which counts the cuts of all tracks that move it.
// It is adrift in a step in which the clip has not played.
func (p *player) take(limb int) physics.Take {
	var period float64
	if p.clock.loop {
		period = p.clock.length
	}
	var cuts []playhead.Cuts
	for i := limb; i != noLimb; i = p.rig[i].above {
		for _, t := range p.rig[i].tracks {
			if i != limb || t.Path != gltf.Scale { // its own scale does not move it
				cuts = append(cuts, playhead.FindCuts(t.keys(), period, p.clock.rate))
			}
		}
	}
	return func(v *runtime.View) (take int64) {
		if p.posedAt != v.Tick {
			return playhead.Adrift
		}
		for _, c := range cuts {
			take += c.Take(p.elapsed)
		}
		return take
	}
}

// keys starts with the first key's value, since glTF has no times below 0.
func (t *track) keys() playhead.Keys {
	first, _ := t.locate(0)
	return playhead.Keys{
		Times: t.ticks, Value: t.value, Steps: func(int) bool { return t.Interpolation == gltf.Step },
		First: t.value(first), Turns: t.Path == gltf.Rotation,
	}
}
