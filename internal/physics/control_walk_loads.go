package physics

import (
	"math"
	"slices"

	"github.com/lsd/lsd/internal/physics/character"
	"github.com/lsd/lsd/internal/physics/joint"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// carries reports whether the i-th body, which has a joint with the character b, is its load.
// That is so if it is dynamic and lighter than the character.
func (w *walkControl) carries(b *body, i int) bool {
	return i != joint.World && w.bodies.all[i].kind == dynamic && w.bodies.all[i].inverseMass > b.inverseMass
}

// isWeldedToHeavier reports whether the body in focus has a fixed joint with something that it cannot take along.
func (w *walkControl) isWeldedToHeavier(b *body) bool {
	return slices.ContainsFunc(w.around.welded, func(i int) bool { return !w.carries(b, i) })
}

// groundUnderLoads returns the ground of the body in focus, or that of a load on a fixed joint if
// that is nearer. Such a load bears the character as its own feet would.
func (w *walkControl) groundUnderLoads(b *body, ground character.Ground, reach float64) character.Ground {
	for _, i := range w.around.welded {
		if !w.carries(b, i) {
			continue
		}
		w.around.lookFrom(&w.bodies.all[i])
		under, sole := w.controller.FindGround(reach), w.around.Sole()
		w.around.lookFrom(b)
		if under.Object != scene.NoRow && len(w.around.solids) > 0 && (ground.Object == scene.NoRow || under.Gap < ground.Gap-landingGap) {
			ground = under
			ground.Point = under.Point.AddScaled(w.bodies.up, w.around.Sole()-sole) // steps are measured from the character's own feet
		}
	}
	return ground
}

// raise moves the awake body in focus up at once. Its loads go along, as far as each has room.
func (w *walkControl) raise(t *runtime.Tick, b *body, height float64) {
	if height == 0 {
		return
	}
	direction, distance := w.bodies.up.Scale(math.Copysign(1, height)), math.Abs(height)
	move := func(moved *body, by float64) {
		position := w.bodies.position.At(t, moved.row)
		*position = position.AddScaled(direction, by)
	}
	for k, i := range w.around.joined {
		if !w.carries(b, i) || !w.bodies.isAwake(&w.bodies.all[i]) || slices.Index(w.around.joined, i) < k {
			continue
		}
		w.around.lookFrom(&w.bodies.all[i])
		room := w.controller.FreeDistance(direction, distance)
		w.around.lookFrom(b)
		move(&w.bodies.all[i], room)
	}
	move(b, distance)
}
