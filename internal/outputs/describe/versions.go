package describe

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// NewerVersions says in one line which systems of a scene play an older version
// than the registry has, and how to get the newest. It is "" if none does.
func NewerVersions(b *scene.Bundle, schema *state.Schema, registry runtime.Registry) string {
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
