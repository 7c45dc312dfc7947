package view

import (
	"cmp"
	"maps"
	"slices"

	"github.com/lsd/lsd/internal/base/fieldview"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/state"
)

// entity is a row of a keyed table, or an entity of an attached world. The page shows it as an
// object that is alive while the table or the world has it.
type entity struct {
	table string // as [fieldview.TableName] gives it, or the world's name
	key   fieldview.Key
}

func (e entity) name() objectName { return objectName{e.table, e.key.OID()} }

// entityInfo is what an [entityIndex] knows of an entity.
type entityInfo struct {
	runs      [2]bool // which runs have it
	firstPose geom.Pose
}

// entityIndex finds the entities of the runs. A frame's cells have a fixed layout, so a pass can
// show only those that an earlier pass has found.
type entityIndex struct {
	found      map[entity]entityInfo
	glob       string       // chooses among them; empty for all
	reported   []objectName // these are kept even beyond the limit
	limit      int
	overflowed bool

	// Each run's attached worlds, and the schema that they were found in.
	worlds  [2][]attachedWorld
	schemas [2]*state.Schema
}

func (j *job) newEntityIndex(limit int) *entityIndex {
	return &entityIndex{found: map[entity]entityInfo{}, glob: j.Object, reported: j.reportedObjects(), limit: limit}
}

// add notes the entities in a frame of one run.
func (c *entityIndex) add(f *state.Frame, run int) {
	for _, i := range fieldview.Tables(f.Schema) {
		table, keyOf := fieldview.TableName(f.Schema, &f.Schema.Fields[i]), fieldview.Keys(&f.Schema.Fields[i])
		pose := fieldview.NewPoseColumns(&f.Schema.Fields[i])
		for row := range fieldview.Rows(f, i) {
			c.note(entity{table, keyOf(f.Value(i, row))}, run, func() geom.Pose { return pose.Pose(f.Value(i, row)) })
		}
	}
	if c.schemas[run] != f.Schema {
		c.schemas[run], c.worlds[run] = f.Schema, attachedWorlds(f.Schema)
	}
	for _, world := range c.worlds[run] {
		for _, index := range f.Entities(world.name) {
			c.note(entity{world.name, fieldview.EntityKey(index)}, run, func() geom.Pose {
				pose, _ := world.poseOf(f, index)
				return pose
			})
		}
	}
}

// note records that a run has an entity. It calls pose only for one that is new.
func (c *entityIndex) note(e entity, run int, pose func() geom.Pose) {
	seen, known := c.found[e]
	switch {
	case seen.runs[run], !known && c.glob != "" && !e.key.Matches(e.table, c.glob):
	case known || len(c.found) < c.limit || slices.Contains(c.reported, e.name()):
		seen.runs[run] = true
		if !known {
			seen.firstPose = pose()
		}
		c.found[e] = seen
	default:
		c.overflowed = true
	}
}

// sample returns about limit entities, sorted: the reported ones, and an evenly spaced sample of all.
func (c *entityIndex) sample(limit int) (kept []entity) {
	all := slices.SortedFunc(maps.Keys(c.found), func(a, b entity) int { return cmp.Or(cmp.Compare(a.table, b.table), a.key.Compare(b.key)) })
	stride := max((len(all)+limit-1)/limit, 1)
	for i, e := range all {
		if i%stride == 0 || slices.Contains(c.reported, e.name()) {
			kept = append(kept, e)
		}
	}
	return kept
}
