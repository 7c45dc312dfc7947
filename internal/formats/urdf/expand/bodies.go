package expand

import (
	"strconv"

	"github.com/lsd/lsd/internal/formats/urdf"
	"github.com/lsd/lsd/pkg/geom"
)

func hasSize(s urdf.Shape) bool { return s.Size.X != 0 && s.Size.Y != 0 && s.Size.Z != 0 }

// addBodyRows adds a link's row of the bodies table, which holds its first collision shape. Each further
// shape is a part, in an object of its own.
func (x *expander) addBodyRows(l *link) {
	r := x.addLinkRow(l, l.Name, l.Line)
	switch {
	case l.body != l:
	case l.static:
		r.text("body", "static")
	default:
		r.text("body", "dynamic")
		if l.velocity != (geom.Vec3{}) || l.spin != (geom.Vec3{}) {
			r.vector("origin_velocity", l.velocity)
			r.vector("angular_velocity", l.spin)
		}
	}
	count := 0
	for _, shape := range l.Collisions {
		if !hasSize(shape) {
			x.Warnings.Once("no size", x.robot.Errorf(shape.Line, "link %q: a collision shape with a size of 0 is left out", l.Name).Hintf("give it a size, or remove it"))
			continue
		}
		for _, mesh := range x.colliderMeshes(l, shape) {
			count++
			holder := r
			if count > 1 {
				oid := x.newOID(l.Name + ":" + strconv.Itoa(count))
				x.addObject(oid, shape.Line, geom.Pose{Rotation: geom.Identity()}, l)
				holder = x.addLinkRow(l, oid, shape.Line)
			}
			x.putCollider(holder, l, shape, mesh)
		}
	}
	if count == 0 {
		r.text("collider", "none")
	}
	x.putMass(r, l, count > 0)
}

// addLinkRow adds a row with what all the rows of a link have in common.
func (x *expander) addLinkRow(l *link, oid string, line int) row {
	r := addRow(x.Bodies, line)
	r.text("oid", x.ref(oid))
	r.text("link", x.ref(l.Name))
	if !x.SelfCollision {
		r.text("collision_group", x.ref(x.links[0].Name))
	}
	if l.Friction != nil {
		r.number("friction", *l.Friction)
	}
	if l.Restitution != nil {
		r.number("restitution", *l.Restitution)
	}
	return r
}

func (x *expander) putCollider(r row, l *link, shape urdf.Shape, mesh string) {
	collider := shape.Kind
	if shape.Kind == urdf.Mesh {
		r.text("collider_mesh", mesh)
		if !l.static {
			collider = "hull"
		}
		if !l.static && shape.Concave && mesh == x.meshOf(l, shape) {
			x.Warnings.Once("concave", x.robot.Errorf(shape.Line, "link %q moves, so its concave mesh collides as its convex hull", l.Name).Hintf("split it into convex meshes, each a <collision>"))
		}
	}
	r.text("collider", collider)
	x.putPlacement(r, "collider_", shape)
}
