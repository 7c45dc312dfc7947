package gltf

import (
	"cmp"
	"math"
	"slices"

	"github.com/lsd/lsd/pkg/fault"
)

// placedNode is a node with a mesh, and where that mesh goes.
type placedNode struct {
	*Node
	at WorldTransform
}

// Merged returns the visible meshes of the default scene as one mesh, with every node in its rest pose.
func (m *Model) Merged() (Mesh, error) {
	var parts []placedNode
	shown, poseErrs := m.Shown(), m.poseErrors()
	for i, at := range m.RestPose() {
		n := &m.Nodes[i]
		if !shown[i] || n.Mesh < 0 && n.meshErr == nil {
			continue
		}
		if err := cmp.Or(poseErrs[i], n.meshErr); err != nil {
			return Mesh{}, err
		}
		parts = append(parts, placedNode{n, at})
	}
	if parts == nil && slices.ContainsFunc(m.Nodes, func(n Node) bool { return n.InDefaultScene && n.Mesh >= 0 }) {
		return Mesh{}, fault.New(fault.Scene, "the file's scene has no triangles that are visible: %s hides them all", visibility).At(m.File).
			Hintf("export the model visible, or name one node, as in file.glb#Node")
	}
	if parts == nil {
		return Mesh{}, fault.New(fault.Scene, "the file's scene has no triangles").At(m.File).
			Hintf("export the model with its faces; points and lines make no surface")
	}
	return m.merge(parts)
}

// poseErrors returns for each node the error of its own transform, or of an ancestor's.
func (m *Model) poseErrors() []error {
	errs := make([]error, len(m.Nodes))
	for _, i := range m.Order {
		errs[i] = m.Nodes[i].poseErr
		if parent := m.Nodes[i].Parent; parent >= 0 {
			errs[i] = cmp.Or(errs[parent], errs[i])
		}
	}
	return errs
}

// NodeMesh returns the mesh of the node with the given ID, in that node's frame. It shares the
// model's memory, unless it is put together from the node's instances.
func (m *Model) NodeMesh(id string) (_ Mesh, shared bool, _ error) {
	i, found := m.byID[id]
	if found && m.Nodes[i].meshErr != nil {
		return Mesh{}, false, m.Nodes[i].meshErr
	}
	if found && m.Nodes[i].Mesh >= 0 {
		return m.Meshes[m.Nodes[i].Mesh], true, nil
	}
	if span, instanced := m.instances[i]; found && instanced {
		var parts []placedNode
		origin := Origin()
		for k := span[0]; k < span[1]; k++ {
			parts = append(parts, placedNode{&m.Nodes[k], origin.Child(m.Nodes[k].Local)})
		}
		all, err := m.merge(parts)
		return all, false, err
	}
	var known []string
	for _, n := range m.Nodes {
		if n.Mesh >= 0 {
			known = append(known, n.ID)
		}
	}
	problem := fault.New(fault.Scene, "there is no node %q", id)
	if found {
		problem = fault.New(fault.Scene, "the node %q has no triangles of its own", id)
	}
	return Mesh{}, false, problem.At(m.File).Suggest(id, known)
}

func (m *Model) merge(parts []placedNode) (all Mesh, _ error) {
	numbers := 0
	for _, n := range parts {
		numbers += 3 * (len(m.Meshes[n.Mesh].Vertices) + len(m.Meshes[n.Mesh].Triangles))
	}
	if numbers > MaxNumbers {
		return Mesh{}, fault.New(fault.Limit, "the file's nodes together have too many triangles for one mesh").At(m.File).
			Hintf("name one node, as in file.glb#Node")
	}
	for _, n := range parts {
		first := int32(len(all.Vertices))
		for _, v := range m.Meshes[n.Mesh].Vertices {
			v = n.at.Apply(v)
			if !(math.Abs(v.X)+math.Abs(v.Y)+math.Abs(v.Z) <= math.MaxFloat64) {
				return Mesh{}, fault.New(fault.Scene, "the scales of the node %s and its parents overflow", n.ID).At(m.File).Hintf(exportAgain)
			}
			all.Vertices = append(all.Vertices, v)
		}
		for _, t := range m.Meshes[n.Mesh].Triangles {
			if n.at.mirrored() {
				t[1], t[2] = t[2], t[1]
			}
			all.Triangles = append(all.Triangles, [3]int32{first + t[0], first + t[1], first + t[2]})
		}
	}
	return all, nil
}
