package ecs

import (
	"slices"

	"github.com/lsd/lsd/pkg/fault"
)

// Register adds a component, which no entity has yet. T must be plain data
// (see [LayoutOf]); an empty struct makes a tag. Components and resources share
// one set of names.
func Register[T any](w *World, name string) (Component[T], error) {
	if err := w.checkNames(name, name+presentSuffix); err != nil {
		return Component[T]{}, err
	}
	values, err := NewDense[T](w.slots)
	if err != nil {
		return Component[T]{}, fault.New(fault.Usage, "component %q: %w", name, err)
	}
	return Component[T]{w.addComponent(name, values.Column)}, nil
}

// Adopt turns an existing column, with one row for each entity slot, into a component. Living entities
// get the component if present returns true for them, or if present is nil. The other rows keep their
// bytes, even if those are not zero. From then on the world resizes the column, and zeroes a row when
// its entity loses the component.
func (w *World) Adopt(name string, column *Column, present func(index int) bool) (ComponentID, error) {
	if err := w.checkNames(name, name+presentSuffix); err != nil {
		return 0, err
	}
	if column == nil || column.Len() != w.slots {
		return 0, fault.New(fault.Usage, "component %q needs a column of %d rows, one for each entity slot", name, w.slots)
	}
	if held, found := w.columnNames[column]; found {
		return 0, fault.New(fault.Usage, "component %q: the world already holds this column, as %q", name, held)
	}
	c := w.addComponent(name, column)
	c.adopted = true
	words := c.present.words.Write(0, wordsFor(w.slots))
	copy(words, w.alive.words.Read())
	if present != nil {
		for i := range w.slots {
			if bit := uint64(1) << (uint(i) % wordBits); words[i/wordBits]&bit != 0 && !present(i) {
				words[i/wordBits] &^= bit
			}
		}
	}
	c.present.recount()
	w.counters.At(0).Added += int64(c.present.count)
	return c.id, nil
}

// FindComponent returns a handle on a registered or adopted component. T must
// have the component's layout.
func FindComponent[T any](w *World, name string) (Component[T], error) {
	column, err := findColumn[T](w, "component", name, PerEntity)
	if err != nil {
		return Component[T]{}, err
	}
	i := slices.IndexFunc(w.components, func(c *component) bool { return c.column == column })
	return Component[T]{w.components[i]}, nil
}

func (w *World) addComponent(name string, column *Column) *component {
	c := &component{
		world:   w,
		id:      ComponentID(len(w.components) + 1),
		name:    name,
		column:  column,
		present: newBitset(w.slots),
	}
	w.components = append(w.components, c)
	w.addColumns(
		NamedColumn{Name: name, Column: column, Role: PerEntity},
		NamedColumn{Name: name + presentSuffix, Column: c.present.words.Column, Role: Bookkeeping})
	return c
}

func (w *World) addColumns(columns ...NamedColumn) {
	w.columns = append(w.columns, columns...)
	for _, c := range columns {
		w.takenNames[c.Name], w.columnNames[c.Column] = true, c.Name
	}
}

// checkNames returns an error if columns with these names cannot be added to the world.
func (w *World) checkNames(names ...string) error {
	if w.sealed {
		return fault.New(fault.Usage, "cannot register %q: %w", names[0], ErrSealed).
			Hintf("register every component and resource before the world is sealed")
	}
	if names[0] == "" {
		return fault.New(fault.Usage, "a component or resource needs a name")
	}
	for _, name := range names {
		if w.takenNames[name] {
			return fault.New(fault.Usage, "cannot register %q: the world already has a column %q", names[0], name)
		}
	}
	return nil
}

func findColumn[T any](w *World, noun, name string, role Role) (*Column, error) {
	layout, err := LayoutOf[T]()
	if err != nil {
		return nil, fault.New(fault.Usage, "%s %q: %w", noun, name, err)
	}
	var known []string
	for _, c := range w.columns {
		switch {
		case c.Role != role:
		case c.Name != name:
			known = append(known, c.Name)
		case !slices.Equal(layout, c.Column.layout):
			return nil, fault.New(fault.Usage, "%s %q has the layout %v, not %v", noun, name, c.Column.layout, layout)
		default:
			return c.Column, nil
		}
	}
	return nil, fault.New(fault.Usage, "%s %q is %w", noun, name, ErrNotFound).Suggest(name, known)
}
