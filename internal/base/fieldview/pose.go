package fieldview

import (
	"math"

	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/state"
)

// PoseColumns are the columns of a keyed table that place its rows. Either is nil if the table lacks it.
type PoseColumns struct{ Position, Rotation *Column }

// NewPoseColumns finds a position of two or three numbers, and a rotation of four.
func NewPoseColumns(table *state.Field) (p PoseColumns) {
	columns := Columns(table)
	if c := Find(columns, "position"); c != nil && (len(c.Layout) == 2 || len(c.Layout) == 3) {
		p.Position = c
	}
	if c := Find(columns, "rotation"); c != nil && len(c.Layout) == 4 {
		p.Rotation = c
	}
	return p
}

// Pose returns the pose of a row. A position of two numbers has z = 0.
func (p PoseColumns) Pose(row state.Value) geom.Pose {
	var n [4]float64 // appending to n[:0] fills it in place
	pose := geom.Pose{Rotation: geom.Identity()}
	if p.Position != nil {
		p.Position.AppendFloats(n[:0], row)
		pose.Position = geom.Vec3{X: n[0], Y: n[1], Z: n[2]}
	}
	if p.Rotation != nil {
		p.Rotation.AppendFloats(n[:0], row)
		pose.Rotation = Unit(geom.Quat{X: n[0], Y: n[1], Z: n[2], W: n[3]})
	}
	return pose
}

// Unit normalises a rotation, which a system need not have done. It returns the identity if that is impossible.
func Unit(q geom.Quat) geom.Quat {
	if length := q.Len(); !(length > 0 && length < math.MaxFloat64) {
		return geom.Identity()
	}
	return q.Unit()
}
