package expand

import (
	"path"
	"slices"
	"strings"

	"github.com/lsd/lsd/internal/formats/meshformat"
	"github.com/lsd/lsd/internal/formats/urdf"
	"github.com/lsd/lsd/pkg/geom"
)

// addObjects adds each link's object and the shapes that it is drawn as. A robot with no visual
// element at all is drawn as its collision shapes.
func (x *expander) addObjects() {
	hasVisuals := slices.ContainsFunc(x.links, func(l *link) bool { return l.Visuals != nil })
	for _, l := range x.links {
		var object row
		if l.body == l {
			object = x.addObject(l.Name, l.Line, l.pose, nil)
		} else {
			object = x.addObject(l.Name, l.Line, l.Joint.Origin, l.parent)
		}
		shapes := l.Visuals
		if !hasVisuals {
			shapes = l.Collisions
		}
		// The link has the colour of its first shape, and shapes of that colour follow it when it changes.
		var color *[4]float64
		if len(shapes) > 0 && shapes[0].Color != nil {
			color = shapes[0].Color
			object.numbers("color", color[:]...)
		}
		for _, shape := range splitCapsules(shapes) {
			r := addRow(x.Shapes, shape.Line)
			r.text("oid", x.ref(l.Name))
			r.text("mesh", x.meshOf(l, shape))
			x.putPlacement(r, "", shape)
			if shape.Color != nil && (color == nil || *color != *shape.Color) {
				r.numbers("color", shape.Color[:]...)
			}
		}
	}
}

// splitCapsules replaces each capsule by a cylinder and two spheres, since the ends of the built-in mesh stretch with it.
func splitCapsules(shapes []urdf.Shape) (split []urdf.Shape) {
	for _, shape := range shapes {
		if shape.Kind != urdf.Capsule {
			split = append(split, shape)
			continue
		}
		diameter, length := shape.Size.X, shape.Size.Z-shape.Size.X
		for _, side := range []float64{-0.5, 0.5} {
			end := shape
			end.Kind, end.Size.Z = urdf.Sphere, diameter
			end.Origin.Position = shape.Origin.Apply(geom.Vec3{Z: float64(side * length)})
			split = append(split, end)
		}
		shape.Kind, shape.Size.Z = urdf.Cylinder, length
		split = append(split, shape)
	}
	return split
}

// addObject adds an object with no mesh of its own. Its pose is in its parent's frame, if it has one.
func (x *expander) addObject(oid string, line int, pose geom.Pose, parent *link) row {
	r := addRow(x.Objects, line)
	r.text("oid", oid)
	r.text("mesh", "none")
	r.pose("", pose)
	if parent != nil {
		tie := addRow(x.Parents, line)
		tie.text("oid", x.ref(oid))
		tie.text("parent", x.ref(parent.Name))
	}
	return r
}

// meshOf returns the name of a built-in mesh, or the path of a file.
func (x *expander) meshOf(l *link, shape urdf.Shape) string {
	if shape.Kind != urdf.Mesh {
		return shape.Kind
	}
	file := x.findMesh(l, shape)
	if strings.EqualFold(path.Ext(file), ".dae") {
		return file + "#Z_UP" // RViz and Gazebo keep the file's axes, so robots are made that way, whatever up axis they declare
	}
	return file
}

// putPlacement fills the columns position, rotation and scale, whose names start with prefix.
func (x *expander) putPlacement(r row, prefix string, shape urdf.Shape) {
	pose, scale := shape.Origin, shape.Size
	// Built-in meshes, and the formats that know their up axis, are loaded upright. So in a y-up scene
	// they must be turned back into the link's z-up frame.
	format := meshformat.Of(shape.File)
	if x.Up == geom.UpY && format != meshformat.OBJ && format != meshformat.STL {
		pose.Rotation = pose.Rotation.Mul(zToY().Conj())
		scale.Y, scale.Z = scale.Z, scale.Y
	}
	r.pose(prefix, pose)
	r.vector(prefix+"scale", scale)
}
