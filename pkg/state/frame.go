package state

import (
	"fmt"

	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/scene"
)

// Frame holds the values of a simulation's fields at one tick. A frame that holds every saved field
// is a capture, and a world can be restored from it.
type Frame struct {
	Bundle *scene.Bundle
	Schema *Schema
	Tick   int64
	Hashes Hashes
	// Columns has one entry for each field of the schema, nil where the frame
	// lacks the field. Position, rotation, alive and the clock are always there.
	Columns []*ecs.Column
}

// Column returns a field's column, or nil where the frame lacks it.
func (f *Frame) Column(owner, name string) *ecs.Column {
	if i, ok := f.Schema.Index(owner, name); ok {
		return f.Columns[i]
	}
	return nil
}

// Read returns the rows of a field as values of T, without a copy.
func Read[T any](f *Frame, owner, name string) ([]T, error) {
	c := f.Column(owner, name)
	if c == nil {
		return nil, fmt.Errorf("the frame has no field %s.%s", owner, name)
	}
	layout, err := ecs.LayoutOf[T]()
	if err != nil {
		return nil, err
	}
	if !layout.Matches(c.Layout()) {
		return nil, fmt.Errorf("field %s.%s has the layout %v, not %v", owner, name, c.Layout(), layout)
	}
	return ecs.Dense[T]{Column: c}.Read(), nil
}

// Positions returns every object's position in the world.
func (f *Frame) Positions() []geom.Vec3 {
	return ecs.Dense[geom.Vec3]{Column: f.Column(OwnerScene, "position")}.Read()
}

// Rotations returns every object's rotation in the world.
func (f *Frame) Rotations() []geom.Quat {
	return ecs.Dense[geom.Quat]{Column: f.Column(OwnerScene, "rotation")}.Read()
}

// Alive returns which objects are enabled and inside their member's window.
func (f *Frame) Alive() []bool { return ecs.Dense[bool]{Column: f.Column(OwnerScene, "alive")}.Read() }

// Play returns the play time in ticks. Unlike Tick, it restarts at a reset and does not advance
// during a pause.
func (f *Frame) Play() int64 {
	return ecs.Dense[int64]{Column: f.Column(OwnerRuntime, "clock")}.Read()[0]
}

// Micros returns the play time in microseconds.
func (f *Frame) Micros() int64 { return f.Bundle.Rate.Micros(f.Play()) }

// Value returns the given row of Schema.Fields[field].
func (f *Frame) Value(field, row int) Value {
	c := f.Columns[field]
	return Value{Layout: c.Layout(), Bytes: c.Bytes()[row*c.RowSize():][:c.RowSize()]}
}

// Clone returns a copy of the saved fields that shares no state with f.
func (f *Frame) Clone() *Frame {
	clone := *f
	clone.Columns = make([]*ecs.Column, len(f.Columns))
	for i, c := range f.Columns {
		if c != nil && f.Schema.Fields[i].Saved() {
			clone.Columns[i] = ecs.NewColumn(c.Layout(), c.Len())
			copy(clone.Columns[i].WriteBytes(0, c.Len()), c.Bytes())
		}
	}
	return &clone
}
