package collide

import (
	"errors"

	"github.com/lsd/lsd/pkg/geom"
)

type mesh struct{}
type clusters struct{}

// MaxMeshManifolds is the most manifolds that one shape has with a mesh.
const MaxMeshManifolds = 4

// Hit is where a ray meets a shape.
type Hit struct {
	Distance float64
	Normal   geom.Vec3
}

// Hull returns the convex hull of points.
func Hull(points []geom.Vec3) (*Shape, error) { return nil, errors.ErrUnsupported }

// Mesh returns a surface of triangles.
func Mesh(vertices []geom.Vec3, triangles [][3]int32) (*Shape, error) {
	return nil, errors.ErrUnsupported
}

// CollideMesh collides a mesh with a convex shape.
func CollideMesh(mesh *Shape, pa *geom.Pose, b *Shape, pb *geom.Pose, margin float64, s *Scratch, m *[MaxMeshManifolds]Manifold) int {
	return 0
}

// Ray casts a ray at the shape.
func (s *Shape) Ray(p *geom.Pose, origin, unitDirection geom.Vec3, maxDistance float64) (Hit, bool) {
	return Hit{}, false
}

// Sweep moves b past a.
func Sweep(a *Shape, pa *geom.Pose, b *Shape, from, to *geom.Pose, s *Scratch) (fraction float64, hit bool) {
	return 1, false
}
