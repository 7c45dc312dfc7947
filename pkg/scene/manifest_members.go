package scene

import (
	"math"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/lsd/lsd/pkg/fault"
)

func (m *manifest) parseMembers(list *yaml.Node, roles []Role) {
	if list.Kind != yaml.SequenceNode {
		m.fail(list, fault.New(fault.Scene, "members: expected a list, found %s", describeNode(list)).Hintf("start each member with a dash, as in - id: scene"))
		return
	}
	if len(list.Content) > MaxMembers {
		m.fail(list, exceeded("members", MaxMembers).Hintf("one member's table can hold the rows of many"))
		return
	}
	keys, roleOf := memberKeys(), map[string]*Role{}
	for i := range roles {
		for _, name := range roles[i].portNames() {
			keys = append(keys, name)
			roleOf[name] = &roles[i]
		}
	}
	for _, n := range list.Content {
		before := len(m.faults.Faults)
		o := &memberDecl{Member: &Member{}, place: m.place(n), line: n.Line, ports: map[string]*yaml.Node{}}
		for _, e := range m.entries(n, "a member", keys, paramNames(n, roleOf)...) {
			m.parseMemberKey(o, e, roleOf[e.key])
		}
		if o.role != nil {
			m.add(o)
		} else if len(m.faults.Faults) == before {
			m.fail(n, fault.New(fault.Scene, "the member has no port, so it has no role").Suggest("", keys[len(memberKeys()):]))
		}
	}
}

// paramNames returns the parameter names of the role that a member's ports select.
func paramNames(member *yaml.Node, roleOf map[string]*Role) []string {
	member = unalias(member)
	if member.Kind == yaml.MappingNode {
		for pair := range slices.Chunk(mergedPairs(member, map[*yaml.Node]bool{}), 2) {
			if role := roleOf[unalias(pair[0]).Value]; role != nil && role.Params != nil {
				return role.Params.parameters().schema.columnNames()
			}
		}
	}
	return nil
}

func (m *manifest) parseMemberKey(o *memberDecl, e entry, role *Role) {
	switch e.key {
	case "id":
		o.ID, _ = m.scalar(e)
	case paramsKey:
		o.params = e.value
	case "window":
		m.parseWindow(o, e.value)
	case "version":
		if text, ok := m.scalar(e); ok {
			version, problem := parseWhole(e.key, text, 1, math.MaxInt32)
			o.Version = int(version)
			if problem != nil {
				m.fail(e.value, problem.Hintf("`lsd version` lists the versions"))
			}
		}
	default:
		if o.role != nil && o.role != role {
			m.fail(e.value, fault.New(fault.Scene, "a member plays one role, and this one has ports of both %s and %s", o.role.Name, role.Name).
				Hintf("move %s to a member of its own; two members may name the same file", e.key))
			return
		}
		o.role, o.ports[e.key] = role, e.value
	}
}

func (m *manifest) parseWindow(o *memberDecl, n *yaml.Node) {
	for _, e := range m.entries(n, "a window", []string{"start", "end"}) {
		text, ok := m.scalar(e)
		if !ok {
			continue
		}
		moment, problem := parseMomentAs("window "+e.key, text)
		switch {
		case problem != nil:
			m.fail(e.value, problem)
		case e.key == "start":
			o.Window.Start = moment
		default:
			o.Window.End = moment
		}
	}
}

// add appends a member, named after its role if it has no id.
func (m *manifest) add(o *memberDecl) {
	o.Role = o.role.Name
	if o.ID == "" {
		o.ID = o.Role
	}
	switch {
	case !validMemberID(o.ID):
		m.faults.Add(fault.New(fault.Scene, "id: expected a short name of letters, digits, _ and -, found %q", o.ID).At(o.place).Hintf("rename the member"))
	case m.ids[strings.ToLower(o.ID)]:
		m.faults.Add(fault.New(fault.Scene, "two members have the id %q", o.ID).At(o.place).Hintf("give each its own"))
	}
	m.members = append(m.members, o)
	m.ids[strings.ToLower(o.ID)] = true
}

// checkWindows refuses a window that holds no tick. It must run after --set, which can
// change the rate.
func (m *manifest) checkWindows() error {
	var faults fault.List
	for _, o := range m.members {
		if ticks := o.Window.Ticks(m.bundle.Rate); ticks.End <= ticks.Start {
			faults.Add(fault.New(fault.Scene, "the window of %s holds no tick: it starts at tick %d and ends at tick %d", o.ID, ticks.Start, ticks.End).
				At(o.place).Hintf("a whole number is a tick; write seconds with their unit, as in 2s"))
		}
	}
	return faults.Err()
}
