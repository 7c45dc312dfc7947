package kernels

import (
	"slices"
	"strings"

	"github.com/lsd/lsd/internal/expr"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/runtime"
)

// target is the left side of a kernel's assignment.
type target struct {
	typ       expr.Type // the type that the expression to must have
	unhashed  bool      // the target is in no hash, so the expressions may read unhashed fields
	broadcast bool      // a number is accepted for all three parts of a vector
	bind      func(*kernel, runtime.Phase)
}

func properties() []string {
	return []string{"position", "rotation", "scale", "enabled", "color", impulse, angularImpulse}
}

// parseTarget parses the column set: a field's name, optionally followed by a part, as in position.z.
func (s *system) parseTarget(k *kernel, set string) (target, *fault.Error) {
	field, part, dotted := strings.Cut(strings.TrimSpace(set), ".")
	t, err := s.fieldTarget(k, field)
	if err != nil || !dotted {
		return t, err
	}
	parts := t.typ.Parts()
	k.part = strings.Index(parts, part)
	if len(part) != 1 || k.part < 0 {
		err := k.errorf("set: %s has no part %q", field, part).Hintf("write %s alone", field)
		if parts != "" {
			err = err.Hintf("its parts are %s", strings.Join(strings.Split(parts, ""), ", "))
		}
		return t, err
	}
	t.typ = expr.Number
	return t, nil
}

func (s *system) fieldTarget(k *kernel, field string) (target, *fault.Error) {
	if slices.Contains(properties(), field) && k.objects == nil {
		return target{}, k.errorf("set: %s belongs to objects, and the row names none", field).Hintf(`give objects a glob; "*" is all`)
	}
	switch field {
	case "position":
		return claim(k, expr.Vector, runtime.Position(), storeVectors)
	case "rotation":
		return claim(k, expr.Rotation, runtime.Rotation(), storeRotations)
	case "scale":
		t, err := claim(k, expr.Vector, runtime.Scale(), storeVectors)
		t.broadcast = true
		return t, err
	case "enabled":
		k.includesDead = true
		return claim(k, expr.Bool, runtime.Enabled(), storeBools)
	case "color":
		t, err := claim(k, expr.Color, runtime.Color(), storeColors)
		t.unhashed = true
		return t, err
	case impulse, angularImpulse:
		return impulseTarget(k, field)
	}
	if v, found := s.byName[field]; found {
		return v.target(k)
	}
	known := append(properties(), s.names...)
	err := k.errorf("set: a kernel cannot set %q", field)
	_, near := fault.Nearest(field, known)
	switch {
	case field == "velocity" || field == "angular_velocity":
		err = err.Hintf("that is the state of physics or motion: push a dynamic body with `set: %s`, or keep a velocity in a variable and add it to position",
			strings.Replace(field, "velocity", impulse, 1))
	case strings.HasPrefix(field, "local_"):
		err = err.Hintf("for an object with a parent, position and rotation set the local pose")
	case near:
		err = err.Suggest(field, known)
	default:
		err = err.Hintf("it can set %s; declare a new variable in the table variables", strings.Join(known, ", "))
	}
	return target{}, err
}

// claim claims a property of a kernel's objects. The runtime would also reject a second writer, but
// its error could not name the table row.
func claim[T any](k *kernel, typ expr.Type, p runtime.Property[T], storeFn store[T]) (target, *fault.Error) {
	for _, object := range k.objects {
		owner := runtime.ClaimedBy(k.l, p, object)
		if owner == "" || owner == name || owner == "scenegraph" {
			continue
		}
		err := k.errorf("%s of %q is claimed by both %s and %s", p.Name, k.l.Bundle().Ref(object), owner, name)
		if owner == physics.System {
			return target{}, err.Hintf("push a dynamic body with `set: impulse`, or make it `body: kinematic`")
		}
		return target{}, err.Hintf("one system writes each property of an object: narrow the glob, or give the object a parent for one of them to move")
	}
	return target{typ: typ, bind: bindObjects(runtime.Claims(k.objectSet, p), storeFn)}, nil
}
