package runtime

import "slices"

// runOrder returns the systems' names as they first act in a step, and then those that never do.
func (w *World) runOrder() []string {
	names := []string{}
	add := func(l *Loader) {
		if !slices.Contains(names, l.system.Name) {
			names = append(names, l.system.Name)
		}
	}
	for phase := Before; phase <= Render; phase++ {
		for _, t := range w.tasks {
			if t.phase == phase {
				add(t.owner)
			}
		}
	}
	for _, l := range w.systems {
		add(l)
	}
	return names
}
