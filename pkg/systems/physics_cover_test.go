package systems_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/lsd/lsd/pkg/geom"
)

// A wall's front is the plane z = 0 of a random frame. The bullet comes from above it, aimed at or just past a target below.
func TestPhysicsCoverKeepsABulletFromItsTarget(t *testing.T) {
	trials(t, 400, func(t *testing.T, d *draws) {
		frame, thickness := d.rotation(), d.scale(0.01, 0.5)
		l := withoutGravity().v2().file("grid.obj", gridOBJ(4, 100))
		wall := "oid: wall, rotation: " + sprintRow("%v, ", []any{frame})
		switch kind := d.pick("static", "kinematic", "dynamic", "plane", "grid.obj"); kind {
		case "plane", "grid.obj":
			wall, thickness = wall+"body: static, mesh: "+kind, 0
		case "dynamic":
			thickness += 0.1
			wall += sprintRow("body: dynamic, mass: 1e6, scale: [400, 400, %v], position: %v", []any{thickness, frame.Rotate(xyz(0, 0, -thickness/2))})
		default:
			wall += sprintRow("body: %s, scale: [400, 400, %v], position: %v", []any{kind, thickness, frame.Rotate(xyz(0, 0, -thickness/2))})
		}
		at := xyz(d.Between(-1, 1), d.Between(-1, 1), -thickness-0.3-d.scale(0.03, 2))
		target := sprintRow("oid: target, %s, mesh: %s, scale: 0.6, position: %v, rotation: %v", []any{
			d.pick("body: dynamic, mass: 80", "body: dynamic, mass: 0.1", "body: static", "body: kinematic", "body: static, sensor: true"),
			d.pick("box", "sphere", "cylinder"), frame.Rotate(at), frame.Mul(d.heading()),
		})
		aim := xyz(d.Between(-1, 1), d.Between(-1, 1), -1).Unit()
		start := at.Add(d.vector(0.3))
		start = start.AddScaled(aim, (d.Between(0.2, 3)-start.Z)/aim.Z)
		bullet := sprintRow("oid: bullet, body: dynamic, mass: 0.1, %s, restitution: %s, position: %v, rotation: %v, velocity: %v", []any{
			d.pick("mesh: sphere, scale: 0.1", "scale: 0.1", "mesh: capsule, scale: [0.02, 0.02, 0.1]"), d.pick("0", "0.5"),
			frame.Rotate(start), d.rotation(), frame.Rotate(aim.Scale(d.scale(20, 2000))),
		})
		// The layers let a target lie behind a plane. The order of the rows decides that of the contacts.
		rows := []string{wall + ", layer: 2, mask: 1", target + ", layer: 2, mask: 1", bullet}
		for len(rows) > 0 {
			i := d.IntN(len(rows))
			l.add("%s", rows[i])
			rows = slices.Delete(rows, i, i+1)
		}
		w := l.load(t)
		var events []string
		for !slices.Contains(events, "contact_begin bullet wall") && w.Tick() < 30 {
			events, _ = eventsUntil(w, w.Tick()+1)
			if all := fmt.Sprint(events); strings.Contains(all, "target") {
				t.Fatalf("tick %d has %s in\n%s", w.Tick(), all, l.manifest())
			}
		}
		if w.Tick() == 30 {
			t.Error("the bullet never hit the wall")
		}
		nearPoint(t, "the target's velocity", velocityOf(w, "target"), geom.Vec3{}, 0)
	})
}

// The shot would go through the floor before it reached the post, but it slides along the floor instead.
func TestPhysicsCoverDoesNotHideWhatABulletSlidesInto(t *testing.T) {
	w := withoutGravity().v2().
		add("oid: floor, body: static, mesh: plane, friction: 0, layer: 2, mask: 1").
		dynamic("post", "mass: 80, scale: [0.1, 1, 4], position: [3, 0, 0], layer: 2, mask: 1").
		dynamic("bullet", "mass: 0.1, mesh: sphere, scale: 0.1, position: [0, 0, 0.2], velocity: [300, 0, -60]").load(t).To(1)
	near(t, "the post's momentum", 80*velocityOf(w, "post").X, 0.1*300, 1)
}
