// Package vertices holds what the readers of indexed meshes do alike.
package vertices

import "github.com/lsd/lsd/pkg/geom"

// IsFinite reports whether a point has no NaN and no infinity.
func IsFinite(p geom.Vec3) bool { return p.Sub(p) == geom.Vec3{} }

// MakeFinite moves each vertex that is not finite onto one that is used. Scanners write such
// vertices where they saw nothing. The caller has checked that no triangle uses one.
func MakeFinite(points []geom.Vec3, triangles [][3]int32) {
	var used geom.Vec3
	if len(triangles) > 0 {
		used = points[triangles[0][0]]
	}
	for i, p := range points {
		if !IsFinite(p) {
			points[i] = used
		}
	}
}
