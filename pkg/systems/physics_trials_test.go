package systems_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/geom"
)

// trials runs a test on seeded random cases, in subtests that are named after their seeds.
func trials(t *testing.T, count int, test func(t *testing.T, d *draws)) {
	t.Helper()
	for seed := range count {
		t.Run(fmt.Sprint(seed), func(t *testing.T) { test(t, newDraws(seed)) })
	}
}

// scale is like Between, and makes each order of magnitude equally likely.
func (d *draws) scale(low, high float64) float64 { return low * math.Pow(high/low, d.Between(0, 1)) }

func (d *draws) direction() geom.Vec3 { return d.rotation().Rotate(d.vector(1).Unit()) }

func (d *draws) heading() geom.Quat { return geom.AxisAngle(xyz(0, 0, 1), d.Between(0, 2*math.Pi)) }

// solid is a shape, with its principal moments of inertia for each kilogram.
type solid struct {
	mesh          string
	size, moments geom.Vec3
}

// solid draws a box, capsule or cylinder that is length long along z, and about width across.
func (d *draws) solid(width, length float64) solid {
	r := width / 2
	switch mesh := d.pick("box", "capsule", "cylinder"); {
	case mesh == "capsule" && length > width:
		return solid{mesh, xyz(width, width, length), capsuleMoments(r, length-width)}
	case mesh == "cylinder":
		return solid{mesh, xyz(width, width, length), xyz(r*r/4+length*length/12, r*r/4+length*length/12, r*r/2)}
	}
	depth := width * []float64{1, d.Between(0.5, 2)}[d.IntN(2)]
	return solid{"box", xyz(width, depth, length), boxMoments(width, depth, length)}
}

func (s solid) String() string {
	return fmt.Sprintf("mesh: %s, scale: [%v, %v, %v]", s.mesh, s.size.X, s.size.Y, s.size.Z)
}

// momentum returns the angular momentum of each kilogram, about the centre of mass.
func (s solid) momentum(w *testscene.World, oid string) geom.Vec3 {
	q := w.Rotation(oid)
	return q.Rotate(q.Conj().Rotate(spinOf(w, oid)).Mul(s.moments))
}

// awakeV2 returns an empty scene of edition 2, in which nothing sleeps.
func awakeV2(params ...string) *physicsScene {
	return (&physicsScene{params: strings.Join(append(params, "sleep: false"), ", ")}).v2()
}

// within is near without the log, and says what the scene was.
func within(t *testing.T, l *physicsScene, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Fatalf("%s is %.5g, want %.5g within %.3g, in\n%s", what, got, want, tolerance, strings.Join(l.rows, "\n"))
	}
}
