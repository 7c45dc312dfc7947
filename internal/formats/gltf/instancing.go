package gltf

import (
	"maps"
	"slices"
	"strconv"

	"github.com/lsd/lsd/pkg/geom"
)

// addInstances applies EXT_mesh_gpu_instancing to a node. Each copy of its mesh becomes a child
// node, and the node keeps no mesh of its own.
func (r *reader) addInstances(m *Model, parent int, attributes map[string]*jsonIndex) error {
	path := indexPath("nodes", parent) + ".extensions." + instancing + ".attributes"
	transforms, err := r.readInstances(path, attributes, MaxEntries-len(r.Nodes)-r.copies)
	if err != nil {
		return err
	}
	owner, first := m.Nodes[parent], len(m.Nodes)
	for k, local := range transforms {
		id := m.claimID(owner.ID, "_"+strconv.Itoa(k), len(m.Nodes))
		m.Nodes = append(m.Nodes, Node{ID: id, Name: owner.Name, Parent: parent, Mesh: owner.Mesh, Local: local})
		m.Nodes[first+k].MeshID = m.Nodes[first].ID
	}
	m.Nodes[parent].Mesh = -1
	m.instances[parent] = [2]int{first, len(m.Nodes)}
	return nil
}

// readInstances returns the transform of each copy, in the frame of its node.
func (r *reader) readInstances(path string, attributes map[string]*jsonIndex, most int) ([]Transform, error) {
	names := slices.DeleteFunc([]string{"ROTATION", "SCALE", "TRANSLATION"}, func(name string) bool { return attributes[name] == nil })
	if len(names) == 0 { // only an application's own attributes say how many copies there are
		names = slices.Sorted(maps.Keys(attributes))
	}
	count := 0
	for i, name := range names {
		a, _, err := resolve(r, path+"."+name, attributes[name], "accessors", r.Accessors, accessor{})
		switch {
		case err != nil:
			return nil, err
		case i > 0 && int(a.Count) != count:
			return nil, r.errorf(path+"."+name, "expected %d elements like the other attributes, found %d", count, a.Count)
		case int(a.Count) > most:
			return nil, r.tooLarge(path, "the nodes and their instances", MaxEntries)
		}
		count = int(a.Count)
	}
	r.copies += count
	// read returns an attribute's numbers, which are the same for every copy if it is absent.
	read := func(name string, u accessorUse, absent ...float64) ([]float64, error) {
		index := attributes[name]
		if index == nil {
			return slices.Repeat(absent, count), nil
		}
		if _, err := r.planAccessor(path+"."+name, index, u); err != nil {
			return nil, err
		}
		return r.readAccessor(*index, u)
	}
	translations, err := read("TRANSLATION", vec3Use(), 0, 0, 0)
	if err != nil {
		return nil, err
	}
	rotations, err := read("ROTATION", rotationUse(), 0, 0, 0, 1)
	if err != nil {
		return nil, err
	}
	scales, err := read("SCALE", vec3Use(), 1, 1, 1)
	if err != nil {
		return nil, err
	}
	transforms := make([]Transform, count)
	for i := range transforms {
		transforms[i] = Transform{vector(translations[3*i:]), quaternion(rotations[4*i:]).Unit(), vector(scales[3*i:])}
		if transforms[i].Rotation == (geom.Quat{}) {
			return nil, r.errorf(path+".ROTATION", "the rotation of instance %d has length 0", i)
		}
	}
	return transforms, nil
}
