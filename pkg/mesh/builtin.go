package mesh

import (
	"math"

	"github.com/lsd/lsd/pkg/geom"
)

// The tessellation of the round meshes. Both numbers put vertices on all three axes, so
// that a mesh touches every side of the unit cube.
const (
	segments = 32 // round the axis
	rings    = 8  // from the equator to a pole
)

// Builtin returns a new "box", "sphere", "capsule", "cylinder" or "plane", or
// nil for any other name. It fills the cube from −½ to ½, and its axis is up.
//
// The plane is a square through the origin that faces up. Each end of the
// capsule takes a quarter of its height, so the ends are round when it is
// scaled to be twice as tall as it is wide.
func Builtin(name string, up geom.Axis) *Mesh {
	var m *Mesh
	switch name {
	case "box":
		m = box()
	case "sphere":
		m = lathe(dome(0.5, -1), dome(0.5, 1)[1:])
	case "capsule":
		m = lathe(dome(0.25, -1), dome(0.25, 1))
	case "cylinder":
		m = lathe([]profilePoint{{0, -0.5}, {0.5, -0.5}}, []profilePoint{{0.5, 0.5}, {0, 0.5}})
	case "plane":
		m = &Mesh{Vertices: []geom.Vec3{{X: -0.5, Y: -0.5}, {X: 0.5, Y: -0.5}, {X: 0.5, Y: 0.5}, {X: -0.5, Y: 0.5}}}
		m.addQuad(0, 1, 2, 3)
	default:
		return nil
	}
	for i, v := range m.Vertices {
		if up == geom.UpY {
			v = geom.Vec3{X: v.Y, Y: v.Z, Z: v.X}
		}
		m.Vertices[i] = v.Add(geom.Vec3{}) // turns −0 into +0
	}
	return m
}

// addQuad adds two triangles, or one if a side has no length.
func (m *Mesh) addQuad(a, b, c, d int32) {
	if a != b {
		m.Triangles = append(m.Triangles, [3]int32{a, b, c})
	}
	if c != d {
		m.Triangles = append(m.Triangles, [3]int32{a, c, d})
	}
}

// box returns the unit cube. Bits 0, 1 and 2 of a vertex's index give its x, y and z.
func box() *Mesh {
	m := &Mesh{}
	for i := range 8 {
		m.Vertices = append(m.Vertices, geom.Vec3{X: float64(i&1) - 0.5, Y: float64(i>>1&1) - 0.5, Z: float64(i>>2) - 0.5})
	}
	for axis := range 3 {
		far, u, v := int32(1)<<axis, int32(1)<<((axis+1)%3), int32(1)<<((axis+2)%3)
		m.addQuad(0, v, u|v, u)
		m.addQuad(far, far|u, far|u|v, far|v)
	}
	return m
}

// profilePoint is a point of a profile that is revolved about the z axis.
type profilePoint struct{ radius, z float64 }

// dome returns the profile of a rounded end of the given height, from bottom to top. side
// is 1 for the upper end and −1 for the lower.
func dome(height, side float64) []profilePoint {
	profile := make([]profilePoint, rings+1)
	for i := range profile {
		step := i
		if side < 0 {
			step = rings - i
		}
		sin, cos := circlePoint(step, 4*rings)
		profile[i] = profilePoint{cos / 2, side * (0.5 - height + float64(height*sin))}
	}
	return profile
}

// circlePoint returns the sine and cosine of step/steps of a full turn. They are exact at
// multiples of 90°.
func circlePoint(step, steps int) (sin, cos float64) {
	quarter := steps / 4
	sin, cos = geom.Sincos(math.Pi / 2 * float64(step%quarter) / float64(quarter))
	for range step / quarter {
		sin, cos = cos, -sin
	}
	return sin, cos
}

// lathe revolves a profile, given from the lower pole to the upper, into a closed surface.
func lathe(lower, upper []profilePoint) *Mesh {
	m := &Mesh{}
	var below, above [segments]int32
	for i, l := range append(lower, upper...) {
		for k := range above {
			if k == 0 || l.radius != 0 {
				sin, cos := circlePoint(k, segments)
				m.Vertices = append(m.Vertices, geom.Vec3{X: l.radius * cos, Y: l.radius * sin, Z: l.z})
			}
			above[k] = int32(len(m.Vertices) - 1)
		}
		for k := 0; i > 0 && k < segments; k++ {
			next := (k + 1) % segments
			m.addQuad(below[k], below[next], above[next], above[k])
		}
		below = above
	}
	return m
}
