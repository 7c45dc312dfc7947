// Package scenegraph is the transform hierarchy: it makes objects follow their parents.
//
// A child's authored pose is in its parent's space, and other systems write that local pose. Only this
// system writes the child's position and rotation, which are always in world space. Scale is not
// inherited.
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

const name = "scenegraph"

// maxDepth limits the number of an object's ancestors. It is far more than the links of any rope.
const maxDepth = 1 << 15

type link struct {
	Object scene.Row `lsd:"oid,key"`
	Parent scene.Row `lsd:"parent,any,lone"`
}

// System returns version 1.
func System() runtime.System {
	port := scene.Table[link]("parents")
	return runtime.System{
		Name: name, Version: 1, Rank: 150, Ports: []scene.Port{port},
		Description:   "carries objects along with their parents",
		RunWhenPaused: true, // a command can teleport a parent while play is paused
		Load:          func(l *runtime.Loader) error { return load(l, runtime.Objects(l, port)) },
	}
}

func load(l *runtime.Loader, children *runtime.Set[link]) error {
	order, depths, err := parentsFirst(l.Bundle(), children)
	if err != nil {
		return err
	}
	l.Prepare(func() error { return rejectInnerGLTFNodes(l, children) })
	p := &propagator{children: children}
	p.position, p.localPosition = runtime.Redirects(children, runtime.Position(), "local_position")
	p.rotation, p.localRotation = runtime.Redirects(children, runtime.Rotation(), "local_rotation")
	p.plan(p.separateCopies(l, order, depths), depths)

	var poses runtime.Watcher
	runtime.Watch(l, &poses, runtime.Position())
	runtime.Watch(l, &poses, runtime.Rotation())
	runtime.Watch(l, &poses, runtime.Property[geom.Vec3]{Owner: name, Name: "local_position"})
	runtime.Watch(l, &poses, runtime.Property[geom.Quat]{Owner: name, Name: "local_rotation"})
	upToDate := false // every child was, when propagate last returned

	propagate := func(t *runtime.Tick) error { //nolint:unparam // a phase callback must return an error
		for range poses.Written(t) {
			upToDate = false
			break
		}
		if upToDate {
			return nil
		}
		upToDate = p.run(t)
		poses.Skip(t)
		t.Count(len(order))
		return nil
	}
	l.Pure()
	l.InRound(runtime.RoundValues, func() { l.On(runtime.Start, propagate) }) // so that expressions read world poses
	l.OnLast(runtime.Start, propagate)
	l.OnLast(runtime.Before, propagate) // so that the Step phase sees current world poses
	l.On(runtime.After, propagate)
	return nil
}

// parentsFirst returns the indices of the children in their set, sorted by depth, so that parents come
// before their children, and the depth at each index. It rejects cycles and chains longer than maxDepth.
func parentsFirst(b *scene.Bundle, children *runtime.Set[link]) (order, depths []int, err error) {
	const visiting = math.MaxInt // the depth of a node on the current path; 0 means not yet visited
	depths, order = make([]int, children.Len()), make([]int, children.Len())
	var path []int
	for start := range order {
		order[start] = start
		// Walk up to a root or to a node of known depth, then assign depths on the way down.
		path = path[:0]
		depth := 0
		for i, isChild := start, true; isChild; i, isChild = children.Index(children.Rows()[i].Parent) {
			if depths[i] == visiting {
				return nil, nil, cycleError(b, children, path[slices.Index(path, i):])
			}
			depth = depths[i]
			if depth > 0 {
				break
			}
			depths[i] = visiting
			path = append(path, i)
		}
		for _, i := range slices.Backward(path) {
			depth++
			if depth > maxDepth {
				e := children.Errorf(i, "%q has more than the limit of %d ancestors", b.Ref(children.Object(i)), maxDepth)
				e.Code = fault.Limit
				return nil, nil, e.Hintf("give objects a parent nearer the root")
			}
			depths[i] = depth
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(depths[a], depths[b]) })
	return order, depths, nil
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
