package ecs

import "github.com/lsd/lsd/pkg/fault"

// Resource is a handle on a singleton: a value that a world has exactly one of. It is cheap to copy.
type Resource[T any] struct{ row Dense[T] }

// RegisterResource adds a resource with its first value. T must be plain data
// (see [LayoutOf]).
func RegisterResource[T any](w *World, name string, value T) (Resource[T], error) {
	if err := w.checkNames(name); err != nil {
		return Resource[T]{}, err
	}
	row, err := NewDense[T](1)
	if err != nil {
		return Resource[T]{}, fault.New(fault.Usage, "resource %q: %w", name, err)
	}
	*row.At(0) = value
	named := NamedColumn{Name: name, Column: row.Column, Role: PerWorld}
	w.resources = append(w.resources, named)
	w.addColumns(named)
	return Resource[T]{row}, nil
}

// FindResource returns a handle on a registered resource. T must have the
// resource's layout.
func FindResource[T any](w *World, name string) (Resource[T], error) {
	column, err := findColumn[T](w, "resource", name, PerWorld)
	return Resource[T]{Dense[T]{column}}, err
}

// Get returns the value.
func (r Resource[T]) Get() T { return r.row.Read()[0] }

// Write stamps the value and returns it for writing. Call it again for each update.
func (r Resource[T]) Write() *T { return r.row.At(0) }
