package joint

import (
	"slices"

	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// Group is a set of joints that are connected through dynamic bodies, or by mimicking each other.
type Group struct {
	set      *Set
	index    int
	bodies   []int
	joints   []*joint
	loops    int  // how many joints it has beyond those of a tree
	anchored bool // a joint ties it to the world, or to a body that is not dynamic

	windows     []window
	upToDate    bool // each joint's active is what the fields say; false after a restore
	rowsChanged bool // a joint or a body has been given new values since the group was laid out
	switched    bool // a joint has become active or inactive since Begin last said so
	mustWake    bool
	released    bool
	holds       []bool // scratch for AppendHeldBodies

	directState
	iterativeState
}

// window is a member that has some of a group's joints, and whether it was active in the last tick.
type window struct {
	member *scene.Member
	open   bool
}

// Index returns the group's place in [Set.Groups].
func (g *Group) Index() int { return g.index }

// Bodies returns the system's index of each body that the group's joints touch,
// in ascending order. Other groups may share those that are not dynamic.
func (g *Group) Bodies() []int { return g.bodies }

// AppendBodies appends [Group.Bodies] to a list.
func (g *Group) AppendBodies(list []int) []int { return append(list, g.bodies...) }

// AppendHeldBodies appends those of [Group.Bodies] that have an active joint. Call it after [Group.Begin].
func (g *Group) AppendHeldBodies(list []int) []int {
	g.holds = append(g.holds[:0], make([]bool, len(g.bodies))...)
	for _, j := range g.joints {
		for _, e := range j.ends() {
			if j.active && e.body != World {
				g.holds[e.localIndex] = true
			}
		}
	}
	for k, body := range g.bodies {
		if g.holds[k] {
			list = append(list, body)
		}
	}
	return list
}

// HasReleased reports whether a joint that acted in the last tick is inactive in this one. Call it after [Group.Begin].
func (g *Group) HasReleased() bool { return g.released }

// MustWake reports whether the group must be awake in this tick, because a motor has work to do or
// a new target, or a joint has become active or inactive. Call it after [Group.Begin].
func (g *Group) MustWake() bool { return g.mustWake }

// IsIterative reports whether [IterativeSolver] solves the group. If not, its own methods do.
func (g *Group) IsIterative() bool { return g.partitions != nil && !g.unevenMasses }

// mayBeIterative reports whether the group is iterative with the masses that it was authored with.
func (g *Group) mayBeIterative() bool { return g.partitions != nil }

func windowsOf(joints []*joint) (windows []window) {
	for _, j := range joints {
		if !slices.Contains(windows, window{member: j.member}) {
			windows = append(windows, window{member: j.member})
		}
	}
	return windows
}

// updateWindows reports whether a member of the group's joints has entered or left its window.
func (g *Group) updateWindows(v *runtime.View) (changed bool) {
	for i := range g.windows {
		w := &g.windows[i]
		open := v.Active(w.member)
		changed = changed || open != w.open
		w.open = open
	}
	return changed
}

// splitIntoGroups returns the connected components of a set, in the order of their first joints.
// Each group's joints are in breadth-first order, so that neighbours stay close together if the
// group is cut into blocks.
func splitIntoGroups(s *Set) []*Group {
	at := byBody(s.joints)
	var groups []*Group
	visited := make([]bool, len(s.joints))
	for _, first := range s.joints {
		if visited[first.index] {
			continue
		}
		g, dynamic := &Group{set: s, index: len(groups), joints: []*joint{first}}, 0
		visited[first.index] = true
		add := func(joints ...*joint) {
			for _, j := range joints {
				if !visited[j.index] {
					visited[j.index] = true
					g.joints = append(g.joints, j)
				}
			}
		}
		anchored := 0
		for i := 0; i < len(g.joints); i++ { //nolint:intrange // add appends to the joints
			g.joints[i].group = g
			if leader := g.joints[i].leader; leader != nil {
				add(leader)
			}
			add(g.joints[i].followers...)
			for _, e := range g.joints[i].ends() {
				if e.body != World {
					g.bodies = append(g.bodies, e.body)
				}
				if !e.dynamic {
					anchored = 1
				} else if at[e.body] != nil {
					dynamic++
				}
				add(at[e.body]...)
				delete(at, e.body)
			}
		}
		// All non-dynamic bodies count as one, and a tree has one joint fewer than it has bodies.
		g.loops = max(len(g.joints)-(dynamic+anchored-1), 0)
		g.anchored = anchored == 1
		slices.Sort(g.bodies)
		g.bodies = slices.Clip(slices.Compact(g.bodies))
		for _, j := range g.joints {
			for _, e := range j.ends() {
				e.localIndex = World
				if e.body != World {
					e.localIndex, _ = slices.BinarySearch(g.bodies, e.body)
				}
			}
		}
		g.windows = windowsOf(g.joints)
		groups = append(groups, g)
	}
	return groups
}

// byBody returns the joints at each dynamic body.
func byBody[J interface{ ends() [2]*end }](joints []J) map[int][]J {
	at := map[int][]J{}
	for _, j := range joints {
		for _, e := range j.ends() {
			if e.dynamic {
				at[e.body] = append(at[e.body], j)
			}
		}
	}
	return at
}
