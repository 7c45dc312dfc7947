package describe

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lsd/lsd/internal/physics/joint"
	"github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// Notes returns lines that a person should know of a scene. They are not warnings, because none is
// about a mistake, so --strict passes.
func Notes(b *scene.Bundle, schema *state.Schema, registry runtime.Registry) []string {
	notes := []string{newerVersions(b, schema, registry), ignoredVelocities(b)}
	return slices.DeleteFunc(notes, func(note string) bool { return note == "" })
}

// newerVersions says in one line which systems of a scene play an older version
// than the registry has, and how to get the newest. It is "" if none does.
func newerVersions(b *scene.Bundle, schema *state.Schema, registry runtime.Registry) string {
	var notes []string
	for _, newest := range registry.Roles() {
		i := slices.IndexFunc(schema.Systems, func(s state.System) bool { return s.Name == newest.Name })
		if i < 0 || schema.Systems[i].Version >= newest.Version {
			continue
		}
		pinned := slices.ContainsFunc(b.Members, func(m *scene.Member) bool { return m.Role == newest.Name && m.Version != 0 })
		how := fmt.Sprintf("edition: %d", newest.Edition)
		if pinned || newest.Edition <= 1 {
			how = fmt.Sprintf("version: %d on its members", newest.Version)
		}
		notes = append(notes, fmt.Sprintf("%s plays version %d, and %s would play version %d", newest.Name, schema.Systems[i].Version, how, newest.Version))
	}
	return strings.Join(notes, "; ")
}

// ignoredVelocities says which joints have a velocity limit from a URDF file, and a motor that does
// not keep to it. It is "" if none has.
func ignoredVelocities(b *scene.Bundle) string {
	var names []string
	for _, m := range b.Members {
		if m.Role != physics.System || m.Objects == nil { // of these members, only a robot has objects
			continue
		}
		rows, _ := scene.Table[joint.Row]("joints").Rows(m) // a table that cannot be read has nothing to note
		for _, r := range rows {
			if r.CapsSpeed && (r.Motor.Value == "force" || r.Motor.Value == "position" && r.Stiffness > 0) {
				names = append(names, r.Name)
			}
		}
	}
	if names == nil {
		return ""
	}
	which := names[0]
	if len(names) > 1 {
		which += fmt.Sprintf(" and %d more", len(names)-1)
	}
	return "the URDF velocity limit does not slow a force motor, or a position motor with stiffness: " + which
}
