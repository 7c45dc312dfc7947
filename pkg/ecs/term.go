package ecs

import (
	"cmp"
	"slices"

	"github.com/lsd/lsd/pkg/fault"
)

// Term is one condition of a query. A [Component] or a [ComponentID] asks for
// the entities that have it, and [Without] for those that do not.
type Term interface {
	// resolve returns nil if the component is not one of w's.
	resolve(w *World) (c *component, excluded bool)
}

// Without returns the opposite of a term.
func Without(t Term) Term { return without{t} }

type without struct{ term Term }

func (t without) resolve(w *World) (*component, bool) {
	if t.term == nil {
		return nil, false
	}
	c, excluded := t.term.resolve(w)
	return c, !excluded
}

//nolint:unparam // without.resolve, of the same interface, returns true
func (id ComponentID) resolve(w *World) (*component, bool) {
	if id == 0 || uint(id) > uint(len(w.components)) {
		return nil, false
	}
	return w.components[id-1], false
}

//nolint:unparam // without.resolve, of the same interface, returns true
func (c Component[T]) resolve(w *World) (*component, bool) {
	if c.c == nil || c.c.world != w {
		return nil, false
	}
	return c.c, false
}

// resolveTerms returns the components that terms name, in the order of their ids.
func (w *World) resolveTerms(terms []Term) (required, excluded []*component, err error) {
	for i, t := range terms {
		var c *component
		var exclude bool
		if t != nil {
			c, exclude = t.resolve(w)
		}
		switch {
		case c == nil:
			return nil, nil, fault.New(fault.Usage, "term %d of the query names a component that is %w in this world", i+1, ErrNotFound)
		case slices.Contains(required, c) || slices.Contains(excluded, c):
			return nil, nil, fault.New(fault.Usage, "the query names component %q twice", c.name)
		case exclude:
			excluded = append(excluded, c)
		default:
			required = append(required, c)
		}
	}
	byID := func(a, b *component) int { return cmp.Compare(a.id, b.id) }
	slices.SortFunc(required, byID)
	slices.SortFunc(excluded, byID)
	return required, excluded, nil
}
