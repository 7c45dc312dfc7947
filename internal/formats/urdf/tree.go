package urdf

import (
	"slices"
	"strconv"
	"strings"
)

// connect ties the links together by their joints, checks that they form one tree, and lists them in r.Links.
func (r *reader) connect(robot *element, links []*Link, joints []jointDecl) {
	if len(links) == 0 {
		r.faults.Add(r.Errorf(robot.Line, "the robot has no <link>").Hintf("add at least one; only rigid links are read"))
		return
	}
	byName := map[string]*Link{}
	var names []string
	for _, link := range links {
		if first := byName[link.Name]; first != nil {
			r.faults.Add(r.Errorf(link.Line, "the link name %q is repeated; it is first at line %d", link.Name, first.Line).Hintf("give each link its own"))
			continue
		}
		byName[link.Name] = link
		names = append(names, link.Name)
	}
	find := func(j jointDecl, name string) *Link {
		if byName[name] == nil && !r.faults.Full() {
			r.faults.Add(r.Errorf(j.Line, "joint %q: there is no link %q", j.Name, name).Suggest(name, names))
		}
		return byName[name]
	}
	children := map[*Link][]*Link{}
	for _, j := range joints {
		parent, child := find(j, j.parent), find(j, j.child)
		switch {
		case parent == nil || child == nil:
		case child.Joint != nil:
			r.faults.Add(r.Errorf(j.Line, "joint %q closes a loop: the link %q is already the child of joint %q, at line %d", j.Name, child.Name, child.Joint.Name, child.Joint.Line).
				Hintf("%s", loopHint))
		default:
			child.Parent, child.Joint = parent, j.Joint
			children[parent] = append(children[parent], child)
		}
	}
	r.linkMimics(joints)
	if r.faults.Err() == nil {
		r.listTree(links, children)
	}
}

const loopHint = "URDF describes a tree: remove one joint of the loop, and add it in the joints table of another member"

// listTree lists the links depth first. It reports a second root, and a loop, which no root leads to.
func (r *reader) listTree(links []*Link, children map[*Link][]*Link) {
	listed := map[*Link]bool{}
	var visit func(*Link)
	visit = func(link *Link) {
		listed[link] = true
		r.Links = append(r.Links, link)
		for _, child := range children[link] {
			visit(child)
		}
	}
	for _, link := range links {
		if link.Parent != nil {
			continue
		}
		if r.Links != nil {
			r.faults.Add(r.Errorf(link.Line, "no joint ties the link %q to the link %q, so the robot has two roots", link.Name, r.Links[0].Name).
				Hintf("make one the child of a joint, which may be fixed or floating"))
		}
		visit(link)
	}
	i := slices.IndexFunc(links, func(link *Link) bool { return !listed[link] })
	if i < 0 {
		return
	}
	start := links[i]
	for range links { // this many steps up end inside the loop
		start = start.Parent
	}
	loop := []string{strconv.Quote(start.Name)}
	for link := start.Parent; link != start; link = link.Parent {
		loop = append(loop, strconv.Quote(link.Name))
	}
	loop = append(loop, loop[0])
	slices.Reverse(loop)
	r.faults.Add(r.Errorf(start.Joint.Line, "joint %q closes a loop of links: %.300s", start.Joint.Name, strings.Join(loop, " → ")).Hintf("%s", loopHint))
}

// linkMimics checks the joints' names, and gives each joint the one that it mimics.
func (r *reader) linkMimics(joints []jointDecl) {
	byName := map[string]*Joint{}
	var names []string
	for _, j := range joints {
		if first := byName[j.Name]; first != nil {
			r.faults.Add(r.Errorf(j.Line, "the joint name %q is repeated; it is first at line %d", j.Name, first.Line).Hintf("give each joint its own"))
			continue
		}
		byName[j.Name] = j.Joint
		names = append(names, j.Name)
	}
	for _, j := range joints {
		leader := byName[j.mimic]
		switch {
		case j.mimic == "" || r.faults.Full():
		case leader == nil:
			r.faults.Add(r.Errorf(j.Line, "joint %q: there is no joint %q to mimic", j.Name, j.mimic).Suggest(j.mimic, names))
		case !j.HasOneAxis() || !leader.HasOneAxis():
			r.faults.Add(r.Errorf(j.Line, "joint %q is %s and mimics %q, which is %s", j.Name, j.Type, leader.Name, leader.Type).
				Hintf("both must be revolute, continuous or prismatic"))
		case leader.follows(j.Joint):
			r.faults.Add(r.Errorf(j.Line, "joint %q mimics itself, by way of %q", j.Name, leader.Name).Hintf("remove one <mimic>; it acts both ways"))
		default:
			j.Mimic = leader
		}
	}
}

// follows reports whether a joint is another, or mimics it through any number of joints.
func (j *Joint) follows(other *Joint) bool {
	for j != nil && j != other {
		j = j.Mimic
	}
	return j != nil
}
