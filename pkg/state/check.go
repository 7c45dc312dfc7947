package state

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/scene"
)

// Check validates an untrusted schema for a scene with the given number of objects. Code that reads
// a checked schema can rely on its order, layouts and row ranges.
func (s *Schema) Check(objects int) error {
	for i := range s.Fields {
		f := &s.Fields[i]
		if i > 0 && CompareFields(s.Fields[i-1], *f) >= 0 {
			return fmt.Errorf("field %q is repeated or out of order", f.FullName())
		}
		if err := f.check(objects); err != nil {
			return fmt.Errorf("field %q: %w", f.FullName(), err)
		}
	}
	for _, want := range []struct {
		owner, name string
		extent      Extent
		kind        ecs.Kind
		parts       int
	}{
		{OwnerScene, "position", PerObject, ecs.Float64, 3},
		{OwnerScene, "rotation", PerObject, ecs.Float64, 4},
		{OwnerScene, "alive", PerObject, ecs.Bool, 1},
		{OwnerRuntime, "clock", PerWorld, ecs.Int64, 1},
	} {
		i, ok := s.Index(want.owner, want.name)
		if !ok || s.Fields[i].Extent != want.extent || s.Fields[i].Class != Hashed || !s.Fields[i].hasLayout(want.kind, want.parts) {
			return fmt.Errorf("field %s.%s is missing or has another shape", want.owner, want.name)
		}
	}
	for i, a := range s.Actions {
		if a.Seat < 0 || i > 0 && CompareActions(s.Actions[i-1], a) >= 0 {
			return fmt.Errorf("action %q of seat %d is repeated or out of order", a.Name, a.Seat)
		}
		if a.Kind != Axis && a.Kind != Button {
			return fmt.Errorf("action %q of seat %d has the unknown kind %q", a.Name, a.Seat, a.Kind)
		}
	}
	return nil
}

// hasLayout reports whether a row of the field is exactly that many scalars of one kind.
func (f *Field) hasLayout(kind ecs.Kind, parts int) bool {
	return len(f.Layout) == parts && !slices.ContainsFunc(f.Layout, func(p ecs.Part) bool { return p.Kind != kind })
}

func (f *Field) check(objects int) error {
	switch {
	case !slices.Contains([]Extent{PerObject, PerWorld, PerEntity, Table, Events}, f.Extent):
		return fmt.Errorf("unknown extent %q", f.Extent)
	case !slices.Contains([]Class{Hashed, Unhashed, Derived}, f.Class):
		return fmt.Errorf("unknown class %q", f.Class)
	case len(f.Layout) == 0 || slices.ContainsFunc(f.Layout, func(p ecs.Part) bool { return p.Kind.Size() == 0 }):
		return errors.New("its layout is empty or has an unknown kind")
	case f.Extent == Events && (len(f.Layout) < 2 || f.Layout[0].Kind != ecs.Int32 || f.Layout[1].Kind != ecs.Int32):
		return errors.New("an event does not start with two rows")
	case !f.Rows.validFor(objects) || slices.ContainsFunc(f.Claims, func(c Claim) bool { return !c.Rows.validFor(objects) }):
		return errors.New("its rows are out of order or outside the scene")
	case f.Key != "" && (f.Extent != Table || !slices.ContainsFunc(f.Layout, f.isKey)):
		return fmt.Errorf("its key %q is not an integer column of a table", f.Key)
	case !validStep(f.Info.Step) || slices.ContainsFunc(f.Parts, func(p scene.NamedInfo) bool { return !validStep(p.Step) }):
		return errors.New("its fixed-point step is negative or not finite")
	}
	return nil
}

// isKey reports whether a part of the field's layout is its key.
func (f *Field) isKey(p ecs.Part) bool { return p.Name == f.Key && isInteger(p.Kind) }

func isInteger(k ecs.Kind) bool { return k != ecs.Bool && k != ecs.Float32 && k != ecs.Float64 }

func validStep(step float64) bool { return step >= 0 && step <= math.MaxFloat64 }
