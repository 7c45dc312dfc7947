package geom

// Axis is the axis that points up.
type Axis string

// The two up axes. Both are right-handed.
const (
	UpZ Axis = "z"
	UpY Axis = "y"
)

// Vector returns the unit vector that points up.
func (a Axis) Vector() Vec3 {
	if a == UpY {
		return Vec3{Y: 1}
	}
	return Vec3{Z: 1}
}
