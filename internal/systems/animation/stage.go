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
type stage struct {
	players  []*player
	position *runtime.Column[geom.Vec3]
	rotation *runtime.Column[geom.Quat]
	scale    *runtime.Column[geom.Vec3]
}

func bindStage(l *runtime.Loader, players []*player) {
	var limbs []limb
	for _, p := range players {
		limbs = append(limbs, p.rig...)
	}
	all := runtime.Select(l, limbs, func(b limb) scene.Row { return b.object })
	s := &stage{
		players:  players,
		position: runtime.Claims(all.Where(func(b limb) bool { return b.position }), runtime.Position()),
		rotation: runtime.Claims(all.Where(func(b limb) bool { return b.rotation }), runtime.Rotation()),
		scale:    runtime.Claims(all.Where(func(b limb) bool { return b.scale }), runtime.Scale()),
	}
	// Start also poses the members whose windows open later, so that their objects
	// appear in the clip's first pose.
	l.On(runtime.Start, s.playing(func(_ *runtime.Tick, c *clock) bool { return !c.driven }))
	l.InRound(runtime.RoundClocks, func() {
		l.On(runtime.Start, s.playing(func(_ *runtime.Tick, c *clock) bool { return c.driven }))
	})
	l.On(runtime.Before, s.playing(func(t *runtime.Tick, c *clock) bool { return t.Active(c.member) && c.window.Contains(t.Play) }))
	// An expression's first pose is not known until then, and Before does not see a window open.
	if slices.ContainsFunc(players, func(p *player) bool { return p.clock.driven && p.clock.window.Start > 0 }) {
		l.On(runtime.After, s.playing(func(t *runtime.Tick, c *clock) bool { return c.driven && t.Play == c.window.Start }))
	}
}

// playing returns the work of a phase: to play the members that are due in it.
func (s *stage) playing(due func(*runtime.Tick, *clock) bool) func(*runtime.Tick) error {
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
func (s *stage) play(t *runtime.Tick, p *player) error {
	elapsed, err := p.clock.elapsed(t)
	if err != nil {
		return err
	}
	p.posedAt, p.elapsed = t.Tick, elapsed
	p.rig.pose(p.clock.local(elapsed))
	for i := range p.rig {
		b := &p.rig[i]
		if b.position && s.position.Get(b.object) != b.world.Translation {
			*s.position.At(t, b.object) = b.world.Translation
		}
		if b.rotation && s.rotation.Get(b.object) != b.world.Rotation {
			*s.rotation.At(t, b.object) = b.world.Rotation
		}
		if b.scale && s.scale.Get(b.object) != b.world.Scale {
			*s.scale.At(t, b.object) = b.world.Scale
		}
	}
	t.Count(len(p.rig))
	return nil
}
