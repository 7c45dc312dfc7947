package physics

import (
	"fmt"
	"math"

	"github.com/lsd/lsd/internal/physics/collide"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/mesh"
	"github.com/lsd/lsd/pkg/scene"
)

// roundness is the share by which two scales may differ and a shape still be
// round. It is wide enough for scales that have been through a float32.
const roundness = 1e-6

// shapes makes the shapes of colliders, each once.
type shapes struct {
	up     int // 1 for y, 2 for z
	meshes *mesh.Library
	made   map[recipe]*collide.Shape
}

type recipe struct {
	collider, mesh string
	scale          geom.Vec3
}

// objection is why an object cannot have a collider. Its reason follows the object's name.
type objection struct{ reason, hint string }

func newShapes(b *scene.Bundle) shapes {
	s := shapes{up: 2, made: map[recipe]*collide.Shape{}}
	if b.Up == scene.UpY {
		s.up = 1
	}
	s.meshes = mesh.NewLibrary(b.Up, b.File)
	return s
}

func isPrimitive(name string) bool {
	return name == "box" || name == "sphere" || name == "capsule" || name == "cylinder" || name == "plane"
}

// of returns the shape of an object. A collider that is empty or none follows from its mesh.
func (s *shapes) of(o scene.Object, collider string, isDynamic bool) (*collide.Shape, *objection) {
	switch {
	case collider != "" && collider != "none":
	case isPrimitive(o.Mesh):
		collider = o.Mesh
	case isDynamic:
		collider = "hull"
	default:
		collider = "mesh"
	}
	switch {
	case o.Mesh == mesh.None && !isPrimitive(collider):
		return nil, &objection{"has no mesh to take a shape from", "name a collider such as box, or `collider: none` on a body whose children are its parts"}
	case isDynamic && collider == "mesh":
		return nil, &objection{"is dynamic, and a triangle mesh has no inside to give it a mass",
			"use `collider: hull`, build it from convex parts that have it as their parent, or make it static or kinematic"}
	case isDynamic && collider == "plane":
		return nil, &objection{"is dynamic, and a plane has no end", "make it static, or use a thin box"}
	case o.Scale.X == 0 || o.Scale.Y == 0 || o.Scale.Z == 0:
		return nil, &objection{fmt.Sprintf("has a zero in its scale [%g, %g, %g], so its collider would have no size", o.Scale.X, o.Scale.Y, o.Scale.Z),
			"give it a thickness along every axis"}
	}
	r := recipe{collider, o.Mesh, o.Scale}
	if isPrimitive(collider) {
		r.mesh = collider
	}
	if s.made[r] == nil {
		shape, err := s.make(r)
		if err != nil {
			return nil, &objection{fmt.Sprintf("cannot have a %s collider of the mesh %s: %v", collider, r.mesh, err),
				"mend the mesh, or name a collider such as box"}
		}
		s.made[r] = shape
	}
	return s.made[r], nil
}

func (s *shapes) make(r recipe) (*collide.Shape, error) {
	half := geom.Vec3{X: math.Abs(r.scale.X), Y: math.Abs(r.scale.Y), Z: math.Abs(r.scale.Z)}.Scale(0.5)
	radius, across, tall := half.X, half.Y, half.Z
	if s.up == 1 {
		across, tall = tall, across
	}
	isRadius := func(x float64) bool { return math.Abs(x-radius) <= roundness*radius }
	switch {
	case r.collider == "plane":
		return collide.Plane(s.up), nil
	case r.collider == "box", r.collider == "hull" && r.mesh == "box":
		return collide.Box(half), nil
	case (r.collider == "sphere" || r.collider == "capsule") && isRadius(across) && isRadius(tall):
		return collide.Sphere(radius), nil
	case r.collider == "capsule" && isRadius(across) && tall > radius:
		return collide.Capsule(radius, tall-radius, s.up), nil
	case r.collider == "cylinder" && isRadius(across):
		return collide.Cylinder(radius, tall, s.up), nil
	}
	m, err := s.meshes.Mesh(r.mesh)
	if err != nil {
		return nil, err
	}
	vertices := make([]geom.Vec3, len(m.Vertices))
	for i, v := range m.Vertices {
		vertices[i] = v.Mul(r.scale)
	}
	if r.collider == "mesh" {
		return collide.Mesh(vertices, m.Triangles)
	}
	return collide.Hull(vertices)
}
