package systems_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/lsd/lsd/internal/physics/joint"
	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/physics"
)

func poseIn(w *testscene.World, oid string) geom.Pose {
	return geom.Pose{Position: w.Position(oid), Rotation: w.Rotation(oid)}
}

func teleport(w *testscene.World, tick int64, oid string, to geom.Pose) {
	q := to.Rotation
	w.Send(tick, "teleport", fmt.Sprintf(`{"object": %q, "position": %s, "rotation": [%v, %v, %v, %v]}`, oid, jsonOf(to.Position), q.X, q.Y, q.Z, q.W))
}

func expectPose(t *testing.T, w *testscene.World, oid string, want geom.Pose) {
	t.Helper()
	nearPoint(t, "the position of "+oid, w.Position(oid), want.Position, 1e-4)
	if angle := w.Rotation(oid).Angle(want.Rotation); !(angle < 1e-4) {
		t.Errorf("%s is turned by %v from where it should be", oid, angle)
	}
}

func link(i int) string { return fmt.Sprint("link", i) }

// randomTree returns a tree of links that never collide, and each link's parent. The first link is the heaviest.
func (d *draws) randomTree(root string, count int) (l *physicsScene, parents []int) {
	l = withoutGravity().v2().add("oid: link0, body: %s, mass: 20, mask: 0, rotation: %v", root, d.rotation())
	parents = []int{-1}
	for i := 1; i < count; i++ {
		parents = append(parents, d.IntN(i))
		l.dynamic(link(i), "mass: %v, mask: 0, position: %v, rotation: %v, center_of_mass: %v", d.Between(1, 9), d.vector(2), d.rotation(), d.vector(0.2))
		ends := [2]int{i, parents[i]}
		if d.IntN(2) == 0 {
			ends = [2]int{parents[i], i}
		}
		kind := []string{"ball", "hinge, min: -1, max: 5", "hinge, min: -5, max: 0.2", "slider", "fixed"}[d.IntN(5)]
		l.joint("a: link%d, b: link%d, joint: %s, anchor: %v, axis: [0, 0, 1]", ends[0], ends[1], kind, d.vector(2))
	}
	return l, parents
}

func TestPhysicsATeleportCarriesAWholeFreeTree(t *testing.T) {
	for seed := range 18 {
		d, root := newDraws(seed), []string{"dynamic", "static", "kinematic"}[seed%3]
		l, parents := d.randomTree(root, 2+d.IntN(10))
		w, moved, tick := l.load(t), 0, int64(seed%2*60) // by tick 60 it is asleep
		if root == "dynamic" {
			moved = d.IntN(len(parents))
		}
		by := geom.Pose{Position: d.vector(100), Rotation: d.rotation()}
		var want []geom.Pose
		for i := range parents {
			want = append(want, by.Mul(poseIn(w.To(tick), link(i))))
		}
		teleport(w, tick, link(moved), want[moved])
		for i := range parents {
			expectPose(t, w.To(tick+20), link(i), want[i])
		}
	}
}

func TestPhysicsATeleportCarriesOnlyWhatHangsOnTheBodyAlone(t *testing.T) {
	for seed := range 12 {
		d := newDraws(seed)
		l, parents := d.randomTree("static", 3+d.IntN(10))
		w, moved, by := l.load(t), 1+d.IntN(len(parents)-1), geom.Pose{Position: d.vector(1), Rotation: d.rotation()}
		var want []geom.Pose
		for i := range parents {
			want = append(want, poseIn(w, link(i)))
			for at := i; at >= 0; at = parents[at] {
				if at == moved {
					want[i] = by.Mul(want[i])
				}
			}
		}
		w.Send(0, "pause", `{}`)
		teleport(w, 0, link(moved), want[moved])
		for i := range parents {
			expectPose(t, w.To(1), link(i), want[i])
		}
	}
}

func TestPhysicsTeleportsInAnyOrderPoseARobot(t *testing.T) {
	for seed := range 12 {
		d := newDraws(seed)
		l := withoutGravity().v2().dynamic("link0", "mass: 20, mask: 0")
		const count = 6
		poses, angles := []geom.Pose{{Position: d.vector(50), Rotation: d.rotation()}}, []float64{}
		bends := []geom.Pose{poses[0]} // from the authored pose of each link to its new one
		for i := 1; i < count; i++ {
			parent, anchor, axis, position, lower := d.IntN(i), d.vector(1), d.vector(1).Unit(), d.vector(1), -d.Between(0, 6)
			angles = append(angles, lower+d.Between(0.05, 5.95))
			turn := geom.AxisAngle(axis, angles[i-1])
			bends = append(bends, bends[parent].Mul(geom.Pose{Position: anchor.Sub(turn.Rotate(anchor)), Rotation: turn}))
			poses = append(poses, bends[i].Mul(geom.Pose{Position: position, Rotation: geom.Identity()}))
			l.dynamic(link(i), "mass: 2, mask: 0, position: %v", position).
				joint("a: link%d, b: link%d, joint: hinge, anchor: %v, axis: %v, min: %v, max: %v", i, parent, anchor, axis, lower, lower+6)
		}
		w := l.load(t)
		for i := range count {
			next := (seed + i*[]int{1, 5}[seed/6]) % count
			teleport(w, 3, link(next), poses[next])
		}
		readings := testscene.Field[joint.Reading](w.To(25), physics.System, joint.Field)
		for i := range count {
			expectPose(t, w, link(i), poses[i])
			if i > 0 {
				near(t, "the angle of "+link(i), readings[i-1].Position, angles[i-1], 1e-4)
			}
		}
	}
}

func TestPhysicsATeleportKeepsAWheelsTurnsAndSpeed(t *testing.T) {
	w := withoutGravity().v2().dynamic("cart", "").dynamic("wheel", "mesh: sphere, position: [0, 0, 2], angular_velocity: [0, 0, 10]").
		joint("a: wheel, b: cart, joint: hinge").load(t)
	teleport(w, 120, "cart", geom.Pose{Position: xyz(9, 0, 0), Rotation: geom.AxisAngle(xyz(0, 1, 0), math.Pi/2)})
	near(t, "the angle", testscene.Field[joint.Reading](w.To(180), physics.System, joint.Field)[0].Position, 30, 0.01)
	nearPoint(t, "the wheel's spin", spinOf(w, "wheel"), xyz(10, 0, 0), 0.01)
}

func TestPhysicsATeleportFollowsOnlyJointsThatHold(t *testing.T) {
	build := func() *physicsScene {
		return withoutGravity().v2().add("oid: crane").add("oid: hook, body: kinematic, mask: 0").member("id: graph, parents: [{oid: hook, parent: crane}]").
			dynamic("load", "mask: 0").dynamic("tag", "mask: 0").joint("name: rope, a: load, b: hook, joint: ball").joint("a: tag, b: load, joint: ball")
	}
	const crane, load = `{"object": "crane", "position": [9, 0, 0]}`, `{"object": "load", "position": [9, 0, 0]}`
	for _, c := range []struct {
		commands []string
		tag      float64
	}{
		{[]string{"teleport", crane}, 9},
		{[]string{"physics.joint", `{"name": "rope", "enabled": false}`, "teleport", crane}, 0},
		{[]string{"disable", `{"object": "hook"}`, "disable", `{"object": "load"}`, "teleport", load}, 0},
		{[]string{"disable", `{"object": "load"}`, "disable", `{"object": "tag"}`, "teleport", load}, 9},
	} {
		w := build().load(t)
		for i := 0; i < len(c.commands); i += 2 {
			w.Send(5, c.commands[i], c.commands[i+1])
		}
		nearPoint(t, fmt.Sprint("the tag after ", c.commands), w.To(7).Position("tag"), xyz(c.tag, 0, 0), 1e-6)
	}
}
