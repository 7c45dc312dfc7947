package urdf

import (
	"fmt"
	"slices"

	"github.com/lsd/lsd/pkg/geom"
)

func (r *reader) readLink(e *element) *Link {
	link := &Link{Name: r.text(e, "name"), Line: e.Line, Inertial: geom.Pose{Rotation: geom.Identity()}}
	r.subject = fmt.Sprintf("link %q: ", link.Name)
	r.warnOfOtherChildren(e, "inertial", "visual", "collision", "contact", "material")
	if inertial := r.child(e, "inertial"); inertial != nil {
		r.readInertial(link, inertial)
	}
	for visual := range e.Named("visual") {
		shape := r.readShape(visual)
		shape.Color = r.colorOf(visual)
		link.Visuals = append(link.Visuals, shape)
	}
	for collision := range e.Named("collision") {
		r.warnOfOtherAttributes(collision, "name", "concave")
		r.warnOfOtherChildren(collision, "origin", "geometry", "material")
		shape := r.readShape(collision)
		shape.Concave = e.Attr("concave") == "yes" || collision.Attr("concave") == "yes"
		link.Collisions = append(link.Collisions, shape)
	}
	if contact := r.child(e, "contact"); contact != nil {
		r.readContact(link, contact)
	}
	return link
}

func (r *reader) readInertial(link *Link, e *element) {
	r.warnOfOtherChildren(e, "origin", "mass", "inertia")
	link.Inertial = r.origin(e)
	link.Mass = r.requiredAmount(r.requiredChild(e, "mass"), "value")
	inertia, entries := r.child(e, "inertia"), []string{"ixx", "iyy", "izz", "ixy", "ixz", "iyz"}
	r.warnOfOtherAttributes(inertia, entries...)
	for i, entry := range entries {
		link.Inertia[i] = r.number(inertia, entry, 0)
	}
}

// readContact reads PyBullet's contact element, and warns of its other settings unless they are 0.
func (r *reader) readContact(link *Link, e *element) {
	link.Friction = r.amount(r.child(e, "lateral_friction"), "value")
	link.Restitution = r.amount(r.child(e, "restitution"), "value")
	for _, setting := range e.Children {
		if setting.Name != "lateral_friction" && setting.Name != "restitution" && r.number(setting, "value", 1) != 0 {
			r.Warnings.Once(e.Name, r.problem(setting, "PyBullet's contact settings, such as this <%s>, are ignored", setting.Name).
				Hintf("only lateral_friction and restitution are read; contacts follow the params contact_hertz and contact_damping"))
		}
	}
}

// readShape reads the origin and the geometry of a visual or a collision element.
func (r *reader) readShape(e *element) Shape {
	r.shapes++
	shape := Shape{Line: e.Line, Origin: r.origin(e)}
	geometry := r.requiredChild(e, "geometry")
	if geometry == nil {
		return shape
	}
	kinds := []string{Box, Sphere, Cylinder, Capsule, Plane, Mesh}
	forms := slices.DeleteFunc(slices.Clone(geometry.Children), func(c *element) bool { return c.Name == "material" })
	if len(forms) != 1 {
		r.fail(geometry, "give each shape a <"+e.Name+"> of its own", "expected one shape in <geometry>, found %d", len(forms))
		return shape
	}
	form := forms[0]
	shape.Kind, shape.Line = form.Name, form.Line
	switch form.Name {
	case Box:
		r.text(form, "size")
		shape.Size = r.vector(form, "size", geom.Vec3{})
		if min(shape.Size.X, shape.Size.Y, shape.Size.Z) < 0 {
			r.fail(form, "check their signs", "<box> size: expected lengths of 0 or more")
		}
	case Sphere:
		shape.Size = geom.Vec3{X: 2, Y: 2, Z: 2}.Scale(r.requiredAmount(form, "radius"))
	case Cylinder, Capsule:
		radius := r.requiredAmount(form, "radius")
		shape.Size = geom.Vec3{X: radius + radius, Y: radius + radius, Z: r.requiredAmount(form, "length")}
		if form.Name == Capsule { // its length leaves out its ends
			shape.Size.Z += shape.Size.X
		}
	case Plane:
		shape.Size = geom.Vec3{X: 1, Y: 1, Z: 1}
		shape.Origin.Rotation = shape.Origin.Rotation.Mul(turnZTo(r.direction(form, "normal", geom.Vec3{Z: 1})))
	case Mesh:
		r.warnOfOtherAttributes(form, "filename", "scale")
		shape.File, shape.Size = r.text(form, "filename"), r.vector(form, "scale", geom.Vec3{X: 1, Y: 1, Z: 1})
	default:
		r.faults.Add(r.problem(form, "unknown geometry <%s>", form.Name).Suggest(form.Name, kinds))
	}
	return shape
}
