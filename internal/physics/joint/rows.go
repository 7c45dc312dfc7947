package joint

import (
	"math"

	"github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/scene"
)

// Rows returns the authored row for each row of [Field] in a scene. A joint that has no name is joint_<row>.
func Rows(bundle *scene.Bundle) ([]RowV1, error) {
	var all []RowV1
	port := scene.Table[RowV1](portName)
	for _, m := range bundle.Members {
		if m.Role != physics.System {
			continue
		}
		rows, err := port.Rows(m)
		if err != nil {
			return nil, err
		}
		for _, r := range rows {
			r.Name = r.name(len(all))
			all = append(all, r)
		}
	}
	return all, nil
}

// Names returns the name of each of [Rows].
func Names(bundle *scene.Bundle) (names []string, _ error) {
	rows, err := Rows(bundle)
	for _, r := range rows {
		names = append(names, r.Name)
	}
	return names, err
}

// IsFixed reports whether the joint allows no motion.
func (r *RowV1) IsFixed() bool { return r.Kind == fixed }

// FixesPose reports whether the pose of a follows from that of b and the joint's position.
func (r *RowV1) FixesPose() bool { return r.Kind == fixed || r.Kind == hinge || r.Kind == slider }

// TargetRange returns the targets that make sense for the joint's motor or spring. Both are 0 where
// the row does not say.
func (r *RowV1) TargetRange() (low, high float64) {
	switch {
	case r.Motor.Value == forceMotor:
		return -r.MaxForce.Value, r.MaxForce.Value
	case r.Motor.Value == speedMotor:
		return -r.MaxSpeed, r.MaxSpeed
	case r.Min.Set && r.Max.Set:
		return r.Min.Value, r.Max.Value
	case r.Kind == hinge || r.Kind == ball:
		return -math.Pi, math.Pi
	}
	return 0, 0
}
