package fieldview

import (
	"slices"

	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// EveryField is the name under which a tolerance holds for all other float fields.
const EveryField = "*"

// IsFloat reports whether a part of a row is a floating-point number.
func IsFloat(p ecs.Part) bool { return p.Kind == ecs.Float64 || p.Kind == ecs.Float32 }

// ToleranceNames returns the names under which a column takes a tolerance, from the narrowest to the
// widest. There are none for integers, nor for the runtime's own fields, which hold the inputs.
func ToleranceNames(f *state.Field, c Column) []string {
	switch {
	case f.Class != state.Hashed || f.SolverMemory || f.Owner == state.OwnerRuntime || !slices.ContainsFunc(c.Layout, IsFloat):
		return nil
	case f.Key != "":
		return []string{f.FullName() + "." + c.Name, f.Name + "." + c.Name, c.Name, f.FullName(), f.Name}
	}
	return []string{f.FullName(), f.ShortName()}
}

// Tolerance returns the tolerance that some settings give a column of a field, if they give it one.
func Tolerance(f *state.Field, c Column, compare scene.Compare) (tolerance float64, given bool) {
	names := ToleranceNames(f, c)
	if names != nil && c.Step == 0 { // a fixed-point number is an integer, so it takes a tolerance only by name
		names = append(names, EveryField)
	}
	for _, name := range names {
		if tolerance, given := compare.Tolerance[name]; given {
			return tolerance, true
		}
	}
	return 0, false
}
