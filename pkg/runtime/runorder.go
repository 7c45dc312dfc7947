package runtime

import "slices"

// runOrder returns the systems' names in the order that they first run in a step, followed by those
// that never run in one.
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
