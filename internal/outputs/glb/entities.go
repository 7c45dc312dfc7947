package glb

import (
	"github.com/lsd/lsd/internal/base/fieldview"
	"github.com/lsd/lsd/internal/pictures/appearance"
	"github.com/lsd/lsd/pkg/state"
)

// entitySet holds the rows of the keyed tables. Each key that ever appears becomes one node.
type entitySet struct {
	glob string // chooses the rows
	all  []*animatedEntity
	byID map[entityID]*animatedEntity
}

type entityID struct {
	style *appearance.EntityStyle
	key   fieldview.Key
}

type animatedEntity struct {
	entityID
	pose
	scale     track
	lastFrame int // the last frame that had it, counted from 1
}

// addEntities adds the keyframes of the keyed tables' rows. While a row is absent, its scale is 0.
func (t *timeline) addEntities(f *state.Frame) error {
	set := &t.entities
	for i := range t.model.Entities {
		style := &t.model.Entities[i]
		for key, pose := range style.Poses(f) {
			id, step := entityID{style, key}, t.step
			e, known := set.byID[id]
			if !known && !key.Matches(style.Table, set.glob) {
				continue
			}
			if !known {
				e = &animatedEntity{entityID: id}
				set.byID[id] = e
				set.all = append(set.all, e)
				t.bytes += nodeBytes
				step.first = true // until now it waits, unseen, where it will appear
			}
			appears := e.lastFrame != t.frames-1
			e.lastFrame = t.frames
			t.bytes += keyframeBytes * e.set(step, t.bundle.Up, pose.Position, pose.Rotation, appears)
			t.bytes += keyframeBytes * e.scale.set(t.step, scaleVector(style.Scale, t.bundle.Up), true)
			if !fitsFloat32(e.scale.current) || !fitsFloat32(e.translation.current) {
				return outOfRange("the row", e.name(), f.Tick)
			}
		}
	}
	for _, e := range set.all {
		if e.lastFrame != t.frames {
			t.bytes += keyframeBytes * e.scale.set(t.step, value{}, true)
		}
	}
	return nil
}

func (id entityID) name() string { return id.style.Table + "/" + id.key.OID() }
