package physics

import (
	"slices"

	"github.com/lsd/lsd/internal/physics/collide"
	"github.com/lsd/lsd/pkg/geom"
	api "github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

type sensing struct {
	inside  []pair
	arrived collider // at the end of its path
}

// sense stores what was inside each sensor as the tick began or went right through it, and emits the changes.
// A pair of which neither has stirred was not looked at, and stays as it is.
func (w *world) sense(t *runtime.Tick) {
	if !w.senses {
		return
	}
	isQuiet := func(row scene.Row) bool {
		b := &w.bodies[w.bodyAt[row]]
		return !b.stirred && !w.isAwake(b)
	}
	old := w.overlaps.Read()
	w.inside = w.inside[:0]
	for _, p := range old {
		if isQuiet(p.A) && isQuiet(p.B) {
			w.inside = append(w.inside, p)
		}
	}
	for job := range w.sections {
		w.inside = append(w.inside, w.sections[job].inside...)
		for _, c := range w.sections[job].sensed {
			if a, b := &w.colliders[c.a], &w.colliders[c.b]; w.skipped(t, a, b) {
				w.inside = append(w.inside, pair{a.row, b.row})
			}
		}
	}
	slices.SortFunc(w.inside, comparePairs)
	if w.inside = slices.Compact(w.inside); slices.Equal(w.inside, old) {
		return
	}
	emitMissing(t, w.sensorBegin, w.inside, old)
	emitMissing(t, w.sensorEnd, old, w.inside)
	w.overlaps.Resize(t, len(w.inside))
	copy(w.overlaps.Write(t, 0, len(w.inside)), w.inside)
}

// skipped reports whether a collider's middle entered a sensor in this tick, so
// fast that the next tick will not find it there.
func (w *world) skipped(t *runtime.Tick, sensor, c *collider) bool {
	path := w.movedBy(t, &w.bodies[c.body]).Sub(w.movedBy(t, &w.bodies[sensor.body]))
	length := path.Len()
	if length <= c.inner || c.kind == collide.KindMesh {
		return false
	}
	if _, hit := sensor.shape.Ray(&sensor.pose, c.middle, path.Scale(1/length), length); !hit {
		return false
	}
	w.arrived = *c
	w.arrived.pose.Position = c.pose.Position.Add(path)
	return !w.probe.within(sensor, &w.arrived, 0)
}

// movedBy returns how far a body's centre has gone in this tick, once that is integrated.
func (w *world) movedBy(t *runtime.Tick, b *body) geom.Vec3 {
	if !w.isAwake(b) {
		return b.travel
	}
	pose := poseOf(t.View, b.row)
	return b.centreAt(&pose).Sub(b.centre)
}

// emitMissing emits an event for each of some sorted pairs that others lack.
func emitMissing(t *runtime.Tick, event *runtime.Event[api.Overlap], pairs, others []pair) {
	for _, p := range pairs {
		for len(others) > 0 && others[0].key() < p.key() {
			others = others[1:]
		}
		if len(others) == 0 || others[0] != p {
			event.Emit(t, p.A, p.B, api.Overlap{})
		}
	}
}
