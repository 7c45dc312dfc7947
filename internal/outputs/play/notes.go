package play

import (
	"slices"

	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// notesOf says what a scene does in lsd run that does not show while it is played.
func notesOf(p *scene.Project, schema *state.Schema) (notes []string) {
	if slices.ContainsFunc(cuesOf(p, schema), func(c scene.Cue) bool { return c.Command != "" }) {
		notes = append(notes, "The commands in the manifest's inputs are not played, because you play in place of those inputs.")
	}
	if hasEndChecks(p.Bundle) {
		notes = append(notes, "Some checks can fail only at the end of a run: when you save a golden, or end with -o.")
	}
	return notes
}

func hasEndChecks(b *scene.Bundle) bool {
	for _, m := range b.Members {
		checks := m.Table("checks")
		for row := 0; checks != nil && row < checks.Rows; row++ {
			if at := filled(checks, row, "at", scene.TypeText); at != nil && at.Text(row) != "always" {
				return true
			}
		}
	}
	return false
}
