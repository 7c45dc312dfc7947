package mesh

import (
	"cmp"
	"math"

	"github.com/lsd/lsd/internal/formats/xmltree"
	"github.com/lsd/lsd/pkg/geom"
)

// colladaNode is a node of the scene. All its instances share it.
type colladaNode struct {
	local        affine
	mesh         *Mesh // only on a leaf, which stands for an instance of a geometry
	children     []*colladaNode
	badTransform error // which matters only above triangles, and not for a camera or a bone
	// These count what is in and below the node, once for each instance.
	instances, vertices, triangles int
	height                         int // the most levels below it
}

// addTo adds the triangles in and below the node to a mesh.
func (n *colladaNode) addTo(m *Mesh, parent affine) {
	world := parent.mul(n.local)
	for _, child := range n.children {
		child.addTo(m, world)
	}
	if n.mesh == nil {
		return
	}
	first, mirrored := int32(len(m.Vertices)), world.mirrors()
	for _, v := range n.mesh.Vertices {
		m.Vertices = append(m.Vertices, world.apply(v))
	}
	for _, t := range n.mesh.Triangles {
		if mirrored {
			t[1], t[2] = t[2], t[1]
		}
		m.Triangles = append(m.Triangles, [3]int32{first + t[0], first + t[1], first + t[2]})
	}
}

// readScene reads the visual scene that the file names, or else its first. A file
// without one stands for all its geometries.
func (r *colladaReader) readScene(root *xmltree.Element) (*colladaNode, error) {
	if instance := root.Child("scene").Child("instance_visual_scene"); instance != nil {
		scene, err := r.instanced(instance)
		if err != nil {
			return nil, err
		}
		return r.readNode(scene, 0)
	}
	if first := root.Child("library_visual_scenes").Child("visual_scene"); first != nil {
		return r.readNode(first, 0)
	}
	all := &xmltree.Element{Name: "visual_scene", Line: root.Line}
	for library := range root.Named("library_geometries") {
		all.Children = append(all.Children, library.Children...)
	}
	return r.readNode(all, 0)
}

// readNode reads a node or a visual scene that has depth ancestors.
func (r *colladaReader) readNode(e *xmltree.Element, depth int) (*colladaNode, error) {
	n, seen := r.nodes[e]
	switch {
	case seen && n == nil:
		return nil, r.fault(e, "the node %q contains an instance of itself", e.Attr("id")).Hintf("remove the <instance_node> that closes the loop")
	case depth > maxNodeDepth || seen && depth+n.height > maxNodeDepth:
		return nil, exceeded("levels of nodes", maxNodeDepth).At(r.place(e)).Hintf("flatten the hierarchy")
	case seen:
		return n, nil
	}
	if err := r.checkUnit(e); err != nil {
		return nil, err
	}
	r.nodes[e] = nil
	n = &colladaNode{local: identity(), instances: 1}
	for _, part := range e.Children {
		if err := r.readPart(n, part, depth); err != nil {
			return nil, err
		}
	}
	if n.triangles > 0 && n.badTransform != nil {
		return nil, n.badTransform
	}
	r.nodes[e] = n
	return n, nil
}

// readPart adds one element of a node to it: a transform, a child or a geometry.
func (r *colladaReader) readPart(n *colladaNode, part *xmltree.Element, depth int) error {
	switch part.Name {
	case "matrix", "translate", "rotate", "scale", "lookat", "skew":
		transform, err := r.readTransform(part)
		n.local = n.local.mul(transform)
		n.badTransform = cmp.Or(n.badTransform, err)
	case "instance_controller":
		return r.fault(part, "skinned and morphed meshes are not read").Hintf("apply the armature and the shape keys, and export a plain mesh")
	case "instance_node", "instance_geometry":
		target, err := r.instanced(part)
		if err != nil {
			return err
		}
		return r.readPart(n, target, depth)
	case "node":
		child, err := r.readNode(part, depth+1)
		if err != nil {
			return err
		}
		return r.adopt(n, child, part)
	case "geometry":
		m, err := r.readGeometry(part)
		if err != nil {
			return err
		}
		return r.adopt(n, &colladaNode{local: identity(), mesh: m, instances: 1, vertices: len(m.Vertices), triangles: len(m.Triangles)}, part)
	}
	return nil
}

// adopt adds a child to a node. Nodes that each hold a few instances of the next multiply,
// so a small file can exceed any limit.
func (r *colladaReader) adopt(n, child *colladaNode, at *xmltree.Element) error {
	n.children = append(n.children, child)
	n.instances += child.instances
	n.vertices += child.vertices
	n.triangles += child.triangles
	if child.mesh == nil {
		n.height = max(n.height, child.height+1)
	}
	switch {
	case n.instances > maxInstances:
		return exceeded("instances of nodes and geometries", maxInstances).At(r.place(at))
	case n.triangles > maxTriangles:
		return exceeded("triangles in a mesh", maxTriangles).At(r.place(at))
	case n.vertices > maxTriangles:
		return exceeded("vertices in a mesh", maxTriangles).At(r.place(at))
	}
	return nil
}

func (r *colladaReader) readTransform(e *xmltree.Element) (affine, error) {
	if e.Name == "skew" {
		return affine{}, r.fault(e, "<skew> is not read").Hintf("export the transforms as matrices")
	}
	x, err := readList(r.name, e, (*lineReader).number)
	if err != nil {
		return affine{}, err
	}
	want := map[string]int{"matrix": 16, "translate": 3, "rotate": 4, "scale": 3, "lookat": 9}[e.Name]
	if len(x) != want {
		return affine{}, r.fault(e, "expected %d numbers in <%s>, found %d", want, e.Name, len(x))
	}
	vector := func(first, step int) geom.Vec3 { return geom.Vec3{X: x[first], Y: x[first+step], Z: x[first+2*step]} }
	t := identity()
	switch e.Name {
	case "matrix":
		const rounding = 1e-4 // exporters invert and multiply matrices in single precision
		if vector(12, 1).Len() > rounding || math.Abs(x[15]-1) > rounding {
			return affine{}, r.fault(e, "expected a matrix that ends in 0 0 0 1, found %v", x[12:]).Hintf("write the matrix row by row, with the translation in the last column")
		}
		t = affine{axes: [3]geom.Vec3{vector(0, 4), vector(1, 4), vector(2, 4)}, origin: vector(3, 4)}
	case "translate":
		t.origin = vector(0, 1)
	case "scale":
		t = scaling(vector(0, 1))
	case "rotate":
		if x[3] == 0 { // exporters write no rotation as 0 0 0 0
			break
		}
		if vector(0, 1).Len() == 0 {
			return affine{}, r.fault(e, "the rotation of %v degrees has no axis", x[3]).Hintf("write the axis first, and then the angle")
		}
		t = rotation(geom.AxisAngle(vector(0, 1).Unit(), math.Mod(x[3], 360)*(math.Pi/180)))
	case "lookat": // the eye, the point that −z faces, and up
		back := vector(0, 1).Sub(vector(3, 1)).Unit()
		right := vector(6, 1).Cross(back).Unit()
		t = affine{axes: [3]geom.Vec3{right, back.Cross(right), back}, origin: vector(0, 1)}
	}
	return t, nil
}
