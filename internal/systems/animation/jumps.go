package animation

import (
	"github.com/lsd/lsd/internal/formats/gltf"
	"github.com/lsd/lsd/internal/systems/playhead"
	"github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// offerJumps tells physics where the clips are discontinuous, so that it teleports a kinematic body
// there instead of sweeping it; see [physics.Jumps].
func offerJumps(l *runtime.Loader, players []*player) {
	type nodeRef struct {
		player *player
		node   int
	}
	refs := map[scene.Row]nodeRef{}
	for _, p := range players {
		for i := range p.rig {
			refs[p.rig[i].object] = nodeRef{p, i}
		}
	}
	l.On(runtime.Reconstruct, func(*runtime.Tick) error {
		for _, p := range players {
			p.posedAt = -1
		}
		return nil
	})
	runtime.Offer[physics.Jumps](l, physics.JumpsName, func(object scene.Row) physics.Take {
		if at, found := refs[object]; found {
			return at.player.take(at.node)
		}
		return nil
	})
}

// take returns a node's [physics.Take]: the number of jumps so far in all tracks that move the node,
// its ancestors' included. That is [playhead.OffTrack] in a step in which the clip was not played.
func (p *player) take(node int) physics.Take {
	var period float64
	if p.clock.loop {
		period = p.clock.length
	}
	var jumps []playhead.Jumps
	for i := node; i != noParent; i = p.rig[i].parentIndex {
		for _, t := range p.rig[i].tracks {
			if i != node || t.Path != gltf.Scale { // a node's own scale does not move it
				jumps = append(jumps, playhead.FindJumps(t.keys(), period, p.clock.rate))
			}
		}
	}
	return func(v *runtime.View) (take int64) {
		if p.posedAt != v.Tick {
			return playhead.OffTrack
		}
		for _, c := range jumps {
			take += c.Count(p.elapsed)
		}
		return take
	}
}

// keys describes the track to [playhead.FindJumps]. Its value at time 0 is that of a key, because glTF
// has no negative times.
func (t *track) keys() playhead.Keys {
	first, _ := t.locate(0)
	return playhead.Keys{
		Times: t.ticks, Value: t.value, IsStep: func(int) bool { return t.Interpolation == gltf.Step },
		First: t.value(first), Rotations: t.Path == gltf.Rotation,
	}
}
