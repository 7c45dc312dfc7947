package animation

import (
	"slices"

	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// player plays the clip of one member.
type player struct {
	clock    *clock
	rig      rig
	switches switches

	// posedAt is the tick of the last pose, or −1 if there has been none since the load or the last restore.
	// elapsed is the clock's time at that pose.
	posedAt int64
	elapsed float64
}

// playback writes the poses of all members to their objects.
type playback struct {
	players  []*player
	position *runtime.Column[geom.Vec3]
	rotation *runtime.Column[geom.Quat]
	scale    *runtime.Column[geom.Vec3]
	enabled  *runtime.Column[bool] // nil unless a clip switches a node
}

// bindPlayback claims the animated properties, and registers the work of each phase.
func bindPlayback(l *runtime.Loader, players []*player) {
	var nodes []animatedNode
	var switched []switchedNode
	for _, p := range players {
		nodes = append(nodes, p.rig...)
		switched = append(switched, p.switches...)
	}
	all := runtime.Select(l, nodes, func(n animatedNode) scene.Row { return n.object })
	s := &playback{
		players:  players,
		position: runtime.Claims(all.Where(func(n animatedNode) bool { return n.position }), runtime.Position()),
		rotation: runtime.Claims(all.Where(func(n animatedNode) bool { return n.rotation }), runtime.Rotation()),
		scale:    runtime.Claims(all.Where(func(n animatedNode) bool { return n.scale }), runtime.Scale()),
	}
	if switched != nil {
		s.enabled = runtime.Claims(runtime.Select(l, switched, func(n switchedNode) scene.Row { return n.object }), runtime.Enabled())
	}
	// Start also poses the members whose windows open later, so that their objects
	// appear in the clip's first pose.
	l.On(runtime.Start, s.phaseFunc(func(_ *runtime.Tick, c *clock) bool { return !c.driven }))
	l.InRound(runtime.RoundClocks, func() {
		l.On(runtime.Start, s.phaseFunc(func(_ *runtime.Tick, c *clock) bool { return c.driven }))
	})
	l.On(runtime.Before, s.phaseFunc(func(t *runtime.Tick, c *clock) bool { return t.Active(c.member) && c.window.Contains(t.Play) }))
	// A clip that an expression drives has no first pose until its window opens. Before
	// skips the member in the step that opens the window, so that pose is made in After.
	if slices.ContainsFunc(players, func(p *player) bool { return p.clock.driven && p.clock.window.Start > 0 }) {
		l.On(runtime.After, s.phaseFunc(func(t *runtime.Tick, c *clock) bool { return c.driven && t.Play == c.window.Start }))
	}
}

// phaseFunc returns a phase callback that plays the members for which due returns true.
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

// play poses one member's objects. It writes only the values that changed, so that a clip at rest is
// not hashed again. A placement never holds −0, so values that compare equal have the same bits.
func (s *playback) play(t *runtime.Tick, p *player) error {
	elapsed, err := p.clock.elapsed(t)
	if err != nil {
		return err
	}
	p.posedAt, p.elapsed = t.Tick, elapsed
	now := p.clock.clipTime(elapsed)
	p.switches.set(now)
	for _, n := range p.switches {
		if s.enabled.Get(n.object) != n.shown {
			*s.enabled.At(t, n.object) = n.shown
		}
	}
	p.rig.pose(now)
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
