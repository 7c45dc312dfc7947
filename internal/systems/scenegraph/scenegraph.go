// Package scenegraph makes objects follow their parents.
//
// A child's authored pose, and whatever another system does to it, is local.
// This system alone writes its position and rotation, which are always in the
// world. Scale is an object's own size and is not passed down.
package scenegraph

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// maxDepth bounds the ancestors of an object: far more than a rope has links.
const maxDepth = 1 << 15

type link struct {
	Object scene.Row `lsd:"oid,key"`
	Parent scene.Row `lsd:"parent,any,lone"`
}

// System returns version 1.
func System() runtime.System {
	port := scene.Table[link]("parents")
	return runtime.System{
		Name: "scenegraph", Version: 1, Rank: 150, Ports: []scene.Port{port},
		Description:   "carries objects along with their parents",
		RunWhenPaused: true, // a command can teleport an object in a pause
		Load:          func(l *runtime.Loader) error { return load(l, runtime.Objects(l, port)) },
	}
}

func load(l *runtime.Loader, children *runtime.Set[link]) error {
	order, err := parentsFirst(l.Bundle(), children)
	if err != nil {
		return err
	}
	l.Prepare(func() error { return rejectInnerGLTFNodes(l, children) })
	position, localPosition := runtime.Redirects(children, runtime.Position(), "local_position")
	rotation, localRotation := runtime.Redirects(children, runtime.Rotation(), "local_rotation")

	// A child that is not alive is carried too, so that it is in its place when it appears.
	propagate := func(t *runtime.Tick) error { //nolint:unparam // the type that a phase takes
		positions, rotations, localPositions, localRotations := t.Positions(), t.Rotations(), localPosition.All(), localRotation.All()
		for _, i := range order {
			if t.Tick > 0 && !t.Active(children.Member(i)) {
				continue
			}
			child, parent := children.Rows()[i].Object, children.Rows()[i].Parent
			world := geom.Pose{Position: positions[parent], Rotation: rotations[parent]}.Mul(geom.Pose{Position: localPositions[child], Rotation: localRotations[child]})
			// Neither holds −0, so equal values are equal bits and need no writing.
			if p := world.Position.Add(geom.Vec3{}); p != positions[child] {
				*position.At(t, child) = p
			}
			if q := world.Rotation.Canonical(); q != rotations[child] {
				*rotation.At(t, child) = q
			}
		}
		t.Count(len(order))
		return nil
	}
	l.Pure()
	l.InRound(runtime.RoundValues, func() { l.On(runtime.Start, propagate) }) // so that expressions read poses in the world
	l.OnLast(runtime.Start, propagate)
	l.OnLast(runtime.Before, propagate) // so that the step sees children where they are
	l.On(runtime.After, propagate)
	return nil
}

// parentsFirst returns the places of the children in their set, by depth.
func parentsFirst(b *scene.Bundle, children *runtime.Set[link]) ([]int, error) {
	const visiting = math.MaxInt
	depths, order := make([]int, children.Len()), make([]int, children.Len())
	var path []int
	for start := range order {
		order[start], path = start, path[:0]
		depth := 0
		for i, isChild := start, true; isChild; i, isChild = children.Index(children.Rows()[i].Parent) {
			if depths[i] == visiting {
				return nil, cycleError(b, children, path[slices.Index(path, i):])
			}
			if depth = depths[i]; depth > 0 {
				break
			}
			depths[i], path = visiting, append(path, i)
		}
		for _, i := range slices.Backward(path) {
			if depth++; depth > maxDepth {
				e := children.Errorf(i, "%q has more than the limit of %d ancestors", b.Ref(children.Object(i)), maxDepth)
				e.Code = fault.Limit
				return nil, e.Hintf("give objects a parent nearer the root")
			}
			depths[i] = depth
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(depths[a], depths[b]) })
	return order, nil
}

func cycleError(b *scene.Bundle, children *runtime.Set[link], cycle []int) error {
	const shown = 20
	var names []string
	for _, i := range cycle[:min(len(cycle), shown)] {
		names = append(names, b.Ref(children.Object(i)))
	}
	if len(cycle) > shown {
		names = append(names, "…")
	}
	return children.Errorf(cycle[0], "the parents form a cycle: %s → %s", strings.Join(names, " → "), names[0]).
		Hintf("leave the parent of one of them empty")
}
