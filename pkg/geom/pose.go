package geom

// Pose is a rigid transform: a rotation of unit length, then a translation.
type Pose struct {
	Position Vec3
	Rotation Quat
}

// Mul composes two poses. It returns the pose of a child whose pose relative to p is local, so that
// p.Mul(local).Apply(v) is p.Apply(local.Apply(v)) up to rounding.
func (p Pose) Mul(local Pose) Pose {
	return Pose{p.Apply(local.Position), p.Rotation.Mul(local.Rotation)}
}

// Inverse returns the pose that undoes p.
func (p Pose) Inverse() Pose {
	back := p.Rotation.Conj()
	return Pose{back.Rotate(p.Position).Neg(), back}
}

// Apply transforms a point from p's local space to the space that p is given in.
func (p Pose) Apply(point Vec3) Vec3 { return p.Position.Add(p.Rotation.Rotate(point)) }
