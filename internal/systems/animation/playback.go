package animation

import (
	"slices"

	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// player is one member.
type player struct {
	clock *clock
	rig   rig

	// The last pose's tick, or −1 if that was before a restore, and what the clock said then.
	posedAt int64
	elapsed float64
}

// stage writes the poses of all members to their objects.
type playback struct {
	players  []*player
	position *runtime.Column[geom.Vec3]
	rotation *runtime.Column[geom.Quat]
	scale    *runtime.Column[geom.Vec3]
}

func bindPlayback(l *runtime.Loader, players []*player) {
	var nodes []animatedNode
	for _, p := range players {
		nodes = append(nodes, p.rig...)
	}
	all := runtime.Select(l, nodes, func(n animatedNode) scene.Row { return n.object })
	s := &playback{
		players:  players,
		position: runtime.Claims(all.Where(func(n animatedNode) bool { return n.position }), runtime.Position()),
		rotation: runtime.Claims(all.Where(func(n animatedNode) bool { return n.rotation }), runtime.Rotation()),
		scale:    runtime.Claims(all.Where(func(n animatedNode) bool { return n.scale }), runtime.Scale()),
	}
	// Start also poses the members whose windows open later, so that their objects
	// appear in the clip's first pose.
	l.On(runtime.Start, s.phaseFunc(func(_ *runtime.Tick, c *clock) bool { return !c.driven }))
	l.InRound(runtime.RoundClocks, func() {
		l.On(runtime.Start, s.phaseFunc(func(_ *runtime.Tick, c *clock) bool { return c.driven }))
	})
	l.On(runtime.Before, s.phaseFunc(func(t *runtime.Tick, c *clock) bool { return t.Active(c.member) && c.window.Contains(t.Play) }))
	// An expression's first pose is not known until then, and Before does not see a window open.
	if slices.ContainsFunc(players, func(p *player) bool { return p.clock.driven && p.clock.window.Start > 0 }) {
		l.On(runtime.After, s.phaseFunc(func(t *runtime.Tick, c *clock) bool { return c.driven && t.Play == c.window.Start }))
	}
}

// playing returns the work of a phase: to play the members that are due in it.
func (s *playback) phaseFunc(due func(*runtime.Tick, *clock) bool) func(*runtime.Tick) error {
	return func(t *runtime.Tick) error {
		for _, p := range s.players {
			if !due(t, p.clock) {
				continue
			}
			if err := s.play(t, p); err != nil {
				return err
			}
		}
		return nil
	}
}

// play writes only what has changed, so that a clip at rest is not hashed again.
// No placement holds −0, so equal values are equal bits.
func (s *playback) play(t *runtime.Tick, p *player) error {
	elapsed, err := p.clock.elapsed(t)
	if err != nil {
		return err
	}
	p.posedAt, p.elapsed = t.Tick, elapsed
	p.rig.pose(p.clock.clipTime(elapsed))
	for i := range p.rig {
		n := &p.rig[i]
		if n.position && s.position.Get(n.object) != n.world.Translation {
			*s.position.At(t, n.object) = n.world.Translation
		}
		if n.rotation && s.rotation.Get(n.object) != n.world.Rotation {
			*s.rotation.At(t, n.object) = n.world.Rotation
		}
		if n.scale && s.scale.Get(n.object) != n.world.Scale {
			*s.scale.At(t, n.object) = n.world.Scale
		}
	}
	t.Count(len(p.rig))
	return nil
}
