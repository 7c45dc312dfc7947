package timeline

import (
	"github.com/lsd/lsd/internal/systems/playhead"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// offerJumps tells physics where position and rotation tracks are discontinuous, so that it teleports
// a kinematic body there instead of sweeping it; see [physics.Jumps].
func offerJumps(l *runtime.Loader, positions tracks[geom.Vec3], rotations tracks[geom.Quat]) {
	runtime.Offer[physics.Jumps](l, physics.JumpsName, func(object scene.Row) physics.Take {
		position, rotation := positions.take(object), rotations.take(object)
		return func(v *runtime.View) int64 { return position(v) + 1_000_003*rotation(v) }
	})
}

// take returns the [physics.Take] of an object's track: the number of its jumps so far. That is
// [playhead.OffTrack] while the object is not where the track puts it, as before the window, after a
// pause or while it is disabled.
func (ts tracks[T]) take(object scene.Row) physics.Take {
	i, found := ts.Index(object)
	if !found {
		return func(*runtime.View) int64 { return 0 }
	}
	t := ts.Rows()[i]
	jumps := playhead.FindJumps(playhead.Keys{
		Times:     t.times,
		Value:     func(key int) [4]float64 { return t.curve.toParts(t.values[key]) },
		IsStep:    func(key int) bool { return t.interpolations[key] == step },
		First:     t.curve.toParts(t.atLocal(0)),
		Rotations: t.curve.signless,
	}, t.sequence.period, t.sequence.rate)
	return func(v *runtime.View) int64 {
		play := min(max(v.Play, t.active.Start), t.active.End-1)
		if t.driven() && t.sequence.clock.readAt != v.Tick || ts.column.Get(object) != t.at(play) {
			return playhead.OffTrack
		}
		return jumps.Count(t.sequence.elapsed(play))
	}
}
