package physics

import (
	"slices"

	api "github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// follower is a kinematic body that is moved, or has an ancestor moved, by a system that offers [api.Jumps].
type follower struct {
	row   scene.Row
	takes []api.Take
}

func (w *world) findFollowers(l *runtime.Loader) {
	known := map[scene.Row][]api.Take{}
	for _, i := range w.kinematics {
		f := follower{row: w.bodies[i].row}
		for at := f.row; at != scene.NoRow; at = w.parentAt[at] {
			if _, found := known[at]; !found {
				known[at] = takesOf(l, at)
			}
			f.takes = append(f.takes, known[at]...)
		}
		if len(f.takes) > 0 {
			w.followers = append(w.followers, f)
		}
	}
}

// takesOf asks the systems that move an object.
func takesOf(l *runtime.Loader, object scene.Row) (takes []api.Take) {
	for _, by := range slices.Compact([]string{runtime.ClaimedBy(l, runtime.Position(), object), runtime.ClaimedBy(l, runtime.Rotation(), object)}) {
		if jumps, ok := runtime.Capability[api.Jumps](l, by+"."+api.JumpsName); ok {
			if take := jumps(object); take != nil {
				takes = append(takes, take)
			}
		}
	}
	return takes
}

// take mixes the takes into one number, which changes when one of them does.
func (f *follower) take(v *runtime.View) (mixed int64) {
	for _, take := range f.takes {
		// The shift keeps two changes in the high bits from cancelling.
		mixed = (mixed^mixed>>32)*0x5851f42d4c957f2d + take(v)
	}
	return mixed
}

// followJumps takes the bodies whose movers have jumped to where they are now.
func (w *world) followJumps(t *runtime.Tick) {
	for i := range w.followers {
		f := &w.followers[i]
		if take := f.take(t.View); take != w.take.All()[f.row] {
			*w.take.At(t, f.row) = take
			w.jump(t, w.bodyAt[f.row])
		}
	}
}
