package physics

import (
	"fmt"
	"math"
	"strings"

	"github.com/lsd/lsd/internal/physics/collide"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/mesh"
	"github.com/lsd/lsd/pkg/scene"
)

// roundTolerance is the fraction by which two scales may differ, for a shape to still
// count as round. It is wide enough for scales that have been rounded to a float32.
const roundTolerance = 1e-6

// shapeCache builds the shapes of colliders, and shares one among all colliders of the same kind, mesh and scale.
type shapeCache struct {
	up     int // the index of the up axis: 1 for y, 2 for z
	bundle *scene.Bundle
	meshes *mesh.Library
	built  map[shapeKey]*collide.Shape
}

type shapeKey struct {
	collider, mesh string
	scale          geom.Vec3
	up             int
}

// shapeProblem says why an object cannot have a collider. In the error, the reason follows the object's name.
type shapeProblem struct{ reason, hint string }

func newShapeCache(b *scene.Bundle) shapeCache {
	s := shapeCache{up: 2, bundle: b, built: map[shapeKey]*collide.Shape{}}
	if b.Up == scene.UpY {
		s.up = 1
	}
	s.meshes = mesh.NewLibrary(b.Up, b.File)
	return s
}

func isPrimitive(name string) bool {
	return name == "box" || name == "sphere" || name == "capsule" || name == "cylinder" || name == "plane"
}

// of returns the shape of an object. If collider is empty or none, the kind of shape follows from the object's mesh.
func (s *shapeCache) of(o scene.Object, collider string, isDynamic bool) (*collide.Shape, *shapeProblem) {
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
		return nil, &shapeProblem{"has no mesh to take a shape from", "name a collider such as box, or `collider: none` on a body whose children are its parts"}
	case isDynamic && collider == "mesh":
		return nil, &shapeProblem{"is dynamic, and a triangle mesh has no inside to give it a mass",
			"use `collider: hull`, build it from convex parts that have it as their parent, or make it static or kinematic"}
	case isDynamic && collider == "plane":
		return nil, &shapeProblem{"is dynamic, and a plane has no end", "make it static, or use a thin box"}
	case o.Scale.X == 0 || o.Scale.Y == 0 || o.Scale.Z == 0:
		return nil, &shapeProblem{fmt.Sprintf("has a zero in its scale [%g, %g, %g], so its collider would have no size", o.Scale.X, o.Scale.Y, o.Scale.Z),
			"give it a thickness along every axis"}
	}
	key := shapeKey{collider, o.Mesh, o.Scale, s.up}
	if isPrimitive(collider) {
		key.mesh = collider
	}
	if s.built[key] == nil {
		shape, err := s.build(key)
		if err != nil {
			return nil, &shapeProblem{fmt.Sprintf("cannot have a %s collider of the mesh %s: %v", collider, key.mesh, err),
				"mend the mesh, or name a collider such as box"}
		}
		s.built[key] = shape
	}
	return s.built[key], nil
}

func (s *shapeCache) build(key shapeKey) (*collide.Shape, error) {
	half := geom.Vec3{X: math.Abs(key.scale.X), Y: math.Abs(key.scale.Y), Z: math.Abs(key.scale.Z)}.Scale(0.5)
	radius, otherRadius, halfHeight := half.X, half.Y, half.Z
	if s.up == 1 {
		otherRadius, halfHeight = halfHeight, otherRadius
	}
	isRadius := func(x float64) bool { return math.Abs(x-radius) <= roundTolerance*radius }
	switch {
	case key.collider == "plane":
		return collide.Plane(s.up), nil
	case key.collider == "box", key.collider == "hull" && key.mesh == "box":
		return collide.Box(half), nil
	case (key.collider == "sphere" || key.collider == "capsule") && isRadius(otherRadius) && isRadius(halfHeight):
		return collide.Sphere(radius), nil
	case key.collider == "capsule" && isRadius(otherRadius) && halfHeight > radius:
		return collide.Capsule(radius, halfHeight-radius, s.up), nil
	case key.collider == "cylinder" && isRadius(otherRadius):
		return collide.Cylinder(radius, halfHeight, s.up), nil
	}
	name, _, _ := strings.Cut(key.mesh, "#")
	file, _ := s.bundle.File(name) // a built-in mesh has none
	return shapesInUse.get(key, file, s.buildFromMesh)
}

// buildFromMesh builds a hull or a triangle mesh.
func (s *shapeCache) buildFromMesh(key shapeKey) (*collide.Shape, error) {
	m, err := s.meshes.Mesh(key.mesh)
	if err != nil {
		return nil, err
	}
	vertices := make([]geom.Vec3, len(m.Vertices))
	for i, v := range m.Vertices {
		vertices[i] = v.Mul(key.scale)
	}
	if key.collider == "mesh" {
		return collide.Mesh(vertices, m.Triangles)
	}
	return collide.Hull(vertices)
}
