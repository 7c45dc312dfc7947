package joint

import (
	"slices"

	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// declareSpawnPoses makes a prefab's joints to the world go along with a spawn: the world holds
// each copy where that was put. The field spawn_pose keeps the pose that such a body was spawned with.
func (s *Set) declareSpawnPoses(l *runtime.Loader) {
	authored := map[*joint]geom.Vec3{} // the ground's centre
	var rows []scene.Row
	for _, j := range s.joints {
		if j.b.body == World && s.isInPrefab(l.Bundle(), j.A) {
			authored[j] = j.ground.Center
			rows = append(rows, s.bodies.Object(j.a.body))
		}
	}
	if rows == nil {
		return
	}
	slices.Sort(rows)
	rows = slices.Compact(rows)
	held := runtime.Select(l, rows, func(row scene.Row) scene.Row { return row })
	authoredPose := func(row scene.Row) geom.Pose {
		body, _ := s.bodies.Index(row)
		pose, _ := s.bodies.Authored(body)
		return pose
	}
	poses := runtime.PerObject(held, "spawn_pose", authoredPose, runtime.Tags(`lsd:",hidden"`))
	applied := make([]geom.Pose, len(rows)) // the poses that the grounds follow from
	moveGrounds := func(i int) {
		to := poses.Get(rows[i])
		if to == applied[i] {
			return
		}
		applied[i] = to
		from, move := authoredPose(rows[i]), geom.Pose{Rotation: geom.Identity()}
		if to != from {
			move = to.Mul(from.Inverse())
		}
		body, _ := s.bodies.Index(rows[i])
		for _, j := range s.jointsAt(body) {
			if center, found := authored[j]; found {
				j.ground.Center, j.ground.Rotation = move.Apply(center), move.Rotation
			}
		}
	}
	l.OnSpawn(func(t *runtime.Tick, objects []scene.Row) {
		for _, row := range objects {
			if i, found := held.Index(row); found {
				*poses.At(t, row) = geom.Pose{Position: t.Positions()[row], Rotation: t.Rotations()[row]}
				moveGrounds(i)
			}
		}
	})
	l.On(runtime.Reconstruct, func(*runtime.Tick) error {
		for i := range rows {
			moveGrounds(i)
		}
		return nil
	})
}
