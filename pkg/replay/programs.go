package replay

import (
	"strings"

	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// noteProgram sets d.InProgram, once d.Systems is complete.
func (d *Divergence) noteProgram(b *scene.Bundle) {
	if len(d.Systems) > 0 {
		id, _, _ := strings.Cut(d.Systems[0], "/")
		d.InProgram = isProgram(b, id)
	}
}

func isProgram(b *scene.Bundle, system string) bool {
	m := b.Member(system)
	return m != nil && m.Program != nil
}

// unrestorableProgram returns the name of a program that can only be started again, or "".
func unrestorableProgram(w *runtime.World) string {
	for _, p := range w.Programs() {
		if !p.Restorable {
			return p.Name
		}
	}
	return ""
}
