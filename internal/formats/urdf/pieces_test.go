package urdf_test

import (
	"strings"
	"testing"
)

// Two tetrahedra make a fork, 1 m apart. A ball falls through the gap, unless one hull fills it.
func TestEachSolidPieceOfAnOBJIsAShape(t *testing.T) {
	const second = "v 3 0 0\nv 2 0 0\nv 3 1 0\nv 3 0 1\nf 5 6 7\nf 5 8 6\nf 5 7 8\nf 6 8 7\n"
	for name, c := range map[string]struct {
		obj   string
		falls bool
	}{
		"pieces":      {"o a\ng a\n" + tetra + "o b\n" + second, true},
		"one group":   {"o a\n" + tetra + second, false},
		"open groups": {tetra + strings.Replace(second, "f 6", "g b\nf 6", 1), false},
	} {
		fork := link("fork", mass(1000, "1.5 0 0"), solid("", `<mesh filename="fork.obj"/>`))
		f := withRobot(robot(link("base"), fork, tie("j", "prismatic", "base", "fork", axis("0 1 0"))), "",
			"\n- {id: scene, objects: &ball [{oid: ball, mesh: sphere, scale: 0.2, position: [1.5, 0.1, 1.2], body: dynamic}]}\n- {id: p, bodies: *ball}")
		f["fork.obj"] = c.obj
		w := f.load(t).To(150)
		if z := w.Position("ball").Z; c.falls != (z < -0.5) {
			t.Errorf("%s: the ball is at a height of %g", name, z)
		}
	}
}
