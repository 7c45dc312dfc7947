package gltf

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lsd/lsd/pkg/geom"
)

type node struct {
	Name        string       `json:"name"`
	Children    []jsonIndex  `json:"children"`
	Mesh        *jsonIndex   `json:"mesh"`
	Matrix      []jsonNumber `json:"matrix"`
	Translation []jsonNumber `json:"translation"`
	Rotation    []jsonNumber `json:"rotation"`
	Scale       []jsonNumber `json:"scale"`
}

func vector(x []float64) geom.Vec3     { return geom.Vec3{X: x[0], Y: x[1], Z: x[2]} }
func quaternion(x []float64) geom.Quat { return geom.Quat{X: x[0], Y: x[1], Z: x[2], W: x[3]} }

// nodeExtensions is what extensions add to a node.
type nodeExtensions struct {
	Extensions struct {
		Instancing struct {
			Attributes map[string]*jsonIndex `json:"attributes"`
		} `json:"EXT_mesh_gpu_instancing"`
		Visibility struct {
			Visible *bool `json:"visible"`
		} `json:"KHR_node_visibility"`
	} `json:"extensions"`
}

func (r *reader) readNodes(m *Model) error {
	m.Nodes = slices.Repeat([]Node{{Parent: -1, Mesh: -1}}, len(r.Nodes))
	children := make([][]jsonIndex, len(r.Nodes))
	for i := range r.Nodes {
		var err error
		children[i], err = r.readNode(m, i)
		if err != nil {
			return err
		}
	}
	m.assignIDs()
	for i := 0; i < len(r.Nodes) && r.marked; i++ {
		err := r.extendNode(m, i)
		if isLimit(err) {
			return err
		}
		m.Nodes[i].meshErr, m.nodeErr = cmp.Or(m.Nodes[i].meshErr, err), cmp.Or(m.nodeErr, err)
	}
	for i := len(r.Nodes); i < len(m.Nodes); i++ { // the instances
		parent := m.Nodes[i].Parent
		children[parent] = append(children[parent], jsonIndex(i))
		children = append(children, nil)
	}
	if err := r.sortNodes(m, children); err != nil {
		return err
	}
	return r.findDefaultScene(m)
}

// readNode reads one node, and makes it the parent of its children, which it returns.
func (r *reader) readNode(m *Model, i int) ([]jsonIndex, error) {
	var n node
	path := indexPath("nodes", i)
	if err := r.decode(path, r.Nodes[i], &n); err != nil {
		return nil, err
	}
	own := &m.Nodes[i]
	own.Name = strings.TrimSpace(n.Name)
	own.Local, own.poseErr = r.transform(path, n)
	own.Mesh, own.meshErr = r.meshOf(m, path, n)
	m.nodeErr = cmp.Or(m.nodeErr, own.poseErr, own.meshErr)
	for j, child := range n.Children {
		if err := r.checkIndex(indexPath(path+".children", j), &child, "nodes", len(m.Nodes)); err != nil {
			return nil, err
		}
		if other := m.Nodes[child].Parent; other >= 0 {
			return nil, r.errorf(indexPath(path+".children", j), "%s is already a child of %s", indexPath("nodes", child), indexPath("nodes", other))
		}
		m.Nodes[child].Parent = i
	}
	return n.Children, nil
}

// meshOf returns the index of a node's mesh, or −1 if it has no triangles.
func (r *reader) meshOf(m *Model, path string, n node) (int, error) {
	if n.Mesh == nil {
		return -1, nil
	}
	if err := r.checkIndex(path+".mesh", n.Mesh, "meshes", len(m.Meshes)); err != nil {
		return -1, err
	}
	if mesh := m.Meshes[*n.Mesh]; mesh.err != nil || len(mesh.Triangles) == 0 {
		return -1, mesh.err
	}
	return int(*n.Mesh), nil
}

// extendNode applies a node's extensions.
func (r *reader) extendNode(m *Model, i int) error {
	var n nodeExtensions
	if err := r.decode(indexPath("nodes", i), r.Nodes[i], &n); err != nil {
		return err
	}
	visible, attributes := n.Extensions.Visibility.Visible, n.Extensions.Instancing.Attributes
	m.Nodes[i].Hidden = visible != nil && !*visible
	if len(attributes) == 0 || m.Nodes[i].Mesh < 0 {
		return nil
	}
	return r.addInstances(m, i, attributes)
}

// assignIDs gives every node a unique ID. The first node with a name gets that name. A
// later one gets name_<index>, and an unnamed one gets node_<index>. If that ID is taken,
// _<index> is appended until it is free.
func (m *Model) assignIDs() {
	m.byID = make(map[string]int, len(m.Nodes))
	for i, n := range m.Nodes {
		if _, taken := m.byID[n.Name]; !taken && n.Name != "" {
			m.Nodes[i].ID, m.byID[n.Name] = n.Name, i
		}
	}
	for i, n := range m.Nodes {
		if n.ID == "" {
			m.Nodes[i].ID = m.claimID(cmp.Or(n.Name, "node"), "_"+strconv.Itoa(i), i)
		}
		m.Nodes[i].MeshID = m.Nodes[i].ID
	}
}

// claimID appends a suffix to a name as often as it takes to make a free ID, which it gives to a node.
func (m *Model) claimID(id, suffix string, node int) string {
	for taken := true; taken; _, taken = m.byID[id] {
		id += suffix
	}
	m.byID[id] = node
	return id
}

// sortNodes orders the nodes breadth first from the roots. A node that this does not reach
// is in or below a cycle.
func (r *reader) sortNodes(m *Model, children [][]jsonIndex) error {
	reached, depths := make([]bool, len(m.Nodes)), make([]int, len(m.Nodes))
	for i, n := range m.Nodes {
		if n.Parent < 0 {
			m.Order = append(m.Order, i)
		}
	}
	for next := 0; next < len(m.Order); next++ {
		reached[m.Order[next]] = true
		for _, child := range children[m.Order[next]] {
			depths[child] = depths[m.Order[next]] + 1
			if depths[child] > MaxDepth {
				return r.tooLarge(indexPath("nodes", child), "the node's ancestors", MaxDepth)
			}
			m.Order = append(m.Order, int(child))
		}
	}
	for i := range m.Nodes {
		if reached[i] {
			continue
		}
		for ; !reached[i]; i = m.Nodes[i].Parent {
			reached[i] = true
		}
		return r.errorf(indexPath("nodes", i)+".children", "the nodes form a cycle: %q is its own ancestor", m.Nodes[i].ID)
	}
	return nil
}

// findDefaultScene flags the nodes of the default scene. If the file names no default, it
// is the first scene.
func (r *reader) findDefaultScene(m *Model) error {
	if len(r.Scenes) == 0 {
		for i := range m.Nodes {
			m.Nodes[i].InDefaultScene = true
		}
		return nil
	}
	if r.Scene == nil {
		r.Scene = new(jsonIndex)
	}
	type entry struct {
		Nodes []jsonIndex `json:"nodes"`
	}
	scene, place, err := resolve(r, "scene", r.Scene, "scenes", r.Scenes, entry{})
	if err != nil {
		return err
	}
	for j, root := range scene.Nodes {
		if err := r.checkIndex(indexPath(place+".nodes", j), &root, "nodes", len(r.Nodes)); err != nil {
			return err
		}
		m.Nodes[root].InDefaultScene = true
	}
	for _, i := range m.Order {
		if n := &m.Nodes[i]; n.Parent >= 0 && m.Nodes[n.Parent].InDefaultScene {
			n.InDefaultScene = true
		}
	}
	return nil
}

// overrideDefaults copies the given numbers, if there are any, over their defaults.
func (s *source) overrideDefaults(path string, defaults []float64, given []jsonNumber) error {
	if given != nil && len(given) != len(defaults) {
		return s.errorf(path, "expected %d numbers, found %d", len(defaults), len(given))
	}
	for i, x := range given {
		defaults[i] = float64(x)
		if math.Abs(defaults[i]) > MaxMagnitude {
			return s.errorf(indexPath(path, i), "%g is too large", x)
		}
	}
	return nil
}

func (r *reader) transform(path string, n node) (Transform, error) {
	identity := [16]float64{0: 1, 5: 1, 10: 1, 15: 1}
	matrix, translation, rotation, scale := identity, []float64{0, 0, 0}, []float64{0, 0, 0, 1}, []float64{1, 1, 1}
	for _, err := range []error{
		r.overrideDefaults(path+".matrix", matrix[:], n.Matrix), r.overrideDefaults(path+".translation", translation, n.Translation),
		r.overrideDefaults(path+".rotation", rotation, n.Rotation), r.overrideDefaults(path+".scale", scale, n.Scale),
	} {
		if err != nil {
			return Transform{}, err
		}
	}
	t := Transform{vector(translation), quaternion(rotation).Unit(), vector(scale)}
	switch {
	case t.Rotation == geom.Quat{}:
		return t, r.errorf(path+".rotation", "the rotation has length 0").Hintf("[0, 0, 0, 1] is no turn")
	case matrix == identity:
		return t, nil
	case t != Transform{Rotation: geom.Identity(), Scale: geom.Vec3{X: 1, Y: 1, Z: 1}}:
		return t, r.errorf(path, "the node has both a matrix and a translation, rotation or scale").Hintf("keep one of the two")
	}
	t, ok := decompose(matrix)
	if !ok {
		return t, r.errorf(path+".matrix", "the matrix is not a translation, a rotation and a scale, in columns").
			Hintf("apply the node's shear to its mesh before you export it")
	}
	return t, nil
}
