package systems_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/systems"
)

const (
	gravity = 9.81
	substep = 1.0 / 240
)

// physicsScene builds a scene with physics. Each row is a YAML mapping without its braces.
type physicsScene struct {
	head, params, members string
	rows, joints, files   []string
}

// withFloor returns a scene with a floor whose top is at z = 0.
func withFloor(more string) *physicsScene {
	return new(physicsScene).add("oid: floor, body: static, position: [0, 0, -0.5], scale: [400, 400, 1], %s", more)
}

func withoutGravity() *physicsScene { return &physicsScene{params: "gravity: 0"} }

// sprintRow formats a row. A vector or a rotation among the arguments is written as a list.
func sprintRow(format string, args []any) string {
	for i, arg := range args {
		switch v := arg.(type) {
		case geom.Vec3:
			args[i] = fmt.Sprintf("[%v, %v, %v]", v.X, v.Y, v.Z)
		case geom.Quat:
			args[i] = fmt.Sprintf("[%v, %v, %v, %v]", v.X, v.Y, v.Z, v.W)
		}
	}
	return fmt.Sprintf(format, args...)
}

// add adds an object.
func (l *physicsScene) add(format string, args ...any) *physicsScene {
	l.rows = append(l.rows, sprintRow(format, args))
	return l
}

func (l *physicsScene) dynamic(oid, format string, args ...any) *physicsScene {
	return l.add("oid: "+oid+", body: dynamic, "+format, args...)
}

func (l *physicsScene) joint(format string, args ...any) *physicsScene {
	l.joints = append(l.joints, sprintRow(format, args))
	return l
}

func (l *physicsScene) member(format string, args ...any) *physicsScene {
	l.members += "  - {" + fmt.Sprintf(format, args...) + "}\n"
	return l
}

func (l *physicsScene) file(name, text string) *physicsScene {
	l.files = append(l.files, name, text)
	return l
}

func (l *physicsScene) withoutSleep() *physicsScene {
	l.params += "sleep: false"
	return l
}

func (l *physicsScene) manifest() string {
	table := func(rows []string) string { return "\n      - {" + strings.Join(rows, "}\n      - {") + "}\n" }
	text := l.head + "\nmembers:\n  - id: scene\n    objects:" + table(l.rows) + "  - id: physics\n    params: {" + l.params + "}\n    bodies:" + table(l.rows)
	if l.joints != nil {
		text += "    joints:" + table(l.joints)
	}
	return text + l.members
}

func (l *physicsScene) build(t *testing.T) testscene.Scene {
	t.Helper()
	return testscene.Build(t, systems.Builtin(), l.manifest(), l.files...)
}

func (l *physicsScene) load(t *testing.T) *testscene.World {
	t.Helper()
	return l.build(t).Load(t, 1)
}

func xyz(x, y, z float64) geom.Vec3 { return geom.Vec3{X: x, Y: y, Z: z} }

func velocityOf(w *testscene.World, oid string) geom.Vec3 {
	return testscene.Field[geom.Vec3](w, physics.System, "velocity")[w.Row(oid)]
}

func spinOf(w *testscene.World, oid string) geom.Vec3 {
	return testscene.Field[geom.Vec3](w, physics.System, "angular_velocity")[w.Row(oid)]
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	t.Logf("%s: %.6g, against %.6g", what, got, want)
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %v, want %v within %v", what, got, want, tolerance)
	}
}

func nearPoint(t *testing.T, what string, got, want geom.Vec3, tolerance float64) {
	t.Helper()
	if !(got.Sub(want).Len() <= tolerance) {
		t.Errorf("%s is %v, want %v within %v", what, got, want, tolerance)
	}
}

// eventsUntil steps a world to a tick, and returns the events on the way as "name a b", with their
// ticks. It leaves out contact_impulse, which version 1 lacks.
func eventsUntil(w *testscene.World, to int64) (events []string, ticks []int64) {
	name := func(row scene.Row) string {
		if row == scene.NoRow {
			return "-"
		}
		return w.Bundle().OID(row)
	}
	for w.Tick() < to {
		for e := range w.To(w.Tick() + 1).Frame().Events() {
			if e.Name == physics.ContactImpulse {
				continue
			}
			a, b := name(e.A), name(e.B)
			if strings.HasPrefix(e.Name, "contact") && b < a {
				a, b = b, a
			}
			events = append(events, e.Name+" "+a+" "+b)
			ticks = append(ticks, w.Tick())
		}
	}
	return events, ticks
}

// gridOBJ returns a flat square of triangles about the origin, with z up.
func gridOBJ(cells int, pitch float64) string {
	var b strings.Builder
	for i := range (cells + 1) * (cells + 1) {
		fmt.Fprintf(&b, "v %v %v 0\n", pitch*float64(i%(cells+1)-cells/2), pitch*float64(i/(cells+1)-cells/2))
	}
	for i := range cells * cells {
		v := 1 + i + i/cells
		fmt.Fprintf(&b, "f %d %d %d\nf %[1]d %[3]d %d\n", v, v+1, v+cells+2, v+cells+1)
	}
	return b.String()
}
