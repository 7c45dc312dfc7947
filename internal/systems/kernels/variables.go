package kernels

import (
	"slices"

	"github.com/lsd/lsd/internal/expr"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// variable is a field that the scene declares.
type variable struct {
	*sourceRow
	name string
	typ  expr.Type
	bind func(*kernel, runtime.Phase)
}

// declare creates a variable's field. It runs during the load, before Prepare, so that every
// expression can read the field. The variable has the type of its initial value.
func (s *system) declare(source *sourceRow, r variableRow) bool {
	other, duplicate := s.byName[r.Name]
	switch {
	case !expr.ValidName(r.Name):
		return s.fail(source.errorf("a variable cannot be named %q", r.Name).Hintf(expr.NameRule))
	case duplicate:
		return s.fail(source.errorf("two variables are named %q; the other is at %s", r.Name, other.errorf("").Place).Hintf("declare each once"))
	case r.Name == name || slices.Contains(properties(), r.Name) || expr.Reserved(s.l, r.Name):
		return s.fail(source.errorf("a variable cannot be named %q, which has a meaning already", r.Name).Hintf("choose another name"))
	}
	if err := source.match(s.l, r.Objects); err != nil {
		return s.fail(err)
	}
	k := newKernel(s.l, source)
	k.includesDead, k.ignoresWindow = true, true
	k.to = expr.Compile(s.l, source.scope(streamValue), "value", r.Value, expr.Any)
	if k.to == nil {
		return false
	}
	v := variable{sourceRow: source, name: r.Name, typ: k.to.Type}
	switch v.typ {
	case expr.Bool:
		v.bind = newField(k, r.Name, storeBools)
	case expr.Vector:
		v.bind = newField(k, r.Name, storeVectors)
	case expr.Rotation:
		v.bind = newField(k, r.Name, storeRotations)
	case expr.Color:
		v.bind = newField(k, r.Name, storeColors)
	default:
		v.bind = newField(k, r.Name, storeNumbers)
	}
	k.when = expr.Compile(s.l, source.scope(streamWhen), "when", "true", expr.Bool)
	s.l.InRound(runtime.RoundValues, func() { v.bind(k, runtime.Start) })
	s.names = append(s.names, v.name)
	s.byName[v.name] = v
	return true
}

// newField declares a variable's field. A constant initial value is stored at once, so that systems
// which start before this one read it too.
func newField[T any](k *kernel, name string, storeFn store[T]) func(*kernel, runtime.Phase) {
	initial := make([]T, 1)
	if value, known := k.to.Constant(); known {
		storeFn(initial, allParts, columnsOf(&value), alwaysTrue())
	}
	if k.objects == nil {
		return bindWorld(runtime.PerWorld(k.l, name, initial[0]), storeFn)
	}
	return bindObjects(runtime.PerObject(k.objectSet, name, func(scene.Row) T { return initial[0] }), storeFn)
}

// target returns the variable as a kernel's target, if the kernel's objects fit those of the variable.
func (v variable) target(k *kernel) (target, *fault.Error) {
	switch {
	case v.objects == nil && len(k.objects) > 1:
		return target{}, k.errorf("set: there is one %s for the whole world, and %d objects would each write it", v.name, len(k.objects)).
			Hintf(`leave objects empty and gather them with count("glob", …), sum, min, max, any or all`)
	case v.objects != nil && k.objects == nil:
		return target{}, k.errorf("set: %s belongs to objects, and the row names none", v.name).Hintf("give objects a glob")
	}
	for _, object := range k.objects {
		if _, has := slices.BinarySearch(v.objects, object); !has && v.objects != nil {
			return target{}, k.errorf("set: %q has no %s", k.l.Bundle().Ref(object), v.name).Hintf("widen the variable's objects, at %s", v.errorf("").Place)
		}
	}
	return target{typ: v.typ, bind: v.bind}, nil
}
