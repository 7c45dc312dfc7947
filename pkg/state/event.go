package state

import (
	"iter"

	"github.com/lsd/lsd/pkg/scene"
)

// Event is one occurrence of an event that a system declared.
type Event struct {
	System string
	Name   string
	A, B   scene.Row // the objects involved, or scene.NoRow
	Data   Value     // shares the frame's memory
}

// Events yields the events of the frame's tick, by system and name and then in
// the order that they were emitted.
func (f *Frame) Events() iter.Seq[Event] {
	object := func(v Value, part int) scene.Row {
		if row := v.Uint(part); row < uint64(f.Bundle.Len()) {
			return scene.Row(row)
		}
		return scene.NoRow
	}
	return func(yield func(Event) bool) {
		for i, c := range f.Columns {
			field := &f.Schema.Fields[i]
			for row := 0; field.Extent == Events && c != nil && row < c.Len(); row++ {
				v := f.Value(i, row)
				if !yield(Event{field.Owner, field.Name, object(v, 0), object(v, 1), v.Slice(2, len(v.Layout))}) {
					return
				}
			}
		}
	}
}
